/* Seeded random scenes on two outputs, against the naive painter. */
#include "fixture.h"
#include "monitor.h"
#include "random_ops.h"

enum {
	STEPS = 60,
	SCENES = 4,
	ROUNDS = 8
};

struct sequence {
	struct model *model;
	struct monitor *monitors[MAX_OUTPUTS];
};

static struct sequence begin_sequence(
	uint64_t seed, struct model_options uses, const struct dmg_history_options *options) {
	struct sequence sequence = {.model = model_create(seed, MAX_ITEMS, uses)};
	for (int i = 0; i < MAX_OUTPUTS; i++) {
		sequence.monitors[i] = monitor_create(sequence.model, i, 50, VIEW_SIDE, options);
		sequence.monitors[i]->seed = seed;
	}
	return sequence;
}

static void end_sequence(const struct sequence *sequence) {
	model_destroy(sequence->model);
	for (int i = 0; i < MAX_OUTPUTS; i++) {
		monitor_destroy(sequence->monitors[i]);
	}
}

static void run_scene(uint64_t seed, struct model_options uses,
	const struct dmg_history_options *options, struct pixel_counts *counts) {
	const struct sequence sequence = begin_sequence(seed, uses, options);
	struct random *random = &sequence.model->random;
	for (int step = 0; step < STEPS; step++) {
		do {
			model_change(sequence.model);
		} while (!random_one_in(random, 3));
		for (uint32_t i = 0; i < MAX_OUTPUTS; i++) {
			struct monitor *monitor = sequence.monitors[i];
			monitor->step = step;
			if (random_one_in(random, 20)) {
				monitor_configure(
					monitor, (enum output_property)random_between(random, 0, PROPERTY_COUNT - 1));
			}
			if (random_one_in(random, 1 + 2 * i)) {
				monitor_run_frame(monitor, counts);
			}
		}
	}
	end_sequence(&sequence);
}

static void run_round(int round, struct model_options uses) {
	struct pixel_counts counts = {0};
	for (int i = 0; i < SCENES; i++) {
		run_scene((uint64_t)(round * SCENES) + (uint64_t)i, uses, NULL, &counts);
	}
	const int64_t allowed = 2 * counts.changed;
	ck_assert_int_le(counts.damaged, allowed);
	ck_assert_int_le(counts.overdrawn, counts.all / 25);
	// Otherwise damaging everything would pass.
	ck_assert_int_lt(allowed, counts.all * 2 / 3);
}

START_TEST(random_scenes_equal_the_naive_painter) {
	run_round(_i, (struct model_options){0});
}
END_TEST

START_TEST(random_scenes_with_stacked_blurs_equal_the_naive_painter) {
	run_round(_i, (struct model_options){.blurs = true});
}
END_TEST

START_TEST(false_opaque_regions_paint_the_same_in_part_as_in_full) {
	run_round(_i, (struct model_options){.blurs = _i % 2 == 1, .false_opaque = true});
}
END_TEST

START_TEST(random_scenes_with_effects_equal_the_naive_painter) {
	run_round(_i,
		(struct model_options){.blurs = _i % 2 == 1, .false_opaque = _i % 4 >= 2, .effects = true});
}
END_TEST

START_TEST(random_scenes_on_aligned_trackers_equal_the_naive_painter) {
	const struct dmg_history_options options = {
		.size = sizeof(options), .align_x = 2 + (size_t)_i, .align_y = 6 - (size_t)_i};
	struct pixel_counts counts = {0};
	const struct model_options uses = {
		.blurs = _i % 2 == 1, .false_opaque = _i >= 4, .effects = _i % 3 == 2};
	run_scene((uint64_t)_i, uses, &options, &counts);
	ck_assert_int_lt(counts.damaged, counts.all * 2 / 3);
}
END_TEST

static void expect_idle(const struct monitor *monitor, const char *otherwise) {
	monitor_expect(monitor, dmg_output_update(monitor->output) == DMG_IDLE, otherwise);
}

/* Takes the damage away, without painting. */
static void skip_frame(const struct monitor *monitor) {
	struct dmg_frame *frame = NULL;
	if (dmg_output_update(monitor->output) == DMG_OK) {
		assert_ok(dmg_tracker_begin_unbuffered(monitor->tracker, &frame));
		assert_ok(dmg_frame_commit(frame));
	}
}

static void present_as(
	const struct monitor *monitor, struct item *item, enum dmg_presentation presentation) {
	item->on_output[0].node = presentation;
	item_send_presentation(item, 0, monitor->output);
	skip_frame(monitor);
}

static void change_unseen(const struct monitor *monitor, struct item *item) {
	const enum dmg_presentation presentation = item->on_output[0].node;
	if (item->kind == DRAWN || item->attached) {
		present_as(monitor, item, DMG_PRESENT_ON_PLANE);
		item_redraw_part(item);
		expect_idle(monitor, "new pixels on a plane made damage");
	}
	present_as(monitor, item, DMG_PRESENT_LEFT_OUT);
	item_move(item, item->x + 1, item->y);
	item_change_effect(item);
	if (item->kind != GROUP) {
		item_change_content(item);
	}
	if (item->on_output[0].node == DMG_PRESENT_LEFT_OUT) {
		expect_idle(monitor, "a change to what is left out made damage");
	}
	present_as(monitor, item, presentation);
}

START_TEST(changes_that_an_output_cannot_show_make_no_damage) {
	const struct sequence sequence =
		begin_sequence((uint64_t)_i, (struct model_options){.blurs = true, .effects = true}, NULL);
	struct monitor *monitor = sequence.monitors[0];
	for (; monitor->step < 4 * STEPS; monitor->step++) {
		model_change(sequence.model);
		skip_frame(monitor);
		struct item *item = model_pick(sequence.model);
		item_repeat_effects(item);
		expect_idle(monitor, "setting the same values made damage");
		if (item->node != NULL) {
			change_unseen(monitor, item);
		}
	}
	end_sequence(&sequence);
}
END_TEST

START_TEST(enlarged_random_scenes_are_the_same_with_threads) {
	int32_t calls = 0;
	for (uint64_t seed = 0; seed < SCENES; seed++) {
		const struct model_options uses = {
			.blurs = seed % 2 == 0, .false_opaque = seed >= 2, .effects = seed % 3 != 0};
		struct model *model = model_create(seed, MAX_ITEMS, uses);
		struct monitor *monitor = monitor_create(model, 0, 50, VIEW_SIDE, NULL);
		monitor->seed = seed;
		calls += monitor_check_threads(monitor);
		model_destroy(model);
		monitor_destroy(monitor);
	}
	ck_assert_int_gt(calls, 0);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, random_scenes_on_aligned_trackers_equal_the_naive_painter, 0, test_rounds(6));
	tcase_add_loop_test(
		tests, changes_that_an_output_cannot_show_make_no_damage, 0, test_rounds(ROUNDS));
	tcase_add_test(tests, enlarged_random_scenes_are_the_same_with_threads);
	tcase_add_loop_test(tests, random_scenes_equal_the_naive_painter, 0, test_rounds(ROUNDS));
	tcase_add_loop_test(tests, random_scenes_with_stacked_blurs_equal_the_naive_painter, ROUNDS,
		ROUNDS + test_rounds(ROUNDS));
	tcase_add_loop_test(tests, false_opaque_regions_paint_the_same_in_part_as_in_full, 2 * ROUNDS,
		2 * ROUNDS + test_rounds(ROUNDS));
	tcase_add_loop_test(tests, random_scenes_with_effects_equal_the_naive_painter, 3 * ROUNDS,
		3 * ROUNDS + test_rounds(2 * ROUNDS));
}

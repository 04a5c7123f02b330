/* Seeded random scenes on two outputs, against the naive painter. */
#include "fixture.h"
#include "monitor.h"
#include "random_ops.h"

enum {
	STEPS = 60,
	SCENES = 4,
	ROUNDS = 8
};

static void run_scene(uint64_t seed, struct model_options uses,
	const struct dmg_history_options *options, struct pixel_counts *counts) {
	struct model *model = model_create(seed, MAX_ITEMS, uses);
	struct monitor *monitors[2];
	for (int i = 0; i < 2; i++) {
		monitors[i] = monitor_create(model, i, 50, VIEW_SIDE, options);
		monitors[i]->seed = seed;
	}
	for (int step = 0; step < STEPS; step++) {
		do {
			model_change(model);
		} while (!random_one_in(&model->random, 3));
		for (uint32_t i = 0; i < 2; i++) {
			monitors[i]->step = step;
			if (random_one_in(&model->random, 20)) {
				monitor_configure(monitors[i],
					(enum output_property)random_between(&model->random, 0, PROPERTY_COUNT - 1));
			}
			if (random_one_in(&model->random, 1 + 2 * i)) {
				monitor_run_frame(monitors[i], counts);
			}
		}
	}
	model_destroy(model);
	monitor_destroy(monitors[0]);
	monitor_destroy(monitors[1]);
}

static void run_round(int round, struct model_options uses) {
	struct pixel_counts counts = {0};
	for (int i = 0; i < SCENES; i++) {
		run_scene((uint64_t)(round * SCENES) + (uint64_t)i, uses, NULL, &counts);
	}
	const int64_t allowed = 2 * counts.changed;
	ck_assert_int_le(counts.damaged, allowed);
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
	tcase_add_test(tests, enlarged_random_scenes_are_the_same_with_threads);
	tcase_add_loop_test(tests, random_scenes_equal_the_naive_painter, 0, test_rounds(ROUNDS));
	tcase_add_loop_test(tests, random_scenes_with_stacked_blurs_equal_the_naive_painter, ROUNDS,
		ROUNDS + test_rounds(ROUNDS));
	tcase_add_loop_test(tests, false_opaque_regions_paint_the_same_in_part_as_in_full, 2 * ROUNDS,
		2 * ROUNDS + test_rounds(ROUNDS));
	tcase_add_loop_test(tests, random_scenes_with_effects_equal_the_naive_painter, 3 * ROUNDS,
		3 * ROUNDS + test_rounds(2 * ROUNDS));
}

/* What accumulators, histories and trackers cost, in bytes and steps. */
#include "meter.h"
#include "support/heap.h"
#include "support/suite.h"

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	KILOBYTE = 1024,
	QUIET_FRAMES = 600,
};

enum owner {
	CALLER,
	HISTORY,
	TRACKER,
	OWNERS,
};

/* A program's use of one owner of accumulators. */
struct program {
	struct dmg_accumulator *damage;
	struct dmg_history *history;
	struct dmg_tracker *tracker;
};

static struct program program_create(enum owner owner, uint32_t exact_boxes, uint32_t depth) {
	const struct dmg_history_options options = {sizeof(options), depth, exact_boxes, 0};
	const struct dmg_accumulator_options own = {sizeof(own), exact_boxes, 0};
	struct program program = {0};
	if (owner == TRACKER) {
		assert_ok(dmg_tracker_create(WIDTH, HEIGHT, &options, &program.tracker));
		program.damage = dmg_tracker_damage(program.tracker);
		return program;
	}
	assert_ok(dmg_accumulator_create(WIDTH, HEIGHT, &own, &program.damage));
	if (owner == HISTORY) {
		assert_ok(dmg_history_create(WIDTH, HEIGHT, &options, &program.history));
	}
	return program;
}

static void program_destroy(struct program program) {
	dmg_history_destroy(program.history);
	dmg_accumulator_destroy(program.tracker == NULL ? program.damage : NULL);
	dmg_tracker_destroy(program.tracker);
}

/* Damages some separate dots, and asks everything about them. */
static void run_frame(struct program program, int32_t dots) {
	const struct dmg_budget budget = {64, 0};
	for (int32_t i = 0; i < dots; i++) {
		dmg_accumulator_add_rect(program.damage, i % 160 * 12, i / 160 * 12, 2, 2);
	}
	struct dmg_frame *frame;
	if (program.tracker == NULL) {
		dmg_accumulator_cover(program.damage, budget);
		if (program.history != NULL) {
			dmg_history_push(program.history, program.damage, NULL);
		}
		dmg_accumulator_clear(program.damage);
		return;
	}
	if (dots > 1000) {
		dmg_tracker_scroll(
			program.tracker, (pixman_box32_t){0, 0, 900, 900}, 0, 12, (struct dmg_boxes){0});
	}
	if (dmg_tracker_begin_age(program.tracker, 3, &frame) == DMG_OK) {
		dmg_frame_damage_cover(frame, budget);
		dmg_frame_repaint_cover(frame, budget);
		dmg_frame_copy_plan(frame);
		dmg_frame_commit(frame);
	}
}

static void run_frames(struct program program, int count, int32_t even_dots, int32_t odd_dots) {
	for (int i = 0; i < count; i++) {
		run_frame(program, i % 2 == 0 ? even_dots : odd_dots);
	}
}

START_TEST(the_memory_of_a_burst_comes_back) {
	// Bursts that stay a list or become tiles, just after a trim and just before one.
	const struct program program = program_create(_i % OWNERS, _i / OWNERS % 2 ? 100000 : 0, 0);
	run_frames(program, _i / OWNERS / 2 ? 254 : 257, 3, 3);
	heap_watch(HEAP_UNLIMITED);
	run_frame(program, 14000);
	run_frames(program, QUIET_FRAMES, 3, 3);
	const struct heap_stats use = heap_stop();
	ck_assert_int_gt(use.peak, 400 * KILOBYTE);
	ck_assert_int_lt(use.growth, use.peak / 16);
	program_destroy(program);
}
END_TEST

START_TEST(steady_frames_allocate_nothing_across_trims) {
	const struct program program = program_create(_i % OWNERS, _i / OWNERS % 2 ? 100000 : 0, 0);
	const int32_t odd_dots = _i / OWNERS / 2 ? 1 : 300;
	run_frames(program, 30, 400, odd_dots);
	heap_watch(HEAP_UNLIMITED);
	run_frames(program, 800, 400, odd_dots);
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	program_destroy(program);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, the_memory_of_a_burst_comes_back, 0, 4 * OWNERS);
	tcase_add_loop_test(tests, steady_frames_allocate_nothing_across_trims, 0, 4 * OWNERS);
}

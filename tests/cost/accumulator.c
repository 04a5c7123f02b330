/* What accumulators, histories and trackers cost, in bytes and steps. */
#include "accumulator/accumulator.h"
#include "meter.h"
#include "support/bitmap.h"
#include "support/heap.h"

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

static struct program program_create(
	enum owner owner, uint32_t exact_boxes, uint32_t depth, size_t align) {
	const struct dmg_history_options options = {
		.size = sizeof(options), .depth = depth, .exact_boxes = exact_boxes, .align_x = align};
	const struct dmg_accumulator_options own = {
		.size = sizeof(own), .exact_boxes = exact_boxes, .align_x = align};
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
	const struct dmg_budget budget = {8, 100};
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
		dmg_frame_damage_region(frame);
		dmg_frame_repaint_region(frame);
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
	const struct program program = program_create(
		(enum owner)(_i % OWNERS), _i / OWNERS % 2 ? 100000 : 0, 0, _i / OWNERS / 4 ? 3 : 1);
	run_frames(program, _i / OWNERS / 2 % 2 ? 254 : 257, 3, 3);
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
	const struct program program = program_create(
		(enum owner)(_i % OWNERS), _i / OWNERS % 2 ? 100000 : 0, 0, _i / OWNERS / 4 ? 3 : 1);
	const int32_t odd_dots = _i / OWNERS / 2 % 2 ? 1 : 260;
	run_frames(program, 30, 300, odd_dots);
	heap_watch(HEAP_UNLIMITED);
	run_frames(program, 520, 300, odd_dots);
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	program_destroy(program);
}
END_TEST

/* Each frame's storage is idle for longer than a trim waits. */
START_TEST(steady_frames_allocate_nothing_in_a_deep_history) {
	const struct program program = program_create(TRACKER, 0, 400, 1);
	run_frames(program, 820, 300, 1);
	heap_watch(HEAP_UNLIMITED);
	run_frames(program, 400, 300, 1);
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	program_destroy(program);
}
END_TEST

static struct {
	pixman_box32_t items[WIDTH * HEIGHT / 16];
	size_t count;
} shape;

static struct dmg_boxes shape_boxes(void) {
	return (struct dmg_boxes){shape.items, shape.count};
}

static struct dmg_boxes crossing_lines(int32_t width, int32_t height, int32_t pitch) {
	shape.count = 0;
	for (int32_t x = 0; x < width; x += pitch) {
		shape.items[shape.count++] = RECT(x, 0, 1, height);
	}
	for (int32_t y = 0; y < height; y += pitch) {
		shape.items[shape.count++] = RECT(0, y, width, 1);
	}
	return shape_boxes();
}

/* From right to left, which is the slower order for a sweep. */
static struct dmg_boxes checkerboard(int32_t width, int32_t height, int32_t side) {
	shape.count = 0;
	for (int32_t y = 0; y + side <= height; y += side) {
		for (int32_t x = width - side - y / side % 2 * side; x >= 0; x -= 2 * side) {
			shape.items[shape.count++] = RECT(x, y, side, side);
		}
	}
	return shape_boxes();
}

static struct dmg_boxes scatter(int32_t width, int32_t height, int32_t count) {
	struct random random = {1};
	for (shape.count = 0; shape.count < (size_t)count; shape.count++) {
		const int32_t x = random_between(&random, 0, width - 5);
		const int32_t y = random_between(&random, 0, height - 5);
		shape.items[shape.count] = RECT(x, y, 5, 5);
	}
	return shape_boxes();
}

static const struct {
	struct dmg_boxes (*make)(int32_t width, int32_t height, int32_t parameter);
	int32_t width, height, parameter;
	uint32_t max_boxes, max_percent;
} dense_shapes[] = {
	{crossing_lines, WIDTH, HEIGHT, 8, 1, 100},
	{crossing_lines, WIDTH, HEIGHT, 21, 1536, 100},
	{crossing_lines, WIDTH, HEIGHT, 64, 1536, 15},
	{crossing_lines, 900, 700, 8, 100, 31},
	{checkerboard, WIDTH, HEIGHT, 4, 1, 100},
	{checkerboard, WIDTH, HEIGHT, 20, 1536, 100},
	{checkerboard, 256, 256, 4, 256, 4},
	{scatter, WIDTH, HEIGHT, 1000, 1536, 4},
	{scatter, WIDTH, HEIGHT, 6000, 1536, 70},
};

START_TEST(a_low_memory_accumulator_stays_small_and_reads_out_few_boxes) {
	const struct dmg_boxes added = dense_shapes[_i].make(
		dense_shapes[_i].width, dense_shapes[_i].height, dense_shapes[_i].parameter);
	struct dmg_accumulator *accumulator;
	heap_watch(HEAP_UNLIMITED);
	const enum dmg_status status =
		dmg_accumulator_create_low_memory(WIDTH, HEIGHT, 0, &accumulator);
	dmg_accumulator_add_boxes(accumulator, added);
	const int64_t before = meter_steps();
	const struct dmg_boxes boxes = dmg_accumulator_boxes(accumulator);
	const int64_t steps = meter_steps() - before;
	const struct heap_stats use = heap_stop();
	assert_ok(status);
	ck_assert_int_lt(use.peak, 56 * KILOBYTE);
	ck_assert_int_lt(steps, WIDTH * HEIGHT / 6);
	ck_assert_uint_le(boxes.count, dense_shapes[_i].max_boxes);

	const struct bitmap held = bitmap_from_boxes(WIDTH, HEIGHT, boxes);
	const uint64_t area = bitmap_area(held);
	ck_assert_uint_le(area, (uint64_t)WIDTH * HEIGHT / 100 * dense_shapes[_i].max_percent);
	bitmap_add_boxes(held, added);
	ck_assert_uint_eq(bitmap_area(held), area);
	bitmap_destroy(held);
	dmg_accumulator_destroy(accumulator);
}
END_TEST

static int64_t steps_to_cover(struct dmg_boxes boxes, struct dmg_budget budget) {
	const struct program program = program_create(CALLER, 0, 0, 1);
	dmg_accumulator_add_boxes(program.damage, boxes);
	const int64_t before = meter_steps();
	dmg_accumulator_cover(program.damage, budget);
	const int64_t steps = meter_steps() - before;
	program_destroy(program);
	return steps;
}

/* 6,000 boxes, and 32,000 or 65,000. */
START_TEST(covering_dense_tiles_costs_about_as_much_as_covering_scattered_ones) {
	const struct dmg_budget budget = {32, _i % 2 ? 100 : 0};
	const int64_t scattered = steps_to_cover(scatter(WIDTH, HEIGHT, 6000), budget);
	const int64_t dense = steps_to_cover(
		_i / 2 ? checkerboard(WIDTH, HEIGHT, 4) : crossing_lines(WIDTH, HEIGHT, 8), budget);
	ck_assert_int_lt(dense, 2 * scattered);
}
END_TEST

/* The buffer has missed everything, so each box of the damage is a hole in the copy. */
static int64_t steps_to_plan(int32_t width, int32_t height) {
	const struct dmg_history_options options = {.size = sizeof(options), .exact_boxes = UINT32_MAX};
	struct dmg_tracker *tracker;
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_create(width, height, &options, &tracker));
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	assert_ok(dmg_frame_commit(frame));
	const int64_t before = meter_steps();
	dmg_accumulator_add_boxes(dmg_tracker_damage(tracker), checkerboard(width, height, 2));
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	const int64_t steps = meter_steps() - before;
	ck_assert_uint_eq(dmg_boxes_area(plan.copies[0].boxes), (uint64_t)(width * height / 2));
	dmg_tracker_destroy(tracker);
	return steps;
}

/* Four times the boxes, in more rows or in longer ones. */
START_TEST(exact_damage_is_read_and_planned_in_linear_time) {
	const int64_t small = _i == 0 ? steps_to_plan(400, 200) : steps_to_plan(8000, 8);
	const int64_t large = _i == 0 ? steps_to_plan(400, 800) : steps_to_plan(32000, 8);
	ck_assert_int_lt(large, 5 * small);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, the_memory_of_a_burst_comes_back, 0, 6 * OWNERS);
	tcase_add_loop_test(tests, steady_frames_allocate_nothing_across_trims, 0, 6 * OWNERS);
	tcase_add_test(tests, steady_frames_allocate_nothing_in_a_deep_history);
	tcase_add_loop_test(tests, a_low_memory_accumulator_stays_small_and_reads_out_few_boxes, 0,
		LENGTH(dense_shapes));
	tcase_add_loop_test(
		tests, covering_dense_tiles_costs_about_as_much_as_covering_scattered_ones, 0, 4);
	tcase_add_loop_test(tests, exact_damage_is_read_and_planned_in_linear_time, 0, 2);
}

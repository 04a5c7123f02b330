/* What mapping and growing a region cost. The work of pixman's regions shows only in the bytes. */
#include <stdlib.h>

#include "meter.h"
#include "support/bitmap.h"
#include "support/heap.h"

#define MAPPING(...) \
	{ \
		.size = sizeof(struct dmg_mapping), .buffer_width = 20000, .buffer_height = 20000, \
		__VA_ARGS__ \
	}

enum {
	ROWS = 2000
};

struct cost {
	int64_t steps;
	struct heap_stats heap;
	/* Of the input and the result together. */
	int64_t boxes;
};

typedef pixman_box32_t (*shape_func)(int32_t i, int32_t count);

/* A parallelogram. Any of its rows without their neighbours are staggered bars. */
static pixman_box32_t slope(int32_t i, int32_t count) {
	return RECT(i, i, count, 1);
}

static pixman_box32_t triangle(int32_t i, int32_t count) {
	(void)count;
	return RECT(0, i, i + 1, 1);
}

static pixman_box32_t diagonal_dots(int32_t i, int32_t count) {
	(void)count;
	return RECT(4 * i, 2 * i, 1, 1);
}

static pixman_box32_t two_dotted_rows(int32_t i, int32_t count) {
	(void)count;
	return RECT(4 * i, i % 2, 1, 1);
}

static pixman_box32_t staggered_bars(int32_t i, int32_t count) {
	return RECT(i, 2 * i, count, 1);
}

static void init_shape(pixman_region32_t *region, shape_func shape, int32_t count) {
	pixman_box32_t *boxes = calloc((size_t)count, sizeof(*boxes));
	for (int32_t i = 0; i < count; i++) {
		boxes[i] = shape(i, count);
	}
	ck_assert(pixman_region32_init_rects(region, boxes, count));
	free(boxes);
}

static struct cost start_cost(pixman_region32_t *region) {
	const struct cost cost = {.steps = -meter_steps(), .boxes = pixman_region32_n_rects(region)};
	heap_watch(HEAP_UNLIMITED);
	return cost;
}

/* Frees the region. */
static struct cost end_cost(struct cost cost, pixman_region32_t *region, enum dmg_status status) {
	cost.heap = heap_stop();
	cost.steps += meter_steps();
	cost.boxes += pixman_region32_n_rects(region);
	assert_ok(status);
	pixman_region32_fini(region);
	return cost;
}

static struct cost map_in_place(shape_func shape, int32_t count, const struct dmg_mapping *mapping,
	bool to_surface, enum dmg_rounding rounding) {
	pixman_region32_t region;
	init_shape(&region, shape, count);
	const struct cost cost = start_cost(&region);
	return end_cost(cost, &region,
		(to_surface ? dmg_region_to_surface : dmg_region_to_buffer)(
			&region, &region, mapping, rounding));
}

static struct cost scale_in_place(
	int32_t count, struct dmg_ratio scale, enum dmg_rounding rounding) {
	pixman_region32_t region;
	init_shape(&region, slope, count);
	const struct cost cost = start_cost(&region);
	return end_cost(cost, &region, dmg_region_scale(&region, &region, scale, rounding));
}

START_TEST(the_identity_does_not_read_the_boxes) {
	const enum dmg_rounding rounding = (enum dmg_rounding)_i;
	const struct dmg_mapping identity = MAPPING(.scale_x = {7, 7}, .filter = DMG_FILTER_BILINEAR);
	for (int to_surface = 0; to_surface < 2; to_surface++) {
		ck_assert_int_eq(map_in_place(slope, ROWS, &identity, to_surface, rounding).steps,
			map_in_place(slope, 2, &identity, to_surface, rounding).steps);
	}
	ck_assert_int_eq(scale_in_place(ROWS, (struct dmg_ratio){120, 120}, rounding).steps,
		scale_in_place(2, (struct dmg_ratio){120, 120}, rounding).steps);
}
END_TEST

START_TEST(whole_number_mappings_allocate_nothing_in_place) {
	const enum dmg_rounding rounding = (enum dmg_rounding)_i;
	const struct dmg_mapping enlarging[] = {MAPPING(.x = -5, .y = -9),
		MAPPING(.crop = {0, 0, 9000 * 256, 9000 * 256}),
		MAPPING(.transform = DMG_TRANSFORM_FLIPPED, .filter = DMG_FILTER_BILINEAR),
		MAPPING(.transform = DMG_TRANSFORM_180, .scale_x = {240, 120}, .scale_y = {3, 1})};
	for (int i = 0; i < LENGTH(enlarging); i++) {
		struct dmg_mapping mapping = enlarging[i];
		ck_assert_int_eq(map_in_place(slope, ROWS, &mapping, true, rounding).heap.requests, 0);
		mapping.scale_x =
			(struct dmg_ratio){mapping.scale_x.denominator, mapping.scale_x.numerator};
		mapping.scale_y =
			(struct dmg_ratio){mapping.scale_y.denominator, mapping.scale_y.numerator};
		ck_assert_int_eq(map_in_place(slope, ROWS, &mapping, false, rounding).heap.requests, 0);
	}
	ck_assert_int_eq(scale_in_place(ROWS, (struct dmg_ratio){360, 120}, rounding).heap.requests, 0);
}
END_TEST

START_TEST(moving_a_box_takes_fewer_steps_than_scaling_it) {
	const struct dmg_mapping mappings[] = {MAPPING(.x = 5), MAPPING(.scale_x = {5, 4})};
	int64_t steps[2];
	for (int i = 0; i < LENGTH(mappings); i++) {
		pixman_box32_t box;
		const int64_t before = meter_steps();
		assert_ok(dmg_box_to_surface(&box, RECT(1, 2, 3, 4), &mappings[i], DMG_ROUND_OUTWARD));
		steps[i] = meter_steps() - before;
	}
	ck_assert_int_lt(3 * steps[0], 2 * steps[1]);
}
END_TEST

static void assert_proportional(struct cost small, struct cost large) {
	ck_assert_int_lt(large.heap.peak, 512 * large.boxes);
	ck_assert_int_lt(large.steps * small.boxes, 3 * small.steps * large.boxes);
}

START_TEST(a_mapping_costs_in_proportion_to_its_input_and_result) {
	static const shape_func shapes[] = {
		slope, triangle, diagonal_dots, two_dotted_rows, staggered_bars};
	const struct dmg_mapping mappings[] = {MAPPING(.transform = DMG_TRANSFORM_90),
		MAPPING(.transform = DMG_TRANSFORM_FLIPPED_90, .scale_x = {1, 50}),
		MAPPING(.transform = DMG_TRANSFORM_FLIPPED_90, .crop = {0, 0, 9000 * 256, 40 * 256}),
		MAPPING(.transform = DMG_TRANSFORM_270, .scale_x = {3, 2}, .scale_y = {3, 2},
			.filter = DMG_FILTER_BILINEAR),
		MAPPING(.scale_x = {9, 1}, .scale_y = {9, 1}, .filter = DMG_FILTER_BILINEAR),
		MAPPING(.scale_y = {1, 20000})};
	const int32_t count = shapes[_i] == staggered_bars ? ROWS / 4 : ROWS;
	for (int i = 0; i < LENGTH(mappings); i++) {
		for (enum dmg_rounding rounding = 0; rounding <= DMG_ROUND_NEAREST; rounding++) {
			assert_proportional(map_in_place(shapes[_i], count / 10, &mappings[i], true, rounding),
				map_in_place(shapes[_i], count, &mappings[i], true, rounding));
		}
	}
}
END_TEST

static struct cost grow_in_place(shape_func shape, int32_t count) {
	pixman_region32_t region;
	init_shape(&region, shape, count);
	const struct cost cost = start_cost(&region);
	return end_cost(cost, &region, dmg_region_grow(&region, &region, 0, count / 2));
}

static pixman_box32_t thin_slope(int32_t i, int32_t count) {
	(void)count;
	return RECT(i, i, 1, 1);
}

START_TEST(growing_a_slope_does_not_pass_through_staggered_bars) {
	assert_proportional(grow_in_place(thin_slope, ROWS / 10), grow_in_place(thin_slope, ROWS));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, the_identity_does_not_read_the_boxes, 0, 3);
	tcase_add_loop_test(tests, whole_number_mappings_allocate_nothing_in_place, 0, 3);
	tcase_add_test(tests, moving_a_box_takes_fewer_steps_than_scaling_it);
	tcase_add_loop_test(tests, a_mapping_costs_in_proportion_to_its_input_and_result, 0, 5);
	tcase_add_test(tests, growing_a_slope_does_not_pass_through_staggered_bars);
}

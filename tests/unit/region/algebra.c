/* Region algebra against bit masks and point sampling, at int32 extremes and out of memory. */
#include <string.h>

#include "support/bitmap.h"
#include "support/heap.h"

typedef enum dmg_status (*operation_func)(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

static const operation_func operations[] = {
	dmg_region_union, dmg_region_intersect, dmg_region_subtract};

static unsigned operate_on_masks(int operation, unsigned a, unsigned b) {
	return operation == 0 ? a | b : operation == 1 ? a & b : a & ~b;
}

#define assert_region(region, boxes) assert_boxes(dmg_boxes_from_region(region), boxes)

enum {
	GRID_REGIONS = 512
};

static const int32_t grids[][4] = {{0, 1, 2, 3}, {INT32_MIN, -1, INT32_MAX - 1, INT32_MAX}};

static pixman_box32_t grid_cell(const int32_t edges[4], unsigned cell) {
	return BOX(edges[cell % 3], edges[cell / 3], edges[cell % 3 + 1], edges[cell / 3 + 1]);
}

static unsigned mask_of(const pixman_region32_t *region, const int32_t edges[4]) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	unsigned mask = 0;
	for (unsigned cell = 0; cell < 9; cell++) {
		mask |= (unsigned)boxes_contain(boxes, BOXES(grid_cell(edges, cell))) << cell;
	}
	return mask;
}

START_TEST(every_pair_of_grid_regions_combines_as_bit_masks_do) {
	const int32_t *edges = grids[_i];
	static pixman_region32_t regions[GRID_REGIONS];
	for (unsigned mask = 0; mask < GRID_REGIONS; mask++) {
		pixman_region32_init(&regions[mask]);
		for (unsigned cell = 0; cell < 9; cell++) {
			if (mask >> cell & 1) {
				require_ok(
					dmg_region_union_box(&regions[mask], &regions[mask], grid_cell(edges, cell)));
			}
		}
		require(mask_of(&regions[mask], edges) == mask, "region %u is wrong", mask);
	}
	pixman_region32_t out;
	pixman_region32_init(&out);
	for (unsigned pair = 0; pair < GRID_REGIONS * GRID_REGIONS; pair++) {
		const unsigned a = pair / GRID_REGIONS, b = pair % GRID_REGIONS;
		for (int i = 0; i < LENGTH(operations); i++) {
			// Cycle the output between aliasing the first input, the second and neither.
			const pixman_region32_t *inputs[3] = {&regions[a], &regions[b], NULL};
			if (pair % 3 < 2) {
				pixman_region32_copy(&out, &regions[pair % 3 == 0 ? a : b]);
				inputs[pair % 3] = &out;
			}
			require_ok(operations[i](&out, inputs[0], inputs[1]));
			require(pixman_region32_equal(&out, &regions[operate_on_masks(i, a, b)]),
				"operation %d on %u and %u is wrong", i, a, b);
		}
	}
	pixman_region32_fini(&out);
	for (unsigned mask = 0; mask < GRID_REGIONS; mask++) {
		pixman_region32_fini(&regions[mask]);
	}
}
END_TEST

static bool boxes_contain_point(
	struct dmg_boxes boxes, int64_t x, int64_t y, int64_t dx, int64_t dy) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		if (box.x1 < box.x2 && box.y1 < box.y2 && box.x1 - dx <= x && x < box.x2 + dx &&
			box.y1 - dy <= y && y < box.y2 + dy) {
			return true;
		}
	}
	return false;
}

static int32_t random_amount(struct random *random, bool extreme) {
	return extreme ? random_extreme(random) : random_between(random, -10, 30);
}

START_TEST(translate_grow_and_clip_match_point_sampling) {
	const bool extreme = _i == 1;
	struct random random = {1};
	pixman_region32_t made, moved, grown, clipped;
	pixman_region32_t *const all[] = {&made, &moved, &grown, &clipped};
	for (int i = 0; i < LENGTH(all); i++) {
		pixman_region32_init(all[i]);
	}
	for (int round = 0; round < 1500; round++) {
		pixman_box32_t items[25];
		for (int i = 0; i < LENGTH(items); i++) {
			items[i] = extreme ? random_extreme_box(&random) : random_box(&random, 20, 20, 6);
		}
		const struct dmg_boxes boxes = {items + 1, random_next(&random) % LENGTH(items)};
		const int32_t dx = random_amount(&random, extreme), dy = random_amount(&random, extreme);
		const int32_t wider = dx < 0 ? 0 : dx / 8, taller = dy < 0 ? 1 : dy;
		require_ok(dmg_region_set_boxes(&made, boxes));
		require_ok(dmg_region_set_boxes(&made, dmg_boxes_from_region(&made)));
		require_ok(dmg_region_translate(&moved, &made, dx, dy));
		require_ok(dmg_region_grow(&grown, &made, wider, taller));
		require_ok(dmg_region_intersect_box(&clipped, &made, items[0]));

		for (int probe = 0; probe < 200; probe++) {
			const int32_t x = random_amount(&random, extreme), y = random_amount(&random, extreme);
			const bool exists = x < INT32_MAX && y < INT32_MAX;
			const bool expected[] = {boxes_contain_point(boxes, x, y, 0, 0),
				exists && boxes_contain_point(boxes, (int64_t)x - dx, (int64_t)y - dy, 0, 0),
				exists && boxes_contain_point(boxes, x, y, wider, taller),
				boxes_contain_point(boxes, x, y, 0, 0) &&
					boxes_contain_point(BOXES(items[0]), x, y, 0, 0)};
			for (int i = 0; i < LENGTH(all); i++) {
				require(
					boxes_contain_point(dmg_boxes_from_region(all[i]), x, y, 0, 0) == expected[i],
					"round %d: region %d is wrong at %d,%d", round, i, x, y);
			}
		}
	}
	for (int i = 0; i < LENGTH(all); i++) {
		ck_assert(pixman_region32_selfcheck(all[i]));
		pixman_region32_fini(all[i]);
	}
}
END_TEST

START_TEST(rectangles_saturate_to_int32) {
	assert_boxes(BOXES(dmg_box_from_rect(5, 5, INT32_MAX, INT32_MAX)),
		BOXES(BOX(5, 5, INT32_MAX, INT32_MAX)));
	const pixman_box32_t empties[] = {dmg_box_from_rect(3, 3, -1, -1),
		dmg_box_from_rect(3, 3, 0, 9), dmg_box_from_rect(INT32_MIN, 3, INT32_MIN, 1)};
	ck_assert_mem_eq(empties, (pixman_box32_t[3]){0}, sizeof(empties));
}
END_TEST

START_TEST(boxes_intersect_in_their_common_pixels_or_in_zeroes) {
	const pixman_box32_t cases[][3] = {
		{{1, 2, 10, 20}, {5, -5, 30, 7}, {5, 2, 10, 7}},
		{{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, {INT32_MIN, 3, 4, INT32_MAX},
			{INT32_MIN, 3, 4, INT32_MAX}},
		{{1, 2, 10, 20}, {10, 2, 30, 20}, {0}},
		{{1, 2, 10, 20}, {9, 9, 3, 3}, {0}},
		{{INT32_MIN, 0, INT32_MIN + 1, 1}, {INT32_MAX - 1, 0, INT32_MAX, 1}, {0}},
	};
	for (int i = 0; i < LENGTH(cases); i++) {
		pixman_box32_t box = cases[i][0];
		ck_assert(dmg_box_intersection(&box, box, cases[i][1]) == (i < 2));
		ck_assert(memcmp(&box, &cases[i][2], sizeof(box)) == 0);
		ck_assert(dmg_box_intersection(NULL, cases[i][1], cases[i][0]) == (i < 2));
	}
}
END_TEST

START_TEST(areas_take_64_bits) {
	ck_assert_uint_eq(dmg_boxes_area(BOXES(RECT(0, 0, 1920, 35791423))), 68719532160U);
	ck_assert_uint_eq(dmg_boxes_area(BOXES(EVERYWHERE)), (uint64_t)UINT32_MAX * UINT32_MAX);
	ck_assert_uint_eq(dmg_boxes_area(BOXES(BOX(9, 9, 0, 0), RECT(-3, 0, 2, 5))), 10);
}
END_TEST

START_TEST(a_region_with_no_pixels_is_empty_whatever_pixman_claims) {
	pixman_region32_t zero_area = {BOX(5, 5, 5, 9), NULL}, out, empty;
	pixman_region32_init(&out);
	pixman_region32_init(&empty);
	ck_assert_uint_eq(dmg_boxes_from_region(&zero_area).count, 0);
	assert_ok(dmg_region_grow(&out, &zero_area, 2, 2));
	ck_assert(pixman_region32_equal(&out, &empty));
	assert_ok(dmg_region_translate(&out, &zero_area, 2, 2));
	ck_assert(pixman_region32_equal(&out, &empty));
	assert_ok(dmg_region_union_box(&out, &zero_area, RECT(0, 0, 1, 1)));
	ck_assert_uint_eq(dmg_boxes_from_region(&out).count, 1);
}
END_TEST

START_TEST(a_broken_region_counts_as_everything_except_when_subtracted) {
	pixman_region32_t broken, out, small = {RECT(1, 2, 3, 4), NULL};
	region_init_broken(&broken);
	region_init_broken(&out);
	assert_region(&broken, BOXES(EVERYWHERE));
	assert_ok(dmg_region_intersect(&out, &small, &broken));
	assert_region(&out, BOXES(small.extents));
	assert_ok(dmg_region_union(&out, &small, &broken));
	assert_region(&out, BOXES(EVERYWHERE));
	assert_ok(dmg_region_subtract(&out, &small, &broken));
	assert_region(&out, BOXES(small.extents));
	assert_ok(dmg_region_scale(&out, &broken, (struct dmg_ratio){2, 1}, DMG_ROUND_INWARD));
	assert_region(&out, NO_BOXES);
	assert_ok(dmg_region_subtract(&broken, &broken, &small));
	ck_assert_uint_eq(dmg_boxes_from_region(&broken).count, 4);
	pixman_region32_fini(&broken);
}
END_TEST

START_TEST(bad_arguments_change_nothing) {
	pixman_region32_t region = {RECT(1, 2, 3, 4), NULL};
	ck_assert_int_eq(dmg_region_grow(&region, &region, -1, 0), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_region_grow(&region, &region, 0, INT32_MIN), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_region_union(&region, &region, NULL), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_region_translate(NULL, &region, 1, 1), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_region_set_boxes(&region, (struct dmg_boxes){NULL, 1}), DMG_ERROR_INVALID);
	assert_region(&region, BOXES(RECT(1, 2, 3, 4)));
}
END_TEST

enum {
	CALL_SET_BOXES = 3,
	CALL_TRANSLATE,
	CALL_GROW,
	CALL_SCALE,
	CALL_SCALE_INWARD,
	CALL_MOVE,
	CALL_CROP,
	CALL_ROTATE,
	CALL_MOVE_INWARD,
	CALL_CROP_INWARD,
	CALL_ROTATE_INWARD,
	CALL_COUNT
};

static bool is_inward(int which) {
	return which == CALL_SCALE_INWARD || which >= CALL_MOVE_INWARD;
}

static enum dmg_status call_mapping(
	int which, pixman_region32_t *out, const pixman_region32_t *region) {
	const int kind = is_inward(which) ? which - CALL_MOVE_INWARD + CALL_MOVE : which;
	const struct dmg_mapping mapping = {.size = sizeof(mapping),
		.buffer_width = kind == CALL_MOVE ? 400 : 150,
		.buffer_height = 130,
		.transform = kind == CALL_ROTATE ? DMG_TRANSFORM_90 : DMG_TRANSFORM_NORMAL,
		.x = 7,
		.y = -7};
	return dmg_region_to_surface(
		out, region, &mapping, is_inward(which) ? DMG_ROUND_INWARD : DMG_ROUND_OUTWARD);
}

static enum dmg_status call(int which, pixman_region32_t *out, const pixman_region32_t inputs[2]) {
	switch (which) {
	case CALL_SET_BOXES:
		return dmg_region_set_boxes(out, dmg_boxes_from_region(inputs));
	case CALL_TRANSLATE:
		return dmg_region_translate(out, inputs, 7, -7);
	case CALL_GROW:
		return dmg_region_grow(out, inputs, 1, 2);
	case CALL_SCALE:
	case CALL_SCALE_INWARD:
		return dmg_region_scale(out, inputs, (struct dmg_ratio){3, 2},
			which == CALL_SCALE ? DMG_ROUND_OUTWARD : DMG_ROUND_INWARD);
	default:
		return which >= CALL_MOVE ? call_mapping(which, out, inputs)
								  : operations[which](out, &inputs[0], &inputs[1]);
	}
}

START_TEST(out_of_memory_grows_damage_and_empties_opaque_regions) {
	pixman_region32_t inputs[2], reference, out;
	for (int32_t i = 0; i < 2; i++) {
		pixman_region32_init(&inputs[i]);
		for (int32_t step = 0; step < 40; step++) {
			require_ok(
				dmg_region_union_box(&inputs[i], &inputs[i], RECT(step * 9 + i, step * 3, 4, 5)));
		}
	}
	pixman_region32_init(&reference);
	assert_ok(call(_i, &reference, inputs));
	int64_t granted = 0;
	for (enum dmg_status status = DMG_ERROR_NO_MEMORY; status != DMG_OK; granted++) {
		pixman_region32_init(&out);
		heap_watch(granted);
		status = call(_i, &out, inputs);
		heap_stop();
		const struct dmg_boxes boxes = dmg_boxes_from_region(&out);
		if (status == DMG_OK) {
			ck_assert(pixman_region32_equal(&out, &reference));
		} else if (is_inward(_i)) {
			ck_assert(status == DMG_ERROR_NO_MEMORY && boxes.count == 0);
		} else {
			ck_assert(status == DMG_ERROR_NO_MEMORY && boxes.count == 1);
			ck_assert(boxes_contain(boxes, dmg_boxes_from_region(&reference)));
			ck_assert(boxes_contain(BOXES(BOX(-10, -10, 600, 200)), boxes));
		}
		pixman_region32_fini(&out);
	}
	ck_assert_int_gt(granted, 1);
	pixman_region32_fini(&reference);
	pixman_region32_fini(&inputs[0]);
	pixman_region32_fini(&inputs[1]);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, every_pair_of_grid_regions_combines_as_bit_masks_do, 0, LENGTH(grids));
	tcase_add_loop_test(tests, translate_grow_and_clip_match_point_sampling, 0, 2);
	tcase_add_test(tests, rectangles_saturate_to_int32);
	tcase_add_test(tests, boxes_intersect_in_their_common_pixels_or_in_zeroes);
	tcase_add_test(tests, areas_take_64_bits);
	tcase_add_test(tests, a_region_with_no_pixels_is_empty_whatever_pixman_claims);
	tcase_add_test(tests, a_broken_region_counts_as_everything_except_when_subtracted);
	tcase_add_test(tests, bad_arguments_change_nothing);
	tcase_add_loop_test(
		tests, out_of_memory_grows_damage_and_empties_opaque_regions, 0, CALL_COUNT);
}

/* Mappings with literal expected results. */
#include <stdio.h>
#include <unistd.h>

#include "support/bitmap.h"
#include "support/heap.h"

#define MAPPING(width, height, ...) \
	((struct dmg_mapping){.size = sizeof(struct dmg_mapping), \
		.buffer_width = (width), \
		.buffer_height = (height), \
		__VA_ARGS__})

static pixman_box32_t to_surface(
	pixman_box32_t box, struct dmg_mapping mapping, enum dmg_rounding rounding) {
	assert_ok(dmg_box_to_surface(&box, box, &mapping, rounding));
	return box;
}

static pixman_box32_t to_buffer(
	pixman_box32_t box, struct dmg_mapping mapping, enum dmg_rounding rounding) {
	assert_ok(dmg_box_to_buffer(&box, box, &mapping, rounding));
	return box;
}

static pixman_box32_t scaled(
	pixman_box32_t box, int32_t numerator, int32_t denominator, enum dmg_rounding rounding) {
	pixman_region32_t region = {box, NULL};
	assert_ok(
		dmg_region_scale(&region, &region, (struct dmg_ratio){numerator, denominator}, rounding));
	ck_assert_uint_le(dmg_boxes_from_region(&region).count, 1);
	return region.extents;
}

static void compare_box(int line, pixman_box32_t box, pixman_box32_t expected) {
	ck_assert_msg(memcmp(&box, &expected, sizeof(box)) == 0, "line %d: got %d,%d to %d,%d", line,
		box.x1, box.y1, box.x2, box.y2);
}
#define assert_box(box, expected) compare_box(__LINE__, (box), (expected))

START_TEST(transforms_match_weston) {
	const pixman_box32_t expected[] = {RECT(4, 2, 10, 6), RECT(32, 4, 6, 10), RECT(46, 32, 10, 6),
		RECT(2, 46, 6, 10), RECT(46, 2, 10, 6), RECT(2, 4, 6, 10), RECT(4, 32, 10, 6),
		RECT(32, 46, 6, 10)};
	const struct dmg_mapping mapping = MAPPING(60, 40, .transform = (enum dmg_transform)_i);
	for (enum dmg_rounding rounding = 0; rounding <= DMG_ROUND_NEAREST; rounding++) {
		assert_box(to_surface(RECT(4, 2, 10, 6), mapping, rounding), expected[_i]);
		assert_box(to_buffer(expected[_i], mapping, rounding), RECT(4, 2, 10, 6));
	}
}
END_TEST

START_TEST(damage_rounds_outward_and_opaque_areas_inward) {
	assert_box(scaled(RECT(0, 17, 80, 17), 150, 120, DMG_ROUND_OUTWARD), RECT(0, 21, 100, 22));
	assert_box(scaled(RECT(1, 1, 2, 2), 3, 2, DMG_ROUND_OUTWARD), RECT(1, 1, 4, 4));
	assert_box(scaled(RECT(1, 1, 2, 2), 3, 2, DMG_ROUND_INWARD), RECT(2, 2, 2, 2));
	assert_box(scaled(RECT(-3, -3, 2, 2), 3, 2, DMG_ROUND_OUTWARD), RECT(-5, -5, 4, 4));
	assert_box(scaled(RECT(-3, -3, 2, 2), 3, 2, DMG_ROUND_INWARD), RECT(-4, -4, 2, 2));
	assert_box(scaled(RECT(1, 1, 2, 2), 0, 0, DMG_ROUND_INWARD), RECT(1, 1, 2, 2));
	assert_box(scaled(EVERYWHERE, INT32_MAX, 3, DMG_ROUND_NEAREST), EVERYWHERE);
}
END_TEST

START_TEST(lengths_scale_exactly_with_halves_away_from_zero) {
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){132, 120}, 100), 110);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){216, 120}, 1600), 2880);
	assert_box(scaled(RECT(0, 0, 100, 100), 132, 120, DMG_ROUND_OUTWARD), RECT(0, 0, 110, 110));
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){180, 120}, 101), 152);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){180, 120}, -101), -152);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){1, 3}, 4), 1);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){INT32_MAX, 1}, INT32_MIN), INT32_MIN);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){2, 1}, INT32_MAX), INT32_MAX);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){2, 0}, 7), 7);
	ck_assert_int_eq(dmg_ratio_scale((struct dmg_ratio){-2, 1}, 7), 7);
}
END_TEST

START_TEST(bilinear_adds_half_a_texel_only_on_resampled_axes) {
	const int32_t cases[][3] = {{1, 10, 11}, {2, 19, 23}, {4, 38, 46}, {8, 76, 92}};
	const struct dmg_mapping mapping = MAPPING(
		20, 20, .scale_x = {cases[_i][0], 1}, .scale_y = {7, 7}, .filter = DMG_FILTER_BILINEAR);
	assert_box(to_surface(RECT(10, 10, 1, 1), mapping, DMG_ROUND_OUTWARD),
		BOX(cases[_i][1], 10, cases[_i][2], 11));
	assert_box(to_surface(RECT(10, 10, 1, 1), mapping, DMG_ROUND_NEAREST),
		RECT(10 * cases[_i][0], 10, cases[_i][0], 1));
	assert_box(
		to_surface(EVERYWHERE, mapping, DMG_ROUND_INWARD), RECT(0, 0, 20 * cases[_i][0], 20));
}
END_TEST

START_TEST(an_empty_rectangle_stays_empty_when_scaled_and_grown) {
	pixman_region32_t region;
	pixman_region32_init(&region);
	assert_ok(dmg_region_union_box(&region, &region, RECT(1, 1, 0, 0)));
	assert_ok(dmg_region_scale(&region, &region, (struct dmg_ratio){3, 2}, DMG_ROUND_OUTWARD));
	ck_assert(!pixman_region32_not_empty(&region));
	assert_ok(dmg_region_grow(&region, &region, 1, 1));
	ck_assert(!pixman_region32_not_empty(&region));
	assert_box(to_surface(RECT(1, 1, 0, 0), MAPPING(9, 9, .scale_x = {3, 2}, .scale_y = {3, 2}),
				   DMG_ROUND_OUTWARD),
		BOX(0, 0, 0, 0));
}
END_TEST

START_TEST(huge_or_negative_damage_is_clipped_without_warnings) {
	const int32_t rects[][2] = {{0, INT32_MAX}, {5, INT32_MAX}, {0, -1}};
	const pixman_box32_t expected[] = {RECT(10, 10, 100, 100), RECT(15, 15, 95, 95), {0}};
	FILE *printed = tmpfile();
	const int real_stderr = dup(STDERR_FILENO);
	ck_assert(printed != NULL && real_stderr >= 0 && dup2(fileno(printed), STDERR_FILENO) >= 0);

	pixman_region32_t region;
	pixman_region32_init(&region);
	assert_ok(dmg_region_union_box(&region, &region,
		dmg_box_from_rect(rects[_i][0], rects[_i][0], rects[_i][1], rects[_i][1])));
	assert_ok(dmg_region_to_surface(
		&region, &region, &MAPPING(100, 100, .x = 10, .y = 10), DMG_ROUND_OUTWARD));
	assert_box(region.extents, expected[_i]);
	assert_ok(dmg_region_set_boxes(&region, BOXES(BOX(0, 0, -1, -1))));

	ck_assert_int_eq(lseek(fileno(printed), 0, SEEK_END), 0);
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
	fclose(printed);
}
END_TEST

START_TEST(layout_damage_maps_to_a_rotated_output) {
	assert_box(to_buffer(RECT(10, 20, 30, 40), MAPPING(1920, 1080, .transform = DMG_TRANSFORM_90),
				   DMG_ROUND_OUTWARD),
		RECT(20, 1040, 40, 30));
}
END_TEST

START_TEST(a_surface_placed_by_corner_and_size_is_not_resampled) {
	const struct dmg_ratio scale = {150, 120};
	const struct dmg_mapping mapping = MAPPING(126, 1, .x = dmg_ratio_scale(scale, _i),
		.scale_x = {dmg_ratio_scale(scale, 101), 126}, .filter = DMG_FILTER_BILINEAR);
	assert_box(to_surface(EVERYWHERE, mapping, DMG_ROUND_OUTWARD), RECT(_i, 0, 126, 1));
	assert_box(to_surface(RECT(50, 0, 1, 1), mapping, DMG_ROUND_OUTWARD), RECT(50 + _i, 0, 1, 1));
}
END_TEST

START_TEST(neighbours_rounded_to_nearest_share_their_edges) {
	const int32_t edges[] = {-13, -9, -4, 0, 5, 9, 14};
	for (int32_t i = 0; i + 1 < LENGTH(edges); i++) {
		assert_box(scaled(RECT(3 * i - 9, 0, 3, 2), 3, 2, DMG_ROUND_NEAREST),
			BOX(edges[i], 0, edges[i + 1], 3));
	}
}
END_TEST

START_TEST(rounding_inward_leaves_no_seam_between_boxes) {
	pixman_region32_t region;
	pixman_region32_init(&region);
	assert_ok(dmg_region_set_boxes(&region, BOXES(RECT(0, 0, 4, 3), RECT(0, 3, 8, 3))));
	assert_ok(dmg_region_scale(&region, &region, (struct dmg_ratio){3, 2}, DMG_ROUND_INWARD));
	assert_boxes(dmg_boxes_from_region(&region), BOXES(BOX(0, 0, 6, 5), BOX(0, 5, 12, 9)));
	pixman_region32_fini(&region);
}
END_TEST

START_TEST(mapping_a_box_allocates_nothing) {
	const struct dmg_mapping mapping = MAPPING(60, 40, .scale_x = {3, 2});
	pixman_box32_t box = RECT(2, 2, 4, 4);
	heap_watch(HEAP_UNLIMITED);
	dmg_box_to_surface(&box, box, &mapping, DMG_ROUND_INWARD);
	dmg_box_to_buffer(&box, box, &mapping, DMG_ROUND_OUTWARD);
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	assert_box(box, RECT(2, 2, 4, 4));
}
END_TEST

START_TEST(a_bad_mapping_is_refused_and_changes_nothing) {
	const struct dmg_mapping bad[] = {{.buffer_width = 9, .buffer_height = 9},
		MAPPING(-1, 9, .x = 0), MAPPING(9, 9, .transform = 8), MAPPING(9, 9, .filter = 4),
		MAPPING(9, 9, .scale_x = {1, 0}), MAPPING(9, 9, .scale_y = {-2, -2}),
		MAPPING(9, 9, .crop = {1, 0, 9 * 256, 256}), MAPPING(9, 9, .crop = {-1, 0, 256, 256}),
		MAPPING(9, 9, .crop = {256, 256, 0, 0}),
		MAPPING(9, 9, .crop = {INT32_MAX, 0, INT32_MAX, 256}),
		MAPPING(9, 4, .transform = DMG_TRANSFORM_90, .crop = {0, 0, 9 * 256, 4 * 256})};
	pixman_region32_t region = {RECT(1, 2, 3, 4), NULL};
	float matrix[9] = {7};
	for (int i = 0; i < LENGTH(bad); i++) {
		ck_assert_int_eq(dmg_mapping_matrix(&bad[i], matrix), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_region_to_surface(&region, &region, &bad[i], 0), DMG_ERROR_INVALID);
		ck_assert_int_eq(
			dmg_box_to_buffer(&region.extents, EVERYWHERE, &bad[i], 0), DMG_ERROR_INVALID);
	}
	ck_assert_int_eq(dmg_region_to_buffer(&region, &region, NULL, 0), DMG_ERROR_INVALID);
	ck_assert_int_eq(
		dmg_region_to_buffer(&region, &region, &MAPPING(9, 9, .x = 0), 3), DMG_ERROR_INVALID);
	ck_assert_int_eq(
		dmg_region_to_buffer(&region, &region, &MAPPING(9, 32767, .x = 0), 0), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(
		dmg_region_scale(&region, &region, (struct dmg_ratio){0, 1}, 0), DMG_ERROR_INVALID);
	assert_box(region.extents, RECT(1, 2, 3, 4));
	ck_assert_int_eq(dmg_mapping_matrix(NULL, matrix), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_mapping_matrix(&MAPPING(9, 9, .x = 0), NULL), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_mapping_matrix(&MAPPING(9, 0, .x = 0), matrix), DMG_ERROR_INVALID);
	ck_assert(matrix[0] == 7);
}
END_TEST

START_TEST(mappings_from_older_and_newer_headers_are_understood) {
	struct {
		struct dmg_mapping known;
		uint64_t unknown;
	} newer = {MAPPING(9, 9, .x = 5), 0};
	pixman_box32_t box;
	newer.known.size = sizeof(newer);
	assert_ok(dmg_box_to_surface(&box, EVERYWHERE, &newer.known, DMG_ROUND_OUTWARD));
	assert_box(box, RECT(5, 0, 9, 9));
	newer.unknown = 1;
	ck_assert_int_eq(dmg_box_to_surface(&box, box, &newer.known, 0), DMG_ERROR_UNSUPPORTED);
	newer.known.size = offsetof(struct dmg_mapping, x);
	assert_box(to_surface(EVERYWHERE, newer.known, DMG_ROUND_OUTWARD), RECT(0, 0, 9, 9));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, transforms_match_weston, 0, 8);
	tcase_add_test(tests, damage_rounds_outward_and_opaque_areas_inward);
	tcase_add_test(tests, lengths_scale_exactly_with_halves_away_from_zero);
	tcase_add_loop_test(tests, bilinear_adds_half_a_texel_only_on_resampled_axes, 0, 4);
	tcase_add_test(tests, an_empty_rectangle_stays_empty_when_scaled_and_grown);
	tcase_add_loop_test(tests, huge_or_negative_damage_is_clipped_without_warnings, 0, 3);
	tcase_add_test(tests, layout_damage_maps_to_a_rotated_output);
	tcase_add_loop_test(tests, a_surface_placed_by_corner_and_size_is_not_resampled, 0, 2);
	tcase_add_test(tests, neighbours_rounded_to_nearest_share_their_edges);
	tcase_add_test(tests, rounding_inward_leaves_no_seam_between_boxes);
	tcase_add_test(tests, mapping_a_box_allocates_nothing);
	tcase_add_test(tests, a_bad_mapping_is_refused_and_changes_nothing);
	tcase_add_test(tests, mappings_from_older_and_newer_headers_are_understood);
}

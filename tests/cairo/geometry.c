/* Clips, regions and the damage of shapes, against the pixels that cairo paints. */
#include <math.h>
#include <string.h>

#include "fixture.h"

enum {
	CLIP_BOXES = 5,
	SEEDS = 600
};

/* Returns the pixels that the new clip should let through. */
static struct bitmap clip_at_random(cairo_t *cairo, struct random *random) {
	pixman_box32_t items[CLIP_BOXES];
	for (int i = 0; i < CLIP_BOXES; i++) {
		items[i] = random_box(random, SIDE, SIDE, 40);
	}
	const struct dmg_boxes boxes = {items, (size_t)random_between(random, 0, CLIP_BOXES)};
	require_ok(dmg_cairo_clip(cairo, boxes));
	const struct bitmap clip = bitmap_create(SIDE, SIDE);
	bitmap_add_boxes(clip, boxes);
	return clip;
}

START_TEST(clip_is_exact_under_any_matrix_and_in_groups) {
	for (int seed = 0; seed < SEEDS; seed++) {
		struct random random = {(uint64_t)seed};
		cairo_t *cairo = random_context(&random);
		cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
		random_path(cairo, &random, 20);
		if (seed % 2 == 1) {
			cairo_push_group(cairo);
		}
		const struct bitmap clip = clip_at_random(cairo, &random);
		cairo_paint(cairo);
		if (seed % 2 == 1) {
			cairo_pop_group_to_source(cairo);
			cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
			cairo_paint(cairo);
		}
		const struct bitmap painted = painted_pixels(cairo);
		require(bitmap_equal(painted, clip), "seed %d", seed);
		bitmap_destroy(painted);
		bitmap_destroy(clip);
		cairo_destroy(cairo);
	}
}
END_TEST

START_TEST(clip_accepts_the_limits_of_int32) {
	cairo_t *cairo = random_context(&(struct random){1});
	assert_ok(dmg_cairo_clip(cairo, BOXES(EVERYWHERE, BOX(9, 9, 2, 2))));
	cairo_paint(cairo);
	const struct bitmap painted = painted_pixels(cairo);
	ck_assert_uint_eq(bitmap_area(painted), (uint64_t)SIDE * SIDE);
	bitmap_destroy(painted);
	cairo_destroy(cairo);
}
END_TEST

static struct dmg_accumulator *create_damage(void) {
	struct dmg_accumulator *damage = NULL;
	require_ok(dmg_accumulator_create(SIDE, SIDE, NULL, &damage));
	return damage;
}

START_TEST(path_and_state_are_preserved) {
	struct dmg_accumulator *damage = create_damage();
	for (int seed = 0; seed < SEEDS; seed++) {
		cairo_t *contexts[2];
		for (int i = 0; i < 2; i++) {
			struct random random = {(uint64_t)seed};
			cairo_t *cairo = contexts[i] = random_context(&random);
			cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
			cairo_set_source_rgb(cairo, 0.2, 0.4, 0.9);
			random_stroke_style(cairo, &random);
			random_path(cairo, &random, 20);
			if (random_one_in(&random, 3)) {
				cairo_new_sub_path(cairo);
			}
			if (i == 1) {
				require_ok(dmg_cairo_clip(cairo, BOXES(BOX(0, 0, SIDE, SIDE))));
				dmg_cairo_needs_drawing(cairo, 1, 2, 3, 4);
				dmg_cairo_damage_fill(cairo, damage);
				dmg_cairo_damage_stroke(cairo, damage);
				cairo_t *isolated = NULL;
				require_ok(dmg_cairo_isolate(cairo, 1, 2, 3, 4, &isolated));
				require_ok(dmg_cairo_merge(cairo, isolated));
			}
			random_path(cairo, &random, 20);
			cairo_fill_preserve(cairo);
			cairo_stroke(cairo);
			cairo_surface_flush(cairo_get_target(cairo));
		}
		require(memcmp(cairo_image_surface_get_data(cairo_get_target(contexts[0])),
					cairo_image_surface_get_data(cairo_get_target(contexts[1])),
					sizeof(uint32_t) * SIDE * SIDE) == 0,
			"seed %d", seed);
		cairo_destroy(contexts[0]);
		cairo_destroy(contexts[1]);
	}
	dmg_accumulator_destroy(damage);
}
END_TEST

enum shape {
	RECTANGLE,
	FILL,
	STROKE,
	SHAPES
};

static void damage_and_draw(
	struct dmg_accumulator *damage, cairo_t *cairo, struct random *random, enum shape shape) {
	if (shape == RECTANGLE) {
		const double x = random_float(random, -9, 9), y = random_float(random, -9, 9);
		const double width = random_float(random, -9, 9), height = random_float(random, -9, 9);
		dmg_cairo_damage_rectangle(cairo, x, y, width, height, damage);
		cairo_rectangle(cairo, x, y, width, height);
		cairo_fill(cairo);
		return;
	}
	random_path(cairo, random, 12);
	if (shape == FILL) {
		dmg_cairo_damage_fill(cairo, damage);
		cairo_fill(cairo);
	} else {
		random_stroke_style(cairo, random);
		dmg_cairo_damage_stroke(cairo, damage);
		cairo_stroke(cairo);
	}
}

START_TEST(damage_contains_the_painted_pixels_and_little_more) {
	struct dmg_accumulator *damage = create_damage();
	uint64_t damage_area = 0, painted_area = 0;
	for (int seed = 0; seed < 3 * SEEDS; seed++) {
		struct random random = {(uint64_t)seed};
		cairo_t *cairo = random_context(&random);
		dmg_accumulator_clear(damage);
		damage_and_draw(damage, cairo, &random, (enum shape)_i);
		const struct bitmap painted = painted_pixels(cairo);
		const pixman_box32_t bounds = bitmap_bounds(painted);
		const struct dmg_boxes boxes = dmg_accumulator_boxes(damage);
		require(bitmap_area(painted) == 0 || boxes_contain(boxes, BOXES(bounds)), "seed %d", seed);
		damage_area += dmg_boxes_area(boxes);
		painted_area += dmg_boxes_area(BOXES(bounds));
		bitmap_destroy(painted);
		cairo_destroy(cairo);
	}
	ck_assert_uint_lt(damage_area, painted_area * 5 / 4);
	dmg_accumulator_destroy(damage);
}
END_TEST

START_TEST(unmeasurable_shapes_damage_everything) {
	struct dmg_accumulator *damage = create_damage();
	cairo_t *cairo = random_context(&(struct random){1});
	cairo_rectangle(cairo, 0, 0, 2, 2);
	if (_i == 0) {
		dmg_cairo_damage_rectangle(cairo, 0, NAN, 1, 1, damage);
	} else if (_i == 1) {
		cairo_set_operator(cairo, CAIRO_OPERATOR_IN);
		dmg_cairo_damage_fill(cairo, damage);
	} else if (_i == 2) {
		cairo_set_line_width(cairo, 1e9);
		dmg_cairo_damage_stroke(cairo, damage);
	} else {
		cairo_scale(cairo, 0, 0);
		dmg_cairo_damage_fill(cairo, damage);
		ck_assert(dmg_cairo_needs_drawing(cairo, 0, 0, 1, 1));
	}
	assert_boxes(dmg_accumulator_boxes(damage), BOXES(BOX(0, 0, SIDE, SIDE)));
	cairo_destroy(cairo);
	dmg_accumulator_destroy(damage);
}
END_TEST

#if CAIRO_VERSION >= CAIRO_VERSION_ENCODE(1, 18, 0)
START_TEST(damage_contains_a_hairline) {
	struct dmg_accumulator *damage = create_damage();
	cairo_t *cairo = random_context(&(struct random){1});
	cairo_set_hairline(cairo, true);
	cairo_rectangle(cairo, 0, 0, 9, 9);
	dmg_cairo_damage_stroke(cairo, damage);
	cairo_stroke(cairo);
	const struct bitmap painted = painted_pixels(cairo);
	ck_assert(boxes_contain(dmg_accumulator_boxes(damage), BOXES(bitmap_bounds(painted))));
	bitmap_destroy(painted);
	cairo_destroy(cairo);
	dmg_accumulator_destroy(damage);
}
END_TEST
#endif

START_TEST(culled_rectangles_paint_nothing) {
	int skipped = 0;
	for (int seed = 0; seed < 3 * SEEDS; seed++) {
		struct random random = {(uint64_t)seed};
		cairo_t *cairo = random_context(&random);
		bitmap_destroy(clip_at_random(cairo, &random));
		const double x = random_float(&random, -30, 20), y = random_float(&random, -30, 20);
		if (!dmg_cairo_needs_drawing(cairo, x, y, 14, 9)) {
			skipped++;
			cairo_rectangle(cairo, x, y, 14, 9);
			cairo_fill(cairo);
			const struct bitmap painted = painted_pixels(cairo);
			require(bitmap_area(painted) == 0, "seed %d", seed);
			bitmap_destroy(painted);
		}
		cairo_destroy(cairo);
	}
	ck_assert_int_gt(skipped, SEEDS);
}
END_TEST

START_TEST(needs_drawing_tests_each_clip_box) {
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
	cairo_surface_set_device_scale(surface, 1.5, 1.5);
	cairo_t *cairo = cairo_create(surface);
	assert_ok(dmg_cairo_clip(cairo, BOXES(BOX(0, 0, 15, 15), BOX(60, 60, 90, 90))));
	ck_assert(!dmg_cairo_needs_drawing(cairo, 10, 10, 30, 30));
	ck_assert(dmg_cairo_needs_drawing(cairo, 9.9, 9.9, 30, 30));
	ck_assert(dmg_cairo_needs_drawing(cairo, 10, 10, 30.1, 30.1));
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
}
END_TEST

START_TEST(isolated_drawing_lands_where_direct_drawing_does) {
	for (int seed = 0; seed < SEEDS; seed++) {
		cairo_t *direct = random_context(&(struct random){(uint64_t)seed});
		cairo_t *cairo = random_context(&(struct random){(uint64_t)seed});
		cairo_t *isolated = NULL;
		require_ok(dmg_cairo_isolate(cairo, -2, -3, 14, 13, &isolated));
		cairo_t *const both[] = {direct, isolated};
		for (int i = 0; i < LENGTH(both); i++) {
			cairo_rectangle(both[i], 0.37, -1.13, 9, 8);
			cairo_fill(both[i]);
		}
		require_ok(dmg_cairo_merge(cairo, isolated));
		const struct bitmap expected = painted_pixels(direct), painted = painted_pixels(cairo);
		require(bitmap_area(painted) > 0 && bitmap_equal(painted, expected), "seed %d", seed);
		bitmap_destroy(expected);
		bitmap_destroy(painted);
		cairo_destroy(direct);
		cairo_destroy(cairo);
	}
}
END_TEST

START_TEST(isolation_accepts_an_empty_size_and_rejects_a_huge_one) {
	cairo_t *cairo = random_context(&(struct random){1});
	cairo_t *isolated;
	ck_assert_int_eq(dmg_cairo_isolate(cairo, 0, 0, 1e6, 1e6, &isolated), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(dmg_cairo_isolate(cairo, NAN, 0, 1, 1, &isolated), DMG_ERROR_TOO_LARGE);
	assert_ok(dmg_cairo_isolate(cairo, 0, 0, 0, 0, &isolated));
	assert_ok(dmg_cairo_merge(cairo, isolated));
	assert_ok(dmg_cairo_isolate(cairo, 0, 0, 5, 5, &isolated));
	cairo_scale(isolated, 0, 0);
	ck_assert_int_eq(dmg_cairo_merge(cairo, isolated), DMG_ERROR_INVALID);
	assert_ok(dmg_cairo_end(cairo));
}
END_TEST

START_TEST(regions_convert_both_ways) {
	cairo_region_t *region;
	assert_ok(dmg_cairo_region_create(
		BOXES(BOX(-5, 0, 10, 10), BOX(5, 0, 20, 10), BOX(3, 3, 1, 1), BOX(0, 30, INT32_MAX, 31)),
		&region));
	ck_assert(cairo_region_contains_point(region, 19, 9));
	ck_assert(!cairo_region_contains_point(region, 20, 9));
	pixman_region32_t read;
	pixman_region32_init_rect(&read, 50, 50, 1, 1);
	assert_ok(dmg_cairo_region_read(&read, region));
	assert_boxes(dmg_boxes_from_region(&read), BOXES(BOX(-5, 0, 20, 10), BOX(0, 30, 4000000, 31)));
	cairo_region_destroy(region);

	assert_ok(dmg_cairo_region_create(NO_BOXES, &region));
	assert_ok(dmg_cairo_region_read(&read, region));
	ck_assert(!pixman_region32_not_empty(&read));
	cairo_region_destroy(region);
	pixman_region32_fini(&read);
}
END_TEST

START_TEST(an_operator_that_clears_around_the_shape_damages_there) {
	struct dmg_accumulator *damage = create_damage();
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
	cairo_t *cairo = cairo_create(surface);
	for (int op = CAIRO_OPERATOR_CLEAR; op <= CAIRO_OPERATOR_HSL_LUMINOSITY; op++) {
		cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE);
		cairo_paint(cairo);
		cairo_set_operator(cairo, (cairo_operator_t)op);
		cairo_rectangle(cairo, 10, 10, 2, 2);
		dmg_accumulator_clear(damage);
		dmg_cairo_damage_fill(cairo, damage);
		cairo_fill(cairo);
		cairo_surface_flush(surface);
		const uint32_t *corner = (void *)cairo_image_surface_get_data(surface);
		require(dmg_boxes_area(dmg_accumulator_boxes(damage)) == (*corner == 0 ? SIDE * SIDE : 4),
			"operator %d", op);
	}
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	dmg_accumulator_destroy(damage);
}
END_TEST

START_TEST(damage_contains_a_long_miter) {
	struct dmg_accumulator *damage = create_damage();
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
	cairo_t *cairo = cairo_create(surface);
	// The point is 15 widths long, which the default limit would cut off.
	cairo_set_miter_limit(cairo, 20);
	cairo_set_line_width(cairo, 4);
	cairo_move_to(cairo, 10, 38);
	cairo_line_to(cairo, 40, 40);
	cairo_line_to(cairo, 10, 42);
	dmg_cairo_damage_stroke(cairo, damage);
	cairo_stroke(cairo);
	const struct bitmap painted = painted_pixels(cairo);
	ck_assert_int_gt(bitmap_bounds(painted).x2, 60);
	ck_assert(boxes_contain(dmg_accumulator_boxes(damage), BOXES(bitmap_bounds(painted))));
	bitmap_destroy(painted);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	dmg_accumulator_destroy(damage);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, clip_is_exact_under_any_matrix_and_in_groups);
	tcase_add_test(tests, clip_accepts_the_limits_of_int32);
	tcase_add_test(tests, path_and_state_are_preserved);
	tcase_add_loop_test(tests, damage_contains_the_painted_pixels_and_little_more, 0, SHAPES);
	tcase_add_loop_test(tests, unmeasurable_shapes_damage_everything, 0, 4);
#if CAIRO_VERSION >= CAIRO_VERSION_ENCODE(1, 18, 0)
	tcase_add_test(tests, damage_contains_a_hairline);
#endif
	tcase_add_test(tests, culled_rectangles_paint_nothing);
	tcase_add_test(tests, needs_drawing_tests_each_clip_box);
	tcase_add_test(tests, isolated_drawing_lands_where_direct_drawing_does);
	tcase_add_test(tests, isolation_accepts_an_empty_size_and_rejects_a_huge_one);
	tcase_add_test(tests, regions_convert_both_ways);
	tcase_add_test(tests, an_operator_that_clears_around_the_shape_damages_there);
	tcase_add_test(tests, damage_contains_a_long_miter);
}

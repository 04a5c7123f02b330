/* Random mappings against the geometry of single pixels, and against what pixman samples. */
#include <math.h>

#include "support/bitmap.h"

enum {
	SIDE = 12,
	SURFACE_SIDE = SIDE * 4 + 8
};

/* For each transform, the matrix from surface axes to buffer axes. */
static const int rotations[8][2][2] = {{{1, 0}, {0, 1}}, {{0, 1}, {-1, 0}}, {{-1, 0}, {0, -1}},
	{{0, -1}, {1, 0}}, {{-1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{1, 0}, {0, -1}}, {{0, -1}, {-1, 0}}};

struct view {
	struct dmg_mapping mapping;
	/* From a point of the surface to a point of the buffer. */
	struct pixman_f_transform matrix;
	/* Every surface pixel that is at least partly shown, and those that wholly are. */
	pixman_box32_t shown, wholly_shown;
	/* The filter radius along the surface's x and y, in surface pixels. */
	double filter_radius[2];
};

static struct view random_view(struct random *random) {
	struct dmg_mapping mapping = {.size = sizeof(mapping)};
	mapping.transform = (enum dmg_transform)random_between(random, 0, 7);
	mapping.filter = (enum dmg_filter)random_between(random, 0, DMG_FILTER_AVERAGE);
	mapping.buffer_width = random_between(random, 3, SIDE);
	mapping.buffer_height = random_between(random, 3, SIDE);
	const int32_t sides[2] = {mapping.buffer_width, mapping.buffer_height};
	const int32_t crop_step = random_one_in(random, 2) ? 256 : 32;

	struct view view = {.matrix.m[2][2] = 1};
	int32_t start[2], length[2], offset[2];
	struct dmg_ratio ratio[2];
	double end[2];
	for (int axis = 0; axis < 2; axis++) {
		const int32_t steps = sides[(axis + (int)mapping.transform) % 2] * 256 / crop_step;
		start[axis] = random_one_in(random, 2) ? 0 : random_between(random, 0, steps / 2);
		length[axis] = steps - start[axis] - random_between(random, 0, 1) * steps / 3;
		start[axis] *= crop_step;
		length[axis] *= crop_step;
		offset[axis] = random_between(random, 0, 5);
		ratio[axis].numerator = random_between(random, 2, 8);
		ratio[axis].denominator = random_between(random, 2, 6);
		const double scale = (double)ratio[axis].numerator / ratio[axis].denominator;
		end[axis] =
			offset[axis] + length[axis] * ratio[axis].numerator / (256.0 * ratio[axis].denominator);
		const bool resamples = scale != 1 || start[axis] % 256 != 0;
		const bool averages = mapping.filter == DMG_FILTER_AVERAGE && scale < 1;
		view.filter_radius[axis] =
			mapping.filter != DMG_FILTER_NEAREST && resamples && !averages ? scale / 2 : 0;
		for (int row = 0; row < 2; row++) {
			const int rotation = rotations[mapping.transform][row][axis];
			view.matrix.m[row][axis] = rotation / scale;
			view.matrix.m[row][2] += rotation * (start[axis] / 256.0 - offset[axis] / scale) +
				(rotation < 0 ? sides[row] : 0);
		}
	}
	mapping.crop = (struct dmg_fixed_rect){start[0], start[1], length[0], length[1]};
	mapping.scale_x = ratio[0];
	mapping.scale_y = ratio[1];
	mapping.x = offset[0];
	mapping.y = offset[1];
	view.mapping = mapping;
	view.shown = BOX(offset[0], offset[1], (int32_t)ceil(end[0]), (int32_t)ceil(end[1]));
	view.wholly_shown = BOX(offset[0], offset[1], (int32_t)end[0], (int32_t)end[1]);
	return view;
}

/* The buffer pixels under a surface pixel, widened by the filter. */
static pixman_box32_t footprint(const struct view *view, int32_t x, int32_t y) {
	const double tiny = 1e-9;
	int32_t low[2], high[2];
	for (int row = 0; row < 2; row++) {
		const double *m = view->matrix.m[row];
		const double a =
			m[0] * (x - view->filter_radius[0]) + m[1] * (y - view->filter_radius[1]) + m[2];
		const double b = m[0] * (x + 1 + view->filter_radius[0]) +
			m[1] * (y + 1 + view->filter_radius[1]) + m[2];
		low[row] = (int32_t)floor(fmin(a, b) + tiny);
		high[row] = (int32_t)ceil(fmax(a, b) - tiny);
	}
	return BOX(low[0], low[1], high[0], high[1]);
}

static bool any_pixel_equals(struct bitmap bitmap, pixman_box32_t box, bool value) {
	for (int32_t y = box.y1 < 0 ? 0 : box.y1; y < box.y2 && y < bitmap.height; y++) {
		for (int32_t x = box.x1 < 0 ? 0 : box.x1; x < box.x2 && x < bitmap.width; x++) {
			if (bitmap_get(bitmap, x, y) == value) {
				return true;
			}
		}
	}
	return false;
}

/* Shows the bitmap as an alpha image through pixman, which writes SURFACE_SIDE rows. */
static void composite(const struct view *view, struct bitmap buffer, uint32_t *surface) {
	uint32_t texels[SIDE * SIDE];
	for (int32_t i = 0; i < SIDE * SIDE; i++) {
		texels[i] = bitmap_get(buffer, i % SIDE, i / SIDE) ? UINT32_MAX : 0;
	}
	pixman_image_t *source =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, buffer.width, buffer.height, texels, SIDE * 4);
	pixman_image_t *target = pixman_image_create_bits(
		PIXMAN_a8r8g8b8, SURFACE_SIDE, SURFACE_SIDE, surface, SURFACE_SIDE * 4);
	struct pixman_transform matrix;
	pixman_transform_from_pixman_f_transform(&matrix, &view->matrix);
	pixman_image_set_transform(source, &matrix);
	pixman_image_set_repeat(source, PIXMAN_REPEAT_PAD);
	pixman_image_set_filter(source,
		view->mapping.filter != DMG_FILTER_NEAREST ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST,
		NULL, 0);
	pixman_image_composite32(
		PIXMAN_OP_SRC, source, NULL, target, 0, 0, 0, 0, 0, 0, SURFACE_SIDE, SURFACE_SIDE);
	pixman_image_unref(source);
	pixman_image_unref(target);
}

/* Maps the boxes as a region. For a single box, checks that the box function agrees. */
static struct bitmap map(
	const struct view *view, struct dmg_boxes boxes, bool to_surface, enum dmg_rounding rounding) {
	const struct dmg_mapping *mapping = &view->mapping;
	pixman_region32_t region;
	pixman_region32_init(&region);
	require_ok(dmg_region_set_boxes(&region, boxes));
	require_ok((to_surface ? dmg_region_to_surface : dmg_region_to_buffer)(
		&region, &region, mapping, rounding));
	if (boxes.count == 1) {
		pixman_box32_t box;
		require_ok((to_surface ? dmg_box_to_surface : dmg_box_to_buffer)(
			&box, boxes.items[0], mapping, rounding));
		require(boxes_equal(BOXES(box), dmg_boxes_from_region(&region)), "the box differs");
	}
	const struct bitmap bitmap =
		bitmap_from_boxes(to_surface ? SURFACE_SIDE : mapping->buffer_width,
			to_surface ? SURFACE_SIDE : mapping->buffer_height, dmg_boxes_from_region(&region));
	pixman_region32_fini(&region);
	return bitmap;
}

static struct dmg_boxes random_boxes(struct random *random, pixman_box32_t items[5], int32_t side) {
	const struct dmg_boxes boxes = {items, (size_t)random_between(random, 1, 5)};
	for (size_t i = 0; i < boxes.count; i++) {
		items[i] = random_box(random, side, side, side);
	}
	return boxes;
}

START_TEST(to_surface_matches_pixel_footprints_and_pixman) {
	struct random random = {2};
	static uint32_t surface[SURFACE_SIDE * SURFACE_SIDE];
	for (int round = 0; round < 3000; round++) {
		const struct view view = random_view(&random);
		pixman_box32_t items[5];
		const struct dmg_boxes boxes = random_boxes(&random, items, SIDE);
		const struct bitmap buffer =
			bitmap_create(view.mapping.buffer_width, view.mapping.buffer_height);
		bitmap_add_boxes(buffer, boxes);
		composite(&view, buffer, surface);
		const struct bitmap outward = map(&view, boxes, true, DMG_ROUND_OUTWARD);
		const struct bitmap inward = map(&view, boxes, true, DMG_ROUND_INWARD);

		for (int32_t i = 0; i < LENGTH(surface); i++) {
			const int32_t x = i % SURFACE_SIDE, y = i / SURFACE_SIDE;
			const bool shown = box_contains_point(view.shown, x, y);
			const bool damaged = shown && any_pixel_equals(buffer, footprint(&view, x, y), true);
			const bool opaque = box_contains_point(view.wholly_shown, x, y) &&
				!any_pixel_equals(buffer, footprint(&view, x, y), false);
			require(outward.pixels[i] == damaged && inward.pixels[i] == opaque,
				"round %d: %d,%d is wrong", round, x, y);
			// pixman's 16.16 matrix can drift a sample into its neighbour by one step of 128.
			const uint32_t alpha = surface[i] >> 24;
			require(damaged || !shown || alpha <= 2, "round %d: %d,%d changed", round, x, y);
			require(!opaque || alpha >= 253, "round %d: %d,%d is not opaque", round, x, y);
		}
		bitmap_destroy(buffer);
		bitmap_destroy(outward);
		bitmap_destroy(inward);
	}
}
END_TEST

static struct bitmap wholly_cropped(const struct view *view) {
	struct view whole = *view;
	const struct dmg_fixed_rect crop = view->mapping.crop;
	const struct bitmap bitmap =
		bitmap_create(view->mapping.buffer_width, view->mapping.buffer_height);
	whole.filter_radius[0] = whole.filter_radius[1] = 0;
	for (int row = 0; row < 2; row++) {
		const int *rotation = rotations[view->mapping.transform][row];
		whole.matrix.m[row][0] = rotation[0];
		whole.matrix.m[row][1] = rotation[1];
		whole.matrix.m[row][2] = rotation[0] + rotation[1] > 0 ? 0
			: row											   ? bitmap.height
															   : bitmap.width;
	}
	for (int32_t y = (crop.y + 255) / 256; y < (crop.y + crop.height) / 256; y++) {
		for (int32_t x = (crop.x + 255) / 256; x < (crop.x + crop.width) / 256; x++) {
			bitmap_set_box(bitmap, footprint(&whole, x, y), true);
		}
	}
	return bitmap;
}

START_TEST(to_buffer_matches_pixel_footprints) {
	struct random random = {3};
	for (int round = 0; round < 3000; round++) {
		const struct view view = random_view(&random);
		pixman_box32_t items[5];
		const struct dmg_boxes boxes = random_boxes(&random, items, 20);
		const struct bitmap surface = bitmap_create(SURFACE_SIDE, SURFACE_SIDE);
		bitmap_add_boxes(surface, boxes);

		const struct bitmap exclusive = wholly_cropped(&view);
		const struct bitmap sampled = bitmap_create(exclusive.width, exclusive.height);
		for (int32_t y = view.shown.y1; y < view.shown.y2; y++) {
			for (int32_t x = view.shown.x1; x < view.shown.x2; x++) {
				const bool held = bitmap_get(surface, x, y);
				bitmap_set_box(held ? sampled : exclusive, footprint(&view, x, y), held);
			}
		}
		const struct bitmap outward = map(&view, boxes, false, DMG_ROUND_OUTWARD);
		const struct bitmap inward = map(&view, boxes, false, DMG_ROUND_INWARD);
		require(bitmap_equal(outward, sampled), "round %d: outward is wrong", round);
		require(bitmap_equal(inward, exclusive), "round %d: inward is wrong", round);
		const struct bitmap used[] = {surface, exclusive, sampled, outward, inward};
		for (int i = 0; i < LENGTH(used); i++) {
			bitmap_destroy(used[i]);
		}
	}
}
END_TEST

/* The region that pixman builds from the boxes mapped one by one. */
static void init_box_by_box(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, bool to_surface, enum dmg_rounding rounding) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	pixman_region32_init(out);
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_region32_t one = {{0}, NULL};
		require_ok((to_surface ? dmg_box_to_surface : dmg_box_to_buffer)(
			&one.extents, boxes.items[i], mapping, rounding));
		if (one.extents.x1 < one.extents.x2) {
			pixman_region32_union(out, out, &one);
		}
	}
}

/* Only pixman's own form compares equal, so this also checks the order and joining of the bands. */
START_TEST(a_mapped_region_equals_the_one_that_pixman_builds) {
	static const struct dmg_ratio ratios[] = {
		{0, 0}, {3, 3}, {2, 1}, {360, 120}, {1, 2}, {1, 5}, {5, 4}};
	struct random random = {5};
	pixman_region32_t region, mapped, expected;
	pixman_region32_init(&region);
	pixman_region32_init(&mapped);
	for (int round = 0; round < test_rounds(6000); round++) {
		pixman_box32_t items[24];
		for (int i = 0; i < LENGTH(items); i++) {
			items[i] = random_box(&random, 40, 40, 12);
		}
		require_ok(dmg_region_set_boxes(
			&region, (struct dmg_boxes){items, (size_t)random_between(&random, 2, LENGTH(items))}));
		require_ok(dmg_region_translate(&region, &region, 12, 12));
		const int32_t side = random_one_in(&random, 2) ? 200 : 40;
		const struct dmg_ratio ratio = ratios[random_between(&random, 0, LENGTH(ratios) - 1)];
		struct dmg_mapping mapping = {.size = sizeof(mapping),
			.buffer_width = side,
			.buffer_height = side + 1,
			.transform = (enum dmg_transform)(round % 8),
			.scale_x = ratio,
			.scale_y = round % 5 == 0 ? ratios[round % LENGTH(ratios)] : ratio,
			.x = -(round % 7),
			.filter = (enum dmg_filter)(round % 4)};
		if (random_one_in(&random, 3)) {
			mapping.crop = (struct dmg_fixed_rect){5 * 256, 20 * 256, 30 * 256, 15 * 256};
		}
		const bool to_surface = random_one_in(&random, 2), in_place = random_one_in(&random, 2);
		const enum dmg_rounding rounding =
			random_one_in(&random, 2) ? DMG_ROUND_OUTWARD : DMG_ROUND_NEAREST;
		init_box_by_box(&expected, &region, &mapping, to_surface, rounding);
		pixman_region32_t *out = in_place ? &region : &mapped;
		require_ok((to_surface ? dmg_region_to_surface : dmg_region_to_buffer)(
			out, &region, &mapping, rounding));
		require(pixman_region32_selfcheck(out) && pixman_region32_equal(out, &expected),
			"round %d: the regions differ", round);
		pixman_region32_fini(&expected);
	}
	pixman_region32_fini(&region);
	pixman_region32_fini(&mapped);
}
END_TEST

START_TEST(the_matrix_takes_the_surface_to_texture_coordinates) {
	struct random random = {6};
	for (int round = 0; round < 2000; round++) {
		const struct view view = random_view(&random);
		float matrix[9];
		require_ok(dmg_mapping_matrix(&view.mapping, matrix));
		const double sides[3] = {view.mapping.buffer_width, view.mapping.buffer_height, 1};
		for (int i = 0; i < 9; i++) {
			const double expected = view.matrix.m[i % 3][i / 3] / sides[i % 3];
			require(fabs(matrix[i] - expected) < 1e-6, "round %d: element %d is %g, not %g", round,
				i, matrix[i], expected);
		}
	}
}
END_TEST

static int32_t random_positive(struct random *random) {
	const int32_t value = random_extreme(random);
	return value == 0 ? 1 : value < 0 ? -(value / 2) + 1 : value;
}

START_TEST(inward_nearest_and_outward_nest_at_int32_extremes) {
	struct random random = {4};
	int filled = 0;
	for (int round = 0; round < 50000; round++) {
		struct dmg_mapping mapping = random_view(&random).mapping;
		mapping.buffer_width = mapping.buffer_height = DMG_MAX_SIDE;
		mapping.crop = round % 2 ? mapping.crop : (struct dmg_fixed_rect){0};
		int32_t *const terms[] = {&mapping.scale_x.numerator, &mapping.scale_x.denominator,
			&mapping.scale_y.numerator, &mapping.scale_y.denominator};
		for (int i = 0; i < LENGTH(terms); i++) {
			*terms[i] = random_positive(&random);
		}
		mapping.x = random_extreme(&random);
		mapping.y = random_extreme(&random);
		const pixman_box32_t box = random_extreme_box(&random);
		pixman_box32_t results[3];
		for (enum dmg_rounding rounding = 0; rounding <= DMG_ROUND_NEAREST; rounding++) {
			require_ok((round % 4 < 2 ? dmg_box_to_surface : dmg_box_to_buffer)(
				&results[rounding], box, &mapping, rounding));
		}
		require(
			boxes_contain(BOXES(results[DMG_ROUND_OUTWARD]), BOXES(results[DMG_ROUND_NEAREST])) &&
				boxes_contain(BOXES(results[DMG_ROUND_NEAREST]), BOXES(results[DMG_ROUND_INWARD])),
			"round %d: the roundings are out of order", round);
		filled += results[DMG_ROUND_INWARD].x2 > results[DMG_ROUND_INWARD].x1;
	}
	ck_assert_int_gt(filled, 100);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, the_matrix_takes_the_surface_to_texture_coordinates);
	tcase_add_test(tests, to_surface_matches_pixel_footprints_and_pixman);
	tcase_add_test(tests, to_buffer_matches_pixel_footprints);
	tcase_add_test(tests, a_mapped_region_equals_the_one_that_pixman_builds);
	tcase_add_test(tests, inward_nearest_and_outward_nest_at_int32_extremes);
}

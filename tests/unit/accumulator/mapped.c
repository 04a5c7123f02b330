/* Damage that is added through the mappings of a surface and an output. */
#include "support/bitmap.h"

enum {
	SIDE = 96,
	BUFFER_SIDE = 24
};

static struct dmg_accumulator *damage;

static void set_up(void) {
	assert_ok(dmg_accumulator_create(SIDE, SIDE, NULL, &damage));
}

static void tear_down(void) {
	dmg_accumulator_destroy(damage);
}

static struct dmg_mapping square(int32_t side, struct dmg_ratio scale, enum dmg_filter filter) {
	return (struct dmg_mapping){.size = sizeof(struct dmg_mapping),
		.buffer_width = side,
		.buffer_height = side,
		.scale_x = scale,
		.scale_y = scale,
		.filter = filter};
}

START_TEST(each_step_is_optional) {
	const struct dmg_mapping from =
		square(BUFFER_SIDE, (struct dmg_ratio){1, 2}, DMG_FILTER_NEAREST);
	struct dmg_mapping to = square(SIDE, (struct dmg_ratio){1, 3}, DMG_FILTER_NEAREST);
	to.transform = DMG_TRANSFORM_FLIPPED_90;
	const pixman_box32_t expected[] = {
		BOX(14, 8, 17, 11), BOX(12, 7, 14, 9), BOX(24, 42, 33, 51), BOX(21, 36, 27, 42)};
	dmg_accumulator_add_mapped(damage, BOXES(BOX(4, 2, 7, 5), BOX(9, 9, 9, 12)),
		_i & 1 ? &from : NULL, 10, 6, _i & 2 ? &to : NULL);
	assert_boxes(dmg_accumulator_boxes(damage), BOXES(expected[_i]));
}
END_TEST

START_TEST(an_invalid_mapping_damages_everything) {
	const struct dmg_mapping bad = square(SIDE, (struct dmg_ratio){-1, 1}, DMG_FILTER_NEAREST);
	dmg_accumulator_add_mapped(
		damage, BOXES(RECT(1, 1, 1, 1)), _i ? &bad : NULL, 0, 0, _i ? NULL : &bad);
	ck_assert(dmg_accumulator_is_full(damage));
	ck_assert(!dmg_accumulator_is_exact(damage));
}
END_TEST

START_TEST(extreme_boxes_and_offsets_are_clipped) {
	const struct dmg_mapping from = square(BUFFER_SIDE, (struct dmg_ratio){0}, DMG_FILTER_BILINEAR);
	const struct dmg_mapping to = square(SIDE, (struct dmg_ratio){1, 2}, DMG_FILTER_NEAREST);
	dmg_accumulator_add_mapped(damage, BOXES(EVERYWHERE), &from, INT32_MAX, INT32_MIN, &to);
	dmg_accumulator_add_mapped(damage, BOXES(BOX(5, 5, 5, 9), BOX(7, 7, 6, 6)), &from, 0, 0, &to);
	ck_assert(dmg_accumulator_is_empty(damage));
	dmg_accumulator_add_mapped(damage, BOXES(EVERYWHERE), &from, 1, 2, &to);
	assert_boxes(dmg_accumulator_boxes(damage), BOXES(RECT(2, 4, 48, 48)));
}
END_TEST

/* Draws the buffer as a renderer does: in one bilinear step, from the buffer to the output. */
static void render(uint32_t *output, uint32_t *buffer, double scale, double x, double y) {
	pixman_image_t *source = pixman_image_create_bits(
		PIXMAN_a8r8g8b8, BUFFER_SIDE, BUFFER_SIDE, buffer, BUFFER_SIDE * 4);
	pixman_image_t *target =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, SIDE, SIDE, output, SIDE * 4);
	const pixman_fixed_t step = pixman_double_to_fixed(1 / scale);
	const pixman_transform_t transform = {{{step, 0, pixman_double_to_fixed(-x / scale)},
		{0, step, pixman_double_to_fixed(-y / scale)}, {0, 0, pixman_fixed_1}}};
	pixman_image_set_transform(source, &transform);
	pixman_image_set_filter(source, PIXMAN_FILTER_BILINEAR, NULL, 0);
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, target, 0, 0, 0, 0, 0, 0, SIDE, SIDE);
	pixman_image_unref(source);
	pixman_image_unref(target);
}

START_TEST(the_damage_holds_every_pixel_that_samples_a_change) {
	struct random random = {(uint64_t)_i};
	const int32_t buffer_scale = 1 + _i % 2, scale_120 = 120 + 30 * (_i / 2);
	const struct dmg_mapping from =
		square(BUFFER_SIDE, (struct dmg_ratio){1, buffer_scale}, DMG_FILTER_BILINEAR);
	const struct dmg_mapping to =
		square(SIDE, (struct dmg_ratio){120, scale_120}, DMG_FILTER_NEAREST);
	const double scale = scale_120 / 120.0;
	for (int round = 0; round < 10; round++) {
		const int32_t x = random_between(&random, 1, 22), y = random_between(&random, 1, 22);
		const int32_t dx = random_between(&random, 0, 7), dy = random_between(&random, 0, 7);
		uint32_t buffer[BUFFER_SIDE * BUFFER_SIDE] = {0}, output[SIDE * SIDE];
		buffer[y * BUFFER_SIDE + x] = UINT32_MAX;
		render(output, buffer, scale / buffer_scale, dx * scale, dy * scale);
		dmg_accumulator_clear(damage);
		dmg_accumulator_add_mapped(damage, BOXES(RECT(x, y, 1, 1)), &from, dx, dy, &to);
		const struct dmg_boxes boxes = dmg_accumulator_boxes(damage);
		require(boxes.count == 1 && dmg_boxes_area(boxes) <= 100, "too much damage");
		for (int32_t i = 0; i < SIDE * SIDE; i++) {
			require(output[i] == 0 || box_contains_point(boxes.items[0], i % SIDE, i / SIDE),
				"a changed pixel is missing");
		}
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, each_step_is_optional, 0, 4);
	tcase_add_loop_test(tests, an_invalid_mapping_damages_everything, 0, 2);
	tcase_add_test(tests, extreme_boxes_and_offsets_are_clipped);
	tcase_add_loop_test(tests, the_damage_holds_every_pixel_that_samples_a_change, 0, 18);
}

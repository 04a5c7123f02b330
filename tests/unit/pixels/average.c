/* DMG_FILTER_AVERAGE at large ratios, and against the true mean. */
#include <math.h>

#include "sample_oracle.h"
#include "scene_fixture.h"

static const pixman_box32_t largest = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
static const struct dmg_boxes everywhere = {&largest, 1};

/* Stretches all of the buffer over all of the target. */
static struct view stretch(const struct canvas *target, struct dmg_boxes clip,
	const struct canvas *buffer, int32_t transform) {
	const int32_t width = transform % 2 == 1 ? buffer->height : buffer->width;
	const int32_t height = transform % 2 == 1 ? buffer->width : buffer->height;
	const struct dmg_mapping mapping = {sizeof(mapping), buffer->width, buffer->height,
		(enum dmg_transform)transform, .scale_x = {target->width, width},
		.scale_y = {target->height, height}, .filter = DMG_FILTER_AVERAGE};
	assert_ok(dmg_image_blit_mapped(target->image, clip, buffer->image, &mapping));
	return (struct view){transform, width, height, {0, 0, width * 256, height * 256},
		{0, 0, target->width, target->height}, {INT64_C(256) * width, target->width},
		{INT64_C(256) * height, target->height}, DMG_FILTER_AVERAGE};
}

START_TEST(thin_lines_fade_to_their_share) {
	use_kernels(_i);
	struct random random = {1};
	// The buffer's width, the target's, the period of the lines, their width and the result.
	static const int32_t cases[][5] = {{256, 32, 8, 2, 0x40}, {99, 33, 3, 1, 0x55},
		{32766, 1, 3, 1, 0x55}, {21845, 1, 5, 1, 0x33}, {640, 10, 64, 1, 4}, {650, 10, 65, 1, 4}};
	for (int i = 0; i < 2 * LENGTH(cases); i++) {
		const int32_t *c = cases[i / 2];
		const bool is_upright = i % 2 == 0;
		struct canvas buffer =
			canvas_create(&random, PIXMAN_a8r8g8b8, is_upright ? c[0] : 3, is_upright ? 3 : c[0]);
		struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, c[1], c[1]);
		for (int32_t j = 0; j < 3 * c[0]; j++) {
			*word_at(&buffer, is_upright ? j / 3 : j % 3, is_upright ? j % 3 : j / 3) =
				j / 3 % c[2] < c[3] ? 0xffffffff : 0xff000000;
		}
		stretch(&target, everywhere, &buffer, 0);
		for (int32_t j = 0; j < c[1] * c[1]; j++) {
			ck_assert_uint_eq(
				*word_at(&target, j % c[1], j / c[1]), 0xff000000 | (uint32_t)c[4] * 0x10101);
		}
		canvas_destroy(&buffer);
		canvas_destroy(&target);
	}
}

static double overlap(int32_t texel, int32_t pixel, double ratio) {
	return fmax(fmin(texel + 1, (pixel + 1) * ratio) - fmax(texel, pixel * ratio), 0) / ratio;
}

START_TEST(a_pixel_is_within_two_levels_of_the_true_mean) {
	struct random random = {2};
	for (int round = 0; round < test_rounds(100); round++) {
		const int32_t side = random_between(&random, 2, 6);
		struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, side, side);
		struct canvas buffer = canvas_create(&random, PIXMAN_a8r8g8b8,
			random_between(&random, side + 1, round % 2 ? 20 : 600),
			random_between(&random, side + 1, 20));
		stretch(&target, everywhere, &buffer, 0);
		for (int32_t i = 0; i < side * side; i++) {
			double mean = 0;
			for (int32_t y = 0; y < buffer.height; y++) {
				const double share = overlap(y, i / side, (double)buffer.height / side);
				for (int32_t x = 0; share > 0 && x < buffer.width; x++) {
					mean += (*word_at(&buffer, x, y) & 255) * share *
						overlap(x, i % side, (double)buffer.width / side);
				}
			}
			ck_assert_double_eq_tol(*word_at(&target, i % side, i / side) & 255, mean, 2);
		}
		canvas_destroy(&buffer);
		canvas_destroy(&target);
	}
}

START_TEST(any_ratio_and_format_follows_the_arithmetic) {
	static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_r5g6b5,
		PIXMAN_a2b10g10r10, PIXMAN_a1r5g5b5, PIXMAN_r8g8b8, PIXMAN_a1};
	// The buffer's size, and the target's before the transform.
	static const int32_t sizes[][4] = {{32766, 3, 1, 2}, {3, 32766, 5, 1}, {4001, 5, 1700, 2},
		{3300, 5, 52, 7}, {3328, 2, 52, 1}, {3329, 2, 52, 1}, {131, 127, 2, 2}, {127, 191, 2, 3},
		{301, 131, 200, 2}, {1601, 9, 1600, 8}, {7, 9, 700, 4}, {52, 8, 13, 2}, {72, 16, 9, 2},
		{1600, 32, 100, 2}, {28, 4, 7, 1}};
	use_kernels(_i);
	struct random random = {(uint64_t)_i};
	// The lengths are coprime: all rounds make every pair, and a few use every size and format.
	for (int round = 0; round < test_rounds(LENGTH(sizes) * LENGTH(formats)); round++) {
		const int32_t *size = sizes[round % LENGTH(sizes)];
		const int32_t transform = round % LENGTH(formats) == 0 ? 0 : random_between(&random, 0, 7),
					  swaps = transform % 2;
		struct canvas buffer =
			canvas_create(&random, formats[round % LENGTH(formats)], size[0], size[1]);
		struct canvas target =
			canvas_create(&random, PIXMAN_a8r8g8b8, size[2 + swaps], size[3 - swaps]);
		struct canvas texels = as_argb(&random, &buffer), expected = canvas_clone(&target);
		const struct view view = stretch(&target, everywhere, &buffer, transform);
		for (int32_t y = 0; y < target.height; y++) {
			for (int32_t x = 0; x < target.width; x++) {
				*word_at(&expected, x, y) = expected_sample(&texels, &view, x, y);
			}
		}
		assert_same_canvas(&target, &expected, everywhere);
		pixman_box32_t boxes[MAX_CLIP_BOXES];
		stretch(&target, random_clip(&random, boxes, target.width, target.height, false), &buffer,
			transform);
		assert_same_canvas(&target, &expected, everywhere);
		struct canvas *canvases[] = {&buffer, &target, &texels, &expected};
		for (int i = 0; i < LENGTH(canvases); i++) {
			canvas_destroy(canvases[i]);
		}
	}
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, thin_lines_fade_to_their_share);
	tcase_add_test(tests, a_pixel_is_within_two_levels_of_the_true_mean);
	add_kernel_test(tests, any_ratio_and_format_follows_the_arithmetic);
}

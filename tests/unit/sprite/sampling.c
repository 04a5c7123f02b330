/* Thin images and targets between guard pages, with strides of either sign and random pixels. */
#include "pose_model.h"
#include "unit/pixels/canvas.h"

START_TEST(no_kernel_leaves_the_image_or_the_target_or_differs_from_plain_c) {
	const int32_t sizes[][2] = {{1, 1}, {1, 9}, {9, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 5}, {17, 4}};
	struct random random = {5};
	for (int round = 0; round < 8 * LENGTH(sizes); round++) {
		const int32_t *size = sizes[round % LENGTH(sizes)];
		const int32_t width = 1 + round % 23, height = 1 + round % 11;
		struct canvas source = canvas_create(&random, PIXMAN_a8r8g8b8, size[0], size[1]);
		struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, width, height);
		struct canvas expected = canvas_clone(&target);
		fixture_open(width, height, PIXMAN_a8r8g8b8, (uint64_t)round);
		fixture_add_image(source.image);
		model_open();
		model.is_extreme = round % 3 == 0;
		model_add_at_random(60);
		const struct dmg_boxes all = BOXES(BOX(0, 0, width, height));
		use_kernels(DMG_KERNELS_C);
		assert_ok(dmg_layer_paint(fixture.layer, expected.image, all));
		use_kernels(_i);
		assert_ok(dmg_layer_paint(fixture.layer, target.image, all));
		assert_same_canvas(&target, &expected, all);
		// The canvas owns the image.
		fixture.image_count = 0;
		fixture_close();
		canvas_destroy(&source);
		canvas_destroy(&target);
		canvas_destroy(&expected);
	}
}
END_TEST

void add_tests(TCase *tests) {
	add_kernel_test(tests, no_kernel_leaves_the_image_or_the_target_or_differs_from_plain_c);
}

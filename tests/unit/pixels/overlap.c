/* Blits and blends whose source and target share memory. */
#include "paint_oracle.h"

/* With no view the source is the target itself. */
static void check_move(struct random *random, const struct canvas *canvas, const struct view *view,
	struct dmg_boxes clip, int32_t x, int32_t y) {
	pixman_image_t *source = view ? view_create(canvas, *view) : pixman_image_ref(canvas->image);
	const pixman_box32_t all = {
		0, 0, pixman_image_get_width(source), pixman_image_get_height(source)};
	const enum paint_op ops[] = {BLIT, BLIT, BLEND, BLEND_FADED};
	check_paint_op(PICK(random, ops), random, canvas, clip, source, all, x, y);
	pixman_image_unref(source);
}

START_TEST(a_move_in_any_direction_is_as_through_a_temporary_image) {
	use_kernels(_i);
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_r8g8b8a8,
		PIXMAN_a2r10g10b10, PIXMAN_r8g8b8, PIXMAN_r5g6b5, PIXMAN_a8, PIXMAN_a1, PIXMAN_rgba_float};
	struct random random = {1};
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	for (int32_t round = 0; round < 9 * 2 * 100; round++) {
		const int32_t width = random_one_in(&random, 20) ? 2600 : random_between(&random, 8, 60);
		struct canvas canvas = canvas_create(&random, PICK(&random, formats), width, 14);
		const struct dmg_boxes clip = random_clip(&random, boxes, width, 14, round / 9 % 2 == 0);
		const int32_t x = (round % 3 - 1) * random_between(&random, 1, 9);
		const int32_t y = (round / 3 % 3 - 1) * random_between(&random, 1, 5);
		check_move(&random, &canvas, NULL, clip, x, y);
		canvas_destroy(&canvas);
	}
}

START_TEST(a_long_row_is_blended_onto_itself_in_both_directions) {
	struct random random = {2};
	const pixman_box32_t all = {0, 0, 5000, 2};
	for (int32_t x = -20; x <= 20; x++) {
		struct canvas canvas = canvas_create(&random, PIXMAN_a8r8g8b8, all.x2, all.y2);
		check_move(&random, &canvas, NULL, (struct dmg_boxes){&all, 1}, x, 0);
		canvas_destroy(&canvas);
	}
}

START_TEST(a_scroll_of_whole_rows_reads_each_before_it_is_overwritten) {
	use_kernels(_i);
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_r8g8b8};
	struct random random = {5};
	const pixman_box32_t all = {0, 0, 256, 40};
	for (int round = 0; round < 60; round++) {
		const pixman_format_code_t format = formats[round % 3];
		const int32_t stride = all.x2 * (int32_t)PIXMAN_FORMAT_BPP((uint32_t)format) / 8;
		struct canvas canvas = canvas_create_with_stride(
			&random, format, all.x2, all.y2, round % 2 == 0 ? stride : -stride);
		const int32_t y = random_between(&random, -25, 25);
		check_move(&random, &canvas, NULL, (struct dmg_boxes){&all, 1}, 0, y);
		canvas_destroy(&canvas);
	}
}

START_TEST(small_boxes_far_apart_read_each_other_as_they_were) {
	const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_r8g8b8, PIXMAN_r5g6b5, PIXMAN_a1, PIXMAN_rgba_float};
	const pixman_box32_t boxes[] = {
		{490, 90, 600, 200}, {8, 0, 16, 9}, {700, 0, 710, 9}, {1, 2, 8, 12}, {16, 1, 19, 7}};
	struct random random = {4};
	for (int round = 0; round < 100; round++) {
		struct canvas canvas = canvas_create(&random, PICK(&random, formats), 500, 100);
		const int32_t x = random_between(&random, -6, 6);
		const int32_t y = random_between(&random, -6, 6);
		check_move(&random, &canvas, NULL, (struct dmg_boxes){boxes, LENGTH(boxes)}, x, y);
		canvas_destroy(&canvas);
	}
}

START_TEST(two_images_may_share_memory) {
	use_kernels(_i);
	const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r8g8b8, PIXMAN_r5g6b5};
	struct random random = {3};
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	for (int round = 0; round < 1500; round++) {
		const size_t to = random_next(&random) % 4;
		struct canvas canvas = canvas_create(&random, formats[to], 40, 14);
		// The view's pixels are no wider than the canvas's, so that its rows fit.
		struct view view = {.format = formats[to + random_next(&random) % 2]};
		view.rows = random_between(&random, 0, 3);
		view.words = random_between(&random, 0, 3);
		view.flipped = random_one_in(&random, 4);
		const struct dmg_boxes clip = random_clip(&random, boxes, 40, 14, round % 3 != 0);
		const int32_t x = random_between(&random, -6, 6);
		const int32_t y = random_between(&random, -6, 6);
		check_move(&random, &canvas, &view, clip, x, y);
		canvas_destroy(&canvas);
	}
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, a_move_in_any_direction_is_as_through_a_temporary_image);
	add_kernel_test(tests, a_scroll_of_whole_rows_reads_each_before_it_is_overwritten);
	add_kernel_test(tests, two_images_may_share_memory);
	tcase_add_test(tests, small_boxes_far_apart_read_each_other_as_they_were);
	tcase_add_test(tests, a_long_row_is_blended_onto_itself_in_both_directions);
}

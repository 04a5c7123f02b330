/* What allocates, and what happens when that fails. */
#include "paint_oracle.h"
#include "support/heap.h"

static const pixman_box32_t bands[] = {{0, 0, 9, 4}, {12, 0, 30, 4}, {2, 4, 25, 5}, {0, 8, 30, 20}};
static const pixman_box32_t unordered[] = {{12, 3, 30, 20}, {0, 0, 12, 15}};

START_TEST(kernels_and_overlap_in_order_allocate_nothing) {
	use_kernels(_i);
	struct random random = {1};
	struct canvas frame = canvas_create(&random, PIXMAN_a8r8g8b8, 30, 20);
	struct canvas opaque = canvas_create(&random, PIXMAN_x8r8g8b8, 30, 20);
	struct canvas narrow = canvas_create(&random, PIXMAN_r5g6b5, 30, 20);
	const struct dmg_boxes loose = {unordered, LENGTH(unordered)};
	const struct dmg_boxes ordered[] = {{bands, LENGTH(bands)}, {unordered, 1}};
	const pixman_color_t color = {1000, 2000, 3000, 4000};

	heap_watch(HEAP_UNLIMITED);
	int failures = dmg_image_fill(frame.image, loose, color) != DMG_OK;
	failures += dmg_image_blend_color(frame.image, loose, color) != DMG_OK;
	failures += dmg_image_blit(frame.image, loose, opaque.image, NULL, 1, 1) != DMG_OK;
	failures += dmg_image_blend(opaque.image, loose, frame.image, NULL, 1, 1, 99) != DMG_OK;
	for (int32_t i = 0; i < 9 * 2; i++) {
		const struct dmg_boxes clip = ordered[i / 9];
		const int32_t x = i % 3 - 1;
		const int32_t y = i / 3 % 3 - 1;
		failures += dmg_image_blit(frame.image, clip, frame.image, NULL, x, y) != DMG_OK;
		failures += dmg_image_blend(frame.image, clip, frame.image, NULL, x, y, 255) != DMG_OK;
		failures += dmg_image_blit(narrow.image, clip, narrow.image, NULL, x, y) != DMG_OK;
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	ck_assert_int_eq(failures, 0);
	canvas_destroy(&narrow);
	canvas_destroy(&opaque);
	canvas_destroy(&frame);
}

START_TEST(no_pair_of_kernel_formats_allocates) {
	struct random random = {3};
	const struct dmg_boxes clip = {bands, LENGTH(bands)};
	const pixman_color_t color = {1000, 2000, 3000, 4000};
	struct canvas target = canvas_create(&random, kernel_formats[_i], 30, 20);
	for (int i = 0; i < KERNEL_FORMATS; i++) {
		struct canvas source = canvas_create(&random, kernel_formats[i], 30, 20);
		heap_watch(HEAP_UNLIMITED);
		int failures = dmg_image_fill(target.image, clip, color) != DMG_OK;
		failures += dmg_image_blend_color(target.image, clip, color) != DMG_OK;
		failures += dmg_image_blit(target.image, clip, source.image, NULL, 1, 1) != DMG_OK;
		failures += dmg_image_blend(target.image, clip, source.image, NULL, 1, 1, 255) != DMG_OK;
		failures += dmg_image_blend(target.image, clip, source.image, NULL, 1, 1, 99) != DMG_OK;
		failures += dmg_image_blend(target.image, clip, target.image, NULL, 1, 1, 99) != DMG_OK;
		const struct heap_stats use = heap_stop();
		ck_assert_int_eq(use.requests, 0);
		ck_assert_int_eq(failures, 0);
		canvas_destroy(&source);
	}
	canvas_destroy(&target);
}

START_TEST(without_memory_nothing_is_painted_or_leaked) {
	// Overlap through unordered boxes, in a format left to pixman, reaches every allocation.
	struct random random = {2};
	struct canvas canvas = canvas_create(&random, PIXMAN_a4, 30, 20);
	struct canvas before = canvas_clone(&canvas);
	const struct dmg_boxes clip = {unordered, LENGTH(unordered)};
	int64_t granted = 0;
	for (;; granted++) {
		heap_watch(granted);
		const enum dmg_status status =
			dmg_image_blend(canvas.image, clip, canvas.image, NULL, 1, 1, 99);
		const struct heap_stats use = heap_stop();
		ck_assert_int_eq(use.growth, 0);
		if (use.refused == 0) {
			assert_ok(status);
			break;
		}
		ck_assert_int_eq(status, DMG_ERROR_NO_MEMORY);
		ck_assert_mem_eq(canvas.bytes, before.bytes, canvas.size);
	}
	ck_assert_int_gt(granted, 0);
	ck_assert_mem_ne(canvas.bytes, before.bytes, canvas.size);
	canvas_destroy(&before);
	canvas_destroy(&canvas);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, kernels_and_overlap_in_order_allocate_nothing);
	tcase_add_loop_test(tests, no_pair_of_kernel_formats_allocates, 0, KERNEL_FORMATS);
	tcase_add_test(tests, without_memory_nothing_is_painted_or_leaked);
}

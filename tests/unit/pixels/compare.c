/* Comparing and refining. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compare_oracle.h"

START_TEST(changes_are_the_bounds_in_each_cell_and_only_they_are_copied) {
	use_kernels(_i);
	struct random random = {5};
	for (size_t round = 0; round < 30 * LENGTH(layouts); round++) {
		const int32_t width = random_between(&random, 1, MAX_WIDTH);
		const int32_t height = random_between(&random, 1, MAX_HEIGHT);
		pixman_box32_t boxes[MAX_CLIP_BOXES] = {{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}};
		const struct dmg_boxes declared = random_one_in(&random, 3)
			? (struct dmg_boxes){boxes, 1}
			: random_clip(&random, boxes, width, height, false);
		check_changes(&random, layouts[round % LENGTH(layouts)], width, height, declared);
	}
}

/* Rows of three pages, of which only the middle one can be touched. */
static struct canvas guarded_canvas(struct random *random, struct layout layout, int32_t page) {
	const struct canvas canvas = canvas_create_with_stride(
		random, layout.format, 3 * page / (int32_t)layout.bytes, 1, 3 * page);
	ck_assert_int_eq(mprotect(canvas.bytes, (size_t)page, PROT_NONE), 0);
	ck_assert_int_eq(mprotect(canvas.bytes + 2 * (size_t)page, (size_t)page, PROT_NONE), 0);
	return canvas;
}

START_TEST(no_byte_beside_a_declared_box_is_touched) {
	use_kernels(_i);
	struct random random = {6};
	const int32_t page = (int32_t)sysconf(_SC_PAGESIZE);
	for (size_t i = 0; i < LENGTH(layouts); i++) {
		const int32_t bytes = (int32_t)layouts[i].bytes;
		if (3 * page / bytes > DMG_MAX_SIDE) {
			continue;
		}
		struct canvas shadow = guarded_canvas(&random, layouts[i], page);
		struct canvas image = guarded_canvas(&random, layouts[i], page);
		struct dmg_accumulator *changes = exact_accumulator(image.width, 1);
		const int32_t first = (page + bytes - 1) / bytes, end = 2 * page / bytes;
		for (int32_t width = 1; width <= 130; width++) {
			const pixman_box32_t ends[] = {{first, 0, first + width, 1}, {end - width, 0, end, 1}};
			memset(shadow.bytes + page, 0, (size_t)page);
			memset(image.bytes + page, 0xff, (size_t)page);
			dmg_accumulator_clear(changes);
			assert_ok(
				dmg_image_refine(shadow.image, image.image, (struct dmg_boxes){ends, 2}, changes));
			ck_assert_int_eq((int64_t)dmg_boxes_area(dmg_accumulator_boxes(changes)),
				2 * width < end - first ? 2 * width : end - first);
		}
		dmg_accumulator_destroy(changes);
		canvas_destroy(&image);
		canvas_destroy(&shadow);
	}
}

START_TEST(bad_arguments_are_refused_and_change_nothing) {
	static const struct {
		pixman_format_code_t before, after;
		int32_t width, height;
		enum dmg_status status;
	} pairs[] = {
		{PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a4, PIXMAN_a4, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_yuy2, PIXMAN_yuy2, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a8, PIXMAN_a8, 9, 8, DMG_ERROR_INVALID},
		{PIXMAN_a8, PIXMAN_a8, 8, 7, DMG_ERROR_INVALID},
	};
	struct random random = {7};
	const struct dmg_boxes all = {&(pixman_box32_t){0, 0, 8, 8}, 1};
	struct dmg_accumulator *changes = exact_accumulator(8, 8);
	for (size_t i = 0; i < LENGTH(pairs); i++) {
		struct canvas a = canvas_create(&random, pairs[i].before, 8, 8);
		struct canvas b = canvas_create(&random, pairs[i].after, pairs[i].width, pairs[i].height);
		struct canvas kept = canvas_clone(&a);
		ck_assert_int_eq(dmg_image_compare(a.image, b.image, all, changes), pairs[i].status);
		ck_assert_int_eq(dmg_image_refine(a.image, b.image, all, changes), pairs[i].status);
		ck_assert_int_eq(dmg_image_refine(NULL, b.image, all, changes), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_image_refine(a.image, NULL, all, changes), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_image_refine(a.image, kept.image, all, NULL), DMG_ERROR_INVALID);
		ck_assert_int_eq(
			dmg_image_refine(a.image, kept.image, (struct dmg_boxes){NULL, 1}, changes),
			DMG_ERROR_INVALID);
		ck_assert_mem_eq(a.bytes, kept.bytes, a.size);
		canvas_destroy(&kept);
		canvas_destroy(&b);
		canvas_destroy(&a);
	}
	ck_assert(dmg_accumulator_is_empty(changes));
	dmg_accumulator_destroy(changes);
}

START_TEST(hundreds_of_separate_changes_are_all_reported) {
	const pixman_box32_t all = {0, 0, 20 * CELL, 15 * CELL};
	pixman_image_t *before = pixman_image_create_bits(PIXMAN_a8r8g8b8, all.x2, all.y2, NULL, 0);
	pixman_image_t *after = pixman_image_create_bits(PIXMAN_a8r8g8b8, all.x2, all.y2, NULL, 0);
	for (int32_t i = 0; i < 20 * 15; i++) {
		pixman_image_get_data(after)[i / 20 * CELL * all.x2 + i % 20 * CELL] = 1;
	}
	struct dmg_accumulator *changes = exact_accumulator(all.x2, all.y2);
	assert_ok(dmg_image_compare(before, after, (struct dmg_boxes){&all, 1}, changes));
	const struct dmg_boxes boxes = dmg_accumulator_boxes(changes);
	ck_assert_uint_eq(dmg_boxes_area(boxes), 300);
	for (size_t i = 0; i < boxes.count; i++) {
		ck_assert(boxes.items[i].x1 % CELL == 0 && boxes.items[i].y1 % CELL == 0);
	}
	dmg_accumulator_destroy(changes);
	pixman_image_unref(after);
	pixman_image_unref(before);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, changes_are_the_bounds_in_each_cell_and_only_they_are_copied);
	add_kernel_test(tests, no_byte_beside_a_declared_box_is_touched);
	tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
	tcase_add_test(tests, hundreds_of_separate_changes_are_all_reported);
}

/* Blits, blends and fills between separate images. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "paint_oracle.h"

static const pixman_format_code_t mixed_formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8b8g8r8,
	PIXMAN_x2r10g10b10, PIXMAN_a2b10g10r10, PIXMAN_r8g8b8, PIXMAN_r5g6b5, PIXMAN_a8, PIXMAN_a4,
	PIXMAN_a1, PIXMAN_rgba_float};

static void check_random_op(
	struct random *random, int round, pixman_format_code_t to, pixman_format_code_t from) {
	const int32_t widest = random_one_in(random, 4) ? 600 : 70;
	const int32_t width = random_between(random, 1, widest);
	const int32_t tallest = random_one_in(random, 10) ? 40 : 12;
	const int32_t height = random_between(random, 1, tallest);
	struct canvas target = canvas_create(random, to, width, height);
	struct canvas source = canvas_create(random, from, random_between(random, 1, widest), tallest);
	canvas_add_runs(random, &source);
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	const struct dmg_boxes clip =
		random_clip(random, boxes, width, height, random_one_in(random, 2));
	pixman_box32_t part = {0, 0, source.width, source.height};
	if (random_one_in(random, 2)) {
		part.x1 = random_between(random, 0, source.width / 2);
		part.y1 = random_between(random, 0, 4);
		part.x2 = random_between(random, part.x1, source.width);
		part.y2 = random_between(random, 8, tallest);
	}
	const int32_t x = random_between(random, -4, 4);
	const int32_t y = random_between(random, -4, 4);
	check_paint_op(
		(enum paint_op)(round % PAINT_OP_COUNT), random, &target, clip, source.image, part, x, y);
	canvas_destroy(&source);
	canvas_destroy(&target);
}

START_TEST(kernels_equal_pixman) {
	use_kernels(_i);
	struct random random = {1};
	for (int round = 0; round < test_rounds(3) * PAINT_OP_COUNT * KERNEL_FORMATS * KERNEL_FORMATS;
		 round++) {
		const int pair = round / PAINT_OP_COUNT;
		check_random_op(&random, round, kernel_formats[pair % KERNEL_FORMATS],
			kernel_formats[pair / KERNEL_FORMATS % KERNEL_FORMATS]);
	}
}

START_TEST(other_formats_and_conversions_equal_pixman) {
	struct random random = {2};
	for (int round = 0; round < 4000; round++) {
		const pixman_format_code_t to = PICK(&random, mixed_formats);
		check_random_op(&random, round, to, round % 2 == 0 ? to : PICK(&random, mixed_formats));
	}
}

START_TEST(every_alpha_blends_over_every_value_as_in_pixman) {
	use_kernels(_i);
	struct random random = {3};
	struct canvas target = canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, 256, 256, 1024);
	struct canvas source = canvas_clone(&target);
	for (uint32_t i = 0; i < 256 * 256; i++) {
		pixman_image_get_data(target.image)[i] = i % 256 * 0x01010101;
		pixman_image_get_data(source.image)[i] = i / 256 * 0x01000001 | 0xff00;
	}
	const pixman_box32_t all = {0, 0, 256, 256};
	check_paint_op(BLEND, &random, &target, (struct dmg_boxes){&all, 1}, source.image, all, 0, 0);
	canvas_destroy(&source);
	canvas_destroy(&target);
}

/* Rows are three pages long, and only the middle one can be touched. */
static struct canvas guarded_canvas(
	struct random *random, pixman_format_code_t format, int32_t page) {
	const int32_t width = 3 * page * 8 / (int32_t)PIXMAN_FORMAT_BPP((uint32_t)format);
	struct canvas canvas = canvas_create_with_stride(random, format, width, 3, 3 * page);
	ck_assert_int_eq(mprotect(canvas.bytes, canvas.size, PROT_NONE), 0);
	for (int32_t y = 0; y < 2; y++) {
		uint8_t *middle = canvas_row(&canvas, y) + page;
		ck_assert_int_eq(mprotect(middle, (size_t)page, PROT_READ | PROT_WRITE), 0);
	}
	return canvas;
}

/* Paints boxes of each width that touch the first guard page, and then the second. */
static void paint_beside_guards(const struct canvas *target, const struct canvas *source) {
	const pixman_color_t color = {1000, 2000, 3000, 4000};
	int failures = 0;
	for (int32_t i = 2; i < 2 * 200; i++) {
		const int32_t width = i / 2, side = 1 + i % 2;
		const int32_t x = target->width / 3 * side - i % 2 * width;
		const int32_t shift = (target->width - source->width) / 3 * side;
		const struct dmg_boxes clip = {&(pixman_box32_t){x, 0, x + width, 2}, 1};
		pixman_image_t *to = target->image, *from = source->image;
		failures += dmg_image_fill(to, clip, color) != DMG_OK;
		failures += dmg_image_blend_color(to, clip, color) != DMG_OK;
		failures += dmg_image_blend(to, clip, from, NULL, shift, 0, 255) != DMG_OK;
		failures += dmg_image_blend(to, clip, from, NULL, shift, 0, 99) != DMG_OK;
		failures += dmg_image_blit(to, clip, from, NULL, shift, 0) != DMG_OK;
	}
	ck_assert_int_eq(failures, 0);
}

START_TEST(no_byte_beside_a_box_is_read_or_written) {
	use_kernels(_i);
	const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5, PIXMAN_a2r10g10b10};
	struct random random = {4};
	const int32_t page = (int32_t)sysconf(_SC_PAGESIZE);
	for (int i = 0; i < LENGTH(formats) * LENGTH(formats); i++) {
		struct canvas target = guarded_canvas(&random, formats[i % LENGTH(formats)], page);
		struct canvas source = guarded_canvas(&random, formats[i / LENGTH(formats)], page);
		paint_beside_guards(&target, &source);
		if (target.format == source.format) {
			ck_assert_mem_eq(canvas_row(&target, 1) + page, canvas_row(&source, 1) + page, 300);
		}
		canvas_destroy(&source);
		canvas_destroy(&target);
	}
}

START_TEST(equal_formats_are_copied_byte_for_byte) {
	// pixman cannot be the oracle: it has no palette here, and not every version draws 64 bits.
	const pixman_format_code_t formats[] = {PIXMAN_c8, PIXMAN_r5g6b5, PIXMAN_r8g8b8,
		PIXMAN_x2r10g10b10, A16B16G16R16, PIXMAN_rgb_float, PIXMAN_rgba_float};
	struct random random = {5};
	for (int i = 0; i < LENGTH(formats); i++) {
		const size_t bytes = PIXMAN_FORMAT_BPP((uint32_t)formats[i]) / 8;
		struct canvas target = canvas_create(&random, formats[i], 20, 9);
		struct canvas source = canvas_create(&random, formats[i], 13, 7);
		struct canvas expected = canvas_clone(&target);
		for (int32_t y = 2; y < 8; y++) {
			memcpy(canvas_row(&expected, y) + 5 * bytes, canvas_row(&source, y - 1) + 2 * bytes,
				11 * bytes);
		}
		const pixman_box32_t box = {5, 2, 19, 9};
		assert_ok(
			dmg_image_blit(target.image, (struct dmg_boxes){&box, 1}, source.image, NULL, 3, 1));
		ck_assert_mem_eq(target.bytes, expected.bytes, target.size);
		canvas_destroy(&expected);
		canvas_destroy(&source);
		canvas_destroy(&target);
	}
}

START_TEST(whole_and_longest_rows_are_copied) {
	use_kernels(_i);
	struct random random = {6};
	const pixman_box32_t all = {0, 0, DMG_MAX_SIDE, 3};
	const pixman_format_code_t targets[] = {PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8};
	for (int i = 0; i < LENGTH(targets); i++) {
		struct canvas target =
			canvas_create_with_stride(&random, targets[i], all.x2, 3, all.x2 * 4);
		struct canvas source =
			canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, all.x2, 3, all.x2 * 4);
		check_paint_op(
			BLIT, &random, &target, (struct dmg_boxes){&all, 1}, source.image, all, 0, 0);
		canvas_destroy(&source);
		canvas_destroy(&target);
	}
}

/* Large enough for non-temporal stores, with rows of every alignment. */
START_TEST(a_whole_frame_is_copied_and_converted) {
	use_kernels(_i);
	const pixman_format_code_t formats[][2] = {{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8},
		{PIXMAN_r8g8b8a8, PIXMAN_x8r8g8b8}, {PIXMAN_r5g6b5, PIXMAN_r5g6b5}};
	struct random random = {8};
	for (int i = 0; i < LENGTH(formats); i++) {
		const int32_t width = 8000 * 8 / (int32_t)PIXMAN_FORMAT_BPP((uint32_t)formats[i][0]);
		const pixman_box32_t all = {0, 0, width, 1001};
		struct canvas target = canvas_create_with_stride(&random, formats[i][0], width, 1001, 8004);
		struct canvas source = canvas_create_with_stride(&random, formats[i][1], width, 1001, 8000);
		check_paint_op(
			BLIT, &random, &target, (struct dmg_boxes){&all, 1}, source.image, all, 3, 0);
		canvas_destroy(&source);
		canvas_destroy(&target);
	}
}

START_TEST(a_whole_frame_is_copied_to_an_odd_address) {
	use_kernels(_i);
	struct random random = {9};
	struct canvas source = canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, 2000, 1000, 8000);
	uint8_t *bytes = calloc(source.size + 1, 1);
	pixman_image_t *target =
		pixman_image_create_bits(source.format, 2000, 1000, (void *)(bytes + 1), 8000);
	const pixman_box32_t all = {0, 0, 2000, 1000};
	assert_ok(dmg_image_blit(target, (struct dmg_boxes){&all, 1}, source.image, NULL, 0, 0));
	ck_assert_int_eq(memcmp(bytes + 1, source.bytes, source.size), 0);
	pixman_image_unref(target);
	free(bytes);
	canvas_destroy(&source);
}

START_TEST(overlapping_damage_is_blended_once) {
	use_kernels(_i);
	uint32_t pixels[20 * 20];
	memset(pixels, 0xff, sizeof(pixels));
	pixman_image_t *white = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, pixels, 80);
	const pixman_box32_t damage[] = {{0, 0, 10, 10}, {5, 5, 15, 15}};
	pixman_region32_t region;
	ck_assert(pixman_region32_init_rects(&region, damage, 2));
	assert_ok(dmg_image_blend_color(
		white, dmg_boxes_from_region(&region), (pixman_color_t){.alpha = 0x8080}));
	int grey = 0;
	for (int i = 0; i < LENGTH(pixels); i++) {
		ck_assert(pixels[i] == 0xff7f7f7f || pixels[i] == 0xffffffff);
		grey += pixels[i] == 0xff7f7f7f;
	}
	ck_assert_int_eq(grey, 175);
	pixman_region32_fini(&region);
	pixman_image_unref(white);
}

/* Blits through the damage, and expects it to hold the source's pixels from (from_x, from_y) on. */
static void check_reads(const pixman_box32_t *part, int32_t x, int32_t y, pixman_box32_t damage,
	int32_t from_x, int32_t from_y) {
	struct random random = {7};
	struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 200, 200);
	struct canvas source = canvas_create(&random, PIXMAN_a8r8g8b8, 150, 400);
	struct canvas expected = canvas_clone(&target);
	for (int32_t row = 0; row < damage.y2 - damage.y1; row++) {
		memcpy(canvas_row(&expected, damage.y1 + row) + damage.x1 * 4,
			canvas_row(&source, from_y + row) + from_x * 4, (size_t)(damage.x2 - damage.x1) * 4);
	}
	assert_ok(
		dmg_image_blit(target.image, (struct dmg_boxes){&damage, 1}, source.image, part, x, y));
	ck_assert_mem_eq(target.bytes, expected.bytes, target.size);
	canvas_destroy(&expected);
	canvas_destroy(&source);
	canvas_destroy(&target);
}

START_TEST(erasing_reads_the_background_at_the_same_place) {
	check_reads(NULL, 0, 0, (pixman_box32_t){40, 50, 45, 55}, 40, 50);
}

START_TEST(damage_reads_the_matching_part_of_the_source) {
	const pixman_box32_t part = {0, 300, 100, 350};
	check_reads(&part, 70, 100, (pixman_box32_t){100, 110, 120, 120}, 30, 310);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, kernels_equal_pixman);
	add_kernel_test(tests, every_alpha_blends_over_every_value_as_in_pixman);
	add_kernel_test(tests, no_byte_beside_a_box_is_read_or_written);
	add_kernel_test(tests, whole_and_longest_rows_are_copied);
	add_kernel_test(tests, a_whole_frame_is_copied_and_converted);
	add_kernel_test(tests, a_whole_frame_is_copied_to_an_odd_address);
	add_kernel_test(tests, overlapping_damage_is_blended_once);
	tcase_add_test(tests, other_formats_and_conversions_equal_pixman);
	tcase_add_test(tests, equal_formats_are_copied_byte_for_byte);
	tcase_add_test(tests, erasing_reads_the_background_at_the_same_place);
	tcase_add_test(tests, damage_reads_the_matching_part_of_the_source);
}

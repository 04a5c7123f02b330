/* The verifier, against a count of the pixels that the test itself changed. */
#include <stdlib.h>
#include <string.h>

#include "support/bitmap.h"
#include "support/heap.h"

struct layout {
	pixman_format_code_t format;
	int32_t bytes;
	/* The padding bits of a pixel. */
	uint32_t padding;
};

static const struct layout layouts[] = {
	{PIXMAN_a8r8g8b8, 4, 0},
	{PIXMAN_x8r8g8b8, 4, 0xff000000},
	{PIXMAN_x8b8g8r8, 4, 0xff000000},
	{PIXMAN_b8g8r8a8, 4, 0},
	{PIXMAN_b8g8r8x8, 4, 0xff},
	{PIXMAN_r8g8b8x8, 4, 0xff},
	{PIXMAN_x14r6g6b6, 4, 0xfffc0000},
	{PIXMAN_x2r10g10b10, 4, 0xc0000000},
	{PIXMAN_a2b10g10r10, 4, 0},
	{PIXMAN_a8r8g8b8_sRGB, 4, 0},
	{PIXMAN_r8g8b8, 3, 0},
	{PIXMAN_r5g6b5, 2, 0},
	{PIXMAN_x1r5g5b5, 2, 0x8000},
	{PIXMAN_x4b4g4r4, 2, 0xf000},
	{PIXMAN_a8, 1, 0},
	{PIXMAN_x4a4, 1, 0xf0},
	{PIXMAN_r3g3b2, 1, 0},
	{PIXMAN_c8, 1, 0},
	{PIXMAN_g8, 1, 0},
	{PIXMAN_rgb_float, 12, 0},
	{PIXMAN_rgba_float, 16, 0},
};

struct picture {
	uint8_t *memory, *top;
	ptrdiff_t stride;
	pixman_image_t *image;
};

/* Noise, with random row padding and a positive or negative stride. */
static struct picture picture_create(
	struct random *random, const struct layout *layout, int32_t width, int32_t height) {
	const ptrdiff_t row =
		((ptrdiff_t)width * layout->bytes + 15) / 16 * 16 + (random_one_in(random, 2) ? 16 : 0);
	struct picture picture = {.memory = malloc((size_t)(row * height))};
	for (ptrdiff_t i = 0; i < row * height; i++) {
		picture.memory[i] = (uint8_t)random_next(random);
	}
	const bool bottom_up = random_one_in(random, 3);
	picture.stride = bottom_up ? -row : row;
	picture.top = picture.memory + (bottom_up ? row * (height - 1) : 0);
	picture.image = pixman_image_create_bits(
		layout->format, width, height, (void *)picture.top, (int)picture.stride);
	ck_assert_ptr_nonnull(picture.image);
	return picture;
}

static void picture_destroy(struct picture picture) {
	pixman_image_unref(picture.image);
	free(picture.memory);
}

/* Flips one bit of a pixel. Returns false if it was padding. */
static bool flip_bit(uint8_t *pixel, const struct layout *layout, int32_t bit) {
	const bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
	pixel[little_endian ? bit / 8 : layout->bytes - 1 - bit / 8] ^= (uint8_t)(1U << bit % 8);
	return bit >= 32 || (layout->padding >> bit & 1) == 0;
}

static void assert_verdict(
	const struct dmg_verdict *verdict, struct bitmap changed, struct dmg_boxes claimed) {
	struct bitmap claim = bitmap_create(changed.width, changed.height);
	struct bitmap missed = bitmap_create(changed.width, changed.height);
	bitmap_add_boxes(claim, claimed);
	uint64_t needless = 0;
	int32_t first = 0;
	for (int32_t i = changed.width * changed.height; i-- > 0;) {
		needless += claim.pixels[i] && !changed.pixels[i];
		missed.pixels[i] = changed.pixels[i] && !claim.pixels[i];
		first = missed.pixels[i] ? i : first;
	}
	const pixman_box32_t bounds = bitmap_bounds(missed);
	ck_assert_uint_eq(verdict->missed_pixels, bitmap_area(missed));
	ck_assert_uint_eq(verdict->needless_pixels, needless);
	ck_assert_int_eq(verdict->first_x, first % changed.width);
	ck_assert_int_eq(verdict->first_y, first / changed.width);
	ck_assert_mem_eq(&verdict->missed_bounds, &bounds, sizeof(bounds));
	bitmap_destroy(claim);
	bitmap_destroy(missed);
}

static void check_random_frame(struct random *random, const struct layout *layout, int32_t width,
	int32_t height, int32_t box_count) {
	const struct picture previous = picture_create(random, layout, width, height);
	const struct picture full = picture_create(random, layout, width, height);
	struct bitmap changed = bitmap_create(width, height);
	const uint32_t rarity = 1U << random_between(random, 0, 13);
	for (ptrdiff_t y = 0; y < height; y++) {
		uint8_t *row = full.top + y * full.stride;
		memcpy(row, previous.top + y * previous.stride, (size_t)width * (size_t)layout->bytes);
		for (ptrdiff_t x = 0; x < width; x++) {
			changed.pixels[y * width + x] = random_one_in(random, rarity) &&
				flip_bit(row + x * layout->bytes, layout,
					random_between(random, 0, layout->bytes * 8 - 1));
		}
	}
	pixman_box32_t *boxes = calloc((size_t)box_count + 1, sizeof(*boxes));
	const bool few = box_count < 100;
	for (int32_t i = 0; i < box_count; i++) {
		boxes[i] = few && random_one_in(random, 8)
			? random_extreme_box(random)
			: random_box(random, width, height, few ? 150 : 9);
	}
	const struct dmg_boxes claimed = {boxes, (size_t)box_count};
	struct dmg_verdict verdict = {.size = sizeof(verdict), .first_x = -1, .missed_pixels = 1};
	heap_watch(0);
	const enum dmg_status status = dmg_verify(previous.image, full.image, claimed, &verdict);
	const struct heap_stats use = heap_stop();
	assert_ok(status);
	ck_assert_int_eq(use.requests, 0);
	assert_verdict(&verdict, changed, claimed);
	free(boxes);
	bitmap_destroy(changed);
	picture_destroy(previous);
	picture_destroy(full);
}

START_TEST(all_bits_but_padding_are_compared) {
	struct random random = {(uint64_t)_i};
	for (int round = 0; round < 100; round++) {
		const int32_t width = random_between(&random, 1, 200);
		const int32_t height = random_between(&random, 1, 30);
		check_random_frame(&random, &layouts[_i], width, height, round % 7);
	}
}
END_TEST

START_TEST(large_frames_take_thousands_of_boxes) {
	struct random random = {1};
	check_random_frame(&random, &layouts[1], 1920, 1080, 30000);
	check_random_frame(&random, &layouts[1], 1921, 300, 20);
	check_random_frame(&random, &layouts[0], DMG_MAX_SIDE, 9, 5000);
	check_random_frame(&random, &layouts[0], 1, DMG_MAX_SIDE, 5000);
}
END_TEST

static enum dmg_status verify_and_free(pixman_image_t *previous, pixman_image_t *full) {
	struct dmg_verdict verdict = {.size = sizeof(verdict), .needless_pixels = 7};
	const enum dmg_status status = dmg_verify(previous, full, BOXES(EVERYWHERE), &verdict);
	ck_assert_uint_eq(verdict.needless_pixels, status == DMG_OK ? 0 : 7);
	pixman_image_unref(previous);
	pixman_image_unref(full);
	return status;
}

static pixman_image_t *blank(pixman_format_code_t format, int32_t width, int32_t height) {
	return pixman_image_create_bits(format, width, height, NULL, 0);
}

START_TEST(frames_that_cannot_be_compared_are_refused) {
	const pixman_format_code_t argb = PIXMAN_a8r8g8b8;
	assert_ok(verify_and_free(blank(argb, 0, 4), blank(argb, 0, 4)));
	ck_assert_int_eq(verify_and_free(blank(argb, 4, 4), blank(argb, 5, 4)), DMG_ERROR_INVALID);
	ck_assert_int_eq(verify_and_free(blank(argb, 4, 4), blank(argb, 4, 5)), DMG_ERROR_INVALID);
	ck_assert_int_eq(verify_and_free(blank(argb, 4, 4), blank(PIXMAN_a8, 4, 4)), DMG_ERROR_FORMAT);
	const pixman_format_code_t refused[] = {PIXMAN_a1, PIXMAN_a4, PIXMAN_yuy2, PIXMAN_yv12};
	for (int i = 0; i < LENGTH(refused); i++) {
		ck_assert_int_eq(
			verify_and_free(blank(refused[i], 4, 4), blank(refused[i], 4, 4)), DMG_ERROR_FORMAT);
	}

	pixman_image_t *image = blank(argb, 4, 4);
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	ck_assert_int_eq(dmg_verify(NULL, image, NO_BOXES, &verdict), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_verify(image, NULL, NO_BOXES, &verdict), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_verify(image, image, NO_BOXES, NULL), DMG_ERROR_INVALID);
	ck_assert_int_eq(
		dmg_verify(image, image, (struct dmg_boxes){NULL, 1}, &verdict), DMG_ERROR_INVALID);
	verdict.size = 0;
	ck_assert_int_eq(dmg_verify(image, image, NO_BOXES, &verdict), DMG_ERROR_INVALID);
	pixman_image_unref(image);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, all_bits_but_padding_are_compared, 0, LENGTH(layouts));
	tcase_add_test(tests, large_frames_take_thousands_of_boxes);
	tcase_add_test(tests, frames_that_cannot_be_compared_are_refused);
}

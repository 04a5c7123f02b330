/* Per-pixel image helpers for building and comparing expected frames. */
#include "image.h"

#include <check.h>

enum {
	COLOR_BITS = 0xffffff,
	PIXELS_TO_FIND = 4
};

static uint32_t *pixel_at(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image) + y * (pixman_image_get_stride(image) / 4) + x;
}

static uint32_t next_noise(void) {
	static uint64_t state = 1;
	state = state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(state >> 40);
}

pixman_image_t *image_create_noise(int32_t width, int32_t height) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	ck_assert_ptr_nonnull(image);
	image_randomize(image, (struct rect){0, 0, width, height});
	return image;
}

void image_randomize(pixman_image_t *image, struct rect rect) {
	for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
		for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
			uint32_t *pixel = pixel_at(image, x, y);
			*pixel = (*pixel ^ (next_noise() | 0x80)) | ~(uint32_t)COLOR_BITS;
		}
	}
}

void image_paste(pixman_image_t *target, pixman_image_t *source, struct point at) {
	const int32_t width = pixman_image_get_width(source), height = pixman_image_get_height(source);
	ck_assert(at.x >= 0 && at.x + width <= pixman_image_get_width(target));
	ck_assert(at.y >= 0 && at.y + height <= pixman_image_get_height(target));
	for (int32_t y = 0; y < height; y++) {
		for (int32_t x = 0; x < width; x++) {
			*pixel_at(target, at.x + x, at.y + y) = *pixel_at(source, x, y);
		}
	}
}

pixman_image_t *image_rotate_90(pixman_image_t *image) {
	const int32_t columns = pixman_image_get_width(image), rows = pixman_image_get_height(image);
	pixman_image_t *rotated = image_create_noise(rows, columns);
	for (int32_t y = 0; y < rows; y++) {
		for (int32_t x = 0; x < columns; x++) {
			*pixel_at(rotated, y, columns - 1 - x) = *pixel_at(image, x, y);
		}
	}
	return rotated;
}

static bool prefix_matches(const uint32_t *a, const uint32_t *b) {
	for (int i = 0; i < PIXELS_TO_FIND; i++) {
		if (((a[i] ^ b[i]) & COLOR_BITS) != 0) {
			return false;
		}
	}
	return true;
}

bool image_find(pixman_image_t *image, pixman_image_t *part, struct point *at) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	const uint32_t *start = pixel_at(part, 0, 0);
	for (int32_t y = 0; y < height; y++) {
		const uint32_t *row = pixel_at(image, 0, y);
		for (int32_t x = 0; x + PIXELS_TO_FIND <= width; x++) {
			if (prefix_matches(row + x, start)) {
				*at = (struct point){x, y};
				return true;
			}
		}
	}
	return false;
}

struct point image_locate(pixman_image_t *image, pixman_image_t *part) {
	struct point at = {0};
	ck_assert_msg(image_find(image, part, &at), "the window is not in the picture");
	return at;
}

void image_expect_equal(pixman_image_t *actual, pixman_image_t *expected) {
	ck_assert_int_eq(pixman_image_get_width(actual), pixman_image_get_width(expected));
	ck_assert_int_eq(pixman_image_get_height(actual), pixman_image_get_height(expected));
	ck_assert_uint_eq(live_count_differences(actual, expected, 0, 0), 0);
}

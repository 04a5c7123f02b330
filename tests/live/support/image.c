/* Image comparison and PNG files. */
#include <cairo.h>
#include <check.h>

#include "live.h"

static pixman_image_t *convert(pixman_image_t *source, pixman_format_code_t format) {
	const int width = pixman_image_get_width(source), height = pixman_image_get_height(source);
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	ck_assert_ptr_nonnull(image);
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, image, 0, 0, 0, 0, 0, 0, width, height);
	return image;
}

/* For the formats of 16 and 32 bits that keep red, green and blue in their low bits. */
static uint32_t color_at(pixman_image_t *image, int32_t x, int32_t y) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	const uint32_t *row = pixman_image_get_data(image) + y * (pixman_image_get_stride(image) / 4);
	const uint32_t pixel = PIXMAN_FORMAT_BPP(format) == 16 ? ((const uint16_t *)row)[x] : row[x];
	const uint32_t bits =
		PIXMAN_FORMAT_R(format) + PIXMAN_FORMAT_G(format) + PIXMAN_FORMAT_B(format);
	return pixel & ((1U << bits) - 1);
}

uint64_t live_count_differences(
	pixman_image_t *actual, pixman_image_t *expected, int32_t x, int32_t y) {
	pixman_image_t *converted = convert(expected, pixman_image_get_format(actual));
	const int32_t width = pixman_image_get_width(converted),
				  height = pixman_image_get_height(converted);
	const int32_t right = pixman_image_get_width(actual), bottom = pixman_image_get_height(actual);
	uint64_t differences = 0;
	for (int32_t row = 0; row < height; row++) {
		for (int32_t column = 0; column < width; column++) {
			const int32_t at_x = x + column, at_y = y + row;
			differences += at_x < 0 || at_y < 0 || at_x >= right || at_y >= bottom ||
				color_at(actual, at_x, at_y) != color_at(converted, column, row);
		}
	}
	pixman_image_unref(converted);
	return differences;
}

pixman_image_t *live_load_png(const char *path) {
	cairo_surface_t *png = cairo_image_surface_create_from_png(path);
	ck_assert_msg(cairo_surface_status(png) == CAIRO_STATUS_SUCCESS, "%s: %s", path,
		cairo_status_to_string(cairo_surface_status(png)));
	const cairo_format_t stored = cairo_image_surface_get_format(png);
	ck_assert(stored == CAIRO_FORMAT_ARGB32 || stored == CAIRO_FORMAT_RGB24);
	const pixman_format_code_t format =
		stored == CAIRO_FORMAT_ARGB32 ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8;
	pixman_image_t *borrowed = pixman_image_create_bits(format, cairo_image_surface_get_width(png),
		cairo_image_surface_get_height(png), (uint32_t *)cairo_image_surface_get_data(png),
		cairo_image_surface_get_stride(png));
	ck_assert_ptr_nonnull(borrowed);
	pixman_image_t *image = convert(borrowed, format);
	pixman_image_unref(borrowed);
	cairo_surface_destroy(png);
	return image;
}

void live_save_png(pixman_image_t *image, const char *path) {
	pixman_image_t *opaque = convert(image, PIXMAN_x8r8g8b8);
	cairo_surface_t *png =
		cairo_image_surface_create_for_data((unsigned char *)pixman_image_get_data(opaque),
			CAIRO_FORMAT_RGB24, pixman_image_get_width(opaque), pixman_image_get_height(opaque),
			pixman_image_get_stride(opaque));
	ck_assert_int_eq(cairo_surface_write_to_png(png, path), CAIRO_STATUS_SUCCESS);
	cairo_surface_destroy(png);
	pixman_image_unref(opaque);
}

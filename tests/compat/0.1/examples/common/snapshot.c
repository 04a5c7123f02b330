#include "snapshot.h"

#include <cairo.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

pixman_image_t *snapshot_take(pixman_image_t *image) {
	const int width = pixman_image_get_width(image);
	const int height = pixman_image_get_height(image);
	pixman_image_t *copy =
		pixman_image_create_bits_no_clear(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	if (copy) {
		pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, copy, 0, 0, 0, 0, 0, 0, width, height);
	}
	return copy;
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned int count) {
	return fwrite(bytes, 1, count, file) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

/* The file is opened here because cairo would not say why it cannot be written. */
static const char *write_png(cairo_surface_t *surface, const char *path) {
	FILE *file = fopen(path, "wbe");
	if (!file) {
		return strerror(errno);
	}
	const char *failure = NULL;
	const cairo_status_t status = cairo_surface_write_to_png_stream(surface, write_bytes, file);
	if (status != CAIRO_STATUS_SUCCESS) {
		failure = ferror(file) ? strerror(errno) : cairo_status_to_string(status);
	}
	if (fclose(file) != 0 && !failure) {
		failure = strerror(errno);
	}
	return failure;
}

const char *snapshot_save_png(pixman_image_t *image, const char *path) {
	pixman_image_t *copy = snapshot_take(image);
	if (!copy) {
		return strerror(ENOMEM);
	}
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		(unsigned char *)pixman_image_get_data(copy), CAIRO_FORMAT_RGB24,
		pixman_image_get_width(copy), pixman_image_get_height(copy), pixman_image_get_stride(copy));
	const char *failure = write_png(surface, path);
	cairo_surface_destroy(surface);
	pixman_image_unref(copy);
	return failure;
}

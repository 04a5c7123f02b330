/* Creates cairo surfaces and contexts that draw directly into a canvas. */
#include <damage/pixels.h>

#include "backend/cairo/space.h"

static const cairo_user_data_key_t image_key;

static cairo_format_t format_of(pixman_image_t *image) {
	switch (pixman_image_get_format(image)) {
	case PIXMAN_a8r8g8b8:
		return CAIRO_FORMAT_ARGB32;
	case PIXMAN_x8r8g8b8:
		return CAIRO_FORMAT_RGB24;
	case PIXMAN_r5g6b5:
		return CAIRO_FORMAT_RGB16_565;
	case PIXMAN_x2r10g10b10:
		return CAIRO_FORMAT_RGB30;
	default:
		return CAIRO_FORMAT_INVALID;
	}
}

static void release_image(void *image) {
	pixman_image_unref(image);
}

enum dmg_status dmg_cairo_surface_create(pixman_image_t *image, cairo_surface_t **out) {
	if (image == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	const cairo_format_t format = format_of(image);
	const int width = pixman_image_get_width(image);
	const int height = pixman_image_get_height(image);
	unsigned char *pixels = (unsigned char *)pixman_image_get_data(image);
	if (format == CAIRO_FORMAT_INVALID || (pixels == NULL && width > 0 && height > 0)) {
		return DMG_ERROR_FORMAT;
	}
	enum dmg_status status = dmg_size_check(width, height);
	if (status != DMG_OK) {
		return status;
	}
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		pixels, format, width, height, pixman_image_get_stride(image));
	// If creating the surface failed, this returns its error.
	status =
		dmg_cairo_status(cairo_surface_set_user_data(surface, &image_key, image, release_image));
	if (status != DMG_OK) {
		cairo_surface_destroy(surface);
		return status;
	}
	pixman_image_ref(image);
	*out = surface;
	return DMG_OK;
}

static enum dmg_status copy_and_clip(const struct dmg_canvas *canvas, cairo_t *cairo) {
	if (canvas->previous == NULL) {
		return dmg_cairo_clip(cairo, dmg_frame_repaint(canvas->frame));
	}
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(canvas->frame);
	enum dmg_status status = dmg_cairo_clip(cairo, plan.draw);
	cairo_surface_flush(cairo_get_target(cairo));
	for (size_t i = 0; status == DMG_OK && i < plan.copy_count; i++) {
		const struct dmg_copy *copy = &plan.copies[i];
		status =
			dmg_image_blit(canvas->image, copy->boxes, canvas->previous, NULL, copy->dx, copy->dy);
	}
	cairo_surface_mark_dirty(cairo_get_target(cairo));
	return status;
}

enum dmg_status dmg_cairo_begin(const struct dmg_canvas *canvas, double scale, cairo_t **out) {
	// cairo aborts on a device scale that it cannot invert.
	const bool is_scale_valid = scale >= 1.0 / DMG_MAX_SIDE && scale <= DMG_MAX_SIDE;
	if (canvas == NULL || canvas->frame == NULL || out == NULL || !is_scale_valid) {
		return DMG_ERROR_INVALID;
	}
	cairo_surface_t *surface;
	enum dmg_status status = dmg_cairo_surface_create(canvas->image, &surface);
	if (status != DMG_OK) {
		return status;
	}
	cairo_surface_set_device_scale(surface, scale, scale);
	cairo_t *cairo = cairo_create(surface);
	cairo_surface_destroy(surface);
	status = copy_and_clip(canvas, cairo);
	if (status != DMG_OK) {
		cairo_destroy(cairo);
		return status;
	}
	*out = cairo;
	return DMG_OK;
}

enum dmg_status dmg_cairo_end(cairo_t *cairo) {
	enum dmg_status status = dmg_cairo_check(cairo);
	if (status == DMG_OK) {
		cairo_surface_t *target = cairo_get_target(cairo);
		cairo_surface_flush(target);
		// What was drawn in a group that is still open has not reached the buffer.
		status = cairo_get_group_target(cairo) == target
			? dmg_cairo_status(cairo_surface_status(target))
			: DMG_ERROR_INVALID;
	}
	cairo_destroy(cairo);
	return status;
}

/*
 * Offscreen drawing, whose pixels do not depend on the clip. A cairo group is not enough: it is
 * clipped at the target's edge, and a scroll can copy the affected pixels into view.
 */
#include <errno.h>

#include "backend/cairo/space.h"

static cairo_surface_t *create_offscreen(cairo_surface_t *target, pixman_box32_t box) {
	cairo_surface_t *offscreen =
		cairo_image_surface_create(CAIRO_FORMAT_ARGB32, box.x2 - box.x1, box.y2 - box.y1);
	double x, y;
	cairo_surface_get_device_scale(target, &x, &y);
	cairo_surface_set_device_scale(offscreen, x, y);
	cairo_surface_get_device_offset(target, &x, &y);
	cairo_surface_set_device_offset(offscreen, x - box.x1, y - box.y1);
	return offscreen;
}

enum dmg_status dmg_cairo_isolate(
	cairo_t *cairo, double x, double y, double width, double height, cairo_t **out) {
	enum dmg_status status = out != NULL ? dmg_cairo_check(cairo) : DMG_ERROR_INVALID;
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t box = dmg_cairo_rectangle_box(cairo, x, y, width, height);
	status = dmg_size_check(box.x2 - box.x1, box.y2 - box.y1);
	if (status != DMG_OK) {
		return status;
	}
	cairo_surface_t *offscreen = create_offscreen(cairo_get_target(cairo), box);
	cairo_t *isolated = cairo_create(offscreen);
	cairo_surface_destroy(offscreen);
	cairo_matrix_t matrix;
	cairo_get_matrix(cairo, &matrix);
	cairo_set_matrix(isolated, &matrix);
	status = dmg_cairo_check(isolated);
	if (status != DMG_OK) {
		cairo_destroy(isolated);
		return status;
	}
	*out = isolated;
	return DMG_OK;
}

enum dmg_status dmg_cairo_merge(cairo_t *cairo, cairo_t *isolated) {
	if (cairo == NULL || isolated == NULL) {
		cairo_destroy(isolated);
		return DMG_ERROR_INVALID;
	}
	cairo_surface_t *offscreen = cairo_surface_reference(cairo_get_target(isolated));
	const enum dmg_status status = dmg_cairo_end(isolated);
	errno = 0;
	if (status == DMG_OK) {
		cairo_save(cairo);
		cairo_identity_matrix(cairo);
		cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
		cairo_set_source_surface(cairo, offscreen, 0, 0);
		// The two device scales may not cancel exactly, and that must not blur the image.
		cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
		cairo_paint(cairo);
		cairo_restore(cairo);
	}
	cairo_surface_destroy(offscreen);
	return status != DMG_OK ? status : dmg_cairo_check_memory(cairo);
}

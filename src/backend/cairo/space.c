/* Coordinate mapping and rounding, and cairo status codes. */
#include "backend/cairo/space.h"

#include <errno.h>
#include <math.h>

/* cairo keeps points in 256ths of a pixel. */
static const double steps_per_pixel = 256;

enum dmg_status dmg_cairo_status(cairo_status_t status) {
	switch (status) {
	case CAIRO_STATUS_SUCCESS:
		return DMG_OK;
	case CAIRO_STATUS_NO_MEMORY:
		return DMG_ERROR_NO_MEMORY;
	default:
		return DMG_ERROR_INVALID;
	}
}

enum dmg_status dmg_cairo_check(cairo_t *cairo) {
	return cairo != NULL ? dmg_cairo_status(cairo_status(cairo)) : DMG_ERROR_INVALID;
}

enum dmg_status dmg_cairo_check_memory(cairo_t *cairo) {
	return errno == ENOMEM ? DMG_ERROR_NO_MEMORY : dmg_cairo_check(cairo);
}

/* cairo's device space is the same inside a group, so the original target works there too. */
static cairo_matrix_t device_to_pixels(cairo_t *cairo) {
	cairo_matrix_t matrix = {0};
	cairo_surface_get_device_scale(cairo_get_target(cairo), &matrix.xx, &matrix.yy);
	cairo_surface_get_device_offset(cairo_get_target(cairo), &matrix.x0, &matrix.y0);
	return matrix;
}

cairo_matrix_t dmg_cairo_matrix(cairo_t *cairo) {
	const cairo_matrix_t device = device_to_pixels(cairo);
	cairo_matrix_t matrix;
	cairo_get_matrix(cairo, &matrix);
	cairo_matrix_multiply(&matrix, &matrix, &device);
	return matrix;
}

void dmg_cairo_save_in_pixels(cairo_t *cairo) {
	cairo_matrix_t matrix = device_to_pixels(cairo);
	cairo_matrix_invert(&matrix);
	cairo_save(cairo);
	cairo_set_matrix(cairo, &matrix);
}

/* Given a NaN, fmax() and fmin() return their other argument. */
static int32_t round_down(double value) {
	return (int32_t)floor(fmin(fmax(value, -DMG_CAIRO_LIMIT), DMG_CAIRO_LIMIT));
}

pixman_box32_t dmg_cairo_round_out(struct dmg_cairo_extents extents, double margin) {
	return (pixman_box32_t){round_down(extents.x1 - margin), round_down(extents.y1 - margin),
		-round_down(-extents.x2 - margin), -round_down(-extents.y2 - margin)};
}

/* Moves a value onto cairo's grid if it is within rounding error of it. */
static bool snap(double *value) {
	const double nearest = rint(*value * steps_per_pixel) / steps_per_pixel;
	const bool is_on_grid = fabs(*value - nearest) < 1e-6;
	*value = is_on_grid ? nearest : *value;
	return is_on_grid;
}

/* One axis of a parallelogram. cairo rounds its corner and each side, and the errors add up. */
static void span(double corner, double side, double other_side, double *low, double *high) {
	const double error = (!snap(&corner) + !snap(&side) + !snap(&other_side)) / steps_per_pixel;
	*low = corner + fmin(side, 0) + fmin(other_side, 0) - error;
	*high = corner + fmax(side, 0) + fmax(other_side, 0) + error;
}

pixman_box32_t dmg_cairo_rectangle_box(
	cairo_t *cairo, double x, double y, double width, double height) {
	if (dmg_cairo_check(cairo) != DMG_OK || !isfinite(x + y + width + height)) {
		return dmg_cairo_clamp_box((pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX});
	}
	if (width == 0 || height == 0) {
		return (pixman_box32_t){0};
	}
	const cairo_matrix_t matrix = dmg_cairo_matrix(cairo);
	cairo_matrix_transform_point(&matrix, &x, &y);
	struct dmg_cairo_extents extents;
	span(x, matrix.xx * width, matrix.xy * height, &extents.x1, &extents.x2);
	span(y, matrix.yx * width, matrix.yy * height, &extents.y1, &extents.y2);
	return dmg_cairo_round_out(extents, 0);
}

/* The damage of rectangles, fills and strokes. */
#include <math.h>
#include <stdlib.h>

#include "backend/cairo/space.h"

void dmg_cairo_damage_rectangle(cairo_t *cairo, double x, double y, double width, double height,
	struct dmg_accumulator *damage) {
	dmg_accumulator_add_box(damage, dmg_cairo_rectangle_box(cairo, x, y, width, height));
}

/* Unbounded operators also clear everything outside the shape. */
static bool paints_only_shape(cairo_t *cairo) {
	if (dmg_cairo_check(cairo) != DMG_OK) {
		return false;
	}
	const cairo_operator_t op = cairo_get_operator(cairo);
	return op != CAIRO_OPERATOR_IN && op != CAIRO_OPERATOR_OUT && op != CAIRO_OPERATOR_DEST_IN &&
		op != CAIRO_OPERATOR_DEST_ATOP;
}

static bool is_empty(struct dmg_cairo_extents extents) {
	return extents.x2 <= extents.x1 || extents.y2 <= extents.y1;
}

/* Snapped to cairo's fixed-point grid, so that a pixel-aligned shape does not grow. */
static struct dmg_cairo_extents path_extents(cairo_t *cairo) {
	double sides[4];
	dmg_cairo_save_in_pixels(cairo);
	cairo_path_extents(cairo, &sides[0], &sides[1], &sides[2], &sides[3]);
	cairo_restore(cairo);
	for (size_t i = 0; i < 4; i++) {
		sides[i] = rint(sides[i] * 256) / 256;
	}
	return (struct dmg_cairo_extents){sides[0], sides[1], sides[2], sides[3]};
}

/* Whether the extents plus the margin fit cairo's fixed-point range. */
static bool is_in_range(struct dmg_cairo_extents extents, double margin) {
	const double furthest = fmax(fmax(-extents.x1, extents.x2), fmax(-extents.y1, extents.y2));
	return furthest + margin < DMG_CAIRO_LIMIT;
}

void dmg_cairo_damage_fill(cairo_t *cairo, struct dmg_accumulator *damage) {
	if (!paints_only_shape(cairo)) {
		dmg_accumulator_add_all(damage);
		return;
	}
	const struct dmg_cairo_extents extents = path_extents(cairo);
	if (dmg_cairo_check(cairo) != DMG_OK || !is_in_range(extents, 0)) {
		dmg_accumulator_add_all(damage);
	} else if (!is_empty(extents)) {
		dmg_accumulator_add_box(damage, dmg_cairo_round_out(extents, 0));
	}
}

static bool copy_dashes(cairo_t *to, cairo_t *from) {
	const int count = cairo_get_dash_count(from);
	if (count == 0) {
		return true;
	}
	double *dashes = calloc((size_t)count, sizeof(*dashes));
	if (dashes == NULL) {
		return false;
	}
	double offset;
	cairo_get_dash(from, dashes, &offset);
	cairo_set_dash(to, dashes, count, offset);
	free(dashes);
	return true;
}

static bool copy_stroke(cairo_t *to, cairo_t *from) {
	dmg_cairo_save_in_pixels(from);
	cairo_path_t *path = cairo_copy_path(from);
	cairo_restore(from);
	cairo_append_path(to, path);
	cairo_path_destroy(path);
	cairo_set_line_width(to, cairo_get_line_width(from));
	cairo_set_line_cap(to, cairo_get_line_cap(from));
	cairo_set_line_join(to, cairo_get_line_join(from));
	cairo_set_miter_limit(to, cairo_get_miter_limit(from));
	cairo_set_tolerance(to, cairo_get_tolerance(from));
	return copy_dashes(to, from);
}

/* Exact on any pixel axis that depends on only one axis of user space. */
static struct dmg_cairo_extents stroke_extents(cairo_t *scratch, cairo_matrix_t pen) {
	struct dmg_cairo_extents user;
	cairo_set_matrix(scratch, &pen);
	cairo_stroke_extents(scratch, &user.x1, &user.y1, &user.x2, &user.y2);
	cairo_matrix_transform_point(&pen, &user.x1, &user.y1);
	cairo_matrix_transform_point(&pen, &user.x2, &user.y2);
	return (struct dmg_cairo_extents){fmin(user.x1, user.x2), fmin(user.y1, user.y2),
		fmax(user.x1, user.x2), fmax(user.y1, user.y2)};
}

/*
 * cairo gives extents in user space, and rotating them would inflate the box. The pen is round, so
 * user space can be rotated without changing the stroke: once to align with x, and once with y.
 */
static struct dmg_cairo_extents rotated_stroke_extents(cairo_t *scratch, cairo_matrix_t pen) {
	const double epsilon = 1e-12 * (fabs(pen.xx) + fabs(pen.xy));
	if (fabs(pen.xy) + fabs(pen.yx) < epsilon || fabs(pen.xx) + fabs(pen.yy) < epsilon) {
		return stroke_extents(scratch, pen);
	}
	cairo_matrix_t along_x = pen;
	cairo_matrix_t along_y = pen;
	cairo_matrix_rotate(&along_x, atan2(pen.xy, pen.xx));
	cairo_matrix_rotate(&along_y, atan2(-pen.yx, pen.yy));
	const struct dmg_cairo_extents x = stroke_extents(scratch, along_x);
	const struct dmg_cairo_extents y = stroke_extents(scratch, along_y);
	return (struct dmg_cairo_extents){x.x1, y.y1, x.x2, y.y2};
}

/* Uses a scratch context, because cairo's extents do not apply the device scale to the pen. */
static bool measure_stroke(cairo_t *cairo, struct dmg_cairo_extents *out) {
	cairo_matrix_t pen = dmg_cairo_matrix(cairo);
	pen.x0 = pen.y0 = 0;
	const double max_scale = fabs(pen.xx) + fabs(pen.xy) + fabs(pen.yx) + fabs(pen.yy);
	if (!is_in_range(path_extents(cairo), cairo_get_line_width(cairo) * max_scale)) {
		return false;
	}
	cairo_surface_t *empty = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
	cairo_t *scratch = cairo_create(empty);
	cairo_surface_destroy(empty);
	bool is_measured = copy_stroke(scratch, cairo);
	*out = rotated_stroke_extents(scratch, pen);
	is_measured = is_measured && dmg_cairo_check(scratch) == DMG_OK;
	cairo_destroy(scratch);
	return is_measured;
}

/* A hairline is drawn with a pen other than the one that the context reports. */
static bool is_hairline(cairo_t *cairo) {
#if CAIRO_VERSION >= CAIRO_VERSION_ENCODE(1, 18, 0)
	return cairo_get_hairline(cairo);
#else
	(void)cairo;
	return false;
#endif
}

void dmg_cairo_damage_stroke(cairo_t *cairo, struct dmg_accumulator *damage) {
	struct dmg_cairo_extents extents;
	if (!paints_only_shape(cairo) || is_hairline(cairo) || !measure_stroke(cairo, &extents)) {
		dmg_accumulator_add_all(damage);
	} else if (extents.x1 < extents.x2 || extents.y1 < extents.y2) {
		// cairo approximates the pen with a polygon, whose corners rotate with user space.
		dmg_accumulator_add_box(
			damage, dmg_cairo_round_out(extents, 2 * cairo_get_tolerance(cairo)));
	}
}

/* Sets the clip from boxes, and tests rectangles against it. */
#include <errno.h>

#include "backend/cairo/space.h"

static void set_path_to_boxes(cairo_t *cairo, struct dmg_boxes boxes) {
	cairo_new_path(cairo);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_cairo_clamp_box(boxes.items[i]);
		if (!dmg_box_is_empty(box)) {
			cairo_rectangle(cairo, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		}
	}
}

static void clip_to_union(cairo_t *cairo) {
	const cairo_fill_rule_t rule = cairo_get_fill_rule(cairo);
	cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_WINDING);
	cairo_clip(cairo);
	cairo_set_fill_rule(cairo, rule);
}

static void restore_path(cairo_t *cairo, const cairo_path_t *path, bool has_current_point) {
	if (path->num_data == 0) {
		return;
	}
	dmg_cairo_save_in_pixels(cairo);
	cairo_append_path(cairo, path);
	cairo_restore(cairo);
	if (!has_current_point) {
		cairo_new_sub_path(cairo);
	}
}

enum dmg_status dmg_cairo_clip(cairo_t *cairo, struct dmg_boxes boxes) {
	if (cairo == NULL || (boxes.items == NULL && boxes.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	// cairo_save() does not save the path. A copy made in pixel space is lossless.
	const bool has_current_point = cairo_has_current_point(cairo);
	dmg_cairo_save_in_pixels(cairo);
	cairo_path_t *path = cairo_copy_path(cairo);
	enum dmg_status status = dmg_cairo_status(path->status);
	if (status == DMG_OK) {
		set_path_to_boxes(cairo, boxes);
	}
	cairo_restore(cairo);
	if (status == DMG_OK) {
		errno = 0;
		clip_to_union(cairo);
		restore_path(cairo, path, has_current_point);
		status = dmg_cairo_check_memory(cairo);
	}
	cairo_path_destroy(path);
	return status;
}

/* The extents are whole pixels, apart from the error of a round trip through user space. */
static bool touches(pixman_box32_t box, struct dmg_cairo_extents extents) {
	return box.x1 + 0.5 < extents.x2 && box.x2 - 0.5 > extents.x1 && box.y1 + 0.5 < extents.y2 &&
		box.y2 - 0.5 > extents.y1;
}

/* User space must be pixels. */
static bool clip_may_touch(cairo_t *cairo, pixman_box32_t box) {
	struct dmg_cairo_extents extents;
	cairo_clip_extents(cairo, &extents.x1, &extents.y1, &extents.x2, &extents.y2);
	if (!touches(box, extents)) {
		return false;
	}
	if (cairo_in_clip(cairo, (box.x1 + box.x2) / 2.0, (box.y1 + box.y2) / 2.0)) {
		return true;
	}
	// There is no list for a clip that is not whole pixels.
	cairo_rectangle_list_t *list = cairo_copy_clip_rectangle_list(cairo);
	bool may_touch = list->status != CAIRO_STATUS_SUCCESS;
	for (int i = 0; !may_touch && i < list->num_rectangles; i++) {
		const cairo_rectangle_t part = list->rectangles[i];
		may_touch = touches(box,
			(struct dmg_cairo_extents){part.x, part.y, part.x + part.width, part.y + part.height});
	}
	cairo_rectangle_list_destroy(list);
	return may_touch;
}

/* Queries cairo each time, as a cached clip would miss cairo_restore() and cairo_reset_clip(). */
bool dmg_cairo_needs_drawing(cairo_t *cairo, double x, double y, double width, double height) {
	if (dmg_cairo_check(cairo) != DMG_OK) {
		return true;
	}
	const pixman_box32_t box = dmg_cairo_rectangle_box(cairo, x, y, width, height);
	if (dmg_box_is_empty(box)) {
		return false;
	}
	dmg_cairo_save_in_pixels(cairo);
	const bool may_touch = clip_may_touch(cairo, box);
	cairo_restore(cairo);
	return may_touch || dmg_cairo_check(cairo) != DMG_OK;
}

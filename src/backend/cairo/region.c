/* Converts to and from cairo_region_t. */
#include <limits.h>
#include <stdlib.h>

#include "backend/cairo/space.h"

enum dmg_status dmg_cairo_region_create(struct dmg_boxes boxes, cairo_region_t **out) {
	if (out == NULL || (boxes.items == NULL && boxes.count > 0) || boxes.count >= INT_MAX) {
		return DMG_ERROR_INVALID;
	}
	cairo_rectangle_int_t *rectangles = calloc(boxes.count + 1, sizeof(*rectangles));
	if (rectangles == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	int count = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_cairo_clamp_box(boxes.items[i]);
		if (!dmg_box_is_empty(box)) {
			rectangles[count++] =
				(cairo_rectangle_int_t){box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1};
		}
	}
	cairo_region_t *region = cairo_region_create_rectangles(rectangles, count);
	free(rectangles);
	const enum dmg_status status = dmg_cairo_status(cairo_region_status(region));
	if (status != DMG_OK) {
		cairo_region_destroy(region);
		return status;
	}
	*out = region;
	return DMG_OK;
}

/* A width or height above INT32_MAX has wrapped, and unsigned addition undoes that. */
static pixman_box32_t box_of(cairo_rectangle_int_t rectangle) {
	return (pixman_box32_t){rectangle.x, rectangle.y,
		(int32_t)((uint32_t)rectangle.x + (uint32_t)rectangle.width),
		(int32_t)((uint32_t)rectangle.y + (uint32_t)rectangle.height)};
}

static enum dmg_status fall_back_to_box(pixman_region32_t *out, pixman_box32_t box) {
	dmg_region_set_boxes(out, (struct dmg_boxes){&box, 1});
	return DMG_ERROR_NO_MEMORY;
}

enum dmg_status dmg_cairo_region_read(pixman_region32_t *out, const cairo_region_t *region) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (cairo_region_status(region) != CAIRO_STATUS_SUCCESS) {
		return fall_back_to_box(out, (pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX});
	}
	const size_t count = (size_t)cairo_region_num_rectangles(region);
	pixman_box32_t *boxes = calloc(count + 1, sizeof(*boxes));
	cairo_rectangle_int_t rectangle;
	if (boxes == NULL) {
		cairo_region_get_extents(region, &rectangle);
		return fall_back_to_box(out, box_of(rectangle));
	}
	for (size_t i = 0; i < count; i++) {
		cairo_region_get_rectangle(region, (int)i, &rectangle);
		boxes[i] = box_of(rectangle);
	}
	const enum dmg_status status = dmg_region_set_boxes(out, (struct dmg_boxes){boxes, count});
	free(boxes);
	return status;
}

/* Arithmetic on boxes and arrays of boxes. */
#ifndef DMG_BASE_BOX_H
#define DMG_BASE_BOX_H

#include <damage/region.h>

#include "base/array.h"

enum {
	/* Steps in a pixel of a 24.8 number, such as a crop or a sprite's corner. */
	DMG_SUBPIXELS = 256
};

struct dmg_box_array {
	DMG_ARRAY_MEMBERS(pixman_box32_t);
};

static inline int32_t dmg_min(int32_t a, int32_t b) {
	return a < b ? a : b;
}

static inline int32_t dmg_max(int32_t a, int32_t b) {
	return a > b ? a : b;
}

static inline int32_t dmg_divide_up(int32_t dividend, int32_t divisor) {
	return (dividend + divisor - 1) / divisor;
}

static inline int32_t dmg_saturate(int64_t value) {
	return (int32_t)(value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value);
}

static inline enum dmg_status dmg_size_check(int32_t width, int32_t height) {
	if (width < 0 || height < 0) {
		return DMG_ERROR_INVALID;
	}
	return width > DMG_MAX_SIDE || height > DMG_MAX_SIDE ? DMG_ERROR_TOO_LARGE : DMG_OK;
}

static inline bool dmg_box_is_empty(pixman_box32_t box) {
	return box.x2 <= box.x1 || box.y2 <= box.y1;
}

static inline bool dmg_box_equal(pixman_box32_t a, pixman_box32_t b) {
	return a.x1 == b.x1 && a.y1 == b.y1 && a.x2 == b.x2 && a.y2 == b.y2;
}

/* The box must not be inverted. */
static inline uint64_t dmg_box_area(pixman_box32_t box) {
	return (uint64_t)((int64_t)box.x2 - box.x1) * (uint64_t)((int64_t)box.y2 - box.y1);
}

/* The result may be inverted: test it with dmg_box_is_empty(). */
static inline pixman_box32_t dmg_box_intersect(pixman_box32_t a, pixman_box32_t b) {
	return (pixman_box32_t){
		dmg_max(a.x1, b.x1), dmg_max(a.y1, b.y1), dmg_min(a.x2, b.x2), dmg_min(a.y2, b.y2)};
}

/* The bounding box of two boxes that are not empty. */
static inline pixman_box32_t dmg_box_union(pixman_box32_t a, pixman_box32_t b) {
	return (pixman_box32_t){
		dmg_min(a.x1, b.x1), dmg_min(a.y1, b.y1), dmg_max(a.x2, b.x2), dmg_max(a.y2, b.y2)};
}

/* The identity of dmg_box_union(). */
#define DMG_BOX_EMPTY ((pixman_box32_t){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

static inline bool dmg_box_overlaps(pixman_box32_t a, pixman_box32_t b) {
	return !dmg_box_is_empty(dmg_box_intersect(a, b));
}

static inline bool dmg_box_contains(pixman_box32_t outer, pixman_box32_t inner) {
	return outer.x1 <= inner.x1 && outer.y1 <= inner.y1 && outer.x2 >= inner.x2 &&
		outer.y2 >= inner.y2;
}

static inline pixman_box32_t dmg_box_translate(pixman_box32_t box, int64_t dx, int64_t dy) {
	return (pixman_box32_t){dmg_saturate(box.x1 + dx), dmg_saturate(box.y1 + dy),
		dmg_saturate(box.x2 + dx), dmg_saturate(box.y2 + dy)};
}

/* The box must not be empty, and the result must fit. */
static inline pixman_box32_t dmg_box_grow(pixman_box32_t box, int32_t distance) {
	return (pixman_box32_t){
		box.x1 - distance, box.y1 - distance, box.x2 + distance, box.y2 + distance};
}

/* Writes the parts of a box that are above, beside and below a hole, and returns how many. */
static inline size_t dmg_box_subtract(
	pixman_box32_t out[4], pixman_box32_t box, pixman_box32_t hole) {
	hole = dmg_box_intersect(box, hole);
	if (dmg_box_is_empty(hole)) {
		out[0] = box;
		return 1;
	}
	size_t count = 0;
	out[count] = (pixman_box32_t){box.x1, box.y1, box.x2, hole.y1};
	count += box.y1 < hole.y1;
	out[count] = (pixman_box32_t){box.x1, hole.y1, hole.x1, hole.y2};
	count += box.x1 < hole.x1;
	out[count] = (pixman_box32_t){hole.x2, hole.y1, box.x2, hole.y2};
	count += hole.x2 < box.x2;
	out[count] = (pixman_box32_t){box.x1, hole.y2, box.x2, box.y2};
	return count + (hole.y2 < box.y2);
}

/* DMG_BOX_EMPTY if there are no boxes. */
static inline pixman_box32_t dmg_boxes_extents(struct dmg_boxes boxes) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = 0; i < boxes.count; i++) {
		extents = dmg_box_union(extents, boxes.items[i]);
	}
	return extents;
}

static inline bool dmg_box_array_push(struct dmg_box_array *array, pixman_box32_t box) {
	if (!DMG_RESERVE(array, array->count + 1)) {
		return false;
	}
	array->items[array->count++] = box;
	return true;
}

static inline struct dmg_boxes dmg_box_array_view(const struct dmg_box_array *array) {
	return (struct dmg_boxes){array->items, array->count};
}

/* Subtracts a hole from every box, in no order. If out of memory, some boxes stay whole. */
static inline void dmg_box_array_subtract(struct dmg_box_array *array, pixman_box32_t hole) {
	for (size_t i = array->count; i-- > 0;) {
		const pixman_box32_t box = array->items[i];
		if (dmg_box_overlaps(box, hole) && DMG_RESERVE(array, array->count + 3)) {
			array->items[i] = array->items[--array->count];
			array->count += dmg_box_subtract(array->items + array->count, box, hole);
		}
	}
}

#endif

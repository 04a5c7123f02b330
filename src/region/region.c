/* Region algebra on top of pixman, guarded against overflow, empty boxes and allocation failure. */
#include <limits.h>

#include "base/box.h"
#include "region/region.h"

enum operation {
	OPERATION_UNION,
	OPERATION_INTERSECT,
	OPERATION_SUBTRACT
};

struct delta {
	int32_t dx, dy;
};

static const pixman_region32_t everything = {{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, NULL};

bool dmg_region_is_broken(const pixman_region32_t *region) {
	if (region->data == NULL || region->data->size != 0) {
		return false;
	}
	// pixman's empty and broken sentinels differ only by address.
	pixman_region32_t empty;
	pixman_region32_init(&empty);
	return region->data != empty.data;
}

static const pixman_region32_t *or_everything(const pixman_region32_t *region) {
	return dmg_region_is_broken(region) ? &everything : region;
}

/* pixman can produce a one-box region of zero area, so test the extents too. */
static bool is_empty(const pixman_region32_t *region) {
	return dmg_box_is_empty(region->extents) || (region->data && region->data->numRects == 0);
}

static pixman_box32_t bounds_of(const pixman_region32_t *region) {
	return is_empty(region) ? DMG_BOX_EMPTY : region->extents;
}

/* The result owns no memory. */
static pixman_region32_t region_of_box(pixman_box32_t box) {
	pixman_region32_t region = {box, NULL};
	if (dmg_box_is_empty(box)) {
		pixman_region32_init(&region);
	}
	return region;
}

void dmg_region_set_box(pixman_region32_t *out, pixman_box32_t box) {
	pixman_region32_fini(out);
	*out = region_of_box(box);
}

static enum dmg_status fall_back_to_bounds(pixman_region32_t *out, pixman_box32_t bounds) {
	dmg_region_set_box(out, bounds);
	return DMG_ERROR_NO_MEMORY;
}

pixman_box32_t dmg_box_from_rect(int32_t x, int32_t y, int32_t width, int32_t height) {
	const pixman_box32_t box = {
		x, y, dmg_saturate((int64_t)x + width), dmg_saturate((int64_t)y + height)};
	return dmg_box_is_empty(box) ? (pixman_box32_t){0} : box;
}

uint64_t dmg_boxes_area(struct dmg_boxes boxes) {
	uint64_t area = 0;
	for (size_t i = 0; boxes.items != NULL && i < boxes.count; i++) {
		area += dmg_box_is_empty(boxes.items[i]) ? 0 : dmg_box_area(boxes.items[i]);
	}
	return area;
}

struct dmg_boxes dmg_boxes_from_region(const pixman_region32_t *region) {
	if (region == NULL) {
		return (struct dmg_boxes){0};
	}
	region = or_everything(region);
	int count = 0;
	// Here and below, the casts are for pixman 0.40, which lacks const.
	const pixman_box32_t *items = pixman_region32_rectangles((pixman_region32_t *)region, &count);
	return (struct dmg_boxes){items, is_empty(region) ? 0 : (size_t)count};
}

enum dmg_status dmg_region_set_boxes(pixman_region32_t *out, struct dmg_boxes boxes) {
	if (out == NULL || (boxes.items == NULL && boxes.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	pixman_box32_t bounds = DMG_BOX_EMPTY;
	size_t non_empty = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		if (!dmg_box_is_empty(boxes.items[i])) {
			bounds = dmg_box_union(bounds, boxes.items[i]);
			non_empty++;
		}
	}
	// pixman skips empty boxes in a list, but prints a warning for a single one.
	if (non_empty <= 1) {
		dmg_region_set_box(out, bounds);
		return DMG_OK;
	}
	if (boxes.count > INT_MAX) {
		return fall_back_to_bounds(out, bounds);
	}
	pixman_region32_t result;
	const bool built = pixman_region32_init_rects(&result, boxes.items, (int)boxes.count);
	pixman_region32_fini(out);
	*out = result;
	return built && !dmg_region_is_broken(out) ? DMG_OK : fall_back_to_bounds(out, bounds);
}

static enum dmg_status combine(pixman_region32_t *out, const pixman_region32_t *a,
	const pixman_region32_t *b, enum operation operation) {
	if (out == NULL || a == NULL || b == NULL) {
		return DMG_ERROR_INVALID;
	}
	a = or_everything(a);
	b = operation == OPERATION_SUBTRACT ? b : or_everything(b);
	pixman_region32_t empty;
	pixman_region32_init(&empty);
	pixman_region32_t *left = is_empty(a) ? &empty : (pixman_region32_t *)a;
	pixman_region32_t *right = is_empty(b) ? &empty : (pixman_region32_t *)b;

	pixman_box32_t bounds = bounds_of(left);
	bool done;
	if (operation == OPERATION_UNION) {
		bounds = dmg_box_union(bounds, bounds_of(right));
		done = pixman_region32_union(out, left, right);
	} else if (operation == OPERATION_INTERSECT) {
		bounds = dmg_box_intersect(bounds, bounds_of(right));
		done = pixman_region32_intersect(out, left, right);
	} else {
		done = pixman_region32_subtract(out, left, right);
	}
	if (!done || dmg_region_is_broken(out)) {
		return fall_back_to_bounds(out, bounds);
	}
	// Normalise: pixman_region32_equal() compares extents even when both regions are empty.
	if (is_empty(out)) {
		pixman_region32_clear(out);
	}
	return DMG_OK;
}

enum dmg_status dmg_region_union_box(
	pixman_region32_t *out, const pixman_region32_t *region, pixman_box32_t box) {
	const pixman_region32_t other = region_of_box(box);
	return combine(out, region, &other, OPERATION_UNION);
}

enum dmg_status dmg_region_intersect_box(
	pixman_region32_t *out, const pixman_region32_t *region, pixman_box32_t box) {
	const pixman_region32_t other = region_of_box(box);
	return combine(out, region, &other, OPERATION_INTERSECT);
}

enum dmg_status dmg_region_union(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b) {
	return combine(out, a, b, OPERATION_UNION);
}

enum dmg_status dmg_region_intersect(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b) {
	return combine(out, a, b, OPERATION_INTERSECT);
}

enum dmg_status dmg_region_subtract(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b) {
	return combine(out, a, b, OPERATION_SUBTRACT);
}

enum dmg_status dmg_region_map_boxes(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_box_map_func map, const void *context) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	pixman_box32_t stack_boxes[32];
	const bool fits = boxes.count <= sizeof(stack_boxes) / sizeof(*stack_boxes);
	pixman_box32_t *mapped = fits ? stack_boxes : malloc(boxes.count * sizeof(*mapped));
	if (mapped == NULL) {
		return fall_back_to_bounds(out, map(region->extents, context));
	}
	for (size_t i = 0; i < boxes.count; i++) {
		mapped[i] = map(boxes.items[i], context);
	}
	const enum dmg_status status =
		dmg_region_set_boxes(out, (struct dmg_boxes){mapped, boxes.count});
	if (!fits) {
		free(mapped);
	}
	return status;
}

static pixman_box32_t translate_box(pixman_box32_t box, const void *context) {
	const struct delta *by = context;
	return dmg_box_translate(box, by->dx, by->dy);
}

enum dmg_status dmg_region_translate(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	region = or_everything(region);
	const pixman_box32_t moved = dmg_box_translate(region->extents, dx, dy);
	// pixman translates in place, but wraps on overflow.
	if (is_empty(region) || dmg_box_area(moved) != dmg_box_area(region->extents)) {
		return dmg_region_map_boxes(out, region, translate_box, &(struct delta){dx, dy});
	}
	if (!pixman_region32_copy(out, (pixman_region32_t *)region)) {
		return fall_back_to_bounds(out, moved);
	}
	pixman_region32_translate(out, dx, dy);
	return DMG_OK;
}

static pixman_box32_t grow_box(pixman_box32_t box, const void *context) {
	const struct delta *by = context;
	return dmg_box_union(
		dmg_box_translate(box, -by->dx, -by->dy), dmg_box_translate(box, by->dx, by->dy));
}

enum dmg_status dmg_region_grow(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (out == NULL || region == NULL || dx < 0 || dy < 0) {
		return DMG_ERROR_INVALID;
	}
	return dmg_region_map_boxes(out, region, grow_box, &(struct delta){dx, dy});
}

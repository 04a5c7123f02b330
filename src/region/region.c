/* Region algebra on top of pixman, guarded against overflow, empty boxes and allocation failure. */
#include <limits.h>

#include "region/bands.h"
#include "region/region.h"

enum operation {
	OPERATION_UNION,
	OPERATION_INTERSECT,
	OPERATION_SUBTRACT
};

enum {
	/* Up to this many boxes, one sweep grows a region faster than repeated unions do. */
	GROW_AT_ONCE_BOXES = 32
};

/* What is added to the start and to the end of each span. */
struct shift {
	int64_t start, end;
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

bool dmg_box_intersection(pixman_box32_t *out, pixman_box32_t a, pixman_box32_t b) {
	const bool overlaps = dmg_box_overlaps(a, b);
	if (out != NULL) {
		*out = overlaps ? dmg_box_intersect(a, b) : (pixman_box32_t){0};
	}
	return overlaps;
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
	if (out != NULL && region != NULL && region->data == NULL) {
		dmg_region_set_box(out, dmg_box_intersect(region->extents, box));
		return DMG_OK;
	}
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

static struct dmg_span shift_span(struct dmg_span span, const void *context) {
	const struct shift *by = context;
	return (struct dmg_span){
		dmg_saturate(span.start + by->start), dmg_saturate(span.end + by->end)};
}

static pixman_box32_t shift_box(pixman_box32_t box, struct shift x, struct shift y) {
	const struct dmg_span across = shift_span((struct dmg_span){box.x1, box.x2}, &x);
	const struct dmg_span down = shift_span((struct dmg_span){box.y1, box.y2}, &y);
	return (pixman_box32_t){across.start, down.start, across.end, down.end};
}

static enum dmg_status shift_edges(
	pixman_region32_t *out, const pixman_region32_t *region, struct shift x, struct shift y) {
	const pixman_box32_t bounds =
		is_empty(region) ? DMG_BOX_EMPTY : shift_box(region->extents, x, y);
	if (region->data == NULL || dmg_box_is_empty(bounds)) {
		dmg_region_set_box(out, bounds);
		return DMG_OK;
	}
	const struct dmg_span_map across = {shift_span, &x, false}, down = {shift_span, &y, false};
	return dmg_bands_map(out, region, &across, &down) ? DMG_OK : fall_back_to_bounds(out, bounds);
}

enum dmg_status dmg_region_translate(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	region = or_everything(region);
	const pixman_box32_t moved = dmg_box_translate(region->extents, dx, dy);
	if (is_empty(region) || dmg_box_area(moved) != dmg_box_area(region->extents)) {
		return shift_edges(out, region, (struct shift){dx, dx}, (struct shift){dy, dy});
	}
	if (!pixman_region32_copy(out, (pixman_region32_t *)region)) {
		return fall_back_to_bounds(out, moved);
	}
	dmg_bands_move(out, dx, dy);
	return DMG_OK;
}

/* Grows a region up (-1) or down (1). Each union with a moved copy doubles the distance so far. */
static enum dmg_status grow_vertically(pixman_region32_t *region, int32_t distance, int32_t sign) {
	pixman_region32_t moved;
	pixman_region32_init(&moved);
	enum dmg_status status = DMG_OK;
	for (int32_t done = 0, step; done < distance && status == DMG_OK; done += step) {
		step = dmg_min(done + 1, distance - done);
		status = dmg_region_translate(&moved, region, 0, sign * step);
		if (status == DMG_OK) {
			status = dmg_region_union(region, region, &moved);
		}
	}
	pixman_region32_fini(&moved);
	return status;
}

enum dmg_status dmg_region_grow(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (out == NULL || region == NULL || dx < 0 || dy < 0) {
		return DMG_ERROR_INVALID;
	}
	region = or_everything(region);
	const struct shift x = {-dx, dx}, y = {-dy, dy};
	if (dmg_boxes_from_region(region).count <= GROW_AT_ONCE_BOXES) {
		return shift_edges(out, region, x, y);
	}
	const pixman_box32_t bounds = shift_box(region->extents, x, y);
	const bool is_grown = shift_edges(out, region, x, (struct shift){0, 0}) == DMG_OK &&
		grow_vertically(out, dy, -1) == DMG_OK && grow_vertically(out, dy, 1) == DMG_OK;
	return is_grown ? DMG_OK : fall_back_to_bounds(out, bounds);
}

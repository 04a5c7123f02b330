/* Opaque regions. Only the largest boxes are kept, which is safe and bounds the work. */
#include "surface/opaque.h"

#include "base/box_list.h"

enum {
	MAX_OPAQUE_BOXES = 32,
	/* Enough for every box to go and as many to come. */
	MAX_DIFFERENCE_BOXES = 2 * MAX_OPAQUE_BOXES,
	MAX_DIFFERENCE_CUTS = 4 * MAX_OPAQUE_BOXES,
};

void dmg_opaque_keep_largest(
	struct dmg_box_array *kept, struct dmg_boxes boxes, int32_t width, int32_t height) {
	// Out of memory, fewer boxes are kept.
	(void)DMG_RESERVE_BOUND(kept, boxes.count < MAX_OPAQUE_BOXES ? boxes.count : MAX_OPAQUE_BOXES);
	struct dmg_largest_boxes largest = {.items = kept->items, .capacity = kept->capacity};
	const pixman_box32_t bounds = {0, 0, width, height};
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_largest_boxes_add(&largest, dmg_box_intersect(boxes.items[i], bounds));
	}
	kept->count = largest.count;
}

/* The pixels that are in one region and not the other, while they take few boxes. */
struct difference {
	pixman_box32_t items[MAX_DIFFERENCE_BOXES];
	size_t count, cuts;
};

/* Adds the parts of `box` that lie in no hole. False if the difference outgrows its budget. */
static bool add_difference(struct difference *out, pixman_box32_t box, struct dmg_boxes holes) {
	size_t i = 0;
	while (i < holes.count && !dmg_box_overlaps(box, holes.items[i])) {
		i++;
	}
	if (i == holes.count) {
		if (out->count == MAX_DIFFERENCE_BOXES) {
			return false;
		}
		out->items[out->count++] = box;
		return true;
	}
	pixman_box32_t parts[4];
	const size_t count = dmg_box_subtract(parts, box, holes.items[i]);
	const struct dmg_boxes other_holes = {holes.items + i + 1, holes.count - i - 1};
	bool fits = ++out->cuts <= MAX_DIFFERENCE_CUTS;
	for (size_t j = 0; j < count && fits; j++) {
		fits = add_difference(out, parts[j], other_holes);
	}
	return fits;
}

/* Stores the boxes of `boxes` that `others` does not have too. */
static struct dmg_boxes without_shared(
	pixman_box32_t *out, struct dmg_boxes boxes, struct dmg_boxes others) {
	size_t count = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		size_t j = 0;
		while (j < others.count && !dmg_box_equal(boxes.items[i], others.items[j])) {
			j++;
		}
		out[count] = boxes.items[i];
		count += j == others.count;
	}
	return (struct dmg_boxes){out, count};
}

/* Rows against columns differ in a grid of boxes. Past the budget, this adds one box around them.
 */
static void add_changes(struct dmg_box_set *damage, struct dmg_boxes old, struct dmg_boxes now) {
	pixman_box32_t items[2][MAX_OPAQUE_BOXES];
	const struct dmg_boxes changed[2] = {
		without_shared(items[0], old, now), without_shared(items[1], now, old)};
	struct difference difference;
	difference.count = difference.cuts = 0;
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < changed[side].count; i++) {
			if (!add_difference(&difference, changed[side].items[i], changed[1 - side])) {
				dmg_box_set_add(damage,
					dmg_box_union(dmg_boxes_extents(changed[0]), dmg_boxes_extents(changed[1])));
				return;
			}
		}
	}
	dmg_box_set_add_boxes(damage, (struct dmg_boxes){difference.items, difference.count});
}

void dmg_opaque_apply(struct dmg_surface *surface, struct dmg_box_set *damage) {
	pixman_box32_t old_items[MAX_OPAQUE_BOXES];
	const struct dmg_boxes old = {old_items, surface->opaque.count};
	for (size_t i = 0; i < old.count; i++) {
		old_items[i] = surface->opaque.items[i];
	}
	dmg_opaque_keep_largest(&surface->opaque, dmg_box_array_view(&surface->unclipped_opaque),
		surface->geometry.width, surface->geometry.height);
	surface->state.opaque = dmg_box_array_view(&surface->opaque);
	if (damage != NULL) {
		add_changes(damage, old, surface->state.opaque);
	}
}

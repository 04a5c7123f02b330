/* Opaque regions. Only the largest boxes are kept, which is safe and bounds the work. */
#include "surface/opaque.h"

#include "base/box_list.h"

enum {
	MAX_OPAQUE_BOXES = 32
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

static void add_damage(void *set, pixman_box32_t box) {
	dmg_box_set_add(set, box);
}

bool dmg_opaque_apply(struct dmg_surface *surface) {
	pixman_box32_t old_items[MAX_OPAQUE_BOXES];
	const struct dmg_boxes old = {old_items, surface->opaque.count};
	for (size_t i = 0; i < old.count; i++) {
		old_items[i] = surface->opaque.items[i];
	}
	dmg_opaque_keep_largest(&surface->opaque, dmg_box_array_view(&surface->committed.opaque),
		surface->geometry.width, surface->geometry.height);
	const struct dmg_boxes now = dmg_box_array_view(&surface->opaque);
	surface->state.opaque = now;
	if (surface->geometry.buffer_is_opaque ||
		(old.count == now.count &&
			(now.count == 0 ||
				memcmp(old_items, now.items, now.count * sizeof(*now.items)) == 0))) {
		return false;
	}
	dmg_boxes_visit_xor(old, now, add_damage, &surface->surface_damage);
	return true;
}

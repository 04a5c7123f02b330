/* Opaque regions, of which a bounded inner part is kept. */
#include "surface/surface.h"

enum {
	MAX_OPAQUE_BOXES = 32
};

static size_t smallest_box(const struct dmg_box_array *array) {
	size_t smallest = 0;
	for (size_t i = 1; i < array->count; i++) {
		if (dmg_box_area(array->items[i]) < dmg_box_area(array->items[smallest])) {
			smallest = i;
		}
	}
	return smallest;
}

void dmg_opaque_keep_largest(
	struct dmg_box_array *kept, struct dmg_boxes boxes, int32_t width, int32_t height) {
	// Short of memory, fewer boxes are kept.
	(void)DMG_RESERVE_BOUND(kept, boxes.count < MAX_OPAQUE_BOXES ? boxes.count : MAX_OPAQUE_BOXES);
	kept->count = 0;
	size_t smallest = 0;
	for (size_t i = 0; i < boxes.count && kept->capacity > 0; i++) {
		const pixman_box32_t box =
			dmg_box_intersect(boxes.items[i], (pixman_box32_t){0, 0, width, height});
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (kept->count < kept->capacity) {
			kept->items[kept->count++] = box;
		} else if (dmg_box_area(box) > dmg_box_area(kept->items[smallest])) {
			kept->items[smallest] = box;
		} else {
			continue;
		}
		if (kept->count == kept->capacity) {
			smallest = smallest_box(kept);
		}
	}
}

static void add_difference(struct dmg_box_set *damage, struct dmg_boxes a, struct dmg_boxes b) {
	for (size_t i = 0; i < a.count; i++) {
		dmg_box_set_add_outside(damage, a.items[i], b);
	}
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
	add_difference(&surface->surface_damage, old, now);
	add_difference(&surface->surface_damage, now, old);
	return true;
}

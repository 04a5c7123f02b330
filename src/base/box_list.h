/* Operations on short lists of boxes, such as opaque regions. None allocates. */
#ifndef DMG_BASE_BOX_LIST_H
#define DMG_BASE_BOX_LIST_H

#include "base/box.h"

/* Keeps the largest of the boxes offered to it. Set `items` and `capacity`, and zero the rest. */
struct dmg_largest_boxes {
	pixman_box32_t *items;
	size_t count, capacity;
	/* Index of the smallest box, once `items` is full. */
	size_t smallest;
};

static inline void dmg_largest_boxes_add(struct dmg_largest_boxes *kept, pixman_box32_t box) {
	if (dmg_box_is_empty(box) || kept->capacity == 0) {
		return;
	}
	if (kept->count < kept->capacity) {
		kept->items[kept->count++] = box;
	} else if (dmg_box_area(box) > dmg_box_area(kept->items[kept->smallest])) {
		kept->items[kept->smallest] = box;
	} else {
		return;
	}
	kept->smallest = 0;
	for (size_t i = 1; kept->count == kept->capacity && i < kept->count; i++) {
		if (dmg_box_area(kept->items[i]) < dmg_box_area(kept->items[kept->smallest])) {
			kept->smallest = i;
		}
	}
}

typedef void (*dmg_box_visitor)(void *data, pixman_box32_t box);

/* Visits the parts of `box` that lie in no hole. Recurses once for each hole. */
static inline void dmg_box_visit_difference(
	pixman_box32_t box, struct dmg_boxes holes, dmg_box_visitor visit, void *data) {
	if (holes.count == 0) {
		visit(data, box);
		return;
	}
	pixman_box32_t parts[4];
	const size_t count = dmg_box_subtract(parts, box, holes.items[0]);
	const struct dmg_boxes other_holes = {holes.items + 1, holes.count - 1};
	for (size_t i = 0; i < count; i++) {
		dmg_box_visit_difference(parts[i], other_holes, visit, data);
	}
}

/* Visits the symmetric difference: the area that is in one list and not in the other. */
static inline void dmg_boxes_visit_xor(
	struct dmg_boxes a, struct dmg_boxes b, dmg_box_visitor visit, void *data) {
	for (size_t i = 0; i < a.count; i++) {
		dmg_box_visit_difference(a.items[i], b, visit, data);
	}
	for (size_t i = 0; i < b.count; i++) {
		dmg_box_visit_difference(b.items[i], a, visit, data);
	}
}

#endif

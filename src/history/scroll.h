/* The scrolls of one frame. Their areas never overlap, so each copy reads the previous frame. */
#ifndef DMG_HISTORY_SCROLL_H
#define DMG_HISTORY_SCROLL_H

#include "accumulator/accumulator.h"

enum {
	DMG_MAX_SCROLLS = 8
};

struct dmg_scroll {
	pixman_box32_t area;
	int32_t dx, dy;
};

struct dmg_scrolls {
	struct dmg_scroll items[DMG_MAX_SCROLLS];
	size_t count;
};

/* Where the part of a box inside the scroll's area lands. It may be empty. */
static inline pixman_box32_t dmg_scroll_apply(const struct dmg_scroll *scroll, pixman_box32_t box) {
	return dmg_box_intersect(scroll->area,
		dmg_box_translate(dmg_box_intersect(box, scroll->area), scroll->dx, scroll->dy));
}

/* Damages where the scroll moves these boxes, which must not be the accumulator's own. */
void dmg_scroll_damage_moved(
	const struct dmg_scroll *scroll, struct dmg_boxes boxes, struct dmg_accumulator *damage);

/* Adds the whole area of each scroll. */
void dmg_scrolls_damage_areas(const struct dmg_scrolls *scrolls, struct dmg_accumulator *damage);

/* Records a scroll, or adds it to one of the same area. False if it cannot be a copy. */
bool dmg_scrolls_add(struct dmg_scrolls *scrolls, struct dmg_scroll scroll);

#endif

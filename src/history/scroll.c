/* Records scrolls, and adds the damage that they cause. */
#include "history/scroll.h"

void dmg_scroll_damage_moved(
	const struct dmg_scroll *scroll, struct dmg_boxes boxes, struct dmg_accumulator *damage) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t moved = dmg_scroll_apply(scroll, boxes.items[i]);
		dmg_accumulator_add_box(damage, moved);
	}
}

void dmg_scrolls_damage_areas(const struct dmg_scrolls *scrolls, struct dmg_accumulator *damage) {
	for (size_t i = 0; i < scrolls->count; i++) {
		dmg_accumulator_add_box(damage, scrolls->items[i].area);
	}
}

bool dmg_scrolls_add(struct dmg_scrolls *scrolls, struct dmg_scroll scroll) {
	for (size_t i = 0; i < scrolls->count; i++) {
		struct dmg_scroll *earlier = &scrolls->items[i];
		if (dmg_box_equal(earlier->area, scroll.area)) {
			// Saturating is safe: at such a distance the whole area is already exposed.
			earlier->dx = dmg_saturate((int64_t)earlier->dx + scroll.dx);
			earlier->dy = dmg_saturate((int64_t)earlier->dy + scroll.dy);
			return true;
		}
		if (dmg_box_overlaps(earlier->area, scroll.area)) {
			return false;
		}
	}
	if (scrolls->count == DMG_MAX_SCROLLS) {
		return false;
	}
	scrolls->items[scrolls->count++] = scroll;
	return true;
}

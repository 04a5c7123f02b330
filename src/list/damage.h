/* Passes the boxes of a diff to an accumulator. */
#ifndef DMG_LIST_DAMAGE_H
#define DMG_LIST_DAMAGE_H

#include "accumulator/accumulator.h"

struct dmg_list_damage {
	struct dmg_accumulator *accumulator;
	pixman_box32_t bounds;
	/*
	 * The largest box so far. When a window moves, its background holds thousands of items, which
	 * would otherwise make the accumulator round to tiles.
	 */
	pixman_box32_t largest;
};

static inline bool dmg_list_damage_is_full(const struct dmg_list_damage *damage) {
	return dmg_box_equal(damage->largest, damage->bounds);
}

/* Whether damaging the box is known to add nothing. */
static inline bool dmg_list_damage_holds(const struct dmg_list_damage *damage, pixman_box32_t box) {
	box = dmg_box_intersect(box, damage->bounds);
	return dmg_box_is_empty(box) || dmg_box_contains(damage->largest, box);
}

static inline void dmg_list_damage_add(struct dmg_list_damage *damage, pixman_box32_t box) {
	if (dmg_list_damage_holds(damage, box)) {
		return;
	}
	box = dmg_box_intersect(box, damage->bounds);
	dmg_accumulator_add_box(damage->accumulator, box);
	if (dmg_accumulator_is_full(damage->accumulator)) {
		damage->largest = damage->bounds;
	} else if (dmg_box_area(box) >= dmg_box_area(damage->largest)) {
		damage->largest = box;
	}
}

#endif

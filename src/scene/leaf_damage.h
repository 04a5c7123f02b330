/* The damage to a leaf's content since the last update, in content space. */
#ifndef DMG_SCENE_LEAF_DAMAGE_H
#define DMG_SCENE_LEAF_DAMAGE_H

#include <damage/accumulator.h>

#include "base/box.h"

/* Zero-initialize. */
struct dmg_leaf_damage {
	bool is_whole;
	/* Whether the list holds just one call's boxes, which are disjoint. */
	bool is_disjoint;
	/* Whether there is more in `overflow`, which is created by the first list to fill up. */
	bool has_overflowed;
	struct dmg_box_array list;
	struct dmg_accumulator *overflow;
};

void dmg_leaf_damage_finish(struct dmg_leaf_damage *damage);
void dmg_leaf_damage_trim(struct dmg_leaf_damage *damage);
void dmg_leaf_damage_clear(struct dmg_leaf_damage *damage);

/* Adds disjoint boxes. The size must stay the same until the damage is cleared. */
void dmg_leaf_damage_add(
	struct dmg_leaf_damage *damage, int32_t width, int32_t height, struct dmg_boxes boxes);

/* For damage that is not whole. The boxes may overlap, and none is empty. */
struct dmg_boxes dmg_leaf_damage_boxes(struct dmg_leaf_damage *damage);

#endif

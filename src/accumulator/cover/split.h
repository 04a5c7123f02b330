/* The top-down half of the cover search. */
#ifndef DMG_ACCUMULATOR_COVER_SPLIT_H
#define DMG_ACCUMULATOR_COVER_SPLIT_H

#include <damage/accumulator.h>

#include "base/box.h"

/* Working memory, kept between calls. Starts as zeroes. */
struct dmg_split_tree {
	DMG_ARRAY(struct dmg_split_node) nodes;
	/* The damage. Each leaf has a range of its own. */
	DMG_ARRAY(struct dmg_box16) boxes;
	DMG_ARRAY(uint64_t) heap;
};

void dmg_split_tree_finish(struct dmg_split_tree *tree);
void dmg_split_tree_trim(struct dmg_split_tree *tree);

/* Preallocates what splitting this much damage into this many leaves usually takes. */
bool dmg_split_tree_reserve(struct dmg_split_tree *tree, size_t boxes, size_t leaves);

/* Splits `cover` into a finer cover of the disjoint `damage`. False if out of memory. */
bool dmg_cover_split(struct dmg_split_tree *tree, struct dmg_boxes damage, struct dmg_boxes cover,
	struct dmg_budget budget, struct dmg_box_array *out);

#endif

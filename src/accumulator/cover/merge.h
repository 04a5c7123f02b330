/* The bottom-up half of the cover search. */
#ifndef DMG_ACCUMULATOR_COVER_MERGE_H
#define DMG_ACCUMULATOR_COVER_MERGE_H

#include <damage/accumulator.h>

#include "base/box.h"

/* The most boxes that dmg_cover_merge() takes: its time is quadratic. */
enum {
	DMG_COVER_MAX_MERGE = 256
};

/* Merges disjoint boxes in place, until they fit the budget and no merge saves anything. */
void dmg_cover_merge(struct dmg_box_array *boxes, struct dmg_budget budget);
void dmg_cover_merge_avx2(struct dmg_box_array *boxes, struct dmg_budget budget);

#endif

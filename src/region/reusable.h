/* A read-only region that keeps its memory when it is replaced, which pixman's functions do not. */
#ifndef DMG_REGION_REUSABLE_H
#define DMG_REGION_REUSABLE_H

#include "base/box.h"
#include "base/sort.h"

/* Starts as zeroes. */
struct dmg_reusable_region {
	/* Borrows `data`, so pixman must neither change nor free it. */
	pixman_region32_t region;
	pixman_region32_data_t *data;
	/* The most boxes in `data` since the last trim. */
	size_t peak;
	DMG_ARRAY(struct dmg_sort_item) keys;
	struct dmg_box_array active;
	DMG_ARRAY(int32_t) edges;
};

void dmg_reusable_region_finish(struct dmg_reusable_region *reusable);

/* Leaves the region invalid until it is set again. */
void dmg_reusable_region_trim(struct dmg_reusable_region *reusable);

/*
 * Takes boxes as an accumulator gives them: within 0..DMG_MAX_SIDE, disjoint, and never touching
 * side by side. Out of memory, the region becomes their bounding box.
 */
void dmg_reusable_region_set(struct dmg_reusable_region *reusable, struct dmg_boxes boxes);

#endif

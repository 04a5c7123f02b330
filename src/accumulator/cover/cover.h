/* The cover search: few disjoint boxes that contain all the damage. */
#ifndef DMG_ACCUMULATOR_COVER_COVER_H
#define DMG_ACCUMULATOR_COVER_COVER_H

#include "accumulator/cover/split.h"
#include "accumulator/sweep.h"
#include "accumulator/tiles.h"

/* Working memory and the latest result. Starts as zeroes. */
struct dmg_cover_search {
	struct dmg_box_array result, cells;
	pixman_box32_t extents;
	struct dmg_split_tree tree;
};

void dmg_cover_search_finish(struct dmg_cover_search *search);
void dmg_cover_search_trim(struct dmg_cover_search *search);

/* Covers disjoint boxes within 0..DMG_MAX_SIDE. The result may borrow them. */
struct dmg_cover dmg_cover_boxes(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	struct dmg_boxes boxes, struct dmg_budget budget);

/* Whether tiles marked by this many boxes are too expensive to convert to boxes first. */
bool dmg_cover_prefers_tiles(struct dmg_budget budget, uint64_t marked_boxes);

/* Covers marked tiles through a coarse grid of cells. */
struct dmg_cover dmg_cover_tiles(struct dmg_cover_search *search, const struct dmg_tiles *tiles,
	pixman_box32_t extents, struct dmg_budget budget);

/* Past this many boxes, reading tiles out would cost much and improve the cover little. */
size_t dmg_cover_max_input(struct dmg_budget budget);

/* Covers tiles that take more boxes than that, through a fine grid of cells. */
struct dmg_cover dmg_cover_dense_tiles(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	const struct dmg_tiles *tiles, pixman_box32_t extents, struct dmg_budget budget);

#endif

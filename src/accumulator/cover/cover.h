/*
 * The search for a cover. Many boxes are first cut down from the top to a few times the budget
 * (cover_split.c), and the rest are joined from the bottom, cheapest first (cover_merge.h). When
 * only area counts, the result is cut and joined again for as long as that pays.
 */
#ifndef DMG_REGION_COVER_H
#define DMG_REGION_COVER_H

#include <damage/accumulator.h>

#include "accumulator/cover/box16.h"
#include "accumulator/sweep.h"
#include "accumulator/tiles.h"

/* The most boxes that dmg_cover_merge() takes. */
enum {
	DMG_COVER_MAX_MERGE = 256
};

/* A quicker dmg_boxes_area() for boxes that are not empty and lie within 0..DMG_MAX_SIDE. */
static inline uint64_t dmg_clipped_area(struct dmg_boxes boxes) {
	uint64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t *box = &boxes.items[i];
		area += (uint32_t)((box->x2 - box->x1) * (box->y2 - box->y1));
	}
	return area;
}

/* Working memory and the latest result. Starts as zeroes. */
struct dmg_cover_search {
	struct dmg_box_array result;
	DMG_ARRAY(struct dmg_shard) shards;
	DMG_ARRAY(struct dmg_split_node) nodes;
	DMG_ARRAY(uint64_t) queue;
	pixman_box32_t extents;
};

void dmg_cover_search_finish(struct dmg_cover_search *search);

/* Covers disjoint boxes within 0..DMG_MAX_SIDE. The result may borrow them. */
struct dmg_cover dmg_cover_boxes(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	struct dmg_boxes boxes, struct dmg_budget budget);

/* Whether reading out tiles marked by this many boxes would cost more than the detail is worth. */
bool dmg_cover_wants_outline(struct dmg_budget budget, uint64_t marked_boxes);

/* Covers marked tiles without reading them out. */
struct dmg_cover dmg_cover_tiles(struct dmg_cover_search *search, const struct dmg_tiles *tiles,
	pixman_box32_t extents, struct dmg_budget budget);

/* Makes the room that cutting so many boxes of damage into so many leaves usually takes. */
bool dmg_cover_split_reserve(struct dmg_cover_search *search, size_t boxes, size_t leaves);

/* Leaves in search->result a finer cover of the damage than `cover`. False if memory is short. */
bool dmg_cover_split(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_boxes cover, struct dmg_budget budget);

/* Joins disjoint boxes in place until they fit the budget and no join pays. */
void dmg_cover_merge(struct dmg_box_array *boxes, struct dmg_budget budget);
void dmg_cover_merge_avx2(struct dmg_box_array *boxes, struct dmg_budget budget);

#endif

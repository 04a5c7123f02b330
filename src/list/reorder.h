/*
 * The second half of the diff: damages where two items that are in both frames have changed places
 * and overlap. List the old positions of the items in their new order:
 *
 *   0  1  5  2  3  4  7  6        a longest increasing subsequence is 0 1 2 3 4 6
 *
 * No two items of that subsequence have changed places, so only the rest, 5 and 7, have to search
 * for what they overlap.
 */
#ifndef DMG_LIST_REORDER_H
#define DMG_LIST_REORDER_H

#include "list/box_tree.h"
#include "list/match.h"

/* Starts as zeroes. */
struct dmg_reorder {
	/* For each run of the next frame. */
	DMG_ARRAY(struct dmg_run_order) runs;
	/* The paired items of the runs that are out of order, and their boxes. */
	DMG_ARRAY(struct dmg_paired_item) items;
	struct dmg_box_array boxes;
	/* For each length, the item that ends the lowest increasing subsequence so far. */
	DMG_ARRAY(uint32_t) tails;
	struct dmg_box_tree tree;
};

void dmg_reorder_finish(struct dmg_reorder *reorder);

void dmg_reorder_trim(struct dmg_reorder *reorder);

/* Returns false if out of memory. */
bool dmg_reorder_damage(struct dmg_reorder *reorder, const struct dmg_store *store,
	const struct dmg_match *match, struct dmg_list_damage *damage);

#endif

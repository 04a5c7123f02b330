/*
 * A packed R-tree: boxes are sorted along a Morton curve, and each level holds the bounds of eight
 * entries of the one below. It is built once and then searched. Unlike the grid of base/grid.h it
 * stays fast for long, thin boxes, such as the rows of a table.
 */
#ifndef DMG_LIST_BOX_TREE_H
#define DMG_LIST_BOX_TREE_H

#include "base/box.h"
#include "base/sort.h"

enum {
	/* Enough for UINT32_MAX boxes. */
	DMG_BOX_TREE_LEVELS = 12
};

/* Starts as zeroes. */
struct dmg_box_tree {
	/* For each leaf, its index among the boxes that were given. */
	DMG_ARRAY(struct dmg_sort_item) leaves;
	/* All levels, the leaves first. */
	struct dmg_box_array boxes;
	size_t level_starts[DMG_BOX_TREE_LEVELS + 1];
	uint32_t levels;
};

struct dmg_box_search {
	pixman_box32_t box;
	/* Called for each box that overlaps, in no order. Returns whether to go on. NULL never does. */
	bool (*visit)(void *context, uint32_t index);
	void *context;
	/* Counts down for each comparison, and ends the search at zero. */
	size_t steps;
};

void dmg_box_tree_finish(struct dmg_box_tree *tree);

/* Empties the tree too. */
void dmg_box_tree_trim(struct dmg_box_tree *tree);

/* Empty boxes are left out. Returns false if out of memory. */
bool dmg_box_tree_build(struct dmg_box_tree *tree, struct dmg_boxes boxes);

/* Returns false if the search was ended early, by its visitor or for lack of steps. */
bool dmg_box_tree_search(const struct dmg_box_tree *tree, struct dmg_box_search *search);

#endif

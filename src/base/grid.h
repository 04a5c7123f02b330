/*
 * A hierarchical spatial hash grid. Each box is stored in the cell of its top left corner, on the
 * level whose cells are just large enough for it. Cells are hashed, so memory depends on the
 * number of boxes and not on the area that they span.
 */
#ifndef DMG_BASE_GRID_H
#define DMG_BASE_GRID_H

#include "base/box.h"

enum {
	DMG_GRID_LEVELS = 29
};

/* Starts as zeroes. */
struct dmg_grid {
	/* By id. */
	DMG_ARRAY(struct dmg_grid_entry) entries;
	uint32_t *buckets;
	uint32_t bucket_mask;
	/* A bit for each level that has boxes. */
	uint32_t used_levels;
	struct {
		uint32_t count;
		/* The longest side since the level was last empty. */
		uint32_t max_side;
	} levels[DMG_GRID_LEVELS];
	/* The ids that the last search found, in no order. */
	DMG_ARRAY(uint32_t) found;
	/* How many boxes it looked at. */
	size_t visited;
};

void dmg_grid_finish(struct dmg_grid *grid);

/* Allocates for the ids below `count`. Putting and searching do not allocate. */
bool dmg_grid_reserve(struct dmg_grid *grid, size_t count);

/* Drops every id, and keeps the memory. */
void dmg_grid_clear(struct dmg_grid *grid);

/* Drops the ids from `count` up, and shrinks the grid if it is far larger than the rest need. */
void dmg_grid_trim(struct dmg_grid *grid, size_t count);

/* Inserts an id or updates its box. An empty box removes it. */
void dmg_grid_put(struct dmg_grid *grid, uint32_t id, pixman_box32_t box);

/* Lists in grid->found the ids whose boxes overlap `box`, which must not be empty. */
void dmg_grid_search(struct dmg_grid *grid, pixman_box32_t box);

/* The same, but returns false, and no list, rather than look at more than `limit` boxes. */
bool dmg_grid_search_up_to(struct dmg_grid *grid, pixman_box32_t box, size_t limit);

/* How many cells a search would look in. */
uint64_t dmg_grid_search_cells(const struct dmg_grid *grid, pixman_box32_t box);

/* The side of the cells that hold a box with this longest side. */
uint64_t dmg_grid_cell_side(uint32_t side);

#endif

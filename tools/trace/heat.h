/* Counts how often each part of a surface is damaged, in a grid of bounded size. */
#ifndef TOOLS_TRACE_HEAT_H
#define TOOLS_TRACE_HEAT_H

#include "catalog.h"

struct heat {
	struct size size;
	/* A cell is a square of this many pixels a side. */
	int32_t cell_side;
	int32_t columns, rows;
	/* Damaged pixels, summed over all frames. Holds differences until heat_integrate(). */
	int64_t *cells;
};

/* The grid has at most `max` columns and rows. Returns false if out of memory. */
bool heat_init(struct heat *heat, struct size size, struct size max);
void heat_finish(struct heat *heat);

/* The boxes must lie inside `size`. O(1) per box, whatever its area. */
void heat_add(struct heat *heat, struct dmg_boxes boxes);

/* Turns the differences into sums. Call once, after the last heat_add(). */
void heat_integrate(struct heat *heat);

/* Returns how many frames damaged a pixel of the cell, averaged over its pixels. */
double heat_at(const struct heat *heat, int32_t column, int32_t row);

#endif

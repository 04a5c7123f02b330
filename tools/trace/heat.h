/* Counts how often each part of a surface is damaged, in a grid of bounded size. */
#ifndef TOOLS_TRACE_HEAT_H
#define TOOLS_TRACE_HEAT_H

#include "catalog.h"

struct heat {
	struct size size;
	/* A cell is a square of this many pixels a side. */
	int32_t cell_side;
	int32_t columns, rows;
	/* Damaged pixels, summed over the frames. Until heat_settle(), the differences of those sums.
	 */
	int64_t *cells;
};

/* The grid is no larger than `most`. Returns false if memory is short. */
bool heat_init(struct heat *heat, struct size size, struct size most);
void heat_finish(struct heat *heat);

/* The boxes lie inside the size. Each takes the same time, however large it is. */
void heat_add(struct heat *heat, struct dmg_boxes boxes);

/* Ends the adding. */
void heat_settle(struct heat *heat);

/* In how many frames the cell's pixels were damaged, on average. */
double heat_at(const struct heat *heat, int32_t column, int32_t row);

#endif

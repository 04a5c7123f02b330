/* The peer of draw lists: a hash for each cell of a grid, the method of lite-xl. */
#ifndef TESTS_BENCH_LIST_CELLS_H
#define TESTS_BENCH_LIST_CELLS_H

#include "cost/list_cases.h"

struct hashed_cells;

/* The caller frees it. */
struct hashed_cells *hashed_cells_create(void);

/* The cells whose commands differ from the last frame's. The commands must lie on the screen. */
struct dmg_boxes hashed_cells_diff(
	struct hashed_cells *cells, const struct list_command *commands, int32_t count);

/* Writes the indices of the commands that touch a box, and returns how many there are. */
size_t find_commands(
	const struct list_command *commands, int32_t count, struct dmg_boxes boxes, uint64_t *out);

#endif

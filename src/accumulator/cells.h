/* Few disjoint boxes that hold all the marked tiles: the bounding box of those in each cell. */
#ifndef DMG_ACCUMULATOR_CELLS_H
#define DMG_ACCUMULATOR_CELLS_H

#include "accumulator/tiles.h"

/* Both replace `out`, and return false if out of memory. `extents` is as in tiles.h. */

/*
 * For a few dozen boxes. Cells are 64 tiles wide, and the shortest that give at most `limit` boxes,
 * or else one row of them.
 */
bool dmg_tiles_to_wide_cells(
	const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit, struct dmg_box_array *out);

/*
 * At most `limit` boxes, which must allow one for each word of a row. If cells would fill nearly
 * all of the extents, those are the one box.
 */
bool dmg_tiles_to_fine_cells(
	const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit, struct dmg_box_array *out);

#endif

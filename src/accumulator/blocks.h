/* Converts between pixels and the blocks that an aligned accumulator stores. Private to this
 * module. */
#ifndef DMG_ACCUMULATOR_BLOCKS_H
#define DMG_ACCUMULATOR_BLOCKS_H

#include <damage/accumulator.h>

#include "accumulator/storage.h"

/* A grid of blocks over an area. Its last column and last row may hang over the edge. */
struct dmg_block_grid {
	/* In pixels. */
	pixman_box32_t bounds;
	/* Of a block, from 1 to DMG_MAX_SIDE. */
	int32_t width, height;
};

/* Boxes that were converted to pixels. Starts as zeroes. */
struct dmg_pixel_boxes {
	struct dmg_box_array array;
	/* A single box needs no allocation. */
	pixman_box32_t single;
};

/* Whether blocks are more than pixels. */
static inline bool dmg_blocks_are_used(const struct dmg_block_grid *grid) {
	return (grid->width | grid->height) != 1;
}

/* The blocks that touch a box inside the bounds. */
pixman_box32_t dmg_blocks_touching(const struct dmg_block_grid *grid, pixman_box32_t box);

/* The blocks whose pixels all lie in a box inside the bounds. The result may be inverted. */
pixman_box32_t dmg_blocks_within(const struct dmg_block_grid *grid, pixman_box32_t box);

pixman_box32_t dmg_blocks_to_pixels(const struct dmg_block_grid *grid, pixman_box32_t blocks);

/* The pixels of the first block, at least 1. */
uint32_t dmg_blocks_pixels_each(const struct dmg_block_grid *grid);

/* These take and give pixels, for a storage that holds blocks. */

void dmg_blocks_add(const struct dmg_block_grid *grid, struct dmg_storage *storage,
	struct dmg_boxes boxes, int32_t dx, int32_t dy);

/* Removes the blocks that lie within a hole, or none if out of memory. */
void dmg_blocks_subtract(const struct dmg_block_grid *grid, struct dmg_storage *storage,
	struct dmg_boxes holes, struct dmg_box_array *scratch);

/* The result borrows `out`. If memory runs out, the storage keeps only its bounding box. */
struct dmg_boxes dmg_blocks_read(
	const struct dmg_block_grid *grid, struct dmg_storage *storage, struct dmg_pixel_boxes *out);

/* Converts a cover of the storage's blocks. The result borrows `out`. */
struct dmg_cover dmg_blocks_convert_cover(const struct dmg_block_grid *grid,
	struct dmg_storage *storage, struct dmg_boxes cover, uint32_t box_cost,
	struct dmg_pixel_boxes *out);

#endif

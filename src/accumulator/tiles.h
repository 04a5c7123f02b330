/* A bitmap with one bit for each square tile of an area. */
#ifndef DMG_ACCUMULATOR_TILES_H
#define DMG_ACCUMULATOR_TILES_H

#include "base/box.h"

/*
 * Starts as zeroes. Each row ends with at least one clear bit, and a clear row lies above and
 * below, so that reading runs needs no test for the edges.
 */
struct dmg_tiles {
	uint64_t *memory;
	/* The first word of row 0. */
	uint64_t *words;
	int32_t width, height;
	/* A tile's side is 1 << shift. */
	int32_t shift;
	int32_t columns, rows, row_words;
};

/* Allocates the bitmap unless it exists. Tiles double in size until it fits `max_bytes`. */
bool dmg_tiles_allocate(
	struct dmg_tiles *tiles, int32_t width, int32_t height, int32_t shift, size_t max_bytes);

/* Frees the bitmap and leaves zeroes. */
void dmg_tiles_finish(struct dmg_tiles *tiles);

/* Grows a box inside the area to whole tiles. */
pixman_box32_t dmg_tiles_snap(const struct dmg_tiles *tiles, pixman_box32_t box);

/* Marks boxes that are inside the area and not empty. Returns how many tiles they touch. */
uint64_t dmg_tiles_mark(struct dmg_tiles *tiles, struct dmg_boxes boxes);

/* Clears the tiles that lie wholly inside the box. */
void dmg_tiles_unmark(struct dmg_tiles *tiles, pixman_box32_t box);

/* In all of these, `extents` is a box that is not empty and holds every marked tile. */

void dmg_tiles_clear(struct dmg_tiles *tiles, pixman_box32_t extents);

/* Marks the tiles of `other`, which has the same layout and these extents. */
void dmg_tiles_add(struct dmg_tiles *tiles, const struct dmg_tiles *other, pixman_box32_t extents);

/* Returns the number of pixels in marked tiles. */
uint64_t dmg_tiles_area(const struct dmg_tiles *tiles, pixman_box32_t extents);

/* The same when the area is enlarged by these factors, and then clipped within its last tiles. */
uint64_t dmg_tiles_scaled_area(const struct dmg_tiles *tiles, pixman_box32_t extents,
	int32_t scale_x, int32_t scale_y, pixman_box32_t clip);

enum {
	/* The most boxes that start in one word. */
	DMG_TILES_OVERRUN = 32
};

/*
 * Replaces `out` with disjoint boxes of exactly the marked tiles. False if out of memory or if that
 * takes more than `limit`. An array that holds `limit` + DMG_TILES_OVERRUN does not grow.
 */
bool dmg_tiles_to_boxes(
	const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit, struct dmg_box_array *out);

#endif

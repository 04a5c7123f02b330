/* The tiles of the declared damage in which anything changed. */
#ifndef DMG_PIXELS_MOVES_TILES_H
#define DMG_PIXELS_MOVES_TILES_H

#include "base/box.h"
#include "pixels/pair.h"

enum {
	/* A tile is at most one run wide and this high. Both are whole cells of a refine. */
	DMG_MOVE_TILE_HEIGHT = 16
};

/* Replaces `tiles`, in rows from the top left of each declared box. False if out of memory. */
bool dmg_find_changed_tiles(
	const struct dmg_image_pair *pair, struct dmg_boxes declared, struct dmg_box_array *tiles);

#endif

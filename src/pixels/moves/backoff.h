/* Remembers where changes keep coming with no move, as in a video, to search there less often. */
#ifndef DMG_PIXELS_MOVES_BACKOFF_H
#define DMG_PIXELS_MOVES_BACKOFF_H

#include "base/box.h"

struct dmg_backoff_cell {
	uint32_t last_frame;
	/* How many frames in a row changed the cell without a move. */
	uint32_t misses;
};

/* Starts as zeroes. */
struct dmg_backoff {
	DMG_ARRAY(struct dmg_backoff_cell) cells;
	pixman_box32_t bounds;
	int32_t columns;
	/* Every frame counts in the first, and those with a large change in the second. */
	uint32_t frame, selections;
};

/* Call it for every frame, so that misses expire while little changes. */
static inline void dmg_backoff_begin_frame(struct dmg_backoff *backoff) {
	backoff->frame++;
}

/*
 * Counts a miss for each tile, and puts those that are due a search in `due`. A new size forgets
 * everything. False if out of memory.
 */
bool dmg_backoff_select(struct dmg_backoff *backoff, pixman_box32_t bounds, struct dmg_boxes tiles,
	struct dmg_box_array *due);

/* Clears the misses under a move's source or target. */
void dmg_backoff_reset(struct dmg_backoff *backoff, pixman_box32_t box);

#endif

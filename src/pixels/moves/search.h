/* Finds the moves between two frames. */
#ifndef DMG_PIXELS_MOVES_SEARCH_H
#define DMG_PIXELS_MOVES_SEARCH_H

#include "fit.h"
#include "index.h"

/* Working memory, which starts as zeroes. */
struct dmg_move_search {
	struct dmg_window_index index;
	struct dmg_fit fit;
	/* Goes on from frame to frame, so that a miss is not repeated. */
	uint32_t samples;
};

/* Adds to the frames' moves. They are sought in the `due` tiles, and may extend over `changed`. */
void dmg_move_search_run(struct dmg_move_search *search, struct dmg_frames *frames,
	struct dmg_boxes changed, struct dmg_boxes due);

#endif

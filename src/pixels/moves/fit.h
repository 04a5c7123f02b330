/* Finds the boxes in which a distance is worth a copy. */
#ifndef DMG_PIXELS_MOVES_FIT_H
#define DMG_PIXELS_MOVES_FIT_H

#include "frames.h"

/* Working memory, which starts as zeroes. */
struct dmg_fit {
	DMG_ARRAY(int8_t) scores;
	DMG_ARRAY(int32_t) sums;
};

/*
 * Puts over the frames' moves the parts of `candidate` that each save at least `min_saving` pixels
 * of detail. Returns whether there were any.
 */
bool dmg_fit_move(
	struct dmg_fit *fit, struct dmg_frames *frames, struct dmg_move candidate, uint64_t min_saving);

#endif

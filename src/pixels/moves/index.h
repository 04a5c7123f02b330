/* A hash table of short windows of the old frame, in which to look up those of the new one. */
#ifndef DMG_PIXELS_MOVES_INDEX_H
#define DMG_PIXELS_MOVES_INDEX_H

#include "frames.h"

enum {
	/* A window is this many pixels of a row, and the one after them. */
	DMG_WINDOW = 32,
	DMG_INDEX_WAYS = 4,
};

struct dmg_index_bucket {
	/* 0 in a free way. */
	uint32_t keys[DMG_INDEX_WAYS];
	int16_t x[DMG_INDEX_WAYS], y[DMG_INDEX_WAYS];
};

/* Starts as zeroes. */
struct dmg_window_index {
	DMG_ARRAY(struct dmg_index_bucket) buckets;
};

struct dmg_distance {
	int32_t dx, dy;
};

/* Samples the old frame in these tiles. `phase` varies the samples. False if out of memory. */
bool dmg_window_index_build(struct dmg_window_index *index, const struct dmg_frames *frames,
	struct dmg_boxes tiles, uint32_t phase);

/*
 * Looks up each window of the new frame that starts in the run, and returns up to `limit` distances
 * at which the pixels really match.
 */
size_t dmg_window_index_find(const struct dmg_window_index *index, const struct dmg_frames *frames,
	struct dmg_run run, struct dmg_distance *found, size_t limit);

#endif

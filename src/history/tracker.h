/* The inside of a frame, for the painters that choose how to fill it. */
#ifndef DMG_HISTORY_TRACKER_H
#define DMG_HISTORY_TRACKER_H

#include <damage/tracker.h>

#include "history/history.h"

struct dmg_frame {
	struct dmg_history *history;
	/* Where the next frame's damage gathers. */
	struct dmg_accumulator pending;

	bool is_open, is_buffered;
	const void *buffer;
	/* As it was given: it counts only if `buffer_frame` is known. */
	int32_t age;
	/* The frame that the buffer holds, or 0. */
	uint64_t buffer_frame;
	struct dmg_accumulator damage;

	/* Worked out when first asked for. */
	struct dmg_accumulator repaint, copy_forward;
	bool has_repaint, has_copy_forward;
	struct dmg_copy copy;
	struct dmg_counters counters;

	/* The numbers of the first frames after the last resize and the last abort, or 0. */
	uint64_t resized_frame, retried_frame;
};

/* A quick measure of the repaint that does not work it out. */
struct dmg_damage_estimate dmg_frame_estimate(const struct dmg_frame *frame);

#endif

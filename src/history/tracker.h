/* What the other modules may do with a tracker and its frame, beyond the public interface. */
#ifndef DMG_HISTORY_TRACKER_H
#define DMG_HISTORY_TRACKER_H

#include <damage/tracker.h>

#include "accumulator/accumulator.h"

/* Called for each frame as it is committed, while it is still open. */
struct dmg_commit_observer {
	void (*on_commit)(void *data, struct dmg_frame *frame);
	void *data;
};

bool dmg_tracker_has_observer(const struct dmg_tracker *tracker);

/* Replaces the tracker's one observer. All zeroes means none. */
void dmg_tracker_set_observer(struct dmg_tracker *tracker, struct dmg_commit_observer observer);

/* Damages these pixels of the previous frame, and where the pending scrolls move them. */
void dmg_tracker_damage_shown(struct dmg_tracker *tracker, struct dmg_boxes boxes);

bool dmg_frame_is_open(const struct dmg_frame *frame);

/* False for a frame begun with dmg_tracker_begin_unbuffered(). */
bool dmg_frame_is_buffered(const struct dmg_frame *frame);

/* The number that the frame gets when it is committed. */
uint64_t dmg_frame_number(const struct dmg_frame *frame);

/* The number of the frame that its buffer holds, or 0 if that is not known for certain. */
uint64_t dmg_frame_buffer_contents(const struct dmg_frame *frame);

struct dmg_tracker *dmg_frame_tracker(struct dmg_frame *frame);

/* Estimates the repaint without computing it. */
struct dmg_damage_estimate dmg_frame_estimate(const struct dmg_frame *frame);

#endif

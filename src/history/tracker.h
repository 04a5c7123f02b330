/* The inside of a frame, for the painters that choose how to fill it. */
#ifndef DMG_HISTORY_TRACKER_H
#define DMG_HISTORY_TRACKER_H

#include <damage/tracker.h>

#include "history/history.h"
#include "history/scroll.h"

/* Is shown each frame as it is committed, while it is still open. */
struct dmg_commit_observer {
	void (*on_commit)(void *data, struct dmg_frame *frame);
	void *data;
};

struct dmg_frame {
	struct dmg_history *history;
	/* Where the next frame's damage gathers. What its scrolls can copy is left out until it begins.
	 */
	struct dmg_accumulator pending;
	struct dmg_scrolls pending_scrolls;
	struct dmg_accumulator scratch;

	bool is_open, is_buffered;
	const void *buffer;
	/* As it was given: it counts only if `buffer_frame` is known. */
	int32_t age;
	/* The frame that the buffer holds, or 0. */
	uint64_t buffer_frame;
	struct dmg_accumulator damage;
	struct dmg_scrolls scrolls;
	/* If there are scrolls, the part of the damage that they cannot copy. */
	struct dmg_accumulator uncopied;

	/* Worked out when first asked for. */
	struct dmg_accumulator repaint, copy_forward;
	bool has_repaint, has_copy_forward;
	struct dmg_counters counters;
	struct dmg_copy copies[1 + DMG_MAX_SCROLLS];
	size_t copy_count;
	pixman_box32_t scrolled[DMG_MAX_SCROLLS];

	/* The numbers of the first frames after the last resize and the last abort, or 0. */
	uint64_t resized_frame, retried_frame;

	struct dmg_commit_observer observer;
};

/* Returns the tracker's one place for an observer, which is zeroed while it has none. */
struct dmg_commit_observer *dmg_tracker_observer(struct dmg_tracker *tracker);

/* Damages these pixels of the previous frame, and wherever the coming scrolls take them. */
void dmg_tracker_damage_shown(struct dmg_tracker *tracker, struct dmg_boxes boxes);

bool dmg_frame_is_open(const struct dmg_frame *frame);

/* False for a frame begun with dmg_tracker_begin_unbuffered(). */
bool dmg_frame_is_buffered(const struct dmg_frame *frame);

/* The number that the frame gets when it is committed. */
uint64_t dmg_frame_number(const struct dmg_frame *frame);

/* The number of the frame that its buffer holds, or 0 if that is unknown. */
uint64_t dmg_frame_buffer_contents(const struct dmg_frame *frame);

struct dmg_tracker *dmg_frame_tracker(struct dmg_frame *frame);

/* A quick measure of the repaint that does not work it out. */
struct dmg_damage_estimate dmg_frame_estimate(const struct dmg_frame *frame);

#endif

/* The inside of a history, for the tracker. */
#ifndef DMG_HISTORY_HISTORY_H
#define DMG_HISTORY_HISTORY_H

#include <damage/history.h>

#include "accumulator/accumulator.h"

/* What changed from one frame, the base, up to frame `last`. Usually that is the next one. */
struct dmg_history_step {
	uint64_t last;
	bool base_was_buffered;
	struct dmg_accumulator damage;
};

/* A frame that was painted into a buffer. */
struct dmg_presentation {
	/* 0 once the buffer is no longer trusted. */
	uint64_t frame;
	const void *buffer;
};

struct dmg_history {
	size_t depth;
	uint64_t last_frame;
	bool last_was_buffered;
	/* Two rings of `depth` entries. Each head is the index of the newest. */
	struct dmg_history_step *steps;
	size_t step_head, step_count;
	struct dmg_presentation *presentations;
	size_t presentation_head;
	/* The oldest frame since which the changes are known. */
	uint64_t oldest_known;
};

/* Records a frame and returns its step's damage, which is empty, for the caller to fill. */
struct dmg_accumulator *dmg_history_advance(
	struct dmg_history *history, bool is_buffered, const void *buffer);

/* Whether dmg_history_changes_since() can answer for this frame. */
bool dmg_history_knows(const struct dmg_history *history, uint64_t frame);

/* An estimate of what dmg_history_changes_since() would add. The frame must be known. */
struct dmg_damage_estimate dmg_history_estimate(const struct dmg_history *history, uint64_t frame);

#endif

/* What a tracker may do with a history, beyond the public interface. */
#ifndef DMG_HISTORY_HISTORY_H
#define DMG_HISTORY_HISTORY_H

#include <damage/history.h>

#include "accumulator/accumulator.h"

size_t dmg_history_depth(const struct dmg_history *history);

/* An accumulator whose damage can be moved into the history's, or NULL if out of memory. */
struct dmg_accumulator *dmg_history_create_accumulator(const struct dmg_history *history);

/* A history trims itself as frames are pushed. A tracker, which does not push, calls this. */
void dmg_history_trim(struct dmg_history *history);

/* Records a frame and returns its damage, which is empty, for the caller to fill. */
struct dmg_accumulator *dmg_history_advance(
	struct dmg_history *history, bool is_buffered, const void *buffer);

/* Adds to the newest frame a plan for viewers, which must lie within that frame's damage. */
void dmg_history_set_copies(struct dmg_history *history, struct dmg_copy_plan plan);

/*
 * Whether an age from a swapchain reaches back past a forgotten buffer. It may count an aborted
 * frame, and then names another buffer's frame in place of the spoiled one's.
 */
bool dmg_history_doubts_age(const struct dmg_history *history, int32_t age);

/* Whether dmg_history_changes_since() can answer for this frame. */
bool dmg_history_knows(const struct dmg_history *history, uint64_t frame);

/* An estimate of what dmg_history_changes_since() would add. The frame must be known. */
struct dmg_damage_estimate dmg_history_estimate(const struct dmg_history *history, uint64_t frame);

#endif

/**
 * @file
 * A history remembers the damage of recent frames, to answer one question: what changed since
 * frame N? Frames count from 1, and frame 0 means "unknown", since which everything has changed.
 * A buffer's age, a buffer's identity and the number that a viewer last received each name a frame.
 *
 * Most programs want a tracker (tracker.h), which has a history inside.
 */
#ifndef DAMAGE_HISTORY_H
#define DAMAGE_HISTORY_H

#include <damage/accumulator.h>

/**
 * @struct dmg_history
 * The damage of recent frames.
 */
struct dmg_history;

/** Options of dmg_history_create() and dmg_tracker_create(). */
struct dmg_history_options {
	/** sizeof(struct dmg_history_options). */
	size_t size;
	/** How many frames are remembered, up to 1024. The default is 8. */
	uint32_t depth;
	/** For each frame's damage: see dmg_accumulator_options::exact_boxes. */
	uint32_t exact_boxes;
	/** For each frame's damage: see dmg_accumulator_options::tile_size. */
	uint32_t tile_size;
};

/** Makes a history with no frames. `options` may be NULL. */
DMG_API enum dmg_status dmg_history_create(int32_t width, int32_t height,
	const struct dmg_history_options *options, struct dmg_history **out);

/** Frees the history. Takes NULL. */
DMG_API void dmg_history_destroy(struct dmg_history *history);

/** Changes the size. If it differs, everything has changed since each frame so far. */
DMG_API enum dmg_status dmg_history_resize(
	struct dmg_history *history, int32_t width, int32_t height);

/**
 * Records a frame that was painted into a buffer and presented, and returns its number. `buffer`
 * is any address that tells the buffer from the others, or NULL if buffers are known by age alone.
 * `frame_damage` is copied.
 */
DMG_API uint64_t dmg_history_push(
	struct dmg_history *history, struct dmg_accumulator *frame_damage, const void *buffer);

/** Records a frame that used no buffer, such as direct scan-out. It does not count in any age. */
DMG_API uint64_t dmg_history_push_unbuffered(
	struct dmg_history *history, struct dmg_accumulator *frame_damage);

/**
 * Stops trusting a buffer that was spoiled or freed; a new one may get its address. NULL stands
 * for every buffer, those known by age too.
 */
DMG_API void dmg_history_forget_buffer(struct dmg_history *history, const void *buffer);

/** Returns the number of the newest frame, or 0 before the first. A viewer keeps this. */
DMG_API uint64_t dmg_history_last_frame(const struct dmg_history *history);

/** Returns the frame that a buffer of this age holds, or 0. Age 1 is the last one presented. */
DMG_API uint64_t dmg_history_frame_at_age(const struct dmg_history *history, int32_t age);

/** Returns the buffer's age, or 0 if it is new, forgotten or older than the history. */
DMG_API int32_t dmg_history_buffer_age(const struct dmg_history *history, const void *buffer);

/**
 * Adds to `out` what changed after `frame`, up to and including the newest one. If that is not
 * known, it adds everything and returns false. Old frames that used no buffer are folded together,
 * so for one of those it may add the changes of its neighbours too.
 */
DMG_API bool dmg_history_changes_since(
	struct dmg_history *history, uint64_t frame, struct dmg_accumulator *out);

#endif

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
	/**
	 * Aligns each frame's damage and repaint, their covers and the boxes of its copy plan: see
	 * dmg_accumulator_options::align_x.
	 * @since 0.2
	 */
	size_t align_x;
	/** The same for the top and bottom of each box. @since 0.2 */
	size_t align_y;
};

/** Creates a history with no frames. `options` may be NULL. */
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
 * As dmg_history_push(), for a frame that is described by a plan, such as a move detector's. Each
 * copy reads the previous frame, and a later one covers an earlier one. The frame damage is what
 * the plan moves and draws. Any boxes and distances are safe: what cannot be kept as a copy becomes
 * plain damage. The plan must not be one that this history gave.
 * @since 0.2
 */
DMG_API uint64_t dmg_history_push_plan(
	struct dmg_history *history, struct dmg_copy_plan plan, const void *buffer);

/**
 * Marks a buffer's contents as unknown. Call it when a buffer is overwritten or freed, since a new
 * one may get its address. NULL means every buffer. Those known only by age are always included,
 * as any of them may be this one.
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
 * known, it adds everything and returns false. Old frames that used no buffer are merged,
 * so for one of those it may add the changes of its neighbours too.
 */
DMG_API bool dmg_history_changes_since(
	struct dmg_history *history, uint64_t frame, struct dmg_accumulator *out);

/**
 * Returns a plan that brings a viewer from `frame` to the newest one, with the copies of
 * dmg_history_push_plan() and dmg_tracker_scroll(). Successive moves are combined, or else drawn,
 * and if the frame is not known everything is drawn.
 *
 * Each copy has one box, and there are at most 32. No copy writes what a later one reads or writes,
 * so they can be done in order in one buffer, as VNC's CopyRect is. `draw` may overlap them. The
 * plan is valid until the next call, or until the history or its tracker changes.
 * @since 0.2
 */
DMG_API struct dmg_copy_plan dmg_history_plan_since(struct dmg_history *history, uint64_t frame);

#endif

/**
 * @file
 * A tracker joins an accumulator, a history and covers for one window or output: add damage, begin
 * a frame, paint its repaint, report its cover, then commit or abort. All boxes are in the space
 * of the buffers that are painted.
 */
#ifndef DAMAGE_TRACKER_H
#define DAMAGE_TRACKER_H

#include <damage/history.h>

/**
 * @struct dmg_tracker
 * The damage and frames of one window or output.
 */
struct dmg_tracker;

/**
 * @struct dmg_frame
 * The open frame. It belongs to its tracker, and so do the boxes it gives, until it ends.
 */
struct dmg_frame;

/** Pixels to take from the previous frame's buffer. */
struct dmg_copy {
	/** Where they go. */
	struct dmg_boxes boxes;
	/** How far they move to the right: the pixel at (x, y) comes from (x - dx, y - dy). */
	int32_t dx;
	/** How far they move down. */
	int32_t dy;
};

/** A way to fill the repaint that draws less: do the copies in order, then draw. */
struct dmg_copy_plan {
	/** The copies, in order. */
	const struct dmg_copy *copies;
	/** How many there are. */
	size_t copy_count;
	/** What is left to draw after them. */
	struct dmg_boxes draw;
};

/** What a presenter lends for one frame, until its commit or abort. */
struct dmg_canvas {
	/** The open frame. */
	struct dmg_frame *frame;
	/** The buffer to paint. */
	pixman_image_t *image;
	/** The buffer that a copy plan reads. It may be `image`, or NULL when there are no copies. */
	pixman_image_t *previous;
};

/** Why a frame is repainted whole. If several reasons hold, the first is given. More may come. */
enum dmg_whole_reason {
	/** It is not repainted whole. */
	DMG_WHOLE_NO = 0,
	/** No frame has been committed since the size changed. */
	DMG_WHOLE_RESIZED = 1,
	/** The buffer is not trusted, and the frame before was aborted. */
	DMG_WHOLE_ABORTED = 2,
	/** The age given is more than the history remembers. */
	DMG_WHOLE_OLD_BUFFER = 3,
	/** The buffer is new or forgotten, or is known by an address that has left the history. */
	DMG_WHOLE_UNKNOWN_BUFFER = 4,
	/** The frame damage is everything. */
	DMG_WHOLE_ALL_DAMAGED = 5,
	/** The frame damage was rounded up to everything: it was nearly that, or memory ran short. */
	DMG_WHOLE_ROUNDED_UP = 6,
	/** The frame damage is less, but the buffer missed the rest, or nearly all of it. */
	DMG_WHOLE_CATCHING_UP = 7,
};

/** How much a frame changes and repaints. It may grow. */
struct dmg_counters {
	/** The boxes of dmg_frame_damage(). */
	uint64_t damage_boxes;
	/** The pixels in them. */
	uint64_t damage_pixels;
	/** The boxes of dmg_frame_repaint(). */
	uint64_t repaint_boxes;
	/** The pixels in them. */
	uint64_t repaint_pixels;
	/** Whether the frame damage may hold more than was added. */
	bool damage_is_rounded;
	/** The same for the repaint. */
	bool repaint_is_rounded;
	/** Why the repaint is everything, or DMG_WHOLE_NO. */
	enum dmg_whole_reason whole_reason;
};

/** Makes a tracker in which everything is damaged. `options` may be NULL. */
DMG_API enum dmg_status dmg_tracker_create(int32_t width, int32_t height,
	const struct dmg_history_options *options, struct dmg_tracker **out);

/** Frees the tracker, its accumulator and its history. Takes NULL. */
DMG_API void dmg_tracker_destroy(struct dmg_tracker *tracker);

/** Changes the size between frames. If it differs, everything is damaged, in every buffer. */
DMG_API enum dmg_status dmg_tracker_resize(
	struct dmg_tracker *tracker, int32_t width, int32_t height);

/** Returns the whole area, whose x2 and y2 are the width and height. */
DMG_API pixman_box32_t dmg_tracker_bounds(const struct dmg_tracker *tracker);

/**
 * Returns the accumulator that gathers the next frame's damage, the same one for the tracker's
 * life. Add to it at any time; do not clear, resize or destroy it. While it is empty there is
 * nothing to paint.
 */
DMG_API struct dmg_accumulator *dmg_tracker_damage(struct dmg_tracker *tracker);

/** Returns the tracker's history, to serve viewers and forget buffers. Do not push or resize. */
DMG_API struct dmg_history *dmg_tracker_history(struct dmg_tracker *tracker);

/**
 * Says that the content of `area` has moved by dx, dy pixels. The next frame's damage holds all of
 * the area, but its copy plan copies what stays visible, and draws only what is uncovered and any
 * earlier damage, both where that was and where it went. `overlays` are the boxes of whatever lies
 * over the area without moving, now or in the previous frame. Add later damage at its new place.
 *
 * The area is simply damaged if the distance is not whole, if it overlaps a different area that
 * scrolls in the same frame, or if eight others do.
 */
DMG_API void dmg_tracker_scroll(struct dmg_tracker *tracker, pixman_box32_t area, double dx,
	double dy, struct dmg_boxes overlays);

/** Begins a frame in a buffer of this age. An age of 0 or less means unknown contents. */
DMG_API enum dmg_status dmg_tracker_begin_age(
	struct dmg_tracker *tracker, int32_t age, struct dmg_frame **out);

/**
 * Begins a frame in the buffer that this address stands for. Before freeing a buffer, end its frame
 * and tell dmg_history_forget_buffer().
 */
DMG_API enum dmg_status dmg_tracker_begin_buffer(
	struct dmg_tracker *tracker, const void *buffer, struct dmg_frame **out);

/** Begins a frame that uses no buffer. Its repaint is empty, and buffers catch up later. */
DMG_API enum dmg_status dmg_tracker_begin_unbuffered(
	struct dmg_tracker *tracker, struct dmg_frame **out);

/** Returns the age of the frame's buffer, or 0 if its contents are unknown. */
DMG_API int32_t dmg_frame_age(const struct dmg_frame *frame);

/** Returns the frame damage: what differs from the previous frame. */
DMG_API struct dmg_boxes dmg_frame_damage(struct dmg_frame *frame);

/** Returns a cover of the frame damage, to report onward. It replaces the previous such cover. */
DMG_API struct dmg_cover dmg_frame_damage_cover(struct dmg_frame *frame, struct dmg_budget budget);

/** Returns the repaint: what is stale in the frame's buffer. */
DMG_API struct dmg_boxes dmg_frame_repaint(struct dmg_frame *frame);

/** Returns a cover of the repaint, to paint in its place. It replaces the previous such cover. */
DMG_API struct dmg_cover dmg_frame_repaint_cover(struct dmg_frame *frame, struct dmg_budget budget);

/**
 * Splits the repaint into copy-forward, scrolls and what must be drawn. If no trusted buffer holds
 * the previous frame, there are no copies and the whole repaint is drawn.
 */
DMG_API struct dmg_copy_plan dmg_frame_copy_plan(struct dmg_frame *frame);

/** Counts the open frame, at no cost to frames that do not ask. Valid until the frame ends. */
DMG_API const struct dmg_counters *dmg_frame_counters(struct dmg_frame *frame);

/** Returns a static phrase for people, never NULL. */
DMG_API const char *dmg_whole_reason_text(enum dmg_whole_reason reason);

/** Ends a frame that was presented. Its buffer now holds the newest frame. */
DMG_API enum dmg_status dmg_frame_commit(struct dmg_frame *frame);

/**
 * Ends a frame that was not presented. Its damage joins the next frame, and its buffer is no longer
 * trusted. If the buffer was named by age, none is: there is no telling whether the failed frame
 * counts in later ages.
 */
DMG_API enum dmg_status dmg_frame_abort(struct dmg_frame *frame);

#endif

/**
 * @file
 * Finding and showing faults in damage, for any renderer that can give its pixels.
 */
#ifndef DAMAGE_DEBUG_H
#define DAMAGE_DEBUG_H

#include <damage/tracker.h>
#include <stdio.h>

/** What dmg_verify() found. */
struct dmg_verdict {
	/** sizeof(struct dmg_verdict), set by the caller. */
	size_t size;
	/** Pixels that changed outside the claimed damage, and so would be stale. */
	uint64_t missed_pixels;
	/** The column of the leftmost of them in row `first_y`, or zero. */
	int32_t first_x;
	/** The top row that has any, or zero. */
	int32_t first_y;
	/** Their bounding box, or zeroes. */
	pixman_box32_t missed_bounds;
	/** Pixels inside the claimed damage that did not change. */
	uint64_t needless_pixels;
};

/**
 * Compares the previous frame with a full repaint of the current one, of the same size and format,
 * in every defined channel. The claimed boxes may overlap or reach outside. For a scene,
 * dmg_output_blame() names the node at the first miss. Nothing is allocated.
 *
 * Unequal sizes give DMG_ERROR_INVALID. Unequal formats, YUV and pixels smaller than a byte give
 * DMG_ERROR_FORMAT. Otherwise images are read, and refused, as in pixels.h.
 */
DMG_API enum dmg_status dmg_verify(pixman_image_t *previous, pixman_image_t *full,
	struct dmg_boxes claimed, struct dmg_verdict *verdict);

/**
 * @struct dmg_highlight
 * Tints recent damage and fades it out. The tint is repainted away, but not itself tinted.
 */
struct dmg_highlight;

/** Options of dmg_highlight_create(). */
struct dmg_highlight_options {
	/** sizeof(struct dmg_highlight_options). */
	size_t size;
	/** How many frames a tint lasts, up to 64. The default is 8. */
	uint32_t frames;
	/** The premultiplied tint at its strongest. The default is a translucent red. */
	pixman_color_t color;
};

/** Boxes to blend one premultiplied colour over. */
struct dmg_tint {
	/** Where to blend, in the tracker's space. */
	struct dmg_boxes boxes;
	/** The tint, faded for its age. */
	pixman_color_t color;
};

/** Borrows the tracker, which must outlive the highlight. `options` may be NULL. */
DMG_API enum dmg_status dmg_highlight_create(struct dmg_tracker *tracker,
	const struct dmg_highlight_options *options, struct dmg_highlight **out);

/** Damages what is still tinted, so that the next frames clean it, and frees. Takes NULL. */
DMG_API void dmg_highlight_destroy(struct dmg_highlight *highlight);

/**
 * Call once all damage is added, just before beginning a frame. Takes note of that damage and adds
 * the tints to it. Calling it again before a frame has been committed does no harm, though
 * damage added in between gets no new tint where it falls on an old one.
 */
DMG_API void dmg_highlight_prepare(struct dmg_highlight *highlight);

/** Whether a tint is still showing, so that more frames are wanted even with no damage. */
DMG_API bool dmg_highlight_is_fading(const struct dmg_highlight *highlight);

/** Blends the tints over a target whose repaint has been painted. Call before the commit. */
DMG_API enum dmg_status dmg_highlight_draw(struct dmg_highlight *highlight, pixman_image_t *target);

/**
 * For other renderers: gives the tints from index 0 up, oldest first, and returns false past the
 * last. A frame that was not prepared has none. The boxes are valid until the next prepare.
 */
DMG_API bool dmg_highlight_tint(
	struct dmg_highlight *highlight, size_t index, struct dmg_tint *out);

/**
 * @struct dmg_recorder
 * Writes frames of damage as .rects text, which damage-trace reads.
 */
struct dmg_recorder;

/**
 * Starts writing to `stream`, which is flushed after each frame and never closed. With a tracker,
 * the size and frame damage of every frame that it commits are written, a highlight's tints
 * included. Without one, pass NULL and call dmg_recorder_add_frame(). The tracker and the stream
 * must outlive the recorder. A tracker that already has a recorder gives DMG_ERROR_IN_USE.
 */
DMG_API enum dmg_status dmg_recorder_create(
	struct dmg_tracker *tracker, FILE *stream, struct dmg_recorder **out);

/** Writes one frame, its boxes clipped to the size. They may overlap. Takes a NULL recorder. */
DMG_API void dmg_recorder_add_frame(
	struct dmg_recorder *recorder, int32_t width, int32_t height, struct dmg_boxes damage);

/**
 * Frees the recorder and returns its first failure, after which it wrote nothing: DMG_ERROR_SYSTEM,
 * with errno set, for a write, or DMG_ERROR_INVALID for a frame with a side outside 0 to
 * DMG_MAX_SIDE or with NULL for its boxes. Takes NULL.
 */
DMG_API enum dmg_status dmg_recorder_destroy(struct dmg_recorder *recorder);

#endif

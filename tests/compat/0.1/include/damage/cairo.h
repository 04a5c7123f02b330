/**
 * @file
 * libdamage-cairo: drawing a frame's repaint with cairo, and damage from cairo's shapes. Boxes are
 * in the pixels of the target surface, whatever the matrix, device scale or device offset. No
 * function here changes the caller's path, matrix or other state, except for the clip where it says
 * so.
 */
#ifndef DAMAGE_CAIRO_H
#define DAMAGE_CAIRO_H

#include <cairo.h>
#include <damage/tracker.h>

/**
 * Makes a cairo surface on the image's own pixels. It holds a reference; the caller destroys it.
 * Formats other than a8r8g8b8, x8r8g8b8, r5g6b5 and x2r10g10b10 give DMG_ERROR_FORMAT.
 */
DMG_API enum dmg_status dmg_cairo_surface_create(pixman_image_t *image, cairo_surface_t **out);

/**
 * Carries out the copies of the canvas's frame, and makes a context on its image with this device
 * scale, clipped to what is left to draw. Draw all of that, then call dmg_cairo_end() before the
 * commit. After an error, abort the frame. With no previous buffer, all of the repaint is left to
 * draw. The scale runs from 1 / DMG_MAX_SIDE to DMG_MAX_SIDE.
 */
DMG_API enum dmg_status dmg_cairo_begin(
	const struct dmg_canvas *canvas, double scale, cairo_t **out);

/**
 * Flushes and destroys the context. An error means that cairo failed to draw, or that a group is
 * still open: abort the frame.
 */
DMG_API enum dmg_status dmg_cairo_end(cairo_t *cairo);

/** Narrows the clip to exactly these pixels. Use cairo_save() and cairo_restore() to undo it. */
DMG_API enum dmg_status dmg_cairo_clip(cairo_t *cairo, struct dmg_boxes boxes);

/**
 * Whether a user-space rectangle may touch the clip as it is now, and so needs drawing. Unlike the
 * clip's extents, it tells the boxes apart. In doubt it says yes: anywhere in the extents of a clip
 * that is not whole pixels, and for a context in an error state. Its cost grows with the number of
 * boxes in the clip, as that of drawing does.
 */
DMG_API bool dmg_cairo_needs_drawing(
	cairo_t *cairo, double x, double y, double width, double height);

/**
 * cairo's antialiasing depends on the clip, so a partial repaint of an edge that is not on whole
 * pixels can differ from a full one. This makes a context where it does not: on a transparent image
 * of all of this user-space rectangle, with the same matrix and otherwise cairo's default state.
 * A rectangle that is not finite, or has a side over DMG_MAX_SIDE pixels, is DMG_ERROR_TOO_LARGE.
 */
DMG_API enum dmg_status dmg_cairo_isolate(
	cairo_t *cairo, double x, double y, double width, double height, cairo_t **out);

/** Blends what was drawn in `isolated` through the clip, and destroys it, even after an error. */
DMG_API enum dmg_status dmg_cairo_merge(cairo_t *cairo, cairo_t *isolated);

/**
 * @name Damage from shapes
 * These add a box that holds every pixel that a shape can touch, antialiasing included, and ignore
 * the clip. A value that is not finite, or a context in an error state, damages everything. So does
 * a fill or stroke that reaches past 4,000,000 pixels, or whose operator clears what lies outside.
 * @{
 */

/** A rectangle in user space. */
DMG_API void dmg_cairo_damage_rectangle(cairo_t *cairo, double x, double y, double width,
	double height, struct dmg_accumulator *damage);

/** What cairo_fill() would paint now. */
DMG_API void dmg_cairo_damage_fill(cairo_t *cairo, struct dmg_accumulator *damage);

/** What cairo_stroke() would paint now. */
DMG_API void dmg_cairo_damage_stroke(cairo_t *cairo, struct dmg_accumulator *damage);

/** @} */

/** Makes a region, which the caller destroys. What lies past 4,000,000 pixels is cut off. */
DMG_API enum dmg_status dmg_cairo_region_create(struct dmg_boxes boxes, cairo_region_t **out);

/** Replaces `out`. Short of memory it behaves as the functions of region.h do. */
DMG_API enum dmg_status dmg_cairo_region_read(pixman_region32_t *out, const cairo_region_t *region);

#endif

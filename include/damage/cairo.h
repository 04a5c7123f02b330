/*
 * libdamage-cairo: drawing a frame's repaint with cairo, and damage from cairo's shapes. Boxes are
 * in the pixels of the target surface, whatever the matrix, device scale or device offset. No
 * function here changes the caller's path, matrix or other state, except for the clip where it says
 * so.
 */
#ifndef DAMAGE_CAIRO_H
#define DAMAGE_CAIRO_H

#include <cairo.h>
#include <damage/tracker.h>

/** Makes a cairo surface on the image's own pixels. It holds a reference; the caller destroys it.
 */
DMG_API enum dmg_status dmg_cairo_surface_create(pixman_image_t *image, cairo_surface_t **out);

/**
 * Carries out the copies of the canvas's frame, and makes a context on its image with this device
 * scale, clipped to what is left to draw. Draw all of that, then call dmg_cairo_end() before the
 * commit. After an error, abort the frame.
 */
DMG_API enum dmg_status dmg_cairo_begin(
	const struct dmg_canvas *canvas, double scale, cairo_t **out);

/** Flushes and destroys the context. An error means that cairo failed to draw: abort the frame. */
DMG_API enum dmg_status dmg_cairo_end(cairo_t *cairo);

/** Narrows the clip to exactly these pixels. Use cairo_save() and cairo_restore() to undo it. */
DMG_API enum dmg_status dmg_cairo_clip(cairo_t *cairo, struct dmg_boxes boxes);

/**
 * Whether a user-space rectangle may touch the clip that dmg_cairo_begin() or dmg_cairo_clip() set,
 * and so needs drawing. Unlike the clip's extents, it tells the boxes apart. It allocates nothing.
 */
DMG_API bool dmg_cairo_needs_drawing(
	cairo_t *cairo, double x, double y, double width, double height);

/*
 * These add every pixel that a shape can touch, antialiasing included, and ignore the clip. A value
 * that is not a number, or a context in an error state, damages everything.
 */

/** A rectangle in user space. */
DMG_API void dmg_cairo_damage_rectangle(struct dmg_accumulator *damage, cairo_t *cairo, double x,
	double y, double width, double height);

/** What cairo_fill() would paint now. */
DMG_API void dmg_cairo_damage_fill(struct dmg_accumulator *damage, cairo_t *cairo);

/** What cairo_stroke() would paint now. */
DMG_API void dmg_cairo_damage_stroke(struct dmg_accumulator *damage, cairo_t *cairo);

/** Makes a region, which the caller destroys. Coordinates beyond cairo's range are cut off. */
DMG_API enum dmg_status dmg_cairo_region_create(struct dmg_boxes boxes, cairo_region_t **out);

/** Replaces `out`. Short of memory it behaves as the functions of region.h do. */
DMG_API enum dmg_status dmg_cairo_region_read(pixman_region32_t *out, const cairo_region_t *region);

#endif

/* Maps between a context's user space and the pixels of its target. */
#ifndef DMG_BACKEND_CAIRO_SPACE_H
#define DMG_BACKEND_CAIRO_SPACE_H

#include <damage/cairo.h>

#include "base/box.h"

/* cairo's coordinates, and the distances between them, must stay under 2^23. */
enum {
	DMG_CAIRO_LIMIT = 4000000
};

/* In pixels, but not rounded to them. */
struct dmg_cairo_extents {
	double x1, y1, x2, y2;
};

/* The result may be inverted: test it with dmg_box_is_empty(). */
static inline pixman_box32_t dmg_cairo_clamp_box(pixman_box32_t box) {
	return dmg_box_intersect(box,
		(pixman_box32_t){-DMG_CAIRO_LIMIT, -DMG_CAIRO_LIMIT, DMG_CAIRO_LIMIT, DMG_CAIRO_LIMIT});
}

enum dmg_status dmg_cairo_status(cairo_status_t status);

/* The context's status. NULL is invalid. */
enum dmg_status dmg_cairo_check(cairo_t *cairo);

/* Also checks errno, which must have been cleared: out of memory, cairo silently drops a clip. */
enum dmg_status dmg_cairo_check_memory(cairo_t *cairo);

/* From user space to pixels. */
cairo_matrix_t dmg_cairo_matrix(cairo_t *cairo);

/* Saves the state and makes user space the target's pixels, until cairo_restore(). */
void dmg_cairo_save_in_pixels(cairo_t *cairo);

/* Grows by `margin` and rounds outward. A NaN edge goes to the limit. */
pixman_box32_t dmg_cairo_round_out(struct dmg_cairo_extents extents, double margin);

/* The pixels that a user-space rectangle can touch: all of them if a value is not finite. */
pixman_box32_t dmg_cairo_rectangle_box(
	cairo_t *cairo, double x, double y, double width, double height);

#endif

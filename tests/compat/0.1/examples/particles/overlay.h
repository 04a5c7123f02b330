/* Draws tints and one image over a GL frame. Zeroes make an overlay, which starts at first use. */
#ifndef PARTICLES_OVERLAY_H
#define PARTICLES_OVERLAY_H

#include <GLES2/gl2.h>

#include "window.h"

struct overlay {
	GLuint program, buffer, texture;
};

void overlay_finish(struct overlay *overlay);

/* Blends a premultiplied colour over disjoint boxes of a framebuffer of this size. */
enum dmg_status overlay_tint(
	struct overlay *overlay, struct window_size size, struct dmg_boxes boxes, pixman_color_t color);

/* Takes a copy. */
enum dmg_status overlay_set_image(struct overlay *overlay, pixman_image_t *image);

/* Draws the image at `place`, inside `clip`. */
enum dmg_status overlay_show_image(
	struct overlay *overlay, struct window_size size, struct dmg_boxes clip, pixman_box32_t place);

#endif

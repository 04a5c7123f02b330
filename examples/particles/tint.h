/* Draws the highlight's tints around a box, for any renderer. */
#ifndef PARTICLES_TINT_H
#define PARTICLES_TINT_H

#include <damage/debug.h>

/* Blends a premultiplied colour over disjoint boxes. */
typedef enum dmg_status tint_blend_func(void *target, struct dmg_boxes boxes, pixman_color_t color);

/* As dmg_highlight_draw(), but leaves `excluded` as it is. That may be all zeroes. */
enum dmg_status tint_draw(
	struct dmg_highlight *highlight, pixman_box32_t excluded, tint_blend_func *blend, void *target);

#endif

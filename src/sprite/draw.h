/* Draws a layer's sprites into one target. */
#ifndef DMG_SPRITE_DRAW_H
#define DMG_SPRITE_DRAW_H

#include "sprite/layer.h"

struct dmg_sprite_target {
	pixman_image_t *image;
	struct dmg_plane plane;
	/* From dmg_layer_can_blit(). */
	bool can_blit;
	/* As in struct dmg_quad_target. Zero while painting through a clip. */
	int32_t writable_x2;
};

/* Draws the rectangles in order, and stops at the first error. */
enum dmg_status dmg_layer_draw_rects(struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count);

#endif

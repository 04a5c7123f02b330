/* Draws a layer's sprites into one target. Several threads may draw at once, on different rows. */
#ifndef DMG_SPRITE_DRAW_H
#define DMG_SPRITE_DRAW_H

#include "sprite/layer.h"

struct dmg_sprite_target {
	struct dmg_plane plane;
	/* As in struct dmg_quad_target. Zero while painting through a clip. */
	int32_t writable_x2;
	/* How a8r8g8b8 samples are blended into it. Set only if the layer has quads. */
	struct dmg_blit_source samples;
};

/* Draws rectangles whose sources have been prepared, in order, and stops at the first error. */
enum dmg_status dmg_layer_draw_rects(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count);

#endif

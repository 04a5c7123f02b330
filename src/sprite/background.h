/* Restores a layer's background. Several threads may do so at once, on different rows. */
#ifndef DMG_SPRITE_BACKGROUND_H
#define DMG_SPRITE_BACKGROUND_H

#include "sprite/draw.h"

/* Whether the background has an image, and colour shows beside it. */
bool dmg_background_is_mixed(const struct dmg_layer *layer, const struct dmg_plane *target);

/* Restores what lies in both `boxes` and `bounds`, which is inside the target. */
enum dmg_status dmg_layer_restore(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, struct dmg_boxes boxes, pixman_box32_t bounds);

/* Restores rectangles, which may overlap. */
enum dmg_status dmg_layer_erase_rects(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count);

#endif

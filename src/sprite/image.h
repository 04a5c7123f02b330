/* The images of a layer. */
#ifndef DMG_SPRITE_IMAGE_H
#define DMG_SPRITE_IMAGE_H

#include "sprite/layer.h"

/* Adds a sprite that has no image to the list of this one. */
void dmg_layer_link_sprite(struct dmg_layer *layer, uint32_t sprite, uint32_t image);

/* Takes a sprite off the list of its image. */
void dmg_layer_unlink_sprite(struct dmg_layer *layer, uint32_t sprite);

/* Brings what is kept about an image up to date. `box` lies inside it and is not empty. */
void dmg_layer_refresh_image(struct dmg_layer *layer, uint32_t index, pixman_box32_t box);

/* Records changed pixels for the reader. `box` is NULL for the whole image. */
void dmg_layer_mark_image_changed(
	struct dmg_layer *layer, uint32_t index, const pixman_box32_t *box);

#endif

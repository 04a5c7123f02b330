/* The images of a layer. */
#ifndef DMG_SPRITE_IMAGE_H
#define DMG_SPRITE_IMAGE_H

#include "sprite/layer.h"

/* Returns NULL for a stale handle. */
struct dmg_layer_image *dmg_layer_find_image(const struct dmg_layer *layer, dmg_image_id image);

/* Records changed pixels for the reader. `box` is NULL for the whole image. */
void dmg_layer_mark_image_changed(
	struct dmg_layer *layer, uint32_t index, const pixman_box32_t *box);

/* Whether the blit kernels can draw every image into this format without conversion. */
bool dmg_layer_can_blit(const struct dmg_layer *layer, pixman_format_code_t format);

/* Gives the pixels in a8r8g8b8. An image of another format is converted into a cached copy. */
enum dmg_status dmg_layer_image_argb(struct dmg_layer_image *image, struct dmg_plane *plane);

#endif

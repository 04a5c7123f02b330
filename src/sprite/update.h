/* Applies new values to sprites: their bounds, their quads and the damage. */
#ifndef DMG_SPRITE_UPDATE_H
#define DMG_SPRITE_UPDATE_H

#include "sprite/layer.h"

/* Gives every sprite a pose and a quad from now on. False if out of memory. */
bool dmg_layer_enable_poses(struct dmg_layer *layer);

/* Grows the arrays of poses and quads to hold this many sprites. False if out of memory. */
bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count);

/* dmg_layer_update() without the checks of its arguments. `arrays->size` is ignored. */
enum dmg_status dmg_layer_apply(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays);

#endif

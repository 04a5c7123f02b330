/* Gives back the memory of a burst. */
#ifndef DMG_SPRITE_TRIM_H
#define DMG_SPRITE_TRIM_H

#include "sprite/layer.h"

/* Counts a paint. A reading stays valid, so the slots of a layer that has a reader stay put. */
void dmg_layer_trim_for_paint(struct dmg_layer *layer);

/* Counts a reading that is about to be made. Returns whether the reader's own trim is due. */
bool dmg_layer_trim_for_reading(struct dmg_layer *layer, bool may_move_slots);

#endif

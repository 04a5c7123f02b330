/* Finds sprites by z-order and by position. Both indexes are built only when a painter asks. */
#ifndef DMG_SPRITE_LOOKUP_H
#define DMG_SPRITE_LOOKUP_H

#include "sprite/layer.h"

/* Brings layer->order up to date. False if out of memory. */
bool dmg_layer_update_order(struct dmg_layer *layer);

/* Brings layer->grid up to date. False if out of memory. */
bool dmg_layer_update_grid(struct dmg_layer *layer);

/* Updates one sprite in a current grid, or marks the grid stale if rebuilding would be cheaper. */
void dmg_layer_move_in_grid(struct dmg_layer *layer, uint32_t index);

/* Lists these sprites in layer->sorted, from the bottom up. Needs dmg_layer_update_grid(). */
void dmg_layer_sort_slots(struct dmg_layer *layer, const uint32_t *slots, size_t count);

/* The same for the sprites that overlap a box. */
void dmg_layer_search(struct dmg_layer *layer, pixman_box32_t box);

#endif

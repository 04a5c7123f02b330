/* Finds sprites by z-order and by position. Both indexes are built only when a painter asks. */
#ifndef DMG_SPRITE_LOOKUP_H
#define DMG_SPRITE_LOOKUP_H

#include "sprite/layer.h"

/* Greater for a sprite that is drawn later. */
static inline uint64_t dmg_layer_z_key(const struct dmg_layer *layer, uint32_t index) {
	const struct dmg_sprite_details *details = &layer->details.items[index];
	return (uint64_t)((int64_t)details->z - INT32_MIN) << 32 | details->serial;
}

/* Brings layer->order up to date. False if out of memory. */
bool dmg_layer_update_order(struct dmg_layer *layer);

/* Brings up to `most` more slots up to date in layer->grid. False if out of memory. */
bool dmg_layer_update_grid(struct dmg_layer *layer, size_t most);

/* Whether so many sprites have changed that putting all of them in the grid again is cheaper. */
static inline bool dmg_layer_grid_is_churning(const struct dmg_layer *layer) {
	return layer->grid_changes > layer->sprites.count / 8 + 64;
}

/* Call it before changing this many sprites. It may leave the grid stale. */
static inline void dmg_layer_expect_changes(struct dmg_layer *layer, size_t count) {
	layer->grid_changes += count;
	if (dmg_layer_grid_is_churning(layer)) {
		layer->slots_in_grid = 0;
	}
}

/* Lists these sprites in layer->sorted, from the bottom up. Needs dmg_layer_update_grid(). */
void dmg_layer_sort_slots(struct dmg_layer *layer, const uint32_t *slots, size_t count);

#endif

/* The z-order and the spatial grid of a layer's sprites. */
#include "sprite/lookup.h"

static struct dmg_sort_item z_order_key(const struct dmg_layer *layer, uint32_t index) {
	return (struct dmg_sort_item){dmg_layer_z_key(layer, index), index};
}

bool dmg_layer_update_order(struct dmg_layer *layer) {
	if (layer->order_is_current) {
		return true;
	}
	if (!DMG_RESERVE(&layer->sorted, 2 * (size_t)layer->sprite_handles.count) ||
		!DMG_RESERVE(&layer->order, layer->sprite_handles.count)) {
		return false;
	}
	size_t count = 0;
	for (uint32_t index = 0; count < layer->sprite_handles.count; index++) {
		if (layer->sprites.items[index].generation != 0) {
			layer->sorted.items[count++] = z_order_key(layer, index);
		}
	}
	dmg_sort(layer->sorted.items, count);
	for (size_t i = 0; i < count; i++) {
		layer->order.items[i] = layer->sorted.items[i].value;
	}
	layer->order.count = count;
	layer->order_is_current = true;
	layer->order_serial++;
	return true;
}

bool dmg_layer_update_grid(struct dmg_layer *layer, size_t most) {
	if (!DMG_RESERVE(&layer->sorted, 2 * (size_t)layer->sprite_handles.count) ||
		!dmg_grid_reserve(&layer->grid, layer->sprites.count)) {
		return false;
	}
	const size_t left = layer->sprites.count - layer->slots_in_grid;
	const uint32_t end = layer->slots_in_grid + (uint32_t)(left < most ? left : most);
	for (uint32_t index = layer->slots_in_grid; index < end; index++) {
		dmg_grid_put(&layer->grid, index, layer->sprites.items[index].bounds);
	}
	layer->slots_in_grid = end;
	layer->grid_changes = 0;
	return true;
}

void dmg_layer_sort_slots(struct dmg_layer *layer, const uint32_t *slots, size_t count) {
	for (size_t i = 0; i < count; i++) {
		layer->sorted.items[i] = z_order_key(layer, slots[i]);
	}
	if (count > 1) {
		dmg_sort(layer->sorted.items, count);
	}
	layer->sorted.count = count;
}

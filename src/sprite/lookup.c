/* The z-order and the spatial grid of a layer's sprites. */
#include "sprite/lookup.h"

static struct dmg_sort_item z_order_key(const struct dmg_layer *layer, uint32_t index) {
	const struct dmg_sprite_details *details = &layer->details.items[index];
	const uint64_t z_from_zero = (uint64_t)((int64_t)details->z - INT32_MIN);
	return (struct dmg_sort_item){z_from_zero << 32 | details->serial, index};
}

bool dmg_layer_update_order(struct dmg_layer *layer) {
	if (layer->order_is_current) {
		return true;
	}
	if (!DMG_RESERVE(&layer->sorted, 2 * (size_t)layer->sprite_count) ||
		!DMG_RESERVE(&layer->order, layer->sprite_count)) {
		return false;
	}
	size_t count = 0;
	for (uint32_t index = 0; count < layer->sprite_count; index++) {
		if (layer->sprites.items[index].generation % 2 == 1) {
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

bool dmg_layer_update_grid(struct dmg_layer *layer) {
	if (!DMG_RESERVE(&layer->sorted, 2 * (size_t)layer->sprite_count) ||
		!dmg_grid_reserve(&layer->grid, layer->sprites.count)) {
		return false;
	}
	for (uint32_t index = 0; !layer->grid_is_current && index < layer->sprites.count; index++) {
		dmg_grid_put(&layer->grid, index, layer->sprites.items[index].bounds);
	}
	layer->grid_is_current = true;
	layer->grid_changes = 0;
	return true;
}

void dmg_layer_move_in_grid(struct dmg_layer *layer, uint32_t index) {
	if (++layer->grid_changes > layer->sprites.count / 2 + 64 ||
		!dmg_grid_reserve(&layer->grid, layer->sprites.count)) {
		layer->grid_is_current = false;
	} else {
		dmg_grid_put(&layer->grid, index, layer->sprites.items[index].bounds);
	}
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

void dmg_layer_search(struct dmg_layer *layer, pixman_box32_t box) {
	dmg_grid_search(&layer->grid, box);
	dmg_layer_sort_slots(layer, layer->grid.found.items, layer->grid.found.count);
}

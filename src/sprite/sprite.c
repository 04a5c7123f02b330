/* Adding and removing sprites, and changing one at a time. */
#include <math.h>

#include "sprite/image.h"
#include "sprite/update.h"

enum dmg_status dmg_sprite_move(struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.x = &x, .y = &y});
}

enum dmg_status dmg_sprite_set_z(struct dmg_layer *layer, dmg_sprite_id sprite, int32_t z) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.z = &z});
}

enum dmg_status dmg_sprite_set_visible(
	struct dmg_layer *layer, dmg_sprite_id sprite, bool visible) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.visible = &visible});
}

enum dmg_status dmg_sprite_set_image(
	struct dmg_layer *layer, dmg_sprite_id sprite, dmg_image_id image) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.image = &image});
}

enum dmg_status dmg_sprite_set_angle(struct dmg_layer *layer, dmg_sprite_id sprite, float angle) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.angle = &angle});
}

enum dmg_status dmg_sprite_set_scale(
	struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y) {
	return dmg_layer_apply(
		layer, &sprite, 1, &(struct dmg_sprite_arrays){.scale_x = &x, .scale_y = &y});
}

enum dmg_status dmg_sprite_set_origin(
	struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y) {
	return dmg_layer_apply(
		layer, &sprite, 1, &(struct dmg_sprite_arrays){.origin_x = &x, .origin_y = &y});
}

enum dmg_status dmg_sprite_set_opacity(
	struct dmg_layer *layer, dmg_sprite_id sprite, uint8_t opacity) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.opacity = &opacity});
}

enum dmg_status dmg_sprite_set_tint(struct dmg_layer *layer, dmg_sprite_id sprite, uint32_t tint) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.tint = &tint});
}

enum dmg_status dmg_sprite_set_source(
	struct dmg_layer *layer, dmg_sprite_id sprite, const pixman_box32_t *source) {
	const pixman_box32_t all = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE};
	return dmg_layer_apply(
		layer, &sprite, 1, &(struct dmg_sprite_arrays){.source = source != NULL ? source : &all});
}

enum dmg_status dmg_sprite_set_filter(
	struct dmg_layer *layer, dmg_sprite_id sprite, enum dmg_filter filter) {
	return dmg_layer_apply(layer, &sprite, 1, &(struct dmg_sprite_arrays){.filter = &filter});
}

/* Compacts the serials, in the same order, when they are about to wrap. */
static bool renumber(struct dmg_layer *layer) {
	if (!DMG_RESERVE(&layer->sorted, 2 * layer->sprites.count)) {
		return false;
	}
	for (uint32_t index = 0; index < layer->sprites.count; index++) {
		layer->sorted.items[index] =
			(struct dmg_sort_item){layer->details.items[index].serial, index};
	}
	dmg_sort(layer->sorted.items, layer->sprites.count);
	for (layer->next_serial = 0; layer->next_serial < layer->sprites.count; layer->next_serial++) {
		layer->details.items[layer->sorted.items[layer->next_serial].value].serial =
			layer->next_serial;
	}
	return true;
}

static bool ensure_free_slot(struct dmg_layer *layer) {
	if (layer->sprite_handles.free_list != 0) {
		return true;
	}
	const size_t count = layer->sprites.count + 1;
	if (!DMG_RESERVE(&layer->sprites, count) || !DMG_RESERVE(&layer->details, count) ||
		(layer->has_poses && !dmg_layer_reserve_poses(layer, count)) ||
		!dmg_handles_grow(&layer->sprite_handles)) {
		return false;
	}
	layer->sprites.items[count - 1] = (struct dmg_sprite){0};
	layer->details.items[count - 1] = (struct dmg_sprite_details){0};
	layer->sprites.count = layer->details.count = count;
	return true;
}

enum dmg_status dmg_sprite_add(
	struct dmg_layer *layer, dmg_image_id image, float x, float y, dmg_sprite_id *out) {
	const uint32_t shown = dmg_handles_find(&layer->image_handles, image);
	if (shown == DMG_NO_SLOT) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if (out == NULL || !isfinite(x) || !isfinite(y)) {
		return DMG_ERROR_INVALID;
	}
	if (layer->sprite_handles.count == DMG_MAX_SPRITES) {
		return DMG_ERROR_TOO_MANY_SPRITES;
	}
	if (!ensure_free_slot(layer) || (layer->next_serial == UINT32_MAX && !renumber(layer))) {
		return DMG_ERROR_NO_MEMORY;
	}
	const uint32_t index = dmg_handles_take(&layer->sprite_handles);
	const struct dmg_handle_slot *slot = &layer->sprite_handles.slots.items[index];
	layer->details.items[index] = (struct dmg_sprite_details){.serial = layer->next_serial++};
	dmg_layer_link_sprite(layer, index, shown);
	if (layer->has_poses) {
		layer->poses.items[index] = DMG_DEFAULT_POSE;
		layer->quads.items[index] = (struct dmg_quad){0};
	}
	layer->sprites.items[index] =
		(struct dmg_sprite){.source = shown, .generation = slot->generation};
	layer->order_is_current = false;
	layer->added_sprites++;
	*out = slot->handle;
	const bool visible = true;
	return dmg_layer_apply(
		layer, out, 1, &(struct dmg_sprite_arrays){.x = &x, .y = &y, .visible = &visible});
}

enum dmg_status dmg_sprite_remove(struct dmg_layer *layer, dmg_sprite_id sprite) {
	const enum dmg_status status = dmg_sprite_set_visible(layer, sprite, false);
	if (status != DMG_OK) {
		return status;
	}
	const uint32_t index = dmg_handles_find(&layer->sprite_handles, sprite);
	dmg_layer_unlink_sprite(layer, index);
	layer->sprites.items[index].generation = 0;
	dmg_handles_release(&layer->sprite_handles, index);
	// The slot stays in layer->order, with empty bounds, until a new sprite makes that stale.
	return DMG_OK;
}

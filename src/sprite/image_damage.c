/* Turns a change to an image's pixels into damage, where the sprites that show them lie. */
#include "sprite/image.h"

enum {
	BATCH_CAPACITY = 256,
	/* Damaging a sprite costs about as much as painting this many pixels, on the safe side. */
	PIXELS_PER_SPRITE = 128,
	MIN_BUDGET = 1024,
};

/* Writes the boxes where a sprite shows these pixels of its image, and returns how many. */
static size_t shown_part(
	pixman_box32_t *out, const struct dmg_layer *layer, uint32_t slot, pixman_box32_t part) {
	const struct dmg_sprite *sprite = &layer->sprites.items[slot];
	if (dmg_box_is_empty(sprite->bounds)) {
		return 0;
	}
	if (dmg_source_is_quad(sprite->source)) {
		return dmg_quad_cover_texels(out, &layer->quads.items[slot], sprite->bounds, part);
	}
	*out = dmg_box_translate(part, sprite->bounds.x1, sprite->bounds.y1);
	return 1;
}

/* The sprites that one frame's calls may visit. One call for each image always fits. */
static uint64_t budget(const struct dmg_layer *layer) {
	return MIN_BUDGET + (uint64_t)layer->sprite_handles.count +
		dmg_box_area(dmg_accumulator_bounds(layer->damage)) / PIXELS_PER_SPRITE;
}

static void damage_sprites(
	struct dmg_layer *layer, const struct dmg_layer_image *image, pixman_box32_t part) {
	// A lone sprite costs no more than the call itself.
	layer->image_damage_work += image->sprite_count - 1;
	if (image->sprite_count > 1 && layer->image_damage_work > budget(layer)) {
		const pixman_box32_t everything = dmg_accumulator_bounds(layer->damage);
		dmg_layer_add_damage(layer, &everything, 1);
		return;
	}
	pixman_box32_t boxes[BATCH_CAPACITY];
	uint32_t slot = image->first_sprite;
	while (slot != DMG_NO_SLOT && !dmg_accumulator_is_full(layer->damage)) {
		size_t count = 0;
		for (; slot != DMG_NO_SLOT && count <= BATCH_CAPACITY - DMG_MAX_STRIPS;
			 slot = layer->details.items[slot].next) {
			count += shown_part(boxes + count, layer, slot, part);
		}
		dmg_layer_add_damage(layer, boxes, count);
	}
}

enum dmg_status dmg_layer_damage_image(
	struct dmg_layer *layer, dmg_image_id image, const pixman_box32_t *box) {
	const uint32_t slot = dmg_handles_find(&layer->image_handles, image);
	if (slot == DMG_NO_SLOT) {
		return DMG_ERROR_STALE_HANDLE;
	}
	const struct dmg_layer_image *found = &layer->images.items[slot];
	const pixman_box32_t whole = {0, 0, found->plane.width, found->plane.height};
	const pixman_box32_t changed = box != NULL ? dmg_box_intersect(*box, whole) : whole;
	if (dmg_box_is_empty(changed)) {
		return DMG_OK;
	}
	dmg_layer_refresh_image(layer, slot, changed);
	if (found->sprite_count > 0) {
		damage_sprites(layer, found, changed);
	}
	return DMG_OK;
}

/*
 * Gives back the memory of a burst, in two steps. Every few frames, sparse slots are compacted,
 * which frees nothing. Then the arrays are trimmed like any others, and so are those that an
 * external painter sizes by the slots. A slot is dropped only once the reader has seen it empty.
 */
#include "sprite/trim.h"

#include "sprite/image.h"

enum {
	COMPACT_PERIOD = 16
};

static void move_sprite(void *data, uint32_t to, uint32_t from) {
	struct dmg_layer *layer = data;
	struct dmg_sprite *sprite = &layer->sprites.items[to];
	const uint32_t image = layer->details.items[from].image;
	dmg_layer_unlink_sprite(layer, from);
	layer->details.items[to] = layer->details.items[from];
	dmg_layer_link_sprite(layer, to, image);
	*sprite = layer->sprites.items[from];
	sprite->generation = layer->sprite_handles.slots.items[to].generation;
	if (dmg_source_is_quad(sprite->source)) {
		sprite->source = DMG_SOURCE_IS_QUAD | to;
	}
	layer->sprites.items[from] = (struct dmg_sprite){0};
	if (layer->has_poses) {
		layer->poses.items[to] = layer->poses.items[from];
		layer->quads.items[to] = layer->quads.items[from];
		layer->quads.items[from] = (struct dmg_quad){0};
		dmg_set_bit(layer->changed_quads.items, to);
		dmg_set_bit(layer->changed_quads.items, from);
	}
}

static bool can_drop_sprite(void *data, uint32_t slot) {
	const struct dmg_layer *layer = data;
	return !layer->has_reader || !dmg_test_bit(layer->changed_quads.items, slot);
}

static void compact_sprites(struct dmg_layer *layer) {
	if (!dmg_handles_compact(
			&layer->sprite_handles, (struct dmg_slot_owner){layer, move_sprite, can_drop_sprite})) {
		return;
	}
	const size_t count = layer->sprite_handles.slots.count;
	layer->sprites.count = layer->details.count = count;
	if (layer->has_poses) {
		layer->poses.count = layer->quads.count = count;
		layer->changed_quads.count = count / 64 + 1;
		layer->changed_quads.items[count / 64] &= (UINT64_C(1) << count % 64) - 1;
	}
	layer->order.count = 0;
	layer->order_is_current = false;
	dmg_grid_clear(&layer->grid);
	layer->slots_in_grid = 0;
}

static void move_image(void *data, uint32_t to, uint32_t from) {
	struct dmg_layer *layer = data;
	struct dmg_layer_image *const images = layer->images.items;
	dmg_layer_mark_image_changed(layer, to, NULL);
	dmg_layer_mark_image_changed(layer, from, NULL);
	images[to] = images[from];
	images[from] = (struct dmg_layer_image){.is_changed = images[to].is_changed};
	layer->blit_sources.items[to] = layer->blit_sources.items[from];
	for (uint32_t slot = images[to].first_sprite; slot != DMG_NO_SLOT;
		 slot = layer->details.items[slot].next) {
		struct dmg_sprite *sprite = &layer->sprites.items[slot];
		layer->details.items[slot].image = to;
		sprite->source = dmg_source_is_quad(sprite->source) ? sprite->source : to;
		if (layer->has_poses && !dmg_box_is_empty(sprite->bounds)) {
			layer->quads.items[slot].image = to;
			dmg_set_bit(layer->changed_quads.items, slot);
		}
	}
}

static bool can_drop_image(void *data, uint32_t slot) {
	const struct dmg_layer *layer = data;
	return !layer->images.items[slot].is_changed;
}

static void compact_slots(struct dmg_layer *layer) {
	compact_sprites(layer);
	if (dmg_handles_compact(
			&layer->image_handles, (struct dmg_slot_owner){layer, move_image, can_drop_image})) {
		layer->images.count = layer->blit_sources.count = layer->image_handles.slots.count;
	}
}

/* Trims an array that is filled only in some frames, but keeps space for `least` items. */
#define TRIM_TO_AT_LEAST(array, least) \
	((array)->peak = (array)->peak > (least) ? (array)->peak : (least), DMG_TRIM(array))

/* Anything sized by the sprites is kept, so that a change of paint mode does not allocate. */
static void trim_working_memory(struct dmg_layer *layer) {
	const size_t sprites = layer->sprite_handles.count;
	for (size_t i = 0; i < DMG_BLIT_LISTS; i++) {
		struct dmg_blit_list *list = &layer->blit_lists[i];
		if (list->rects.peak == 0 && list->rects.count > 4 * sprites) {
			// Nothing has painted its buffer since there were far more sprites.
			list->frame = 0;
			list->rects.count = 0;
		}
		TRIM_TO_AT_LEAST(&list->rects, sprites);
	}
	layer->sorted.count = layer->batch.count = 0;
	TRIM_TO_AT_LEAST(&layer->sorted, 2 * sprites);
	TRIM_TO_AT_LEAST(&layer->batch, sprites + DMG_MIN_BATCH);
	dmg_grid_trim(&layer->grid, layer->sprites.count);
}

static void trim_slots(struct dmg_layer *layer) {
	dmg_handles_trim(&layer->sprite_handles);
	DMG_TRIM(&layer->sprites);
	DMG_TRIM(&layer->details);
	DMG_TRIM(&layer->poses);
	DMG_TRIM(&layer->quads);
	DMG_TRIM(&layer->changed_quads);
	TRIM_TO_AT_LEAST(&layer->order, layer->sprites.count);
	dmg_handles_trim(&layer->image_handles);
	DMG_TRIM(&layer->images);
	DMG_TRIM(&layer->blit_sources);
	TRIM_TO_AT_LEAST(&layer->changed_images, layer->images.count);
}

static bool count_frame(struct dmg_layer *layer, uint32_t *frames, bool may_move_slots) {
	const bool is_due = dmg_trim_is_due(frames);
	layer->image_damage_work = 0;
	if (may_move_slots && *frames % COMPACT_PERIOD == 0) {
		compact_slots(layer);
	}
	if (is_due) {
		trim_working_memory(layer);
	}
	if (is_due && may_move_slots) {
		trim_slots(layer);
	}
	return is_due;
}

void dmg_layer_trim_for_paint(struct dmg_layer *layer) {
	count_frame(layer, &layer->paints, !layer->has_reader);
}

bool dmg_layer_trim_for_reading(struct dmg_layer *layer, bool may_move_slots) {
	return count_frame(layer, &layer->readings, may_move_slots);
}

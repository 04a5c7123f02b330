/* Reports a layer's quads, images and changes to an external painter. */
#include "sprite/image.h"
#include "sprite/lookup.h"
#include "sprite/trim.h"
#include "sprite/update.h"

enum {
	/* A search reserves space for this many slots, if there are as many, and more as it needs. */
	MIN_FOUND = 16384
};

struct dmg_layer_reader {
	struct dmg_layer *layer;
	struct dmg_layer_reading reading;
	/* The value of layer->order_serial at the last reading. */
	uint64_t order_serial;
	DMG_ARRAY(uint32_t) changed, found;
	DMG_ARRAY(struct dmg_image_change) image_changes;
	/* A bit for each slot, all clear between searches. */
	DMG_ARRAY(uint64_t) seen;
	/* Whether the caller searches before it reads, so that a reading must not renumber slots. */
	bool searches_first;
	/* `found` is the caller's until the next search, which trims it. */
	bool found_trim_is_due;
};

enum dmg_status dmg_layer_reader_create(struct dmg_layer *layer, struct dmg_layer_reader **out) {
	if (layer == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (layer->has_reader) {
		return DMG_ERROR_IN_USE;
	}
	struct dmg_layer_reader *reader = calloc(1, sizeof(*reader));
	if (reader == NULL || !dmg_layer_enable_poses(layer)) {
		free(reader);
		return DMG_ERROR_NO_MEMORY;
	}
	reader->layer = layer;
	reader->order_serial = UINT64_MAX;
	layer->has_reader = true;
	for (uint32_t slot = 0; slot < layer->sprites.count; slot++) {
		dmg_set_bit(layer->changed_quads.items, slot);
	}
	for (uint32_t slot = 0; slot < layer->images.count; slot++) {
		dmg_layer_mark_image_changed(layer, slot, NULL);
	}
	layer->background_change = (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE};
	*out = reader;
	return DMG_OK;
}

void dmg_layer_reader_destroy(struct dmg_layer_reader *reader) {
	if (reader == NULL) {
		return;
	}
	struct dmg_layer *layer = reader->layer;
	layer->has_reader = false;
	while (layer->changed_images.count > 0) {
		layer->images.items[layer->changed_images.items[--layer->changed_images.count]].is_changed =
			false;
	}
	free(reader->changed.items);
	free(reader->found.items);
	free(reader->image_changes.items);
	free(reader->seen.items);
	free(reader);
}

static void take_changed_quads(struct dmg_layer_reader *reader) {
	uint64_t *const words = reader->layer->changed_quads.items;
	uint32_t *const slots = reader->changed.items;
	size_t count = 0;
	for (uint32_t word = 0; word < reader->layer->changed_quads.count; word++) {
		for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
			slots[count++] = word * 64 + (uint32_t)__builtin_ctzll(bits);
		}
		words[word] = 0;
	}
	reader->changed.count = count;
}

static pixman_box32_t clip_to_plane(pixman_box32_t box, const struct dmg_plane *plane) {
	box = dmg_box_intersect(box, (pixman_box32_t){0, 0, plane->width, plane->height});
	return dmg_box_is_empty(box) ? (pixman_box32_t){0} : box;
}

static void take_changed_images(struct dmg_layer_reader *reader) {
	struct dmg_layer *layer = reader->layer;
	for (size_t i = 0; i < layer->changed_images.count; i++) {
		const uint32_t slot = layer->changed_images.items[i];
		struct dmg_layer_image *image = &layer->images.items[slot];
		reader->image_changes.items[i] =
			(struct dmg_image_change){slot, layer->image_handles.slots.items[slot].handle,
				image->pixels, clip_to_plane(image->change, &image->plane)};
		image->is_changed = false;
	}
	reader->image_changes.count = layer->changed_images.count;
	layer->changed_images.count = 0;
}

static void trim(struct dmg_layer_reader *reader) {
	DMG_TRIM_SCRATCH(&reader->changed);
	DMG_TRIM_SCRATCH(&reader->image_changes);
	if (reader->seen.count > reader->layer->changed_quads.count) {
		reader->seen.count = reader->layer->changed_quads.count;
	}
	DMG_TRIM(&reader->seen);
	reader->found_trim_is_due = true;
}

enum dmg_status dmg_layer_reader_read(
	struct dmg_layer_reader *reader, const struct dmg_layer_reading **out) {
	struct dmg_layer *layer = reader->layer;
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	layer->has_unread_sprites = false;
	if (dmg_layer_trim_for_reading(layer, !reader->searches_first)) {
		trim(reader);
	}
	if (!dmg_layer_update_order(layer) || !DMG_RESERVE(&reader->changed, layer->sprites.count) ||
		!DMG_RESERVE(&reader->image_changes, layer->images.count)) {
		return DMG_ERROR_NO_MEMORY;
	}
	take_changed_quads(reader);
	take_changed_images(reader);
	reader->reading = (struct dmg_layer_reading){
		.quads = layer->quads.items,
		.quad_count = layer->sprites.count,
		.changed = {reader->changed.items, reader->changed.count},
		.order = {layer->order.items, layer->order.count},
		.order_changed = reader->order_serial != layer->order_serial,
		.image_changes = reader->image_changes.items,
		.image_change_count = reader->image_changes.count,
		.background_color = layer->background_color,
		.background = layer->background,
		.background_change = clip_to_plane(layer->background_change, &layer->background_plane),
	};
	reader->order_serial = layer->order_serial;
	layer->background_change = DMG_BOX_EMPTY;
	*out = &reader->reading;
	return DMG_OK;
}

enum dmg_status dmg_layer_reader_search(
	struct dmg_layer_reader *reader, struct dmg_boxes boxes, struct dmg_slots *out) {
	struct dmg_layer *layer = reader->layer;
	if (out == NULL || (boxes.items == NULL && boxes.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	reader->searches_first |= layer->has_unread_sprites;
	if (reader->found_trim_is_due) {
		DMG_TRIM_SCRATCH(&reader->found);
		reader->found_trim_is_due = false;
	}
	if (!dmg_layer_update_grid(layer, SIZE_MAX) ||
		!DMG_RESERVE(
			&reader->found, layer->sprites.count < MIN_FOUND ? layer->sprites.count : MIN_FOUND) ||
		!DMG_RESERVE(&reader->seen, layer->changed_quads.count)) {
		return DMG_ERROR_NO_MEMORY;
	}
	while (reader->seen.count < layer->changed_quads.count) {
		reader->seen.items[reader->seen.count++] = 0;
	}
	size_t count = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		if (dmg_box_is_empty(boxes.items[i])) {
			continue;
		}
		dmg_grid_search(&layer->grid, boxes.items[i]);
		if (!DMG_RESERVE(&reader->found, count + layer->grid.found.count)) {
			// The next search clears the bits.
			reader->seen.count = 0;
			return DMG_ERROR_NO_MEMORY;
		}
		for (size_t j = 0; j < layer->grid.found.count; j++) {
			const uint32_t slot = layer->grid.found.items[j];
			if (!dmg_test_bit(reader->seen.items, slot)) {
				dmg_set_bit(reader->seen.items, slot);
				reader->found.items[count++] = slot;
			}
		}
	}
	dmg_layer_sort_slots(layer, reader->found.items, count);
	for (size_t i = 0; i < count; i++) {
		reader->found.items[i] = layer->sorted.items[i].value;
		reader->seen.items[reader->found.items[i] / 64] = 0;
	}
	*out = (struct dmg_slots){reader->found.items, count};
	return DMG_OK;
}

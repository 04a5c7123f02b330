/* Creates and destroys a layer, and sets its background and its threads. */
#include "sprite/layer.h"

#include "base/parallel.h"

enum dmg_status dmg_layer_create(struct dmg_accumulator *damage, struct dmg_layer **out) {
	if (damage == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_layer *layer = calloc(1, sizeof(*layer));
	if (layer == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	layer->damage = damage;
	layer->stats.mode = DMG_PAINT_DAMAGE;
	dmg_accumulator_add_all(damage);
	*out = layer;
	return DMG_OK;
}

static void unref_image(pixman_image_t *image) {
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

void dmg_layer_destroy(struct dmg_layer *layer) {
	if (layer == NULL) {
		return;
	}
	unref_image(layer->background);
	for (size_t i = 0; i < layer->images.count; i++) {
		unref_image(layer->images.items[i].pixels);
		free(layer->images.items[i].argb);
	}
	for (size_t i = 0; i < DMG_BLIT_LISTS; i++) {
		free(layer->blit_lists[i].rects.items);
		free(layer->blit_lists[i].band_ends.items);
	}
	dmg_grid_finish(&layer->grid);
	dmg_handles_finish(&layer->image_handles);
	dmg_handles_finish(&layer->sprite_handles);
	free(layer->images.items);
	free(layer->blit_sources.items);
	free(layer->sprites.items);
	free(layer->details.items);
	free(layer->poses.items);
	free(layer->quads.items);
	free(layer->changed_quads.items);
	free(layer->changed_images.items);
	free(layer->order.items);
	free(layer->sorted.items);
	free(layer->batch.items);
	free(layer);
}

enum dmg_status dmg_layer_set_parallel_for(
	struct dmg_layer *layer, const struct dmg_parallel_for *parallel) {
	return dmg_parallel_set(&layer->parallel, parallel);
}

const struct dmg_paint_stats *dmg_layer_stats(const struct dmg_layer *layer) {
	return &layer->stats;
}

void dmg_layer_add_damage(struct dmg_layer *layer, const pixman_box32_t *boxes, size_t count) {
	const uint64_t before = dmg_accumulator_add_count(layer->damage);
	dmg_accumulator_add_boxes(layer->damage, (struct dmg_boxes){boxes, count});
	layer->sprite_add_count += dmg_accumulator_add_count(layer->damage) - before;
}

enum dmg_status dmg_layer_set_background(
	struct dmg_layer *layer, pixman_color_t color, pixman_image_t *image) {
	if (image == layer->background &&
		memcmp(&color, &layer->background_color, sizeof(color)) == 0) {
		return DMG_OK;
	}
	struct dmg_plane plane = {0};
	if (image != NULL) {
		const enum dmg_status status = dmg_plane_from_source(&plane, image);
		if (status != DMG_OK) {
			return status;
		}
		pixman_image_ref(image);
	}
	if (image != layer->background) {
		layer->background_change = (pixman_box32_t){0, 0, plane.width, plane.height};
	}
	unref_image(layer->background);
	layer->background = image;
	layer->background_plane = plane;
	layer->background_color = color;
	dmg_accumulator_add_all(layer->damage);
	return DMG_OK;
}

void dmg_layer_damage_background(struct dmg_layer *layer, const pixman_box32_t *box) {
	const pixman_box32_t changed =
		box != NULL ? *box : (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE};
	dmg_accumulator_add_box(layer->damage, changed);
	if (!dmg_box_is_empty(changed)) {
		layer->background_change = dmg_box_union(layer->background_change, changed);
	}
}

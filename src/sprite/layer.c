/* A layer's life, its background and its images. */
#include "sprite/layer.h"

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

static void drop_reference(pixman_image_t *image) {
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

void dmg_layer_destroy(struct dmg_layer *layer) {
	if (layer == NULL) {
		return;
	}
	drop_reference(layer->background);
	for (size_t i = 0; i < layer->images.count; i++) {
		drop_reference(layer->images.items[i].pixels);
		drop_reference(layer->images.items[i].argb);
	}
	for (size_t i = 0; i < DMG_BLIT_LISTS; i++) {
		free(layer->stamp_lists[i].stamps.items);
		free(layer->stamp_lists[i].band_ends.items);
	}
	dmg_grid_finish(&layer->grid);
	free(layer->images.items);
	free(layer->inks.items);
	free(layer->sprites.items);
	free(layer->details.items);
	drop_reference(layer->scratch);
	free(layer->poses.items);
	free(layer->quads.items);
	free(layer->changed_quads.items);
	free(layer->changed_images.items);
	free(layer->order.items);
	free(layer->sorted.items);
	free(layer->batch.items);
	free(layer);
}

const struct dmg_paint_stats *dmg_layer_stats(const struct dmg_layer *layer) {
	return &layer->stats;
}

void dmg_layer_add_damage(struct dmg_layer *layer, const pixman_box32_t *boxes, size_t count) {
	const uint64_t before = dmg_accumulator_add_count(layer->damage);
	dmg_accumulator_add_boxes(layer->damage, (struct dmg_boxes){boxes, count});
	layer->own_additions += dmg_accumulator_add_count(layer->damage) - before;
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
	drop_reference(layer->background);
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

void dmg_layer_note_image_change(
	struct dmg_layer *layer, uint32_t index, const pixman_box32_t *box) {
	struct dmg_layer_image *image = &layer->images.items[index];
	if (!image->is_changed) {
		image->is_changed = true;
		image->change = DMG_BOX_EMPTY;
		layer->changed_images.items[layer->changed_images.count++] = index;
	}
	image->change = dmg_box_union(
		image->change, box != NULL ? *box : (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE});
	image->argb_is_current = false;
}

/* A bit for each enum dmg_image_need. */
static uint32_t needs_of(pixman_format_code_t format) {
	switch (format) {
	case PIXMAN_a8r8g8b8:
		return 1U << DMG_NEEDS_RGB_ORDER;
	case PIXMAN_x8r8g8b8:
		return 1U << DMG_NEEDS_RGB_ORDER | 1U << DMG_NEEDS_NO_ALPHA;
	case PIXMAN_a8b8g8r8:
		return 1U << DMG_NEEDS_BGR_ORDER;
	case PIXMAN_x8b8g8r8:
		return 1U << DMG_NEEDS_BGR_ORDER | 1U << DMG_NEEDS_NO_ALPHA;
	default:
		return 1U << DMG_NEEDS_CONVERSION;
	}
}

static void count_needs(struct dmg_layer *layer, pixman_format_code_t format, int32_t change) {
	for (uint32_t need = 0; need < DMG_NEED_COUNT; need++) {
		layer->image_needs[need] += (needs_of(format) >> need & 1) * (uint32_t)change;
	}
}

/* Looks at the pixels, since an opaque image can be copied and a plain one filled. */
static struct dmg_blit_source choose_ink(const struct dmg_plane *plane) {
	struct dmg_blit_source ink = {DMG_BLIT_BLEND, 0, plane->pixels, plane->stride};
	if (needs_of(plane->format) == 1U << DMG_NEEDS_CONVERSION || plane->width == 0 ||
		plane->height == 0) {
		return ink;
	}
	const uint32_t opaque = 0xff000000;
	const uint32_t padding = PIXMAN_FORMAT_A(plane->format) == 0 ? opaque : 0;
	uint32_t in_all = UINT32_MAX;
	uint32_t in_any = padding;
	for (int32_t y = 0; y < plane->height && ((in_all | padding) & opaque) == opaque; y++) {
		const uint8_t *row = dmg_plane_at(plane, 0, y);
		for (int32_t x = 0; x < plane->width; x++) {
			uint32_t pixel;
			memcpy(&pixel, row + (size_t)x * sizeof(pixel), sizeof(pixel));
			in_all &= pixel;
			in_any |= pixel;
		}
	}
	ink.color = in_all | padding;
	if ((ink.color & opaque) == opaque) {
		ink.kind = ink.color == in_any ? DMG_BLIT_FILL : DMG_BLIT_COPY;
	}
	return ink;
}

enum dmg_status dmg_layer_add_image(
	struct dmg_layer *layer, pixman_image_t *pixels, dmg_image_id *out) {
	struct dmg_plane plane;
	const enum dmg_status status = dmg_plane_from_source(&plane, pixels);
	if (status != DMG_OK || out == NULL) {
		return status != DMG_OK ? status : DMG_ERROR_INVALID;
	}
	if (layer->free_image == 0) {
		const size_t count = layer->images.count + 1;
		if (count > UINT32_MAX / 2 || !DMG_RESERVE(&layer->images, count) ||
			!DMG_RESERVE(&layer->inks, count) || !DMG_RESERVE(&layer->changed_images, count)) {
			return DMG_ERROR_NO_MEMORY;
		}
		layer->images.items[layer->images.count++] = (struct dmg_layer_image){0};
		layer->free_image = (uint32_t)count;
	}
	const size_t index = layer->free_image - 1;
	struct dmg_layer_image *image = &layer->images.items[index];
	layer->free_image = image->next_free;
	image->pixels = pixman_image_ref(pixels);
	image->plane = plane;
	layer->inks.items[index] = choose_ink(&plane);
	count_needs(layer, plane.format, 1);
	dmg_layer_note_image_change(layer, (uint32_t)index, NULL);
	*out = dmg_handle(++image->generation, index);
	return DMG_OK;
}

struct dmg_layer_image *dmg_layer_find_image(const struct dmg_layer *layer, dmg_image_id image) {
	const uint32_t index = (uint32_t)image;
	const bool found = index < layer->images.count &&
		dmg_handle_matches(image, layer->images.items[index].generation);
	return found ? &layer->images.items[index] : NULL;
}

/* Damages where a sprite shows these pixels of its image. */
static void damage_shown_part(struct dmg_layer *layer, size_t index, pixman_box32_t part) {
	const struct dmg_sprite *sprite = &layer->sprites.items[index];
	if (dmg_box_is_empty(sprite->bounds)) {
		return;
	}
	if ((sprite->ink & DMG_STYLED) == 0) {
		part = dmg_box_translate(part, sprite->bounds.x1, sprite->bounds.y1);
		dmg_layer_add_damage(layer, &part, 1);
		return;
	}
	const struct dmg_quad *quad = &layer->quads.items[index];
	const pixman_box32_t source =
		dmg_box_from_rect(quad->source_x, quad->source_y, quad->source_width, quad->source_height);
	if (dmg_box_overlaps(source, part)) {
		pixman_box32_t strips[DMG_MAX_STRIPS];
		dmg_layer_add_damage(layer, strips, dmg_quad_strips(strips, quad, sprite->bounds));
	}
}

enum dmg_status dmg_layer_damage_image(
	struct dmg_layer *layer, dmg_image_id image, const pixman_box32_t *box) {
	const struct dmg_layer_image *found = dmg_layer_find_image(layer, image);
	if (found == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	const uint32_t index = (uint32_t)image;
	layer->inks.items[index] = choose_ink(&found->plane);
	const pixman_box32_t whole = {0, 0, found->plane.width, found->plane.height};
	const pixman_box32_t changed = box != NULL ? dmg_box_intersect(*box, whole) : whole;
	if (dmg_box_is_empty(changed)) {
		return DMG_OK;
	}
	dmg_layer_note_image_change(layer, index, &changed);
	uint32_t unseen = found->sprites;
	for (size_t i = 0; unseen > 0; i++) {
		if (layer->details.items[i].image == index && layer->sprites.items[i].generation % 2 == 1) {
			damage_shown_part(layer, i, changed);
			unseen--;
		}
	}
	return DMG_OK;
}

enum dmg_status dmg_layer_remove_image(struct dmg_layer *layer, dmg_image_id image) {
	struct dmg_layer_image *found = dmg_layer_find_image(layer, image);
	if (found == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if (found->sprites > 0) {
		return DMG_ERROR_IN_USE;
	}
	count_needs(layer, found->plane.format, -1);
	pixman_image_unref(found->pixels);
	drop_reference(found->argb);
	dmg_layer_note_image_change(layer, (uint32_t)image, NULL);
	*found = (struct dmg_layer_image){
		.generation = found->generation + 1, .next_free = layer->free_image, .is_changed = true};
	layer->free_image = (uint32_t)image + 1;
	return DMG_OK;
}

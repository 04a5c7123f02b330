/* Adds, damages and removes the images of a layer, and tracks their formats. */
#include "sprite/image.h"

void dmg_layer_mark_image_changed(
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

/* Scans the pixels: an opaque image can be copied, and one of a single colour filled. */
static struct dmg_blit_source choose_blit_source(const struct dmg_plane *plane) {
	struct dmg_blit_source source = {DMG_BLIT_BLEND, 0, plane->pixels, plane->stride};
	if (needs_of(plane->format) == 1U << DMG_NEEDS_CONVERSION || plane->width == 0 ||
		plane->height == 0) {
		return source;
	}
	const uint32_t opaque = 0xff000000;
	const uint32_t padding = PIXMAN_FORMAT_A(plane->format) == 0 ? opaque : 0;
	uint32_t and_bits = UINT32_MAX;
	uint32_t or_bits = padding;
	for (int32_t y = 0; y < plane->height && ((and_bits | padding) & opaque) == opaque; y++) {
		const uint8_t *row = dmg_plane_at(plane, 0, y);
		for (int32_t x = 0; x < plane->width; x++) {
			uint32_t pixel;
			memcpy(&pixel, row + (size_t)x * sizeof(pixel), sizeof(pixel));
			and_bits &= pixel;
			or_bits |= pixel;
		}
	}
	source.color = and_bits | padding;
	if ((source.color & opaque) == opaque) {
		source.kind = source.color == or_bits ? DMG_BLIT_FILL : DMG_BLIT_COPY;
	}
	return source;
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
			!DMG_RESERVE(&layer->blit_sources, count) ||
			!DMG_RESERVE(&layer->changed_images, count)) {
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
	layer->blit_sources.items[index] = choose_blit_source(&plane);
	count_needs(layer, plane.format, 1);
	dmg_layer_mark_image_changed(layer, (uint32_t)index, NULL);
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
	if (!dmg_source_is_quad(sprite->source)) {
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
	layer->blit_sources.items[index] = choose_blit_source(&found->plane);
	const pixman_box32_t whole = {0, 0, found->plane.width, found->plane.height};
	const pixman_box32_t changed = box != NULL ? dmg_box_intersect(*box, whole) : whole;
	if (dmg_box_is_empty(changed)) {
		return DMG_OK;
	}
	dmg_layer_mark_image_changed(layer, index, &changed);
	uint32_t remaining = found->sprite_count;
	for (size_t i = 0; remaining > 0; i++) {
		if (layer->details.items[i].image == index && layer->sprites.items[i].generation % 2 == 1) {
			damage_shown_part(layer, i, changed);
			remaining--;
		}
	}
	return DMG_OK;
}

enum dmg_status dmg_layer_remove_image(struct dmg_layer *layer, dmg_image_id image) {
	struct dmg_layer_image *found = dmg_layer_find_image(layer, image);
	if (found == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if (found->sprite_count > 0) {
		return DMG_ERROR_IN_USE;
	}
	count_needs(layer, found->plane.format, -1);
	pixman_image_unref(found->pixels);
	if (found->argb != NULL) {
		pixman_image_unref(found->argb);
	}
	dmg_layer_mark_image_changed(layer, (uint32_t)image, NULL);
	*found = (struct dmg_layer_image){
		.generation = found->generation + 1, .next_free = layer->free_image, .is_changed = true};
	layer->free_image = (uint32_t)image + 1;
	return DMG_OK;
}

bool dmg_layer_can_blit(const struct dmg_layer *layer, pixman_format_code_t format) {
	const uint32_t *needs = layer->image_needs;
	const bool is_rgb = format == PIXMAN_a8r8g8b8 || format == PIXMAN_x8r8g8b8;
	const bool is_bgr = format == PIXMAN_a8b8g8r8 || format == PIXMAN_x8b8g8r8;
	return (is_rgb || is_bgr) && needs[DMG_NEEDS_CONVERSION] == 0 &&
		needs[is_rgb ? DMG_NEEDS_BGR_ORDER : DMG_NEEDS_RGB_ORDER] == 0 &&
		(needs[DMG_NEEDS_NO_ALPHA] == 0 || PIXMAN_FORMAT_A(format) == 0);
}

enum dmg_status dmg_layer_image_argb(struct dmg_layer_image *image, struct dmg_plane *plane) {
	if (image->plane.format == PIXMAN_a8r8g8b8) {
		*plane = image->plane;
		return DMG_OK;
	}
	if (image->argb == NULL) {
		image->argb = pixman_image_create_bits_no_clear(
			PIXMAN_a8r8g8b8, image->plane.width, image->plane.height, NULL, 0);
		image->argb_is_current = false;
	}
	if (image->argb == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (!image->argb_is_current) {
		const pixman_box32_t whole = {0, 0, image->plane.width, image->plane.height};
		const enum dmg_status status =
			dmg_image_blit(image->argb, (struct dmg_boxes){&whole, 1}, image->pixels, NULL, 0, 0);
		if (status != DMG_OK) {
			return status;
		}
		image->argb_is_current = true;
	}
	return dmg_plane_from_image(plane, image->argb);
}

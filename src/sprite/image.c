/* Adds and removes the images of a layer, and tracks their formats, opacity and sprites. */
#include "sprite/image.h"

void dmg_layer_mark_image_changed(
	struct dmg_layer *layer, uint32_t index, const pixman_box32_t *box) {
	struct dmg_layer_image *image = &layer->images.items[index];
	if (!layer->has_reader) {
		return;
	}
	if (!image->is_changed) {
		image->is_changed = true;
		image->change = DMG_BOX_EMPTY;
		layer->changed_images.items[layer->changed_images.count++] = index;
	}
	image->change = dmg_box_union(
		image->change, box != NULL ? *box : (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE});
}

void dmg_layer_link_sprite(struct dmg_layer *layer, uint32_t sprite, uint32_t image) {
	struct dmg_layer_image *shown = &layer->images.items[image];
	struct dmg_sprite_details *details = &layer->details.items[sprite];
	details->image = image;
	details->previous = DMG_NO_SLOT;
	details->next = shown->first_sprite;
	if (details->next != DMG_NO_SLOT) {
		layer->details.items[details->next].previous = sprite;
	}
	shown->first_sprite = sprite;
	shown->sprite_count++;
}

void dmg_layer_unlink_sprite(struct dmg_layer *layer, uint32_t sprite) {
	const struct dmg_sprite_details *details = &layer->details.items[sprite];
	struct dmg_layer_image *shown = &layer->images.items[details->image];
	if (details->next != DMG_NO_SLOT) {
		layer->details.items[details->next].previous = details->previous;
	}
	if (details->previous != DMG_NO_SLOT) {
		layer->details.items[details->previous].next = details->next;
	} else {
		shown->first_sprite = details->next;
	}
	shown->sprite_count--;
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

static pixman_box32_t whole(const struct dmg_layer_image *image) {
	return (pixman_box32_t){0, 0, image->plane.width, image->plane.height};
}

/* Scans the pixels: opaque ones can be copied, and those of a single colour filled. */
static struct dmg_blit_source choose_blit_source(
	const struct dmg_plane *plane, pixman_box32_t box) {
	struct dmg_blit_source source = {DMG_BLIT_BLEND, 0, plane->pixels, plane->stride};
	if (needs_of(plane->format) == 1U << DMG_NEEDS_CONVERSION || dmg_box_is_empty(box)) {
		return source;
	}
	const uint32_t opaque = 0xff000000;
	const uint32_t padding = PIXMAN_FORMAT_A(plane->format) == 0 ? opaque : 0;
	uint32_t and_bits = UINT32_MAX;
	uint32_t or_bits = padding;
	bool is_decided = false;
	for (int32_t y = box.y1; y < box.y2 && !is_decided; y++) {
		const uint8_t *row = dmg_plane_at(plane, box.x1, y);
		for (int32_t x = 0; x < box.x2 - box.x1; x++) {
			uint32_t pixel;
			memcpy(&pixel, row + (size_t)x * sizeof(pixel), sizeof(pixel));
			and_bits &= pixel;
			or_bits |= pixel;
		}
		is_decided = padding != 0 ? (and_bits | padding) != or_bits : and_bits < opaque;
	}
	source.color = and_bits | padding;
	if (source.color >= opaque) {
		source.kind = source.color == or_bits ? DMG_BLIT_FILL : DMG_BLIT_COPY;
	}
	return source;
}

static void scan_image(struct dmg_layer_image *image, struct dmg_blit_source *source) {
	*source = choose_blit_source(&image->plane, whole(image));
	image->translucent = source->kind == DMG_BLIT_BLEND ? whole(image) : DMG_BOX_EMPTY;
	image->changed_area = 0;
}

/* A part cannot show that all of an image has become opaque or uniform, so it errs on the slow
 * side. */
static void scan_part(
	struct dmg_layer_image *image, struct dmg_blit_source *source, pixman_box32_t box) {
	const struct dmg_blit_source part = choose_blit_source(&image->plane, box);
	if (part.kind == DMG_BLIT_BLEND) {
		image->translucent = dmg_box_union(image->translucent, box);
	} else if (dmg_box_contains(box, image->translucent)) {
		image->translucent = DMG_BOX_EMPTY;
	}
	if (!dmg_box_is_empty(image->translucent)) {
		source->kind = DMG_BLIT_BLEND;
	} else if (part.kind != DMG_BLIT_FILL || source->kind != DMG_BLIT_FILL ||
		part.color != source->color) {
		source->kind = DMG_BLIT_COPY;
	}
}

static enum dmg_status convert_to_argb(const struct dmg_layer_image *image, pixman_box32_t box) {
	return dmg_image_blit(image->argb, (struct dmg_boxes){&box, 1}, image->pixels, NULL, 0, 0);
}

void dmg_layer_refresh_image(struct dmg_layer *layer, uint32_t index, pixman_box32_t box) {
	struct dmg_layer_image *image = &layer->images.items[index];
	dmg_layer_mark_image_changed(layer, index, &box);
	// The whole image is worked on only when the parts add up to it, so the cost follows them.
	image->changed_area += dmg_box_area(box);
	if (image->changed_area >= dmg_box_area(whole(image))) {
		scan_image(image, &layer->blit_sources.items[index]);
		image->argb_is_current = false;
	} else {
		scan_part(image, &layer->blit_sources.items[index], box);
		image->argb_is_current = image->argb_is_current && convert_to_argb(image, box) == DMG_OK;
	}
}

static bool ensure_free_slot(struct dmg_layer *layer) {
	if (layer->image_handles.free_list != 0) {
		return true;
	}
	const size_t count = layer->images.count + 1;
	if (count > UINT32_MAX / 2 || !DMG_RESERVE(&layer->images, count) ||
		!DMG_RESERVE(&layer->blit_sources, count) || !DMG_RESERVE(&layer->changed_images, count) ||
		!dmg_handles_grow(&layer->image_handles)) {
		return false;
	}
	layer->images.items[count - 1] = (struct dmg_layer_image){0};
	layer->images.count = layer->blit_sources.count = count;
	return true;
}

enum dmg_status dmg_layer_add_image(
	struct dmg_layer *layer, pixman_image_t *pixels, dmg_image_id *out) {
	struct dmg_plane plane;
	const enum dmg_status status = dmg_plane_from_source(&plane, pixels);
	if (status != DMG_OK || out == NULL) {
		return status != DMG_OK ? status : DMG_ERROR_INVALID;
	}
	if (!ensure_free_slot(layer)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const uint32_t index = dmg_handles_take(&layer->image_handles);
	struct dmg_layer_image *image = &layer->images.items[index];
	image->pixels = pixman_image_ref(pixels);
	image->plane = plane;
	image->first_sprite = DMG_NO_SLOT;
	scan_image(image, &layer->blit_sources.items[index]);
	count_needs(layer, plane.format, 1);
	dmg_layer_mark_image_changed(layer, index, NULL);
	*out = layer->image_handles.slots.items[index].handle;
	return DMG_OK;
}

enum dmg_status dmg_layer_remove_image(struct dmg_layer *layer, dmg_image_id image) {
	const uint32_t index = dmg_handles_find(&layer->image_handles, image);
	if (index == DMG_NO_SLOT) {
		return DMG_ERROR_STALE_HANDLE;
	}
	struct dmg_layer_image *found = &layer->images.items[index];
	if (found->sprite_count > 0) {
		return DMG_ERROR_IN_USE;
	}
	count_needs(layer, found->plane.format, -1);
	pixman_image_unref(found->pixels);
	if (found->argb != NULL) {
		pixman_image_unref(found->argb);
	}
	dmg_layer_mark_image_changed(layer, index, NULL);
	*found = (struct dmg_layer_image){.is_changed = found->is_changed};
	dmg_handles_release(&layer->image_handles, index);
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
		const enum dmg_status status = convert_to_argb(image, whole(image));
		if (status != DMG_OK) {
			return status;
		}
		image->argb_is_current = true;
	}
	return dmg_plane_from_image(plane, image->argb);
}

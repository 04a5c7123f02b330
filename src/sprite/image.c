/* Adds and removes the images of a layer, and tracks their opacity and their sprites. */
#include "sprite/image.h"

#include "sprite/sources.h"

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

static pixman_box32_t whole(const struct dmg_layer_image *image) {
	return (pixman_box32_t){0, 0, image->plane.width, image->plane.height};
}

/* The bits of a pixel that hold alpha or padding, or zero if the format is not scanned. */
static uint32_t alpha_mask(pixman_format_code_t format) {
	if (dmg_format_is_8888(format)) {
		return 0xffU << dmg_format_alpha_shift(format);
	}
	return dmg_format_depth(format) == DMG_DEPTH_2101010 ? 0xc0000000 : 0;
}

/* Scans the pixels: opaque ones can be copied, and those of a single colour filled. */
static enum dmg_blit_source_kind scan(
	const struct dmg_plane *plane, pixman_box32_t box, uint32_t *color) {
	const bool has_alpha = PIXMAN_FORMAT_A((uint32_t)plane->format) != 0;
	const uint32_t opaque = alpha_mask(plane->format);
	if (opaque == 0 || dmg_box_is_empty(box)) {
		return has_alpha ? DMG_BLIT_BLEND : DMG_BLIT_COPY;
	}
	const uint32_t padding = has_alpha ? 0 : opaque;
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
		is_decided = has_alpha ? (and_bits & opaque) != opaque : (and_bits | padding) != or_bits;
	}
	*color = and_bits | padding;
	if ((*color & opaque) != opaque) {
		return DMG_BLIT_BLEND;
	}
	return *color == or_bits ? DMG_BLIT_FILL : DMG_BLIT_COPY;
}

static void scan_image(struct dmg_layer_image *image) {
	image->kind = scan(&image->plane, whole(image), &image->color);
	image->translucent = image->kind == DMG_BLIT_BLEND ? whole(image) : DMG_BOX_EMPTY;
	image->changed_area = 0;
}

/* A part cannot show that all of an image has become opaque or uniform, so it errs on the slow
 * side. */
static void scan_part(struct dmg_layer_image *image, pixman_box32_t box) {
	uint32_t color = 0;
	const enum dmg_blit_source_kind kind = scan(&image->plane, box, &color);
	if (kind == DMG_BLIT_BLEND) {
		image->translucent = dmg_box_union(image->translucent, box);
	} else if (dmg_box_contains(box, image->translucent)) {
		image->translucent = DMG_BOX_EMPTY;
	}
	if (!dmg_box_is_empty(image->translucent)) {
		image->kind = DMG_BLIT_BLEND;
	} else if (kind != DMG_BLIT_FILL || image->kind != DMG_BLIT_FILL || color != image->color) {
		image->kind = DMG_BLIT_COPY;
	}
}

void dmg_layer_refresh_image(struct dmg_layer *layer, uint32_t index, pixman_box32_t box) {
	struct dmg_layer_image *image = &layer->images.items[index];
	dmg_layer_mark_image_changed(layer, index, &box);
	const enum dmg_blit_source_kind old_kind = image->kind;
	// The whole image is worked on only when the parts add up to it, so the cost follows them.
	image->changed_area += dmg_box_area(box);
	if (image->changed_area >= dmg_box_area(whole(image))) {
		scan_image(image);
		image->argb_is_current = false;
	} else {
		scan_part(image, box);
		image->argb_is_current = image->argb_is_current && dmg_image_convert(image, box) == DMG_OK;
	}
	if (image->kind != old_kind || image->kind == DMG_BLIT_FILL) {
		layer->planned_format = image->planned_format = DMG_NO_FORMAT;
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
	scan_image(image);
	layer->planned_format = DMG_NO_FORMAT;
	layer->non_argb_images += plane.format != PIXMAN_a8r8g8b8;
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
	layer->non_argb_images -= found->plane.format != PIXMAN_a8r8g8b8;
	free(found->argb);
	pixman_image_unref(found->pixels);
	dmg_layer_mark_image_changed(layer, index, NULL);
	*found = (struct dmg_layer_image){.is_changed = found->is_changed};
	dmg_handles_release(&layer->image_handles, index);
	return DMG_OK;
}

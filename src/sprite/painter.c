#include "sprite/painter.h"

/* Few enough boxes for their pixels to stay in the cache from restoring to drawing. */
enum {
	BOXES_AT_A_TIME = 64
};

/* Bands take quads out of order, so they are fetched this far ahead. */
enum {
	QUADS_AHEAD = 3
};

static bool can_stamp(const struct dmg_layer *layer, pixman_format_code_t format) {
	const uint32_t *needs = layer->image_needs;
	const bool is_rgb = format == PIXMAN_a8r8g8b8 || format == PIXMAN_x8r8g8b8;
	const bool is_bgr = format == PIXMAN_a8b8g8r8 || format == PIXMAN_x8b8g8r8;
	return (is_rgb || is_bgr) && needs[DMG_NEEDS_CONVERSION] == 0 &&
		needs[is_rgb ? DMG_NEEDS_BGR_ORDER : DMG_NEEDS_RGB_ORDER] == 0 &&
		(needs[DMG_NEEDS_NO_ALPHA] == 0 || PIXMAN_FORMAT_A(format) == 0);
}

static bool background_reaches(const struct dmg_painter *painter) {
	const struct dmg_plane *plane = &painter->layer->background_plane;
	return plane->width >= painter->plane.width && plane->height >= painter->plane.height;
}

static void choose_background_ink(struct dmg_painter *painter) {
	const struct dmg_layer *layer = painter->layer;
	const struct dmg_plane *plane = &layer->background_plane;
	const pixman_format_code_t format = painter->plane.format;
	if (!dmg_format_is_8888(format)) {
		return;
	}
	if (layer->background == NULL) {
		painter->can_stamp_background = true;
		painter->background.kind = DMG_BLIT_FILL;
		painter->background.color = dmg_format_pack(format, layer->background_color);
		return;
	}
	painter->can_stamp_background = background_reaches(painter) &&
		(plane->format == format ||
			(plane->format == PIXMAN_a8r8g8b8 && format == PIXMAN_x8r8g8b8));
	painter->background = (struct dmg_blit_source){DMG_BLIT_COPY, 0, plane->pixels, plane->stride};
}

enum dmg_status dmg_painter_start(
	struct dmg_painter *painter, struct dmg_layer *layer, pixman_image_t *target) {
	*painter = (struct dmg_painter){.layer = layer, .target = target};
	const enum dmg_status status = dmg_plane_from_image(&painter->plane, target);
	if (status != DMG_OK) {
		return status;
	}
	painter->bounds = (pixman_box32_t){0, 0, painter->plane.width, painter->plane.height};
	painter->can_stamp = can_stamp(layer, painter->plane.format);
	choose_background_ink(painter);
	layer->stats = (struct dmg_paint_stats){.mode = DMG_PAINT_DAMAGE};
	return DMG_OK;
}

static void note(struct dmg_painter *painter, enum dmg_status status) {
	painter->status = painter->status != DMG_OK ? painter->status : status;
}

static void restore(struct dmg_painter *painter, struct dmg_boxes boxes) {
	const struct dmg_layer *layer = painter->layer;
	if (!background_reaches(painter)) {
		note(painter, dmg_image_fill(painter->target, boxes, layer->background_color));
	}
	if (layer->background != NULL) {
		note(painter, dmg_image_blit(painter->target, boxes, layer->background, NULL, 0, 0));
	}
}

static void erase(struct dmg_painter *painter, const struct dmg_blit_rect *stamps, size_t count) {
	if (painter->can_stamp_background) {
		dmg_blit_rects_erase(
			painter->plane.pixels, painter->plane.stride, stamps, count, &painter->background);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		const pixman_box32_t box = dmg_stamp_box(&stamps[i]);
		restore(painter, (struct dmg_boxes){&box, 1});
	}
}

enum dmg_status dmg_painter_draw_plain(
	struct dmg_painter *painter, const struct dmg_blit_rect *stamps, size_t count) {
	const struct dmg_layer *layer = painter->layer;
	if (painter->can_stamp) {
		dmg_blit_rects_draw(
			painter->plane.pixels, painter->plane.stride, stamps, count, layer->inks.items);
		return DMG_OK;
	}
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < count && status == DMG_OK; i++) {
		const struct dmg_blit_rect *stamp = &stamps[i];
		const pixman_box32_t box = dmg_stamp_box(stamp);
		status = dmg_image_blend(painter->target, (struct dmg_boxes){&box, 1},
			layer->images.items[stamp->ink].pixels, NULL, stamp->x - stamp->source_x,
			stamp->y - stamp->source_y, UINT8_MAX);
	}
	return status;
}

static void draw(struct dmg_painter *painter, const struct dmg_blit_rect *stamps, size_t count) {
	painter->layer->stats.drawn_sprites += count;
	size_t drawn = 0;
	for (size_t i = 0; painter->layer->styled_count > 0 && i < count; i++) {
		const uint32_t later = stamps[i + QUADS_AHEAD < count ? i + QUADS_AHEAD : i].ink;
		if ((later & DMG_STYLED) != 0) {
			const struct dmg_quad *quad = &painter->layer->quads.items[later & ~DMG_STYLED];
			__builtin_prefetch(quad);
			__builtin_prefetch(&quad->filter);
		}
		if ((stamps[i].ink & DMG_STYLED) != 0) {
			if (i > drawn) {
				note(painter, dmg_painter_draw_plain(painter, stamps + drawn, i - drawn));
			}
			note(painter, dmg_painter_draw_styled(painter, &stamps[i]));
			drawn = i + 1;
		}
	}
	note(painter, dmg_painter_draw_plain(painter, stamps + drawn, count - drawn));
}

/* Adds the sprites in a box to layer->batch. */
static bool gather(struct dmg_layer *layer, pixman_box32_t box) {
	dmg_layer_search(layer, box);
	if (!DMG_RESERVE(&layer->batch, layer->batch.count + layer->sorted.count)) {
		return false;
	}
	for (size_t i = 0; i < layer->sorted.count; i++) {
		const struct dmg_sprite *sprite = &layer->sprites.items[layer->sorted.items[i].value];
		layer->batch.items[layer->batch.count++] =
			dmg_sprite_stamp(sprite, dmg_box_intersect(sprite->bounds, box));
	}
	return true;
}

void dmg_painter_paint_clip(struct dmg_painter *painter, struct dmg_boxes clip) {
	struct dmg_layer *layer = painter->layer;
	if (clip.count > 0 &&
		(!dmg_layer_index(layer) || !DMG_RESERVE(&layer->batch, 4 * (size_t)BOXES_AT_A_TIME))) {
		note(painter, DMG_ERROR_NO_MEMORY);
	}
	for (size_t next = 0; next < clip.count && painter->status == DMG_OK;) {
		pixman_box32_t boxes[BOXES_AT_A_TIME];
		size_t count = 0;
		layer->batch.count = 0;
		for (; next < clip.count && count < BOXES_AT_A_TIME; next++) {
			const pixman_box32_t box = dmg_box_intersect(clip.items[next], painter->bounds);
			if (dmg_box_is_empty(box)) {
				continue;
			}
			if (!gather(layer, box)) {
				note(painter, DMG_ERROR_NO_MEMORY);
				return;
			}
			boxes[count++] = box;
			layer->stats.restored_pixels += dmg_box_area(box);
		}
		restore(painter, (struct dmg_boxes){boxes, count});
		draw(painter, layer->batch.items, layer->batch.count);
	}
}

void dmg_painter_paint_list(struct dmg_painter *painter, const struct dmg_blit_list *list,
	const struct dmg_blit_list *old) {
	struct dmg_paint_stats *stats = &painter->layer->stats;
	painter->free_until = painter->bounds.x2;
	stats->mode = old != NULL ? DMG_PAINT_ERASE : DMG_PAINT_FULL;
	stats->restored_pixels = old != NULL ? old->area : dmg_box_area(painter->bounds);
	const bool erases_by_band = old != NULL && old->band_height == list->band_height &&
		old->band_ends.count == list->band_ends.count;
	if (old != NULL && !erases_by_band) {
		erase(painter, old->stamps.items, old->stamps.count);
	}

	// Band by band, each line of the cache is fetched once for both steps.
	size_t drawn = 0;
	size_t erased = 0;
	for (size_t band = 0; band < list->band_ends.count; band++) {
		if (old == NULL) {
			const int32_t top = (int32_t)band * list->band_height;
			const pixman_box32_t rows = {
				0, top, painter->bounds.x2, dmg_min(top + list->band_height, painter->bounds.y2)};
			restore(painter, (struct dmg_boxes){&rows, 1});
		} else if (erases_by_band) {
			erase(painter, old->stamps.items + erased, old->band_ends.items[band] - erased);
			erased = old->band_ends.items[band];
		}
		draw(painter, list->stamps.items + drawn, list->band_ends.items[band] - drawn);
		drawn = list->band_ends.items[band];
	}
}

/* The CPU painter: restores the background and draws the sprites, in a clip or everywhere. */
#include "sprite/painter.h"

#include "sprite/blit_list.h"
#include "sprite/image.h"
#include "sprite/lookup.h"

/* Few enough boxes for their pixels to stay in the cache from restoring to drawing. */
enum {
	BOXES_AT_A_TIME = 64
};

static bool background_covers_target(const struct dmg_painter *painter) {
	const struct dmg_plane *plane = &painter->layer->background_plane;
	return plane->width >= painter->target.plane.width &&
		plane->height >= painter->target.plane.height;
}

static void init_background(struct dmg_painter *painter) {
	const struct dmg_layer *layer = painter->layer;
	const struct dmg_plane *plane = &layer->background_plane;
	const pixman_format_code_t format = painter->target.plane.format;
	if (!dmg_format_is_8888(format)) {
		return;
	}
	if (layer->background == NULL) {
		painter->can_blit_background = true;
		painter->background.kind = DMG_BLIT_FILL;
		painter->background.color = dmg_format_pack(format, layer->background_color);
		return;
	}
	painter->can_blit_background = background_covers_target(painter) &&
		(plane->format == format ||
			(plane->format == PIXMAN_a8r8g8b8 && format == PIXMAN_x8r8g8b8));
	painter->background = (struct dmg_blit_source){DMG_BLIT_COPY, 0, plane->pixels, plane->stride};
}

enum dmg_status dmg_painter_init(
	struct dmg_painter *painter, struct dmg_layer *layer, pixman_image_t *target) {
	*painter = (struct dmg_painter){.layer = layer, .target.image = target};
	const enum dmg_status status = dmg_plane_from_image(&painter->target.plane, target);
	if (status != DMG_OK) {
		return status;
	}
	painter->bounds =
		(pixman_box32_t){0, 0, painter->target.plane.width, painter->target.plane.height};
	painter->target.can_blit = dmg_layer_can_blit(layer, painter->target.plane.format);
	init_background(painter);
	layer->stats = (struct dmg_paint_stats){.mode = DMG_PAINT_DAMAGE};
	return DMG_OK;
}

static void record_status(struct dmg_painter *painter, enum dmg_status status) {
	painter->status = painter->status != DMG_OK ? painter->status : status;
}

void dmg_painter_restore(struct dmg_painter *painter, struct dmg_boxes boxes) {
	const struct dmg_layer *layer = painter->layer;
	if (!background_covers_target(painter)) {
		record_status(
			painter, dmg_image_fill(painter->target.image, boxes, layer->background_color));
	}
	if (layer->background != NULL) {
		record_status(
			painter, dmg_image_blit(painter->target.image, boxes, layer->background, NULL, 0, 0));
	}
}

static void erase(struct dmg_painter *painter, const struct dmg_blit_rect *rects, size_t count) {
	if (painter->can_blit_background) {
		dmg_blit_rects_erase(painter->target.plane.pixels, painter->target.plane.stride, rects,
			count, &painter->background);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		const pixman_box32_t box = dmg_blit_rect_box(&rects[i]);
		dmg_painter_restore(painter, (struct dmg_boxes){&box, 1});
	}
}

void dmg_painter_draw(
	struct dmg_painter *painter, const struct dmg_blit_rect *rects, size_t count) {
	painter->layer->stats.drawn_sprites += count;
	record_status(painter, dmg_layer_draw_rects(painter->layer, &painter->target, rects, count));
}

/* Adds the sprites that the grid has found in a box to layer->batch. */
static bool batch_sprites(struct dmg_layer *layer, pixman_box32_t box) {
	dmg_layer_sort_slots(layer, layer->grid.found.items, layer->grid.found.count);
	if (!DMG_RESERVE(&layer->batch, layer->batch.count + layer->sorted.count)) {
		return false;
	}
	for (size_t i = 0; i < layer->sorted.count; i++) {
		const struct dmg_sprite *sprite = &layer->sprites.items[layer->sorted.items[i].value];
		layer->batch.items[layer->batch.count++] =
			dmg_sprite_blit_rect(sprite, dmg_box_intersect(sprite->bounds, box));
	}
	return true;
}

bool dmg_painter_paint_clip(
	struct dmg_painter *painter, struct dmg_boxes clip, struct dmg_clip_budget *budget) {
	struct dmg_layer *layer = painter->layer;
	if (clip.count > 0 &&
		(!dmg_layer_update_grid(layer, SIZE_MAX) || !DMG_RESERVE(&layer->batch, DMG_MIN_BATCH))) {
		return false;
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
			if (budget == NULL) {
				dmg_grid_search(&layer->grid, box);
			} else if (!dmg_clip_budget_search(
						   budget, box, (struct dmg_boxes){clip.items + next, clip.count - next})) {
				return false;
			}
			if (!batch_sprites(layer, box)) {
				return false;
			}
			boxes[count++] = box;
			layer->stats.restored_pixels += dmg_box_area(box);
		}
		dmg_painter_restore(painter, (struct dmg_boxes){boxes, count});
		dmg_painter_draw(painter, layer->batch.items, layer->batch.count);
	}
	return true;
}

void dmg_painter_paint_list(struct dmg_painter *painter, const struct dmg_blit_list *list,
	const struct dmg_blit_list *old) {
	struct dmg_paint_stats *stats = &painter->layer->stats;
	painter->target.writable_x2 = painter->bounds.x2;
	stats->mode = old != NULL ? DMG_PAINT_ERASE : DMG_PAINT_FULL;
	stats->restored_pixels = old != NULL ? old->area : dmg_box_area(painter->bounds);
	const bool erases_by_band = old != NULL && old->band_height == list->band_height &&
		old->band_ends.count == list->band_ends.count;
	if (old != NULL && !erases_by_band) {
		erase(painter, old->rects.items, old->rects.count);
	}

	// Restoring and drawing a band together loads each cache line once.
	size_t drawn = 0;
	size_t erased = 0;
	for (size_t band = 0; band < list->band_ends.count; band++) {
		if (old == NULL) {
			const int32_t top = (int32_t)band * list->band_height;
			const pixman_box32_t rows = {
				0, top, painter->bounds.x2, dmg_min(top + list->band_height, painter->bounds.y2)};
			dmg_painter_restore(painter, (struct dmg_boxes){&rows, 1});
		} else if (erases_by_band) {
			erase(painter, old->rects.items + erased, old->band_ends.items[band] - erased);
			erased = old->band_ends.items[band];
		}
		dmg_painter_draw(painter, list->rects.items + drawn, list->band_ends.items[band] - drawn);
		drawn = list->band_ends.items[band];
	}
}

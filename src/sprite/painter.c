/* The CPU painter: restores the background and draws the sprites, in a clip or everywhere. */
#include "sprite/painter.h"

#include "sprite/background.h"
#include "sprite/bands.h"
#include "sprite/blit_list.h"
#include "sprite/lookup.h"
#include "sprite/sources.h"

enum {
	/* Few enough boxes for their pixels to stay in the cache from restoring to drawing. */
	BOXES_PER_GROUP = 64,
	/* For lent threads, groups are collected until there are this many, or this many sprites. */
	MAX_GROUPS = 256,
	MAX_COLLECTED_RECTS = 32 * 1024,
};

enum dmg_status dmg_painter_init(
	struct dmg_painter *painter, struct dmg_layer *layer, pixman_image_t *target) {
	*painter = (struct dmg_painter){.layer = layer};
	struct dmg_plane *plane = &painter->target.plane;
	const enum dmg_status status = dmg_plane_from_image(plane, target);
	if (status != DMG_OK) {
		return status;
	}
	painter->bounds = (pixman_box32_t){0, 0, plane->width, plane->height};
	if (layer->quad_sprite_count > 0) {
		painter->target.samples = dmg_plan_samples(plane->format);
	}
	layer->stats = (struct dmg_paint_stats){.mode = DMG_PAINT_DAMAGE};
	return DMG_OK;
}

static void record_status(struct dmg_painter *painter, enum dmg_status status) {
	painter->status = painter->status != DMG_OK ? painter->status : status;
}

/* Whether the rectangles can be drawn. */
static bool prepare(struct dmg_painter *painter, const struct dmg_blit_rect *rects, size_t count) {
	record_status(painter,
		dmg_layer_prepare_sources(painter->layer, painter->target.plane.format, rects, count));
	return painter->status == DMG_OK;
}

void dmg_painter_restore(struct dmg_painter *painter, struct dmg_boxes boxes) {
	record_status(
		painter, dmg_layer_restore(painter->layer, &painter->target, boxes, painter->bounds));
}

void dmg_painter_draw(
	struct dmg_painter *painter, const struct dmg_blit_rect *rects, size_t count) {
	painter->layer->stats.drawn_sprites += count;
	if (prepare(painter, rects, count)) {
		painter->status = dmg_layer_draw_rects(painter->layer, &painter->target, rects, count);
	}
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

/*
 * Takes a group of boxes from the start of `rest`, and adds their sprites to layer->batch. False if
 * memory or the budget runs out.
 */
static bool collect_group(struct dmg_painter *painter, struct dmg_boxes *rest,
	struct dmg_clip_budget *budget, pixman_box32_t *extents) {
	struct dmg_layer *layer = painter->layer;
	const size_t first = layer->batch.count;
	*extents = DMG_BOX_EMPTY;
	for (size_t count = 0; rest->count > 0 && count < BOXES_PER_GROUP;
		 rest->items++, rest->count--) {
		const pixman_box32_t box = dmg_box_intersect(rest->items[0], painter->bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (budget == NULL) {
			dmg_grid_search(&layer->grid, box);
		} else if (!dmg_clip_budget_search(budget, box, *rest)) {
			return false;
		}
		if (!batch_sprites(layer, box)) {
			return false;
		}
		count++;
		*extents = dmg_box_union(*extents, box);
		layer->stats.restored_pixels += dmg_box_area(box);
	}
	layer->stats.drawn_sprites += layer->batch.count - first;
	return true;
}

bool dmg_painter_paint_clip(
	struct dmg_painter *painter, struct dmg_boxes clip, struct dmg_clip_budget *budget) {
	struct dmg_layer *layer = painter->layer;
	if (clip.count > 0 &&
		(!dmg_layer_update_grid(layer, SIZE_MAX) || !DMG_RESERVE(&layer->batch, DMG_MIN_BATCH))) {
		return false;
	}
	const size_t max_groups = layer->parallel.threads > 1 ? MAX_GROUPS : 1;
	while (clip.count > 0 && painter->status == DMG_OK) {
		struct dmg_clip_group groups[MAX_GROUPS];
		struct dmg_clip_work work = {.boxes = clip.items, .groups = groups};
		const uint64_t restored_before = layer->stats.restored_pixels;
		layer->batch.count = 0;
		do {
			pixman_box32_t extents;
			if (!collect_group(painter, &clip, budget, &extents)) {
				return false;
			}
			groups[work.group_count++] = (struct dmg_clip_group){
				(size_t)(clip.items - work.boxes), layer->batch.count, extents.y1, extents.y2};
		} while (clip.count > 0 && work.group_count < max_groups &&
			layer->batch.count < MAX_COLLECTED_RECTS);
		work.rects = layer->batch.items;
		work.area = layer->stats.restored_pixels - restored_before;
		if (work.area > 0 && prepare(painter, work.rects, layer->batch.count)) {
			painter->status = dmg_bands_paint_clip(layer, &painter->target, painter->bounds, &work);
		}
	}
	return true;
}

void dmg_painter_paint_list(struct dmg_painter *painter, const struct dmg_blit_list *list,
	const struct dmg_blit_list *old) {
	struct dmg_paint_stats *stats = &painter->layer->stats;
	painter->target.writable_x2 = painter->bounds.x2;
	stats->mode = old != NULL ? DMG_PAINT_ERASE : DMG_PAINT_FULL;
	stats->restored_pixels = old != NULL ? old->area : dmg_box_area(painter->bounds);
	stats->drawn_sprites += list->rects.count;
	if (prepare(painter, list->rects.items, list->rects.count)) {
		painter->status = dmg_bands_paint_list(painter->layer, &painter->target, list, old);
	}
}

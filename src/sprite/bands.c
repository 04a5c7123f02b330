/*
 * The sprites have been found, sorted and counted, and their sources prepared, before any band is
 * painted. So a task only reads the layer, and the threads affect no decision and no statistic.
 */
#include "sprite/bands.h"

#include "base/parallel.h"
#include "sprite/background.h"

enum {
	/* Work is counted in pixels copied. Less than this does not repay waking a thread. */
	MIN_WORK_PER_THREAD = 128 * 1024,
	WORK_PER_RECT = 48,
	WORK_PER_SAMPLED_PIXEL = 4,
	/* More would share uneven work better, but each band looks at every rectangle. */
	BANDS_PER_THREAD = 2,
	RECTS_AT_A_TIME = 128,
};

typedef enum dmg_status (*rect_function)(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count);

struct bands {
	const struct dmg_layer *layer;
	const struct dmg_sprite_target *target;
	/* What is cut into bands, and their height. */
	pixman_box32_t bounds;
	int32_t height;
	/* Either this or the lists. */
	const struct dmg_clip_work *work;
	const struct dmg_blit_list *list, *old;
};

static pixman_box32_t band_box(const struct bands *bands, int32_t band) {
	pixman_box32_t box = bands->bounds;
	box.y1 += band * bands->height;
	box.y2 = dmg_min(box.y1 + bands->height, box.y2);
	return box;
}

/* Stops counting once every thread has enough. */
static int32_t threads_for(
	const struct dmg_layer *layer, uint64_t work, const struct dmg_blit_rect *rects, size_t count) {
	if (layer->parallel.threads <= 1) {
		return 1;
	}
	const uint64_t enough = (uint64_t)layer->parallel.threads * MIN_WORK_PER_THREAD;
	work += (uint64_t)count * WORK_PER_RECT;
	for (size_t i = 0; i < count && work < enough; i++) {
		work += (uint64_t)rects[i].width * rects[i].height *
			(dmg_source_is_quad(rects[i].source) ? WORK_PER_SAMPLED_PIXEL : 1);
	}
	return work >= enough ? layer->parallel.threads
						  : dmg_max((int32_t)(work / MIN_WORK_PER_THREAD), 1);
}

/* Cuts the bounds into equal bands and paints them. */
static enum dmg_status paint_evenly(struct bands *bands, int32_t threads, dmg_band_function paint) {
	const int32_t rows = bands->bounds.y2 - bands->bounds.y1;
	if (threads == 1) {
		bands->height = rows;
		return paint(bands, 0, 0);
	}
	bands->height = (rows - 1) / (threads * BANDS_PER_THREAD) + 1;
	return dmg_parallel_bands(
		&bands->layer->parallel, threads, (rows - 1) / bands->height + 1, paint, bands);
}

/* Paints the parts of the rectangles that lie in the rows of a box. */
static enum dmg_status paint_rows(const struct bands *bands, rect_function paint,
	const struct dmg_blit_rect *rects, size_t count, pixman_box32_t box) {
	enum dmg_status status = DMG_OK;
	for (size_t next = 0; next < count && status == DMG_OK;) {
		struct dmg_blit_rect parts[RECTS_AT_A_TIME];
		size_t used = 0;
		// No branch depends on the rows, since it would mispredict.
		for (; next < count && used < RECTS_AT_A_TIME; next++) {
			const struct dmg_blit_rect *rect = &rects[next];
			const int32_t top = dmg_max(rect->y, box.y1);
			const int32_t bottom = dmg_min(rect->y + rect->height, box.y2);
			parts[used] = *rect;
			parts[used].y = (uint16_t)top;
			parts[used].height = (uint16_t)(bottom - top);
			parts[used].source_y = (uint16_t)(rect->source_y + top - rect->y);
			used += top < bottom;
		}
		status = paint(bands->layer, bands->target, parts, used);
	}
	return status;
}

static enum dmg_status paint_clip_band(void *context, int32_t worker, int32_t band) {
	(void)worker;
	const struct bands *bands = context;
	const struct dmg_clip_work *work = bands->work;
	const pixman_box32_t box = band_box(bands, band);
	enum dmg_status status = DMG_OK;
	struct dmg_clip_group last = {0};
	for (size_t i = 0; i < work->group_count && status == DMG_OK; last = work->groups[i++]) {
		const struct dmg_clip_group *group = &work->groups[i];
		if (group->y2 <= box.y1 || group->y1 >= box.y2) {
			continue;
		}
		const struct dmg_boxes boxes = {
			work->boxes + last.boxes_end, group->boxes_end - last.boxes_end};
		const struct dmg_blit_rect *rects = work->rects + last.rects_end;
		const size_t count = group->rects_end - last.rects_end;
		status = dmg_layer_restore(bands->layer, bands->target, boxes, box);
		if (status == DMG_OK) {
			status = group->y1 >= box.y1 && group->y2 <= box.y2
				? dmg_layer_draw_rects(bands->layer, bands->target, rects, count)
				: paint_rows(bands, dmg_layer_draw_rects, rects, count, box);
		}
	}
	return status;
}

enum dmg_status dmg_bands_paint_clip(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, pixman_box32_t bounds,
	const struct dmg_clip_work *work) {
	struct bands bands = {.layer = layer, .target = target, .work = work};
	bands.bounds = (pixman_box32_t){bounds.x1, bounds.y2, bounds.x2, bounds.y1};
	for (size_t i = 0; i < work->group_count; i++) {
		bands.bounds.y1 = dmg_min(bands.bounds.y1, work->groups[i].y1);
		bands.bounds.y2 = dmg_max(bands.bounds.y2, work->groups[i].y2);
	}
	const struct dmg_clip_group *last = &work->groups[work->group_count - 1];
	return paint_evenly(
		&bands, threads_for(layer, work->area, work->rects, last->rects_end), paint_clip_band);
}

static enum dmg_status paint_part_of_list(const struct bands *bands, rect_function paint,
	const struct dmg_blit_list *list, int32_t band) {
	const struct dmg_blit_rect *rects = list->rects.items;
	if (list->band_height != bands->height) {
		return paint_rows(bands, paint, rects, list->rects.count, band_box(bands, band));
	}
	const uint32_t first = band > 0 ? list->band_ends.items[band - 1] : 0;
	return paint(bands->layer, bands->target, rects + first, list->band_ends.items[band] - first);
}

/* Restoring and drawing a band together loads each cache line once. */
static enum dmg_status paint_list_band(void *context, int32_t worker, int32_t band) {
	(void)worker;
	const struct bands *bands = context;
	const pixman_box32_t box = band_box(bands, band);
	const enum dmg_status status = bands->old != NULL
		? paint_part_of_list(bands, dmg_layer_erase_rects, bands->old, band)
		: dmg_layer_restore(bands->layer, bands->target, (struct dmg_boxes){&box, 1}, box);
	return status == DMG_OK ? paint_part_of_list(bands, dmg_layer_draw_rects, bands->list, band)
							: status;
}

enum dmg_status dmg_bands_paint_list(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_list *list,
	const struct dmg_blit_list *old) {
	struct bands bands = {layer, target, list->bounds, list->band_height, NULL, list, old};
	const uint64_t restoring = old != NULL ? old->area + (uint64_t)old->rects.count * WORK_PER_RECT
										   : dmg_box_area(list->bounds);
	const int32_t threads = threads_for(layer, restoring, list->rects.items, list->rects.count);
	if (list->band_ends.count == 1 || (old != NULL && old->band_ends.count == 1)) {
		return paint_evenly(&bands, threads, paint_list_band);
	}
	return dmg_parallel_bands(
		&layer->parallel, threads, (int32_t)list->band_ends.count, paint_list_band, &bands);
}

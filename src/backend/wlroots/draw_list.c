/*
 * Painting draws one after another takes each pixel through memory once for every layer. So where
 * large boxes overlap, all draws are painted in one band of rows, which stays in cache, before the
 * next. Elsewhere each draw is one call, which lets the core stream a large one past the cache.
 * What a large opaque box covers is left out of the draws below it.
 */
#include "draw_list.h"

enum {
	/* A smaller box is painted in less time than planning for it could save. */
	MIN_LARGE_AREA = 128 * 128,
	/* Bounds the work of planning. Further boxes are only painted. */
	MAX_LARGE_BOXES = 32,
	/* Fits in L2. Smaller bands lose more to the cost of each call than they gain. */
	BAND_PIXELS = 96 * 1024,
	/* Bands are a multiple of this, in which a rotation reads whole cache lines. */
	BAND_ROWS = 16,
};

struct large_box {
	pixman_box32_t box;
	size_t entry;
	bool is_opaque;
};

struct plan {
	/* From the topmost draw down. */
	struct large_box large[MAX_LARGE_BOXES];
	size_t large_count;
	/* The bounding box of where large boxes are blended over others. */
	pixman_box32_t stacked;
};

bool dmg_wlr_draw_list_add(struct dmg_wlr_draw_list *list, const struct dmg_wlr_draw *draw,
	struct dmg_boxes clip, pixman_box32_t target_bounds) {
	struct dmg_box_array *boxes = &list->boxes;
	if (!DMG_RESERVE(&list->entries, list->entries.count + 1) ||
		!DMG_RESERVE(boxes, boxes->count + clip.count)) {
		return false;
	}
	const pixman_box32_t bounds = dmg_box_intersect(draw->box, target_bounds);
	const size_t first = boxes->count;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (!dmg_box_is_empty(box)) {
			boxes->items[boxes->count++] = box;
		}
	}
	if (boxes->count > first) {
		list->entries.items[list->entries.count++] =
			(struct dmg_wlr_entry){*draw, first, boxes->count - first};
	}
	return true;
}

static bool is_large(pixman_box32_t box) {
	return !dmg_box_is_empty(box) && dmg_box_area(box) >= MIN_LARGE_AREA;
}

/* Boxes come from the top down, and those of one draw are disjoint. */
static void add_large_box(struct plan *plan, struct large_box lower) {
	for (size_t i = 0; i < plan->large_count; i++) {
		const pixman_box32_t overlap = dmg_box_intersect(plan->large[i].box, lower.box);
		if (!plan->large[i].is_opaque && is_large(overlap)) {
			plan->stacked = dmg_box_union(plan->stacked, overlap);
		}
	}
	if (plan->large_count < MAX_LARGE_BOXES) {
		plan->large[plan->large_count++] = lower;
	}
}

static void make_plan(struct plan *plan, struct dmg_wlr_draw_list *list) {
	plan->large_count = 0;
	plan->stacked = DMG_BOX_EMPTY;
	for (size_t i = list->entries.count; i-- > 0;) {
		struct dmg_wlr_entry *entry = &list->entries.items[i];
		if (!dmg_wlr_draw_is_visible(&entry->draw)) {
			entry->box_count = 0;
		}
		for (size_t j = 0; j < entry->box_count; j++) {
			const pixman_box32_t box = list->boxes.items[entry->first_box + j];
			if (is_large(box)) {
				add_large_box(
					plan, (struct large_box){box, i, dmg_wlr_draw_is_opaque(&entry->draw)});
			}
		}
	}
}

/* Sets the list's clip to what an entry has in a box, but not in `hole` or under an opaque box. */
static bool select_clip(struct dmg_wlr_draw_list *list, const struct plan *plan, size_t index,
	pixman_box32_t bounds, pixman_box32_t hole) {
	const struct dmg_wlr_entry *entry = &list->entries.items[index];
	const pixman_box32_t *boxes = &list->boxes.items[entry->first_box];
	struct dmg_box_array *clip = &list->clip;
	clip->count = 0;
	for (size_t i = 0; i < entry->box_count && boxes[i].y1 < bounds.y2; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes[i], bounds);
		if (!dmg_box_is_empty(box)) {
			if (!DMG_RESERVE(clip, clip->count + 4)) {
				return false;
			}
			clip->count += dmg_box_subtract(clip->items + clip->count, box, hole);
		}
	}
	for (size_t i = 0; i < plan->large_count && plan->large[i].entry > index; i++) {
		if (plan->large[i].is_opaque) {
			dmg_box_array_subtract(clip, plan->large[i].box);
		}
	}
	return true;
}

static enum dmg_status paint_part(struct dmg_wlr_draw_list *list, const struct plan *plan,
	pixman_image_t *target, struct dmg_wlr_tile *tile, pixman_box32_t bounds, pixman_box32_t hole) {
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < list->entries.count && status == DMG_OK; i++) {
		if (!select_clip(list, plan, i, bounds, hole)) {
			status = DMG_ERROR_NO_MEMORY;
		} else if (list->clip.count > 0) {
			status = dmg_wlr_draw_paint(
				&list->entries.items[i].draw, target, dmg_box_array_view(&list->clip), tile);
		}
	}
	return status;
}

enum dmg_status dmg_wlr_draw_list_paint(
	struct dmg_wlr_draw_list *list, pixman_image_t *target, struct dmg_wlr_tile *tile) {
	struct plan plan;
	make_plan(&plan, list);
	const pixman_box32_t everything = {0, 0, INT32_MAX, INT32_MAX};
	enum dmg_status status = paint_part(list, &plan, target, tile, everything, plan.stacked);
	if (!dmg_box_is_empty(plan.stacked)) {
		pixman_box32_t band = plan.stacked;
		const int32_t rows = dmg_max(BAND_PIXELS / BAND_ROWS / (band.x2 - band.x1), 1) * BAND_ROWS;
		for (; band.y1 < plan.stacked.y2 && status == DMG_OK; band.y1 = band.y2) {
			band.y2 = dmg_min(band.y1 + rows, plan.stacked.y2);
			status = paint_part(list, &plan, target, tile, band, DMG_BOX_EMPTY);
		}
	}
	list->entries.count = list->boxes.count = 0;
	if (dmg_trim_is_due(&list->frames)) {
		DMG_TRIM(&list->entries);
		DMG_TRIM(&list->boxes);
		DMG_TRIM_SCRATCH(&list->clip);
	}
	return status;
}

void dmg_wlr_draw_list_finish(struct dmg_wlr_draw_list *list) {
	free(list->entries.items);
	free(list->boxes.items);
	free(list->clip.items);
}

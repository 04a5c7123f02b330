/* Chooses the paint mode, and remembers where each buffer has sprites to erase. */
#include "history/tracker.h"
#include "sprite/blit_list.h"
#include "sprite/lookup.h"
#include "sprite/plain.h"
#include "sprite/trim.h"

enum {
	MAX_BACKOFF_FRAMES = 15
};

/* The share of a full repaint that may be added to it, to build the grid for later frames. */
static const double grid_share = 0.06;

static uint64_t other_add_count(const struct dmg_layer *layer) {
	return dmg_accumulator_add_count(layer->damage) - layer->sprite_add_count;
}

/*
 * Returns the list that the frame's buffer shows, or NULL, and marks it stale. Damage not due to
 * sprites (a new background, a resize, an abort, the caller's own) makes every list stale.
 */
static struct dmg_blit_list *take_shown_list(
	struct dmg_layer *layer, const struct dmg_frame *frame) {
	const uint64_t this_frame = dmg_frame_number(frame);
	struct dmg_blit_list *shown = NULL;
	for (size_t i = 0; i < DMG_BLIT_LISTS; i++) {
		struct dmg_blit_list *list = &layer->blit_lists[i];
		if (list->other_add_count != other_add_count(layer) || list->frame == this_frame) {
			list->frame = 0;
		} else if (list->frame == dmg_frame_buffer_contents(frame) && list->frame != 0) {
			list->frame = 0;
			shown = list;
		}
	}
	return shown;
}

/* Builds the list of the current sprites, replacing the oldest one. */
static struct dmg_blit_list *build_list(
	struct dmg_painter *painter, const struct dmg_blit_list *in_use) {
	struct dmg_blit_list *const lists = painter->layer->blit_lists;
	struct dmg_blit_list *oldest = in_use == &lists[0] ? &lists[1] : &lists[0];
	for (size_t i = 1; i < DMG_BLIT_LISTS; i++) {
		if (&lists[i] != in_use && lists[i].frame < oldest->frame) {
			oldest = &lists[i];
		}
	}
	return dmg_blit_list_build(oldest, painter->layer, painter->bounds) ? oldest : NULL;
}

static struct dmg_blit_list *paint_everything(
	struct dmg_painter *painter, const struct dmg_blit_list *shown) {
	struct dmg_blit_list *list = build_list(painter, shown);
	if (list != NULL) {
		dmg_painter_paint_list(painter, list, shown);
	} else {
		painter->layer->stats = (struct dmg_paint_stats){.mode = DMG_PAINT_FULL};
		dmg_painter_paint_plainly(painter, (struct dmg_boxes){&painter->bounds, 1});
	}
	return list;
}

static void paint_clip(struct dmg_painter *painter, struct dmg_boxes clip) {
	if (clip.count == 1 && dmg_box_contains(clip.items[0], painter->bounds)) {
		paint_everything(painter, NULL);
		painter->layer->stats.mode = DMG_PAINT_DAMAGE;
	} else if (!dmg_painter_paint_clip(painter, clip, NULL)) {
		dmg_painter_paint_plainly(painter, clip);
	}
}

enum dmg_status dmg_layer_paint(
	struct dmg_layer *layer, pixman_image_t *target, struct dmg_boxes clip) {
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_painter painter;
	const enum dmg_status status = dmg_painter_init(&painter, layer, target);
	if (status != DMG_OK) {
		return status;
	}
	dmg_layer_trim_for_paint(layer);
	paint_clip(&painter, clip);
	return painter.status;
}

/*
 * Whether painting only the repaint, at this cost, stays below `limit`. If the stale grid is all
 * that prevents it, a part of that is built.
 */
static bool repaint_is_cheaper(struct dmg_painter *painter, double cost, double limit) {
	struct dmg_layer *layer = painter->layer;
	// An empty repaint needs no grid.
	const double grid = cost > 0 ? dmg_cost_of_grid(layer) : 0;
	// The attempt may yet be given up, so at most half of the limit is risked on the grid.
	if (cost + grid < limit && grid < limit / 2) {
		return true;
	}
	if (cost < limit / 2 && dmg_layer_grid_is_churning(layer)) {
		// A part would be stale by the next frame, unless that changes less.
		layer->grid_changes = 0;
	} else if (cost < limit / 2) {
		const double stale = (double)(layer->sprites.count - layer->slots_in_grid);
		(void)dmg_layer_update_grid(layer, (size_t)(stale * grid_share * limit / grid) + 1);
	}
	return false;
}

/* Whether it painted the repaint, which it gives up once that is seen to cost more than `limit`. */
static bool try_repaint(struct dmg_painter *painter, struct dmg_frame *frame,
	const struct dmg_cost_model *model, struct dmg_box_sums guess, double limit) {
	struct dmg_backoff *backoff = &painter->layer->backoff;
	const double cost = dmg_cost_of_clip(model, guess);
	if (backoff->frames_left > 0 && cost > backoff->cost / 2) {
		backoff->frames_left--;
		return false;
	}
	// The guess comes first, since even reading the repaint takes time in proportion to its boxes.
	if (!repaint_is_cheaper(painter, cost, limit)) {
		return false;
	}
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	const struct dmg_box_sums sums = dmg_box_sums_of(repaint);
	struct dmg_clip_budget budget = dmg_clip_budget_start(painter->layer, model, sums);
	if (repaint_is_cheaper(painter, dmg_cost_of_clip(model, sums), limit) &&
		dmg_painter_paint_clip(painter, repaint, &budget)) {
		*backoff = (struct dmg_backoff){0};
		return true;
	}
	*backoff = (struct dmg_backoff){cost, backoff->next_frames,
		(uint32_t)dmg_min(2 * (int32_t)backoff->next_frames + 1, MAX_BACKOFF_FRAMES)};
	return false;
}

static struct dmg_blit_list *paint_cheapest(
	struct dmg_painter *painter, struct dmg_frame *frame, const struct dmg_blit_list *shown) {
	struct dmg_layer *layer = painter->layer;
	const struct dmg_cost_model model = dmg_cost_model_of(layer, &painter->target, painter->bounds);
	// A grid too dear for one frame is built along with the sprites, which cost far more to add.
	if (layer->added_sprites > layer->sprites.count / 2 &&
		dmg_cost_of_grid(layer) > model.full / 2) {
		(void)dmg_layer_update_grid(layer, SIZE_MAX);
	}
	const struct dmg_box_sums guess = dmg_box_sums_guess(dmg_frame_estimate(frame));
	const double erasing = dmg_cost_of_erasing(&model, shown);
	const bool would_erase = erasing < model.full && erasing < dmg_cost_of_clip(&model, guess);
	if (would_erase && shown != NULL) {
		return paint_everything(painter, shown);
	}
	const double limit = model.full - (would_erase ? model.listing : 0);
	if (try_repaint(painter, frame, &model, guess, limit)) {
		return would_erase ? build_list(painter, NULL) : NULL;
	}
	return paint_everything(painter, NULL);
}

/* Paints, and returns the list of what the buffer now shows if a later frame may want to erase. */
static struct dmg_blit_list *paint_in_mode(
	struct dmg_painter *painter, struct dmg_frame *frame, enum dmg_paint_mode mode) {
	const struct dmg_blit_list *shown = take_shown_list(painter->layer, frame);
	if (shown != NULL && !dmg_box_equal(shown->bounds, painter->bounds)) {
		shown = NULL;
	}
	if (mode == DMG_PAINT_AUTO) {
		return paint_cheapest(painter, frame, shown);
	}
	if (mode != DMG_PAINT_DAMAGE) {
		return paint_everything(painter, mode == DMG_PAINT_ERASE ? shown : NULL);
	}
	paint_clip(painter, dmg_frame_repaint(frame));
	return NULL;
}

enum dmg_status dmg_layer_paint_frame(struct dmg_layer *layer, pixman_image_t *target,
	struct dmg_frame *frame, enum dmg_paint_mode mode) {
	if (frame == NULL || !dmg_frame_is_open(frame)) {
		return DMG_ERROR_NO_FRAME;
	}
	if (dmg_tracker_damage(dmg_frame_tracker(frame)) != layer->damage ||
		!dmg_frame_is_buffered(frame) || (uint32_t)mode > DMG_PAINT_DAMAGE) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_painter painter;
	const enum dmg_status status = dmg_painter_init(&painter, layer, target);
	if (status != DMG_OK) {
		return status;
	}
	dmg_layer_trim_for_paint(layer);
	painter.bounds = dmg_box_intersect(painter.bounds, dmg_accumulator_bounds(layer->damage));
	struct dmg_blit_list *list = paint_in_mode(&painter, frame, mode);
	layer->added_sprites = 0;
	// After a change since the frame began, the buffer may show a mixture of before and after.
	if (list != NULL && painter.status == DMG_OK && dmg_accumulator_is_empty(layer->damage)) {
		list->frame = dmg_frame_number(frame);
		list->other_add_count = other_add_count(layer);
	}
	return painter.status;
}

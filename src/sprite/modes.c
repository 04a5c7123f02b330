/* Chooses the paint mode, and remembers where each buffer has sprites to erase. */
#include "history/tracker.h"
#include "sprite/blit_list.h"
#include "sprite/painter.h"

/* Rough costs in nanoseconds, from timing particles on 1080p. Only their ratios matter. */
static const double copied_pixel = 0.17;
static const double filled_pixel = 0.09;
static const double blitted_pixel = 0.3;
static const double erased_sprite = 14;
static const double drawn_sprite = 14;
static const double quad_setup = 100;
static const double sampled_pixel = 1.2;
static const double repainted_box = 110;
/* A sprite in the repaint must also be found, sorted and cut into pieces. */
static const double clipped_sprite_factor = 3;
/* Sprites are denser in the repaint than elsewhere, since they cause it. */
static const double clipped_pixel_factor = 1.5;

struct costs {
	double full, erase, damage;
};

static struct costs estimate_costs(
	const struct dmg_painter *painter, const struct dmg_frame *frame) {
	const struct dmg_layer *layer = painter->layer;
	const struct dmg_damage_estimate repaint = dmg_frame_estimate(frame);
	const double pixels = (double)dmg_box_area(painter->bounds);
	const double restored_pixel = layer->background != NULL ? copied_pixel : filled_pixel;
	const double blitting = (double)layer->sprite_area * blitted_pixel;
	const double mean_area =
		layer->sprite_count > 0 ? (double)layer->sprite_area / layer->sprite_count : 0;
	const double sampling = layer->quad_sprite_count * (quad_setup + mean_area * sampled_pixel);
	const double drawing = layer->sprite_count * drawn_sprite + blitting + sampling;
	const double clipped_drawing = layer->sprite_count * drawn_sprite * clipped_sprite_factor +
		(blitting + sampling) * clipped_pixel_factor;
	const double share = (double)repaint.area < pixels ? (double)repaint.area / pixels : 1;
	return (struct costs){
		.full = pixels * restored_pixel + drawing,
		.erase = layer->sprite_count * erased_sprite + blitting + drawing,
		.damage = (double)repaint.boxes * repainted_box +
			share * (pixels * restored_pixel + clipped_drawing),
	};
}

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
	if (list == NULL) {
		painter->status = DMG_ERROR_NO_MEMORY;
	} else {
		dmg_painter_paint_list(painter, list, shown);
	}
	return list;
}

static void paint_clip(struct dmg_painter *painter, struct dmg_boxes clip) {
	if (clip.count == 1 && dmg_box_contains(clip.items[0], painter->bounds)) {
		paint_everything(painter, NULL);
		painter->layer->stats.mode = DMG_PAINT_DAMAGE;
	} else {
		dmg_painter_paint_clip(painter, clip);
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
	paint_clip(&painter, clip);
	return painter.status;
}

/* Paints, and returns the list of what the buffer now shows if a later frame may want to erase. */
static struct dmg_blit_list *paint_in_mode(
	struct dmg_painter *painter, struct dmg_frame *frame, enum dmg_paint_mode mode) {
	const struct dmg_blit_list *shown = take_shown_list(painter->layer, frame);
	if (shown != NULL && !dmg_box_equal(shown->bounds, painter->bounds)) {
		shown = NULL;
	}
	bool would_erase = false;
	if (mode == DMG_PAINT_AUTO) {
		const struct costs costs = estimate_costs(painter, frame);
		would_erase = costs.erase < costs.full && costs.erase < costs.damage;
		mode = costs.damage < costs.full ? DMG_PAINT_DAMAGE : DMG_PAINT_FULL;
		mode = would_erase && shown != NULL ? DMG_PAINT_ERASE : mode;
	}
	if (mode != DMG_PAINT_DAMAGE) {
		return paint_everything(painter, mode == DMG_PAINT_ERASE ? shown : NULL);
	}
	paint_clip(painter, dmg_frame_repaint(frame));
	return would_erase ? build_list(painter, NULL) : NULL;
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
	painter.bounds = dmg_box_intersect(painter.bounds, dmg_accumulator_bounds(layer->damage));
	struct dmg_blit_list *list = paint_in_mode(&painter, frame, mode);
	// After a change since the frame began, the buffer may show a mixture of before and after.
	if (list != NULL && painter.status == DMG_OK && dmg_accumulator_is_empty(layer->damage)) {
		list->frame = dmg_frame_number(frame);
		list->other_add_count = other_add_count(layer);
	}
	return painter.status;
}

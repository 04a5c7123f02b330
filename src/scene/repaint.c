/*
 * A frame is painted in the first of these ways that is cheap enough and finds its memory:
 *
 *   1. The repaint, if it saves more than it adds even where the scene is only one layer deep.
 *   2. The repaint, if it costs less than a plan of everything turns out to.
 *   3. The repaint rounded out to large tiles, likewise.
 *   4. Everything.
 *   5. Everything, leaf by leaf from the bottom up, which needs no plan.
 */
#include "scene/repaint.h"

#include "scene/mask.h"
#include "scene/tree.h"

enum {
	COARSE_TILE_SIZE = 32,
	/* A repaint of fewer boxes is cheap to read out, so it is measured and not estimated. */
	MANY_BOXES = 256,
};

void dmg_repainter_finish(struct dmg_repainter *repainter) {
	dmg_planner_finish(&repainter->planner);
	dmg_scene_painter_finish(&repainter->painter);
	dmg_accumulator_destroy(repainter->coarse);
}

void dmg_repainter_trim(struct dmg_repainter *repainter) {
	dmg_planner_trim(&repainter->planner);
	dmg_scene_painter_trim(&repainter->painter);
	dmg_accumulator_trim(repainter->coarse);
}

static const struct dmg_view *view_of(const struct dmg_repainter *repainter) {
	return repainter->planner.culler->view;
}

static enum dmg_status paint_leaf(
	struct dmg_repainter *repainter, struct dmg_node *leaf, pixman_box32_t box) {
	// Only a caller draws in an outset. Without it, the blend clip is the backdrop clip too.
	const struct dmg_projection *projection = dmg_view_projection(view_of(repainter), leaf);
	const bool has_outset = leaf->kind == DMG_NODE_DRAWN && projection->outset > 0;
	if (projection->backdrop_radius > 0 && (has_outset || leaf->backdrop_region != NULL)) {
		return DMG_ERROR_NO_MEMORY;
	}
	box = has_outset ? box : dmg_box_intersect(box, projection->box);
	struct dmg_leaf_boxes boxes;
	dmg_view_leaf_boxes(view_of(repainter), leaf, box, &boxes);
	if (boxes.count == 0) {
		return DMG_OK;
	}
	struct dmg_planned_draw planned;
	dmg_planned_draw_init(&planned, view_of(repainter), leaf);
	planned.draw.opaque_clip = (struct dmg_boxes){boxes.items, boxes.opaque_count};
	planned.draw.blend_clip =
		(struct dmg_boxes){boxes.items + boxes.opaque_count, boxes.count - boxes.opaque_count};
	if (projection->backdrop_radius > 0) {
		planned.draw.backdrop_clip = planned.draw.blend_clip;
	} else if (projection->is_on_plane) {
		planned.draw.blend_clip = (struct dmg_boxes){0};
	}
	return dmg_scene_painter_draw(&repainter->painter, &planned.draw);
}

static enum dmg_status paint_subtree(
	struct dmg_repainter *repainter, struct dmg_node *node, pixman_box32_t box) {
	if (node->mask != NULL && node->mask->current.inherited.opacity != 0 &&
		(dmg_mask_is_faded(node->mask) || node->corner_radius > 0)) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (dmg_node_is_leaf(node)) {
		return paint_leaf(repainter, node, box);
	}
	enum dmg_status status = DMG_OK;
	for (struct dmg_node *child = NULL;
		 status == DMG_OK && (child = dmg_tree_next_child(node, child)) != NULL;) {
		status = paint_subtree(repainter, child, box);
	}
	return status;
}

static enum dmg_status paint_without_plan(struct dmg_repainter *repainter, struct dmg_boxes clip) {
	const struct dmg_view *view = view_of(repainter);
	// A blur needs its backdrop painted outside the clip, and memory to restore those pixels.
	if (!dmg_list_empty(&view->scene->blurs) &&
		(clip.count != 1 || !dmg_box_contains(clip.items[0], view->bounds))) {
		return DMG_ERROR_NO_MEMORY;
	}
	enum dmg_status status =
		dmg_image_fill(repainter->painter.image, clip, view->scene->background);
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		status = paint_subtree(repainter, view->scene->root, clip.items[i]);
	}
	return status;
}

static enum dmg_status paint_culled(struct dmg_repainter *repainter) {
	return dmg_planner_build(&repainter->planner)
		? dmg_scene_painter_paint(&repainter->painter, &repainter->planner.plan)
		: DMG_ERROR_NO_MEMORY;
}

enum dmg_status dmg_repaint_clip(struct dmg_repainter *repainter, struct dmg_boxes clip) {
	const enum dmg_status status = dmg_cull(repainter->planner.culler, clip, DMG_CULL_TO_PAINT)
		? paint_culled(repainter)
		: DMG_ERROR_NO_MEMORY;
	return status == DMG_ERROR_NO_MEMORY ? paint_without_plan(repainter, clip) : status;
}

static bool cull_coarse_tiles(
	struct dmg_repainter *repainter, struct dmg_boxes repaint, int64_t full_cost) {
	const pixman_box32_t bounds = view_of(repainter)->bounds;
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = 1, .tile_size = COARSE_TILE_SIZE};
	const enum dmg_status status = repainter->coarse == NULL
		? dmg_accumulator_create_owned(bounds.x2, bounds.y2, &options, &repainter->coarse)
		: dmg_accumulator_resize(repainter->coarse, bounds.x2, bounds.y2);
	if (status != DMG_OK) {
		return false;
	}
	dmg_accumulator_hint_count(repainter->coarse, repaint.count);
	dmg_accumulator_add_boxes(repainter->coarse, repaint);
	const struct dmg_boxes tiles = dmg_accumulator_boxes(repainter->coarse);
	const bool is_culled =
		dmg_one_layer_cost(tiles) <= dmg_view_pixels(view_of(repainter)) * 5 / 8 &&
		dmg_cull_if_cheaper(repainter->planner.culler, tiles, full_cost);
	dmg_accumulator_clear(repainter->coarse);
	return is_culled;
}

/* Whether the repaint looks too densely scattered to be worth reading out. Overlaps count twice. */
static bool is_dense_everywhere(const struct dmg_view *view, const struct dmg_frame *frame) {
	const struct dmg_damage_estimate estimate = dmg_frame_estimate(frame);
	const uint64_t pixels = dmg_box_area(view->bounds);
	return estimate.boxes > MANY_BOXES && dmg_box_area(estimate.extents) > pixels - pixels / 4 &&
		estimate.boxes * 2 * DMG_BOX_COST + estimate.area / 2 > pixels;
}

/* Leaves in the culler what is cheapest to paint. False if out of memory. */
static bool cull_frame(struct dmg_repainter *repainter, struct dmg_frame *frame) {
	struct dmg_culler *culler = repainter->planner.culler;
	const struct dmg_boxes all = {&culler->view->bounds, 1};
	const int64_t pixels = dmg_view_pixels(culler->view);
	const int64_t sparse = pixels * 7 / 8;
	const bool looks_dense = is_dense_everywhere(culler->view, frame);
	if (!looks_dense && dmg_one_layer_cost(dmg_frame_repaint(frame)) <= sparse &&
		dmg_cull_if_cheaper(culler, dmg_frame_repaint(frame), 0)) {
		return true;
	}
	if (!dmg_cull(culler, all, DMG_CULL_TO_PAINT)) {
		return false;
	}
	// Trying again means culling again, which must be little beside the painting.
	const int64_t full_cost = dmg_culler_paint_cost(culler, 0, 0);
	if (culler->work > full_cost / 16 || (looks_dense && full_cost < 4 * pixels)) {
		return true;
	}
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	const uint32_t serial = culler->serial;
	return (full_cost > 2 * pixels && dmg_one_layer_cost(repaint) <= sparse &&
			   dmg_cull_if_cheaper(culler, repaint, full_cost)) ||
		(repaint.count > 1 && cull_coarse_tiles(repainter, repaint, full_cost)) ||
		culler->serial == serial || dmg_cull(culler, all, DMG_CULL_TO_PAINT);
}

enum dmg_status dmg_repaint_frame(struct dmg_repainter *repainter, struct dmg_frame *frame) {
	const enum dmg_status status =
		cull_frame(repainter, frame) ? paint_culled(repainter) : DMG_ERROR_NO_MEMORY;
	return status == DMG_ERROR_NO_MEMORY
		? dmg_repaint_clip(repainter, (struct dmg_boxes){&view_of(repainter)->bounds, 1})
		: status;
}

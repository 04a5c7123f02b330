/* The public functions of outputs, and the two functions of a scene that touch all its outputs. */
#include <damage/output.h>

#include "accumulator/accumulator.h"
#include "history/tracker.h"
#include "region/transform.h"
#include "scene/painter.h"
#include "scene/plan.h"
#include "scene/spread.h"
#include "scene/surface_node.h"
#include "scene/tree.h"
#include "scene/update.h"

enum {
	MIN_SCALE = 12,
	MAX_SCALE = 1920,
	/* Visibility queries of up to this many occlusion steps do not count against the budget. */
	CHEAP_QUERY = 2000,
};

struct dmg_output {
	struct dmg_view view;
	struct dmg_planner planner;
	/* NULL until the first dmg_output_paint(). */
	struct dmg_scene_painter *painter;
	/* Occlusion steps that expensive queries have taken since the last update or plan. */
	int64_t query_work;
};

enum dmg_status dmg_output_create(
	struct dmg_scene *scene, struct dmg_tracker *tracker, struct dmg_output **out) {
	if (scene == NULL || tracker == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_output *output = calloc(1, sizeof(*output));
	if (output == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_view_init(&output->view, scene, dmg_tracker_damage(tracker));
	output->planner.view = &output->view;
	dmg_accumulator_add_all(output->view.damage);
	*out = output;
	return DMG_OK;
}

void dmg_output_destroy(struct dmg_output *output) {
	if (output == NULL) {
		return;
	}
	dmg_scene_painter_destroy(output->painter);
	dmg_planner_finish(&output->planner);
	dmg_view_finish(&output->view);
	free(output);
}

void dmg_scene_destroy(struct dmg_scene *scene) {
	if (scene == NULL) {
		return;
	}
	for (struct dmg_list *link = scene->views.next; link != &scene->views;) {
		struct dmg_output *output = dmg_container_of(link, struct dmg_output, view.link);
		link = link->next;
		dmg_output_destroy(output);
	}
	dmg_scene_free(scene);
}

void dmg_scene_set_background(struct dmg_scene *scene, pixman_color_t color) {
	if (memcmp(&scene->background, &color, sizeof(color)) == 0) {
		return;
	}
	scene->background = color;
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		dmg_accumulator_add_all(dmg_view_from_link(link)->damage);
	}
}

void dmg_output_move(struct dmg_output *output, int32_t x, int32_t y) {
	if (output->view.x != x || output->view.y != y) {
		output->view.x = x;
		output->view.y = y;
		dmg_accumulator_add_all(output->view.damage);
	}
}

enum dmg_status dmg_output_set_transform(struct dmg_output *output, enum dmg_transform transform) {
	if (!dmg_transform_is_valid(transform)) {
		return DMG_ERROR_INVALID;
	}
	if (output->view.transform != transform) {
		output->view.transform = transform;
		dmg_accumulator_add_all(output->view.damage);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_set_scale(struct dmg_output *output, int32_t scale_120) {
	if (scale_120 < MIN_SCALE || scale_120 > MAX_SCALE) {
		return DMG_ERROR_INVALID;
	}
	if (output->view.scale != scale_120) {
		output->view.scale = scale_120;
		dmg_accumulator_add_all(output->view.damage);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_update(struct dmg_output *output) {
	const enum dmg_status status = dmg_scene_update(output->view.scene);
	output->query_work = 0;
	return status == DMG_OK && dmg_accumulator_is_empty(output->view.damage) ? DMG_IDLE : status;
}

static bool shows_subtree(struct dmg_view *view, const struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		const pixman_box32_t footprint = dmg_view_project(view, &node->current).footprint;
		return !dmg_spread_damage(view, footprint, node->z_first) || view->spread.count > 0;
	}
	for (const struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		if (shows_subtree(view, child)) {
			return true;
		}
	}
	return false;
}

/* A compositor queries every surface, so a frame's expensive queries share one budget. */
static bool query_visibility(struct dmg_output *output, const struct dmg_node *node) {
	const int64_t budget = DMG_OCCLUSION_BUDGET - output->query_work;
	output->view.occlusion.budget = budget;
	const bool is_shown = shows_subtree(&output->view, node);
	const int64_t work = budget - output->view.occlusion.budget;
	output->query_work += work > CHEAP_QUERY ? work : 0;
	return is_shown;
}

bool dmg_output_shows_node(struct dmg_output *output, struct dmg_node *node) {
	const bool update_failed = dmg_scene_update(output->view.scene) != DMG_OK;
	return node->scene == output->view.scene && (update_failed || query_visibility(output, node));
}

bool dmg_output_shows_surface(struct dmg_output *output, struct dmg_surface *surface) {
	if (dmg_scene_update(output->view.scene) != DMG_OK) {
		return true;
	}
	struct dmg_list *observers = dmg_surface_observers(surface);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		const struct dmg_node *node = dmg_node_from_observer_link(link);
		if (node != NULL && node->scene == output->view.scene &&
			query_visibility(output, node->content)) {
			return true;
		}
	}
	return false;
}

const struct dmg_draw *dmg_output_blame(struct dmg_output *output, int32_t x, int32_t y) {
	const pixman_box32_t pixel = dmg_box_from_rect(x, y, 1, 1);
	const struct dmg_plan *plan;
	if (dmg_output_plan(output, (struct dmg_boxes){&pixel, 1}, &plan) != DMG_OK) {
		return NULL;
	}
	return dmg_planner_last_damaged(&output->planner);
}

enum dmg_status dmg_output_plan(
	struct dmg_output *output, struct dmg_boxes clip, const struct dmg_plan **out) {
	if (out == NULL || (clip.items == NULL && clip.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	dmg_scene_update(output->view.scene);
	output->query_work = 0;
	if (!dmg_planner_build(&output->planner, clip)) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = &output->planner.plan;
	return DMG_OK;
}

enum dmg_status dmg_output_paint(
	struct dmg_output *output, pixman_image_t *target, struct dmg_boxes clip) {
	struct dmg_plane plane;
	enum dmg_status status = dmg_plane_from_image(&plane, target);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t bounds = dmg_accumulator_bounds(output->view.damage);
	if (plane.width != bounds.x2 || plane.height != bounds.y2) {
		return DMG_ERROR_INVALID;
	}
	if (output->painter == NULL) {
		output->painter = dmg_scene_painter_create();
		if (output->painter == NULL) {
			return DMG_ERROR_NO_MEMORY;
		}
	}
	const struct dmg_plan *plan;
	status = dmg_output_plan(output, clip, &plan);
	return status == DMG_OK ? dmg_scene_painter_paint(output->painter, target, &plane, plan)
							: status;
}

enum dmg_status dmg_output_paint_frame(
	struct dmg_output *output, pixman_image_t *target, struct dmg_frame *frame) {
	if (frame == NULL || !dmg_frame_is_open(frame)) {
		return DMG_ERROR_NO_FRAME;
	}
	if (dmg_tracker_damage(dmg_frame_tracker(frame)) != output->view.damage ||
		!dmg_frame_is_buffered(frame)) {
		return DMG_ERROR_INVALID;
	}
	const pixman_box32_t bounds = dmg_accumulator_bounds(output->view.damage);
	const struct dmg_damage_estimate repaint = dmg_frame_estimate(frame);
	const bool is_cheaper_whole = repaint.area + 1000 * repaint.boxes > dmg_box_area(bounds);
	return dmg_output_paint(output, target,
		is_cheaper_whole ? (struct dmg_boxes){&bounds, 1} : dmg_frame_repaint(frame));
}

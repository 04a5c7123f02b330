/* Making, setting and painting outputs, and the functions of a scene that touch all of them. */
#include "scene/output.h"

#include "base/options.h"
#include "base/parallel.h"
#include "region/transform.h"
#include "scene/leaf_table.h"
#include "scene/record.h"
#include "scene/surface_node.h"
#include "scene/tree.h"
#include "scene/update.h"

enum {
	MIN_SCALE = 12,
	MAX_SCALE = 1920,
};

enum dmg_status dmg_output_create(
	struct dmg_scene *scene, struct dmg_tracker *tracker, struct dmg_output **out) {
	if (scene == NULL || tracker == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_output *output = calloc(1, sizeof(*output));
	if (output == NULL || !dmg_view_init(&output->view, scene, dmg_tracker_damage(tracker))) {
		free(output);
		return DMG_ERROR_NO_MEMORY;
	}
	output->culler.view = &output->view;
	output->repainter.planner.culler = &output->culler;
	output->repainter.painter.listener = &output->view.listener;
	*out = output;
	return DMG_OK;
}

void dmg_output_destroy(struct dmg_output *output) {
	if (output == NULL) {
		return;
	}
	if (output->view.listener.destroyed != NULL) {
		output->view.listener.destroyed(output->view.listener.data);
	}
	free(output->changes.items);
	dmg_view_free_records(&output->view);
	dmg_repainter_finish(&output->repainter);
	dmg_culler_finish(&output->culler);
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
		dmg_view_damage_all(dmg_view_from_link(link));
	}
}

void dmg_output_move(struct dmg_output *output, int32_t x, int32_t y) {
	if (output->view.x != x || output->view.y != y) {
		output->view.x = x;
		output->view.y = y;
		dmg_view_invalidate(&output->view);
	}
}

enum dmg_status dmg_output_set_transform(struct dmg_output *output, enum dmg_transform transform) {
	if (!dmg_transform_is_valid(transform)) {
		return DMG_ERROR_INVALID;
	}
	if (output->view.transform != transform) {
		output->view.transform = transform;
		dmg_view_invalidate(&output->view);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_set_scale(struct dmg_output *output, int32_t scale_120) {
	if (scale_120 < MIN_SCALE || scale_120 > MAX_SCALE) {
		return DMG_ERROR_INVALID;
	}
	if (output->view.scale != scale_120) {
		output->view.scale = scale_120;
		dmg_view_invalidate(&output->view);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_set_parallel_for(
	struct dmg_output *output, const struct dmg_parallel_for *parallel) {
	return dmg_parallel_set(&output->repainter.painter.batch.parallel, parallel);
}

enum dmg_status dmg_output_set_listener(
	struct dmg_output *output, const struct dmg_output_listener *listener) {
	struct dmg_output_listener copy;
	const enum dmg_status status = dmg_options_read(&copy, sizeof(copy), listener);
	if (status == DMG_OK) {
		output->view.listener = copy;
		// The new listener has not heard of the changes so far, so it hears of the next.
		output->view.scene->needs_update = false;
	}
	return status;
}

enum dmg_status dmg_output_set_node_presentation(
	struct dmg_output *output, struct dmg_node *node, enum dmg_presentation presentation) {
	if (node == NULL || node->scene != output->view.scene ||
		(unsigned)presentation > DMG_PRESENT_LEFT_OUT) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_record *record = dmg_record_for_node(&output->view, node);
	if (record == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (dmg_record_present(record, presentation)) {
		dmg_node_mark_dirty(node);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_set_surface_presentation(
	struct dmg_output *output, struct dmg_surface *surface, enum dmg_presentation presentation) {
	if (surface == NULL || (unsigned)presentation > DMG_PRESENT_LEFT_OUT) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_record *record = dmg_record_for_surface(&output->view, surface);
	if (record == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (!dmg_record_present(record, presentation)) {
		return DMG_OK;
	}
	struct dmg_list *observers = dmg_surface_observers(surface);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		const struct dmg_node *node = dmg_node_from_observer_link(link);
		if (node != NULL && node->scene == output->view.scene) {
			dmg_node_mark_dirty(node->content);
		}
	}
	return DMG_OK;
}

static void trim_scene(struct dmg_scene *scene) {
	dmg_leaf_table_trim(scene);
	dmg_scene_trim_leaves(scene);
	// Every update uses the scratch space of every view, even of an output that is never painted.
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		dmg_view_trim(dmg_view_from_link(link));
	}
}

static void trim_plan_if_due(struct dmg_output *output) {
	if (output->is_plan_trim_due && !output->is_plan_lent) {
		output->is_plan_trim_due = false;
		dmg_repainter_trim(&output->repainter);
	}
}

/* The scene's trims follow whichever output has the most frames. */
static void count_frame(struct dmg_output *output) {
	if (dmg_trim_is_due(&output->view.frames)) {
		trim_scene(output->view.scene);
	}
	if (dmg_trim_is_due(&output->frames)) {
		dmg_culler_trim(&output->culler);
		output->is_plan_trim_due = output->is_changes_trim_due = true;
	}
	output->is_plan_lent &= output->plan_serial == output->view.scene->update_serial;
	trim_plan_if_due(output);
}

enum dmg_status dmg_output_update(struct dmg_output *output) {
	const enum dmg_status status = dmg_view_update(&output->view);
	count_frame(output);
	return status == DMG_OK && dmg_accumulator_is_empty(output->view.damage) ? DMG_IDLE : status;
}

/* Ends the last plan, and updates the scene for the next. */
static void prepare_plan(struct dmg_output *output) {
	output->is_plan_lent = false;
	trim_plan_if_due(output);
	dmg_view_update(&output->view);
}

enum dmg_status dmg_output_plan(
	struct dmg_output *output, struct dmg_boxes clip, const struct dmg_plan **out) {
	if (out == NULL || (clip.items == NULL && clip.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	prepare_plan(output);
	if (!dmg_cull(&output->culler, clip, DMG_CULL_EXACTLY) ||
		!dmg_planner_build(&output->repainter.planner)) {
		return DMG_ERROR_NO_MEMORY;
	}
	output->is_plan_lent = true;
	output->plan_serial = output->view.scene->update_serial;
	*out = &output->repainter.planner.plan;
	return DMG_OK;
}

static enum dmg_status prepare_paint(struct dmg_output *output, pixman_image_t *target) {
	const enum dmg_status status = dmg_scene_painter_set_target(
		&output->repainter.painter, target, dmg_accumulator_bounds(output->view.damage));
	if (status == DMG_OK) {
		prepare_plan(output);
	}
	return status;
}

enum dmg_status dmg_output_paint(
	struct dmg_output *output, pixman_image_t *target, struct dmg_boxes clip) {
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	const enum dmg_status status = prepare_paint(output, target);
	return status == DMG_OK ? dmg_repaint_clip(&output->repainter, clip) : status;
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
	const enum dmg_status status = prepare_paint(output, target);
	return status == DMG_OK ? dmg_repaint_frame(&output->repainter, frame) : status;
}

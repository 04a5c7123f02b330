/* The life and geometry of outputs, and questions about what they show. */
#include "scene/output.h"

#include "region/transform.h"

enum {
	MIN_SCALE = 12,
	MAX_SCALE = 1920,
	/* Steps of occlusion that any number of questions may each take. */
	CHEAP_QUESTION = 2000,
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
	output->scene = scene;
	output->damage = dmg_tracker_damage(tracker);
	output->scale = DMG_SCALE_ONE;
	dmg_list_insert(&scene->outputs, &output->link);
	dmg_accumulator_add_all(output->damage);
	*out = output;
	return DMG_OK;
}

void dmg_output_destroy(struct dmg_output *output) {
	if (output == NULL) {
		return;
	}
	dmg_list_remove(&output->link);
	dmg_scene_painter_destroy(output->painter);
	dmg_planner_finish(&output->planner);
	dmg_cull_finish(&output->cull);
	free(output->sorted.items);
	free(output->spread.items);
	free(output->spare.items);
	free(output);
}

void dmg_scene_destroy_outputs(struct dmg_scene *scene) {
	for (struct dmg_list *link = scene->outputs.next; link != &scene->outputs;) {
		struct dmg_output *output = dmg_output_of_link(link);
		link = link->next;
		dmg_output_destroy(output);
	}
}

void dmg_scene_set_background(struct dmg_scene *scene, pixman_color_t color) {
	if (memcmp(&scene->background, &color, sizeof(color)) == 0) {
		return;
	}
	scene->background = color;
	for (struct dmg_list *link = scene->outputs.next; link != &scene->outputs; link = link->next) {
		dmg_accumulator_add_all(dmg_output_of_link(link)->damage);
	}
}

void dmg_output_move(struct dmg_output *output, int32_t x, int32_t y) {
	if (output->x != x || output->y != y) {
		output->x = x;
		output->y = y;
		dmg_accumulator_add_all(output->damage);
	}
}

enum dmg_status dmg_output_set_transform(struct dmg_output *output, enum dmg_transform transform) {
	if (!dmg_transform_is_valid(transform)) {
		return DMG_ERROR_INVALID;
	}
	if (output->transform != transform) {
		output->transform = transform;
		dmg_accumulator_add_all(output->damage);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_set_scale(struct dmg_output *output, int32_t scale_120) {
	if (scale_120 < MIN_SCALE || scale_120 > MAX_SCALE) {
		return DMG_ERROR_INVALID;
	}
	if (output->scale != scale_120) {
		output->scale = scale_120;
		dmg_accumulator_add_all(output->damage);
	}
	return DMG_OK;
}

enum dmg_status dmg_output_update(struct dmg_output *output) {
	const enum dmg_status status = dmg_scene_update(output->scene);
	output->question_work = 0;
	return status == DMG_OK && dmg_accumulator_is_empty(output->damage) ? DMG_IDLE : status;
}

static bool shows_subtree(struct dmg_output *output, const struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		const pixman_box32_t footprint = dmg_view_of(output, &node->shown).footprint;
		return !dmg_output_spread(output, footprint, node->first_label) || output->spread.count > 0;
	}
	for (const struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		if (shows_subtree(output, child)) {
			return true;
		}
	}
	return false;
}

/* A compositor asks about every surface, so the costly questions of a frame share one allowance. */
static bool ask(struct dmg_output *output, const struct dmg_node *node) {
	const int64_t allowance = output->cull.work_left = DMG_CULL_WORK - output->question_work;
	const bool is_shown = shows_subtree(output, node);
	const int64_t work = allowance - output->cull.work_left;
	output->question_work += work > CHEAP_QUESTION ? work : 0;
	return is_shown;
}

bool dmg_output_shows_node(struct dmg_output *output, struct dmg_node *node) {
	const bool is_in_doubt = dmg_scene_update(output->scene) != DMG_OK;
	return node->scene == output->scene && (is_in_doubt || ask(output, node));
}

bool dmg_output_shows_surface(struct dmg_output *output, struct dmg_surface *surface) {
	if (dmg_scene_update(output->scene) != DMG_OK) {
		return true;
	}
	struct dmg_list *observers = dmg_surface_observers(surface);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		const struct dmg_node *node = dmg_node_of_observer_link(link);
		if (node != NULL && node->scene == output->scene && ask(output, node->content)) {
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
	const struct dmg_planned_draw *latest = NULL;
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_planned_draw *planned = &output->planner.draws.items[i];
		if (planned->draw.kind != DMG_DRAW_COLOR &&
			(latest == NULL || planned->leaf->last_damaged >= latest->leaf->last_damaged)) {
			latest = planned;
		}
	}
	return latest != NULL ? &latest->draw : NULL;
}

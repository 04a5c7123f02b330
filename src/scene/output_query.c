/* What an output shows. Each answer updates the scene first. */
#include "scene/output.h"
#include "scene/surface_node.h"
#include "scene/update.h"

/* False if out of memory. */
static bool update_visibility(struct dmg_output *output) {
	return dmg_view_update(&output->view) == DMG_OK && dmg_visibility_update(&output->culler);
}

bool dmg_output_shows_node(struct dmg_output *output, struct dmg_node *node) {
	const bool is_known = update_visibility(output);
	return node->scene == output->view.scene &&
		(!is_known || dmg_visibility_shows(&output->view, node));
}

bool dmg_output_shows_surface(struct dmg_output *output, struct dmg_surface *surface) {
	if (!update_visibility(output)) {
		return true;
	}
	struct dmg_list *observers = dmg_surface_observers(surface);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		const struct dmg_node *node = dmg_node_from_observer_link(link);
		if (node != NULL && node->scene == output->view.scene &&
			dmg_visibility_shows(&output->view, node->content)) {
			return true;
		}
	}
	return false;
}

enum dmg_status dmg_output_visibility_changes(
	struct dmg_output *output, struct dmg_visibility_changes *out) {
	if (output == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (output->is_changes_trim_due) {
		output->is_changes_trim_due = false;
		DMG_TRIM_SCRATCH(&output->changes);
	}
	if (!update_visibility(output) ||
		!dmg_visibility_list_changes(&output->view, &output->changes)) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = (struct dmg_visibility_changes){output->changes.items, output->changes.count};
	return DMG_OK;
}

struct dmg_output *dmg_node_primary_output(struct dmg_node *node) {
	struct dmg_list *const views = &node->scene->views;
	struct dmg_output *primary = NULL;
	// An area takes a cull, so none is measured until a second output shows the node.
	double most = -1;
	for (struct dmg_list *link = views->previous; link != views; link = link->previous) {
		struct dmg_output *output = dmg_container_of(link, struct dmg_output, view.link);
		if (!dmg_output_shows_node(output, node)) {
			continue;
		}
		if (primary == NULL) {
			primary = output;
			continue;
		}
		most = most >= 0 ? most : dmg_visibility_area(&primary->culler, node);
		const double area = dmg_visibility_area(&output->culler, node);
		if (area > most) {
			most = area;
			primary = output;
		}
	}
	return primary;
}

/* Such a node catches input, or keeps a place. */
static bool is_transparent(const struct dmg_draw *draw) {
	const pixman_color_t color = draw->color;
	return draw->kind == DMG_DRAW_COLOR && draw->backdrop_clip.count == 0 &&
		(color.red | color.green | color.blue | color.alpha) == 0;
}

/* The only draw of the plan that paints, if that is a buffer which replaces all of the box. */
static const struct dmg_draw *sole_buffer(struct dmg_output *output, pixman_box32_t box) {
	const struct dmg_plan *plan;
	if (dmg_output_plan(output, (struct dmg_boxes){&box, 1}, &plan) != DMG_OK ||
		plan->draw_count == 0) {
		return NULL;
	}
	for (size_t i = 1; i < plan->draw_count; i++) {
		if (!is_transparent(plan->draws[i])) {
			return NULL;
		}
	}
	const struct dmg_draw *draw = plan->draws[0];
	return (draw->kind == DMG_DRAW_SURFACE || draw->kind == DMG_DRAW_BUFFER) &&
			dmg_boxes_area(draw->opaque_clip) == dmg_box_area(box)
		? draw
		: NULL;
}

const struct dmg_draw *dmg_output_scanout(struct dmg_output *output) {
	// On most frames the answer is no, and one pixel shows that.
	const pixman_box32_t bounds = dmg_accumulator_bounds(output->view.damage);
	const struct dmg_draw *draw = sole_buffer(output, (pixman_box32_t){0, 0, 1, 1});
	return draw != NULL && dmg_box_contains(draw->box, bounds) ? sole_buffer(output, bounds) : NULL;
}

const struct dmg_draw *dmg_output_blame(struct dmg_output *output, int32_t x, int32_t y) {
	const pixman_box32_t pixel = dmg_box_from_rect(x, y, 1, 1);
	const struct dmg_plan *plan;
	if (dmg_output_plan(output, (struct dmg_boxes){&pixel, 1}, &plan) != DMG_OK) {
		return NULL;
	}
	return dmg_planner_last_damaged(&output->repainter.planner);
}

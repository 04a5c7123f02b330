#include "monitor_queries.h"

#include "fixture.h"
#include "random_ops.h"

struct dmg_output *create_output_like(
	struct model *model, const struct view *view, struct dmg_tracker **out_tracker) {
	struct dmg_output *created = NULL;
	assert_ok(dmg_tracker_create(view->width, view->height, NULL, out_tracker));
	assert_ok(dmg_output_create(model->scene, *out_tracker, &created));
	dmg_output_move(created, view->x, view->y);
	assert_ok(dmg_output_set_scale(created, view->scale_120));
	assert_ok(dmg_output_set_transform(created, view->transform));
	for (const struct item *item = model->items; item < model->items + MAX_ITEMS; item++) {
		const struct item_on_output *state = &item->on_output[view->index];
		if (item->kind != UNUSED &&
			(state->node != DMG_PRESENT_COMPOSITED || state->surface != DMG_PRESENT_COMPOSITED)) {
			item_send_presentation(item, view->index, created);
		}
	}
	return created;
}

/* A bit for each item whose own content is shown. */
static uint32_t shown_items(const struct model *model, struct dmg_output *asked) {
	uint32_t shown = 0;
	for (const struct item *item = model->items; item < model->items + MAX_ITEMS; item++) {
		if (item->kind >= SURFACE
				? dmg_output_shows_surface(asked, item->surface)
				: item->kind > GROUP && dmg_output_shows_node(asked, item->node)) {
			shown |= item_bit(item);
		}
	}
	return shown;
}

static void check_changes(struct monitor *monitor) {
	struct model *model = monitor->model;
	const int32_t index = monitor->view.index;
	struct dmg_visibility_changes changes;
	assert_ok(dmg_output_visibility_changes(monitor->output, &changes));
	for (size_t i = 0; i < changes.count; i++) {
		const struct dmg_visibility_change *change = &changes.items[i];
		struct item *item = change->node != NULL ? dmg_node_data(change->node)
												 : model_find_surface(model, change->surface);
		// A surface may outlive its item.
		const bool was_shown = item == NULL || item->on_output[index].is_reported;
		monitor_expect(
			monitor, change->is_shown != was_shown, "a visibility change repeats itself");
		if (item != NULL) {
			item->on_output[index].is_reported = change->is_shown;
		}
	}
	uint32_t reported = 0;
	for (const struct item *item = model->items; item < model->items + MAX_ITEMS; item++) {
		reported |= item->kind != UNUSED && item->on_output[index].is_reported ? item_bit(item) : 0;
	}
	monitor_expect(monitor, reported == shown_items(model, monitor->output),
		"the visibility changes do not add up to what is shown");
}

/* An output keeps its answers up to date change by change. A new one works them out at once. */
static void check_against_new_output(struct monitor *monitor) {
	struct dmg_tracker *new_tracker = NULL;
	struct dmg_output *new_output =
		create_output_like(monitor->model, &monitor->view, &new_tracker);
	monitor_expect(monitor,
		shown_items(monitor->model, monitor->output) == shown_items(monitor->model, new_output),
		"a new output shows other items");
	dmg_output_destroy(new_output);
	dmg_tracker_destroy(new_tracker);
}

void monitor_check_queries(struct monitor *monitor) {
	// The changes must also add up over frames in which nobody asked for them.
	if (monitor->frames % 3 != 0) {
		check_changes(monitor);
	}
	if (monitor->frames % 4 == 0) {
		check_against_new_output(monitor);
	}
}

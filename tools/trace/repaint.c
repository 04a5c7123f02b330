/* Replays frames through a dmg_history and the cover search. */
#include "repaint.h"

/* Never round to tiles. */
static const uint32_t exact_boxes = UINT32_MAX;

static enum dmg_status create(struct repaint *repaint) {
	const struct dmg_accumulator_options damage = {
		.size = sizeof(damage), .exact_boxes = exact_boxes};
	const struct dmg_history_options history = {
		.size = sizeof(history),
		.depth = repaint->age,
		.exact_boxes = exact_boxes,
	};
	const enum dmg_status status = dmg_accumulator_create(0, 0, &damage, &repaint->damage);
	return status == DMG_OK ? dmg_history_create(0, 0, &history, &repaint->history) : status;
}

/* Clears the accumulator and resizes it to the view. */
static enum dmg_status prepare(struct repaint *repaint, const struct trace_view *view) {
	enum dmg_status status = repaint->damage ? DMG_OK : create(repaint);
	if (status != DMG_OK) {
		return status;
	}
	dmg_accumulator_clear(repaint->damage);
	if (view->width == repaint->width && view->height == repaint->height) {
		return DMG_OK;
	}
	repaint->width = view->width;
	repaint->height = view->height;
	status = dmg_accumulator_resize(repaint->damage, view->width, view->height);
	if (status == DMG_OK) {
		status = dmg_history_resize(repaint->history, view->width, view->height);
	}
	// Seed the history with the contents that the first frame's damage is relative to.
	dmg_history_push(repaint->history, repaint->damage, NULL);
	return status;
}

enum dmg_status repaint_next(
	struct repaint *repaint, const struct trace_view *view, struct dmg_boxes *out) {
	*out = view->damage;
	if (repaint->age == 1 &&
		(repaint->max_boxes == 0 || view->damage.count <= repaint->max_boxes)) {
		return DMG_OK;
	}
	const enum dmg_status status = prepare(repaint, view);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_accumulator *damage = repaint->damage;
	dmg_accumulator_add_boxes(damage, view->damage);
	if (repaint->age > 1) {
		const uint64_t held = dmg_history_frame_at_age(repaint->history, (int32_t)repaint->age);
		dmg_history_push(repaint->history, damage, NULL);
		dmg_accumulator_clear(damage);
		dmg_history_changes_since(repaint->history, held, damage);
	}
	const struct dmg_budget least_area = {.max_boxes = repaint->max_boxes, .box_cost = 0};
	*out = repaint->max_boxes ? dmg_accumulator_cover(damage, least_area).boxes
							  : dmg_accumulator_boxes(damage);
	return DMG_OK;
}

void repaint_finish(struct repaint *repaint) {
	dmg_history_destroy(repaint->history);
	dmg_accumulator_destroy(repaint->damage);
}

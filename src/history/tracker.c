#include "history/tracker.h"

struct dmg_tracker {
	struct dmg_frame frame;
};

enum dmg_status dmg_tracker_create(int32_t width, int32_t height,
	const struct dmg_history_options *options, struct dmg_tracker **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_tracker *tracker = calloc(1, sizeof(*tracker));
	if (tracker == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_frame *frame = &tracker->frame;
	const enum dmg_status status = dmg_history_create(width, height, options, &frame->history);
	if (status != DMG_OK) {
		free(tracker);
		return status;
	}
	// Damage moves between these and the history's, so all must be alike. None has memory yet.
	frame->pending = frame->damage = frame->repaint = frame->copy_forward = frame->scratch =
		frame->uncopied = frame->history->steps[0].damage;
	dmg_accumulator_add_all(&frame->pending);
	*out = tracker;
	return DMG_OK;
}

void dmg_tracker_destroy(struct dmg_tracker *tracker) {
	if (tracker == NULL) {
		return;
	}
	dmg_history_destroy(tracker->frame.history);
	dmg_accumulator_finish(&tracker->frame.pending);
	dmg_accumulator_finish(&tracker->frame.damage);
	dmg_accumulator_finish(&tracker->frame.repaint);
	dmg_accumulator_finish(&tracker->frame.copy_forward);
	dmg_accumulator_finish(&tracker->frame.scratch);
	dmg_accumulator_finish(&tracker->frame.uncopied);
	free(tracker);
}

enum dmg_status dmg_tracker_resize(struct dmg_tracker *tracker, int32_t width, int32_t height) {
	struct dmg_frame *frame = &tracker->frame;
	if (frame->is_open) {
		return DMG_ERROR_FRAME_OPEN;
	}
	if (width == frame->pending.bounds.x2 && height == frame->pending.bounds.y2) {
		return DMG_OK;
	}
	const enum dmg_status status = dmg_history_resize(frame->history, width, height);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_accumulator *const all[] = {&frame->pending, &frame->damage, &frame->repaint,
		&frame->copy_forward, &frame->scratch, &frame->uncopied};
	for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++) {
		dmg_accumulator_clear(all[i]);
		dmg_accumulator_resize(all[i], width, height);
	}
	dmg_accumulator_add_all(&frame->pending);
	frame->pending_scrolls.count = 0;
	frame->resized_frame = frame->history->last_frame + 1;
	return DMG_OK;
}

pixman_box32_t dmg_tracker_bounds(const struct dmg_tracker *tracker) {
	return tracker->frame.pending.bounds;
}

struct dmg_accumulator *dmg_tracker_damage(struct dmg_tracker *tracker) {
	return &tracker->frame.pending;
}

struct dmg_history *dmg_tracker_history(struct dmg_tracker *tracker) {
	return tracker->frame.history;
}

struct dmg_commit_observer *dmg_tracker_observer(struct dmg_tracker *tracker) {
	return &tracker->frame.observer;
}

static bool is_whole_within(double distance, int32_t side) {
	return distance > -side && distance < side && distance == (int32_t)distance;
}

void dmg_tracker_scroll(struct dmg_tracker *tracker, pixman_box32_t area, double dx, double dy,
	struct dmg_boxes overlays) {
	struct dmg_frame *frame = &tracker->frame;
	area = dmg_box_intersect(area, frame->pending.bounds);
	if (dmg_box_is_empty(area) || (dx == 0 && dy == 0)) {
		return;
	}
	const bool can_copy =
		is_whole_within(dx, area.x2 - area.x1) && is_whole_within(dy, area.y2 - area.y1);
	const struct dmg_scroll scroll = {area, can_copy ? (int32_t)dx : 0, can_copy ? (int32_t)dy : 0};
	if (!can_copy || !dmg_scrolls_add(&frame->pending_scrolls, scroll)) {
		dmg_accumulator_add_box(&frame->pending, area);
		return;
	}
	for (size_t i = 0; i < overlays.count; i++) {
		const pixman_box32_t overlay = dmg_box_intersect(overlays.items[i], area);
		dmg_accumulator_add_box(&frame->pending, overlay);
	}
	// Damage stays where it was too, since it may belong to something that does not scroll.
	dmg_accumulator_clear(&frame->scratch);
	dmg_scroll_damage_carried(&scroll, dmg_accumulator_boxes(&frame->pending), &frame->scratch);
	dmg_accumulator_add_accumulator(&frame->pending, &frame->scratch, 0, 0);
	pixman_box32_t uncovered[4];
	dmg_accumulator_add_boxes(&frame->pending,
		(struct dmg_boxes){
			uncovered, dmg_box_subtract(uncovered, area, dmg_scroll_carry(&scroll, area))});
}

void dmg_tracker_damage_shown(struct dmg_tracker *tracker, struct dmg_boxes boxes) {
	struct dmg_frame *frame = &tracker->frame;
	dmg_accumulator_add_boxes(&frame->pending, boxes);
	for (size_t i = 0; i < frame->pending_scrolls.count; i++) {
		dmg_scroll_damage_carried(&frame->pending_scrolls.items[i], boxes, &frame->pending);
	}
}

static enum dmg_status begin(struct dmg_frame *frame, bool is_buffered, const void *buffer,
	int32_t age, struct dmg_frame **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (frame->is_open) {
		return DMG_ERROR_FRAME_OPEN;
	}
	frame->is_open = true;
	frame->is_buffered = is_buffered;
	frame->buffer = buffer;
	frame->buffer_frame = dmg_history_frame_at_age(frame->history, age);
	frame->age = age;
	frame->has_repaint = frame->has_copy_forward = false;
	dmg_accumulator_move(&frame->damage, &frame->pending);
	frame->scrolls.count = 0;
	if (frame->pending_scrolls.count > 0) {
		frame->scrolls = frame->pending_scrolls;
		frame->pending_scrolls.count = 0;
		// Reading may round, so it comes first: what is drawn must lie inside what is reported.
		dmg_accumulator_boxes(&frame->damage);
		dmg_accumulator_clear(&frame->uncopied);
		dmg_accumulator_add_accumulator(&frame->uncopied, &frame->damage, 0, 0);
		dmg_scrolls_damage_areas(&frame->scrolls, &frame->damage);
	}
	*out = frame;
	return DMG_OK;
}

enum dmg_status dmg_tracker_begin_age(
	struct dmg_tracker *tracker, int32_t age, struct dmg_frame **out) {
	return begin(&tracker->frame, true, NULL, age, out);
}

enum dmg_status dmg_tracker_begin_buffer(
	struct dmg_tracker *tracker, const void *buffer, struct dmg_frame **out) {
	if (buffer == NULL) {
		return DMG_ERROR_INVALID;
	}
	const int32_t age = dmg_history_buffer_age(tracker->frame.history, buffer);
	return begin(&tracker->frame, true, buffer, age, out);
}

enum dmg_status dmg_tracker_begin_unbuffered(struct dmg_tracker *tracker, struct dmg_frame **out) {
	return begin(&tracker->frame, false, NULL, 0, out);
}

int32_t dmg_frame_age(const struct dmg_frame *frame) {
	return frame->buffer_frame != 0 ? frame->age : 0;
}

struct dmg_boxes dmg_frame_damage(struct dmg_frame *frame) {
	return dmg_accumulator_boxes(&frame->damage);
}

struct dmg_cover dmg_frame_damage_cover(struct dmg_frame *frame, struct dmg_budget budget) {
	return dmg_accumulator_cover(&frame->damage, budget);
}

static struct dmg_accumulator *repaint_of(struct dmg_frame *frame) {
	if (!frame->has_repaint) {
		frame->has_repaint = true;
		dmg_accumulator_clear(&frame->repaint);
		if (frame->is_open && frame->is_buffered) {
			dmg_history_changes_since(frame->history, frame->buffer_frame, &frame->repaint);
			dmg_accumulator_add_accumulator(&frame->repaint, &frame->damage, 0, 0);
		}
	}
	return &frame->repaint;
}

struct dmg_boxes dmg_frame_repaint(struct dmg_frame *frame) {
	return dmg_accumulator_boxes(repaint_of(frame));
}

struct dmg_cover dmg_frame_repaint_cover(struct dmg_frame *frame, struct dmg_budget budget) {
	return dmg_accumulator_cover(repaint_of(frame), budget);
}

struct dmg_damage_estimate dmg_frame_estimate(const struct dmg_frame *frame) {
	if (!dmg_history_knows(frame->history, frame->buffer_frame)) {
		return (struct dmg_damage_estimate){1, dmg_box_area(frame->damage.bounds)};
	}
	const struct dmg_damage_estimate now = dmg_accumulator_estimate(&frame->damage);
	const struct dmg_damage_estimate missed =
		dmg_history_estimate(frame->history, frame->buffer_frame);
	return (struct dmg_damage_estimate){now.boxes + missed.boxes, now.area + missed.area};
}

/* Copy-forward goes first: rounded, it may reach into what a scroll then writes. */
static void plan_copies(struct dmg_frame *frame, struct dmg_boxes draw) {
	dmg_accumulator_clear(&frame->copy_forward);
	dmg_history_changes_since(frame->history, frame->buffer_frame, &frame->copy_forward);
	dmg_accumulator_subtract(&frame->copy_forward, draw);
	for (size_t i = 0; i < frame->scrolls.count; i++) {
		dmg_accumulator_subtract(
			&frame->copy_forward, (struct dmg_boxes){&frame->scrolls.items[i].area, 1});
	}
	frame->copies[0] = (struct dmg_copy){.boxes = dmg_accumulator_boxes(&frame->copy_forward)};
	frame->copy_count = frame->copies[0].boxes.count != 0;
	for (size_t i = 0; i < frame->scrolls.count; i++) {
		const struct dmg_scroll *scroll = &frame->scrolls.items[i];
		frame->scrolled[i] = dmg_scroll_carry(scroll, scroll->area);
		if (!dmg_box_is_empty(frame->scrolled[i])) {
			frame->copies[frame->copy_count++] =
				(struct dmg_copy){{&frame->scrolled[i], 1}, scroll->dx, scroll->dy};
		}
	}
}

struct dmg_copy_plan dmg_frame_copy_plan(struct dmg_frame *frame) {
	const uint64_t previous = dmg_history_frame_at_age(frame->history, 1);
	if (!frame->is_open || !frame->is_buffered || previous == 0 ||
		previous != dmg_history_last_frame(frame->history)) {
		return (struct dmg_copy_plan){.draw = dmg_frame_repaint(frame)};
	}
	const struct dmg_boxes draw =
		dmg_accumulator_boxes(frame->scrolls.count > 0 ? &frame->uncopied : &frame->damage);
	if (!frame->has_copy_forward) {
		frame->has_copy_forward = true;
		plan_copies(frame, draw);
	}
	return (struct dmg_copy_plan){frame->copies, frame->copy_count, draw};
}

enum dmg_status dmg_frame_commit(struct dmg_frame *frame) {
	if (frame == NULL || !frame->is_open) {
		return DMG_ERROR_NO_FRAME;
	}
	if (frame->observer.on_commit != NULL) {
		frame->observer.on_commit(frame->observer.data, frame);
	}
	frame->is_open = frame->has_repaint = false;
	dmg_accumulator_move(
		dmg_history_advance(frame->history, frame->is_buffered, frame->buffer), &frame->damage);
	return DMG_OK;
}

enum dmg_status dmg_frame_abort(struct dmg_frame *frame) {
	if (frame == NULL || !frame->is_open) {
		return DMG_ERROR_NO_FRAME;
	}
	frame->is_open = frame->has_repaint = false;
	if (frame->is_buffered) {
		dmg_history_forget_buffer(frame->history, frame->buffer);
		frame->retried_frame = frame->history->last_frame + 1;
	}
	// Scrolls declared since would copy from a frame that never came to be.
	dmg_scrolls_damage_areas(&frame->pending_scrolls, &frame->pending);
	frame->pending_scrolls.count = 0;
	dmg_accumulator_add_accumulator(&frame->pending, &frame->damage, 0, 0);
	dmg_accumulator_clear(&frame->damage);
	return DMG_OK;
}

bool dmg_frame_is_open(const struct dmg_frame *frame) {
	return frame->is_open;
}

bool dmg_frame_is_buffered(const struct dmg_frame *frame) {
	return frame->is_buffered;
}

uint64_t dmg_frame_number(const struct dmg_frame *frame) {
	return dmg_history_last_frame(frame->history) + 1;
}

uint64_t dmg_frame_buffer_contents(const struct dmg_frame *frame) {
	return frame->buffer_frame;
}

struct dmg_tracker *dmg_frame_tracker(struct dmg_frame *frame) {
	return (struct dmg_tracker *)frame;
}

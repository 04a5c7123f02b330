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
	frame->pending = frame->damage = frame->repaint = frame->copy_forward =
		frame->history->steps[0].damage;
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
	struct dmg_accumulator *const all[] = {
		&frame->pending, &frame->damage, &frame->repaint, &frame->copy_forward};
	for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++) {
		dmg_accumulator_clear(all[i]);
		dmg_accumulator_resize(all[i], width, height);
	}
	dmg_accumulator_add_all(&frame->pending);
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

struct dmg_copy_plan dmg_frame_copy_plan(struct dmg_frame *frame) {
	const uint64_t previous = dmg_history_frame_at_age(frame->history, 1);
	if (!frame->is_open || !frame->is_buffered || previous == 0 ||
		previous != dmg_history_last_frame(frame->history)) {
		return (struct dmg_copy_plan){.draw = dmg_frame_repaint(frame)};
	}
	const struct dmg_boxes draw = dmg_frame_damage(frame);
	if (!frame->has_copy_forward) {
		frame->has_copy_forward = true;
		dmg_accumulator_clear(&frame->copy_forward);
		dmg_history_changes_since(frame->history, frame->buffer_frame, &frame->copy_forward);
		dmg_accumulator_remove(&frame->copy_forward, draw);
		frame->copy = (struct dmg_copy){.boxes = dmg_accumulator_boxes(&frame->copy_forward)};
	}
	return (struct dmg_copy_plan){&frame->copy, frame->copy.boxes.count != 0, draw};
}

enum dmg_status dmg_frame_commit(struct dmg_frame *frame) {
	if (frame == NULL || !frame->is_open) {
		return DMG_ERROR_NO_FRAME;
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
	dmg_accumulator_add_accumulator(&frame->pending, &frame->damage, 0, 0);
	dmg_accumulator_clear(&frame->damage);
	return DMG_OK;
}

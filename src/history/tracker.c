/* The tracker owns a history, the pending damage and a frame, and moves damage between them. */
#include "history/tracker.h"

#include "base/list.h"
#include "history/frame.h"

struct dmg_tracker {
	struct dmg_history *history;
	struct dmg_frame frame;

	/* The next frame's damage. What its scrolls can copy is left out until it begins. */
	struct dmg_accumulator *pending;
	struct dmg_scrolls pending_scrolls;
	struct dmg_accumulator *scratch;

	/* Since the last commit. */
	bool was_resized, was_aborted;
	struct dmg_commit_observer observer;
	uint32_t frames;
	/* The newest frame whose buffer was given by age, or 0. */
	uint64_t last_frame_by_age;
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
	const enum dmg_status status = dmg_history_create(width, height, options, &tracker->history);
	if (status != DMG_OK) {
		free(tracker);
		return status;
	}
	tracker->pending = dmg_history_create_accumulator(tracker->history);
	tracker->scratch = dmg_history_create_accumulator(tracker->history);
	if (tracker->pending == NULL || tracker->scratch == NULL ||
		!dmg_frame_init(&tracker->frame, tracker->history)) {
		dmg_tracker_destroy(tracker);
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_accumulator_add_all(tracker->pending);
	*out = tracker;
	return DMG_OK;
}

void dmg_tracker_destroy(struct dmg_tracker *tracker) {
	if (tracker == NULL) {
		return;
	}
	dmg_frame_finish(&tracker->frame);
	dmg_accumulator_destroy(tracker->pending);
	dmg_accumulator_destroy(tracker->scratch);
	dmg_history_destroy(tracker->history);
	free(tracker);
}

enum dmg_status dmg_tracker_resize(struct dmg_tracker *tracker, int32_t width, int32_t height) {
	if (tracker->frame.is_open) {
		return DMG_ERROR_FRAME_OPEN;
	}
	if (dmg_box_equal(dmg_tracker_bounds(tracker), (pixman_box32_t){0, 0, width, height})) {
		return DMG_OK;
	}
	const enum dmg_status status = dmg_history_resize(tracker->history, width, height);
	if (status != DMG_OK) {
		return status;
	}
	dmg_frame_resize(&tracker->frame, width, height);
	dmg_accumulator_resize(tracker->scratch, width, height);
	dmg_accumulator_clear(tracker->pending);
	dmg_accumulator_resize(tracker->pending, width, height);
	dmg_accumulator_add_all(tracker->pending);
	tracker->pending_scrolls.count = 0;
	tracker->was_resized = true;
	return DMG_OK;
}

pixman_box32_t dmg_tracker_bounds(const struct dmg_tracker *tracker) {
	return dmg_accumulator_bounds(tracker->pending);
}

struct dmg_accumulator *dmg_tracker_damage(struct dmg_tracker *tracker) {
	return tracker->pending;
}

struct dmg_history *dmg_tracker_history(struct dmg_tracker *tracker) {
	return tracker->history;
}

bool dmg_tracker_has_observer(const struct dmg_tracker *tracker) {
	return tracker->observer.on_commit != NULL;
}

void dmg_tracker_set_observer(struct dmg_tracker *tracker, struct dmg_commit_observer observer) {
	tracker->observer = observer;
}

static bool is_integer_within(double distance, int32_t side) {
	return distance > -side && distance < side && distance == (int32_t)distance;
}

void dmg_tracker_scroll(struct dmg_tracker *tracker, pixman_box32_t area, double dx, double dy,
	struct dmg_boxes overlays) {
	area = dmg_box_intersect(area, dmg_tracker_bounds(tracker));
	if (dmg_box_is_empty(area) || (dx == 0 && dy == 0)) {
		return;
	}
	const bool can_copy =
		is_integer_within(dx, area.x2 - area.x1) && is_integer_within(dy, area.y2 - area.y1);
	const struct dmg_scroll scroll = {area, can_copy ? (int32_t)dx : 0, can_copy ? (int32_t)dy : 0};
	if (!can_copy || !dmg_scrolls_add(&tracker->pending_scrolls, scroll)) {
		dmg_accumulator_add_box(tracker->pending, area);
		return;
	}
	for (size_t i = 0; i < overlays.count; i++) {
		const pixman_box32_t overlay = dmg_box_intersect(overlays.items[i], area);
		dmg_accumulator_add_box(tracker->pending, overlay);
	}
	// Damage stays where it was too, since it may belong to something that does not scroll.
	dmg_scroll_damage_moved(&scroll, dmg_accumulator_boxes(tracker->pending), tracker->scratch);
	dmg_accumulator_add_accumulator(tracker->pending, tracker->scratch, 0, 0);
	dmg_accumulator_clear(tracker->scratch);
	pixman_box32_t exposed[4];
	dmg_accumulator_add_boxes(tracker->pending,
		(struct dmg_boxes){
			exposed, dmg_box_subtract(exposed, area, dmg_scroll_apply(&scroll, area))});
}

void dmg_tracker_damage_shown(struct dmg_tracker *tracker, struct dmg_boxes boxes) {
	dmg_accumulator_add_boxes(tracker->pending, boxes);
	for (size_t i = 0; i < tracker->pending_scrolls.count; i++) {
		dmg_scroll_damage_moved(&tracker->pending_scrolls.items[i], boxes, tracker->pending);
	}
}

static enum dmg_whole_reason unknown_buffer_reason(const struct dmg_tracker *tracker, int32_t age) {
	if (tracker->was_resized) {
		return DMG_WHOLE_RESIZED;
	}
	if (tracker->was_aborted) {
		return DMG_WHOLE_ABORTED;
	}
	return age > (int32_t)dmg_history_depth(tracker->history) ? DMG_WHOLE_OLD_BUFFER
															  : DMG_WHOLE_UNKNOWN_BUFFER;
}

static void trim(struct dmg_tracker *tracker) {
	dmg_accumulator_trim(tracker->pending);
	dmg_accumulator_trim(tracker->scratch);
	dmg_frame_trim(&tracker->frame);
	dmg_history_trim(tracker->history);
}

static enum dmg_status begin(
	struct dmg_tracker *tracker, struct dmg_frame_target target, struct dmg_frame **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (tracker->frame.is_open) {
		return DMG_ERROR_FRAME_OPEN;
	}
	// Only here are no boxes on loan: the last frame has ended, and the pending damage changes.
	if (dmg_trim_is_due(&tracker->frames)) {
		trim(tracker);
	}
	target.unknown_reason = unknown_buffer_reason(tracker, target.age);
	dmg_frame_open(&tracker->frame, target, tracker->pending, &tracker->pending_scrolls);
	*out = &tracker->frame;
	return DMG_OK;
}

enum dmg_status dmg_tracker_begin_age(
	struct dmg_tracker *tracker, int32_t age, struct dmg_frame **out) {
	age = dmg_history_doubts_age(tracker->history, age) ? 0 : age;
	return begin(tracker, (struct dmg_frame_target){.is_buffered = true, .age = age}, out);
}

enum dmg_status dmg_tracker_begin_buffer(
	struct dmg_tracker *tracker, const void *buffer, struct dmg_frame **out) {
	if (buffer == NULL) {
		return DMG_ERROR_INVALID;
	}
	const int32_t age = dmg_history_buffer_age(tracker->history, buffer);
	const struct dmg_frame_target target = {
		.is_buffered = true,
		.buffer = buffer,
		.age = age,
		.may_be_younger =
			dmg_history_frame_at_age(tracker->history, age) < tracker->last_frame_by_age,
	};
	return begin(tracker, target, out);
}

enum dmg_status dmg_tracker_begin_unbuffered(struct dmg_tracker *tracker, struct dmg_frame **out) {
	return begin(tracker, (struct dmg_frame_target){.is_buffered = false}, out);
}

struct dmg_tracker *dmg_frame_tracker(struct dmg_frame *frame) {
	return dmg_container_of(frame, struct dmg_tracker, frame);
}

enum dmg_status dmg_frame_commit(struct dmg_frame *frame) {
	if (frame == NULL || !frame->is_open) {
		return DMG_ERROR_NO_FRAME;
	}
	struct dmg_tracker *tracker = dmg_frame_tracker(frame);
	if (dmg_tracker_has_observer(tracker)) {
		tracker->observer.on_commit(tracker->observer.data, frame);
	}
	dmg_frame_close(frame);
	dmg_accumulator_move(
		dmg_history_advance(tracker->history, frame->target.is_buffered, frame->target.buffer),
		frame->damage);
	dmg_frame_record_scrolls(frame);
	if (frame->target.is_buffered && frame->target.buffer == NULL) {
		tracker->last_frame_by_age = dmg_history_last_frame(tracker->history);
	}
	tracker->was_resized = tracker->was_aborted = false;
	return DMG_OK;
}

enum dmg_status dmg_frame_abort(struct dmg_frame *frame) {
	if (frame == NULL || !frame->is_open) {
		return DMG_ERROR_NO_FRAME;
	}
	struct dmg_tracker *tracker = dmg_frame_tracker(frame);
	dmg_frame_close(frame);
	if (frame->target.is_buffered) {
		dmg_history_forget_buffer(tracker->history, frame->target.buffer);
		tracker->was_aborted = true;
	}
	// Scrolls declared since the frame began would copy from pixels that were never presented.
	dmg_scrolls_damage_areas(&tracker->pending_scrolls, tracker->pending);
	tracker->pending_scrolls.count = 0;
	dmg_accumulator_add_accumulator(tracker->pending, frame->damage, 0, 0);
	dmg_accumulator_clear(frame->damage);
	return DMG_OK;
}

bool dmg_frame_is_open(const struct dmg_frame *frame) {
	return frame->is_open;
}

bool dmg_frame_is_buffered(const struct dmg_frame *frame) {
	return frame->target.is_buffered;
}

uint64_t dmg_frame_number(const struct dmg_frame *frame) {
	return dmg_history_last_frame(frame->history) + 1;
}

uint64_t dmg_frame_buffer_contents(const struct dmg_frame *frame) {
	return frame->target.may_be_younger ? 0 : frame->buffer_contents;
}

struct dmg_damage_estimate dmg_frame_estimate(const struct dmg_frame *frame) {
	if (!dmg_history_knows(frame->history, frame->buffer_contents)) {
		const pixman_box32_t bounds = dmg_accumulator_bounds(frame->damage);
		return (struct dmg_damage_estimate){1, dmg_box_area(bounds), bounds};
	}
	const struct dmg_damage_estimate now = dmg_accumulator_estimate(frame->damage);
	const struct dmg_damage_estimate missed =
		dmg_history_estimate(frame->history, frame->buffer_contents);
	return (struct dmg_damage_estimate){now.boxes + missed.boxes, now.area + missed.area,
		dmg_box_union(now.extents, missed.extents)};
}

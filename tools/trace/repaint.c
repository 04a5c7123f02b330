/*
 * Unites the last frames and covers the result. A dmg_history would merge them unseen, and frames
 * that are simple alone can cross each other, so they are kept as lists for the merger.
 */
#include "repaint.h"

#include <cli.h>

#include "progress.h"

enum {
	/* For all the frames of the ring together. */
	MAX_PAST_BOXES = 2 * MERGER_MAX_BOXES
};

static bool append(struct dmg_box_array *array, struct dmg_boxes boxes) {
	if (!DMG_RESERVE(array, array->count + boxes.count)) {
		return false;
	}
	for (size_t i = 0; i < boxes.count; i++) {
		array->items[array->count++] = boxes.items[i];
	}
	return true;
}

static struct dmg_boxes take_result(struct repaint *repaint) {
	const struct dmg_boxes boxes = dmg_accumulator_boxes(repaint->merger.result);
	if (!repaint->has_rounded && !dmg_accumulator_is_exact(repaint->merger.result)) {
		repaint->has_rounded = true;
		progress_clear();
		cli_error("warning: damage too intricate to unite or cover exactly is rounded outward");
	}
	return boxes;
}

static bool remember(struct repaint *repaint, struct merger_input frame) {
	if (!repaint->past && !(repaint->past = calloc(repaint->age, sizeof(*repaint->past)))) {
		return false;
	}
	if (frame.width != repaint->width || frame.height != repaint->height) {
		repaint->width = frame.width;
		repaint->height = frame.height;
		repaint->frames_at_size = 0;
	}
	const size_t share = MAX_PAST_BOXES / repaint->age;
	if (frame.boxes.count > share) {
		if (merger_round(&repaint->merger, frame, share) != DMG_OK) {
			return false;
		}
		frame.boxes = take_result(repaint);
	}
	struct past_frame *past = &repaint->past[repaint->frames_at_size++ % repaint->age];
	past->rects = frame.rects;
	past->damage.count = 0;
	return append(&past->damage, frame.boxes);
}

/* Replaces the input's boxes with those of the ring, or with everything until that is full. */
static bool gather(struct repaint *repaint, struct merger_input *input) {
	struct dmg_box_array *boxes = &repaint->scratch;
	boxes->count = 0;
	input->rects = 0;
	bool has_memory = true;
	if (repaint->frames_at_size < repaint->age) {
		has_memory = dmg_box_array_push(boxes, (pixman_box32_t){0, 0, input->width, input->height});
	} else {
		for (uint32_t i = 0; has_memory && i < repaint->age; i++) {
			const struct past_frame *past =
				&repaint->past[(repaint->frames_at_size + i) % repaint->age];
			has_memory = append(boxes, dmg_box_array_view(&past->damage));
			input->rects += past->rects;
		}
	}
	input->boxes = dmg_box_array_view(boxes);
	return has_memory;
}

/* Rounding can take a cover outside the damage's bounding box. */
static bool cover(struct repaint *repaint, pixman_box32_t extents, struct dmg_boxes *out) {
	const struct dmg_budget least_area = {.max_boxes = repaint->max_boxes, .box_cost = 0};
	const struct dmg_boxes boxes = dmg_accumulator_cover(repaint->merger.result, least_area).boxes;
	repaint->scratch.count = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], extents);
		if (!dmg_box_is_empty(box) && !dmg_box_array_push(&repaint->scratch, box)) {
			return false;
		}
	}
	*out = dmg_box_array_view(&repaint->scratch);
	return true;
}

enum dmg_status repaint_next(
	struct repaint *repaint, const struct trace_view *view, uint64_t rects, struct dmg_boxes *out) {
	*out = view->damage;
	if (repaint->age == 1 &&
		(repaint->max_boxes == 0 || view->damage.count <= repaint->max_boxes)) {
		return DMG_OK;
	}
	struct merger_input input = {view->width, view->height, view->damage, rects};
	if (repaint->age > 1 && !(remember(repaint, input) && gather(repaint, &input))) {
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status = merger_merge(&repaint->merger, input);
	if (status != DMG_OK) {
		return status;
	}
	*out = take_result(repaint);
	return repaint->max_boxes == 0 || cover(repaint, dmg_boxes_extents(input.boxes), out)
		? DMG_OK
		: DMG_ERROR_NO_MEMORY;
}

void repaint_finish(struct repaint *repaint) {
	for (uint32_t i = 0; repaint->past && i < repaint->age; i++) {
		free(repaint->past[i].damage.items);
	}
	free(repaint->past);
	free(repaint->scratch.items);
	merger_finish(&repaint->merger);
}

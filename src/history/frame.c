/* What a frame answers while it is open: its damage, its repaint and its copy plan. */
#include "history/frame.h"

bool dmg_frame_init(struct dmg_frame *frame, struct dmg_history *history) {
	*frame = (struct dmg_frame){
		.history = history,
		.damage = dmg_history_create_accumulator(history),
		.uncopied = dmg_history_create_accumulator(history),
		.repaint = dmg_history_create_accumulator(history),
		.copy_forward = dmg_history_create_accumulator(history),
	};
	return frame->damage != NULL && frame->uncopied != NULL && frame->repaint != NULL &&
		frame->copy_forward != NULL;
}

void dmg_frame_finish(struct dmg_frame *frame) {
	dmg_reusable_region_finish(&frame->damage_region);
	dmg_reusable_region_finish(&frame->repaint_region);
	dmg_accumulator_destroy(frame->damage);
	dmg_accumulator_destroy(frame->uncopied);
	dmg_accumulator_destroy(frame->repaint);
	dmg_accumulator_destroy(frame->copy_forward);
}

void dmg_frame_trim(struct dmg_frame *frame) {
	struct dmg_accumulator *const all[] = {
		frame->damage, frame->uncopied, frame->repaint, frame->copy_forward};
	for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++) {
		dmg_accumulator_clear(all[i]);
		dmg_accumulator_trim(all[i]);
	}
	dmg_reusable_region_trim(&frame->damage_region);
	dmg_reusable_region_trim(&frame->repaint_region);
}

void dmg_frame_resize(struct dmg_frame *frame, int32_t width, int32_t height) {
	struct dmg_accumulator *const all[] = {
		frame->damage, frame->uncopied, frame->repaint, frame->copy_forward};
	for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++) {
		dmg_accumulator_clear(all[i]);
		dmg_accumulator_resize(all[i], width, height);
	}
}

/* A block on the border of a scrolled area holds pixels that move and pixels that stay. */
static void damage_unaligned_borders(struct dmg_frame *frame) {
	for (size_t i = 0; i < frame->scrolls.count; i++) {
		const pixman_box32_t area = frame->scrolls.items[i].area;
		pixman_box32_t border[4];
		const size_t count =
			dmg_box_subtract(border, area, dmg_accumulator_align_inward(frame->damage, area));
		dmg_accumulator_add_boxes(frame->damage, (struct dmg_boxes){border, count});
	}
}

void dmg_frame_open(struct dmg_frame *frame, struct dmg_frame_target target,
	struct dmg_accumulator *damage, struct dmg_scrolls *scrolls) {
	frame->is_open = true;
	frame->target = target;
	frame->buffer_contents = dmg_history_frame_at_age(frame->history, target.age);
	frame->has_repaint = frame->has_copy_forward = false;
	dmg_accumulator_move(frame->damage, damage);
	frame->scrolls = *scrolls;
	scrolls->count = 0;
	if (frame->scrolls.count > 0) {
		damage_unaligned_borders(frame);
		// Reading may round, so read first: what is drawn must lie inside what is reported.
		dmg_accumulator_boxes(frame->damage);
		dmg_accumulator_clear(frame->uncopied);
		dmg_accumulator_add_accumulator(frame->uncopied, frame->damage, 0, 0);
		dmg_scrolls_damage_areas(&frame->scrolls, frame->damage);
	}
}

void dmg_frame_close(struct dmg_frame *frame) {
	frame->is_open = frame->has_repaint = false;
	frame->has_damage_region = frame->has_repaint_region = false;
}

int32_t dmg_frame_age(const struct dmg_frame *frame) {
	return frame->buffer_contents != 0 ? frame->target.age : 0;
}

struct dmg_boxes dmg_frame_damage(struct dmg_frame *frame) {
	return dmg_accumulator_boxes(frame->damage);
}

struct dmg_cover dmg_frame_damage_cover(struct dmg_frame *frame, struct dmg_budget budget) {
	return dmg_accumulator_cover(frame->damage, budget);
}

static struct dmg_accumulator *get_repaint(struct dmg_frame *frame) {
	if (!frame->has_repaint) {
		frame->has_repaint = true;
		dmg_accumulator_clear(frame->repaint);
		if (frame->is_open && frame->target.is_buffered) {
			dmg_history_changes_since(frame->history, frame->buffer_contents, frame->repaint);
			dmg_accumulator_add_accumulator(frame->repaint, frame->damage, 0, 0);
		}
	}
	return frame->repaint;
}

struct dmg_boxes dmg_frame_repaint(struct dmg_frame *frame) {
	return dmg_accumulator_boxes(get_repaint(frame));
}

struct dmg_cover dmg_frame_repaint_cover(struct dmg_frame *frame, struct dmg_budget budget) {
	return dmg_accumulator_cover(get_repaint(frame), budget);
}

const pixman_region32_t *dmg_frame_damage_region(struct dmg_frame *frame) {
	if (!frame->has_damage_region) {
		frame->has_damage_region = frame->is_open;
		dmg_reusable_region_set(&frame->damage_region, dmg_frame_damage(frame));
	}
	return &frame->damage_region.region;
}

const pixman_region32_t *dmg_frame_repaint_region(struct dmg_frame *frame) {
	if (!frame->has_repaint_region) {
		frame->has_repaint_region = frame->is_open;
		dmg_reusable_region_set(&frame->repaint_region, dmg_frame_repaint(frame));
	}
	return &frame->repaint_region.region;
}

/* Writes a copy for each scroll that has anything to copy, and returns how many. */
static size_t scroll_copies(struct dmg_frame *frame, struct dmg_copy *copies) {
	size_t count = 0;
	for (size_t i = 0; i < frame->scrolls.count; i++) {
		const struct dmg_scroll *scroll = &frame->scrolls.items[i];
		// The blocks that this leaves out touch what is exposed or the border, so they are drawn.
		frame->scroll_targets[i] =
			dmg_accumulator_align_inward(frame->damage, dmg_scroll_apply(scroll, scroll->area));
		if (!dmg_box_is_empty(frame->scroll_targets[i])) {
			copies[count++] =
				(struct dmg_copy){{&frame->scroll_targets[i], 1}, scroll->dx, scroll->dy};
		}
	}
	return count;
}

void dmg_frame_record_scrolls(struct dmg_frame *frame) {
	const size_t count = scroll_copies(frame, frame->copies);
	if (count > 0) {
		dmg_history_set_copies(frame->history,
			(struct dmg_copy_plan){frame->copies, count, dmg_accumulator_boxes(frame->uncopied)});
	}
}

/* Copy-forward goes first, because rounding may extend it into what a scroll writes. */
static void plan_copies(struct dmg_frame *frame, struct dmg_boxes draw) {
	dmg_accumulator_clear(frame->copy_forward);
	dmg_history_changes_since(frame->history, frame->buffer_contents, frame->copy_forward);
	dmg_accumulator_subtract(frame->copy_forward, draw);
	pixman_box32_t areas[DMG_MAX_SCROLLS];
	for (size_t i = 0; i < frame->scrolls.count; i++) {
		areas[i] = frame->scrolls.items[i].area;
	}
	if (frame->scrolls.count > 0) {
		dmg_accumulator_subtract(
			frame->copy_forward, (struct dmg_boxes){areas, frame->scrolls.count});
	}
	frame->copies[0] = (struct dmg_copy){.boxes = dmg_accumulator_boxes(frame->copy_forward)};
	frame->copy_count = frame->copies[0].boxes.count != 0;
	frame->copy_count += scroll_copies(frame, frame->copies + frame->copy_count);
}

struct dmg_copy_plan dmg_frame_copy_plan(struct dmg_frame *frame) {
	const uint64_t previous = dmg_history_frame_at_age(frame->history, 1);
	if (!frame->is_open || !frame->target.is_buffered || previous == 0 ||
		previous != dmg_history_last_frame(frame->history)) {
		return (struct dmg_copy_plan){.draw = dmg_frame_repaint(frame)};
	}
	const struct dmg_boxes draw =
		dmg_accumulator_boxes(frame->scrolls.count > 0 ? frame->uncopied : frame->damage);
	if (!frame->has_copy_forward) {
		frame->has_copy_forward = true;
		plan_copies(frame, draw);
	}
	return (struct dmg_copy_plan){frame->copies, frame->copy_count, draw};
}

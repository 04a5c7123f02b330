/* A frame's counters, and the reason for a full repaint. */
#include "history/frame.h"

static enum dmg_whole_reason full_repaint_reason(const struct dmg_frame *frame) {
	const struct dmg_counters *counters = &frame->counters;
	const uint64_t whole = dmg_box_area(dmg_accumulator_bounds(frame->damage));
	if (whole == 0 || counters->repaint_pixels < whole) {
		return DMG_WHOLE_NO;
	}
	if (frame->buffer_contents == 0) {
		return frame->target.unknown_reason;
	}
	if (counters->damage_pixels < whole) {
		return DMG_WHOLE_CATCHING_UP;
	}
	return counters->damage_is_rounded ? DMG_WHOLE_ROUNDED_UP : DMG_WHOLE_ALL_DAMAGED;
}

const struct dmg_counters *dmg_frame_counters(struct dmg_frame *frame) {
	const struct dmg_boxes damage = dmg_frame_damage(frame);
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	frame->counters = (struct dmg_counters){
		.damage_boxes = damage.count,
		.damage_pixels = dmg_boxes_area(damage),
		.repaint_boxes = repaint.count,
		.repaint_pixels = dmg_boxes_area(repaint),
		.damage_is_rounded = !dmg_accumulator_is_exact(frame->damage),
		.repaint_is_rounded = !dmg_accumulator_is_exact(frame->repaint),
	};
	frame->counters.whole_reason = full_repaint_reason(frame);
	return &frame->counters;
}

const char *dmg_whole_reason_text(enum dmg_whole_reason reason) {
	switch (reason) {
	case DMG_WHOLE_NO:
		return "not repainted whole";
	case DMG_WHOLE_RESIZED:
		return "the size changed";
	case DMG_WHOLE_ABORTED:
		return "the frame before was aborted";
	case DMG_WHOLE_OLD_BUFFER:
		return "the buffer is older than the history";
	case DMG_WHOLE_UNKNOWN_BUFFER:
		return "the buffer is new or forgotten";
	case DMG_WHOLE_ALL_DAMAGED:
		return "everything was damaged";
	case DMG_WHOLE_ROUNDED_UP:
		return "nearly everything was damaged, or memory ran short";
	case DMG_WHOLE_CATCHING_UP:
		return "the buffer missed the damage of earlier frames";
	}
	return "unknown reason";
}

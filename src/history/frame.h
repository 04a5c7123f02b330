/* A tracker's open frame. Private to this module. */
#ifndef DMG_HISTORY_FRAME_H
#define DMG_HISTORY_FRAME_H

#include <damage/tracker.h>

#include "history/history.h"
#include "history/scroll.h"
#include "region/reusable.h"

/* The buffer that a frame is painted into. */
struct dmg_frame_target {
	bool is_buffered;
	/* NULL for a buffer that is known only by its age. */
	const void *buffer;
	int32_t age;
	/* Whether the buffer may since have been painted by age, and so be younger. */
	bool may_be_younger;
	/* What the counters report if the history does not know the buffer's contents. */
	enum dmg_whole_reason unknown_reason;
};

struct dmg_frame {
	/* Borrowed from the tracker. */
	struct dmg_history *history;

	bool is_open;
	struct dmg_frame_target target;
	/* The number of the frame that the buffer holds, or 0. */
	uint64_t buffer_contents;
	struct dmg_accumulator *damage;
	struct dmg_scrolls scrolls;
	/* With scrolls, the part of the damage that they do not copy. */
	struct dmg_accumulator *uncopied;

	/* Computed on first use. */
	struct dmg_accumulator *repaint, *copy_forward;
	struct dmg_reusable_region damage_region, repaint_region;
	bool has_repaint, has_copy_forward, has_damage_region, has_repaint_region;
	struct dmg_copy copies[1 + DMG_MAX_SCROLLS];
	size_t copy_count;
	pixman_box32_t scroll_targets[DMG_MAX_SCROLLS];
	struct dmg_counters counters;
};

/* False if out of memory. Either way, dmg_frame_finish() must follow. */
bool dmg_frame_init(struct dmg_frame *frame, struct dmg_history *history);
void dmg_frame_finish(struct dmg_frame *frame);

/* The frame must be closed. */
void dmg_frame_trim(struct dmg_frame *frame);

/* The size must be valid and the frame closed. */
void dmg_frame_resize(struct dmg_frame *frame, int32_t width, int32_t height);

/* Takes the pending damage and scrolls, and leaves both empty. */
void dmg_frame_open(struct dmg_frame *frame, struct dmg_frame_target target,
	struct dmg_accumulator *damage, struct dmg_scrolls *scrolls);

/* The caller must then take frame->damage, and leave it empty. */
void dmg_frame_close(struct dmg_frame *frame);

/* Gives the history the scrolls of a closed frame, which must be its newest. */
void dmg_frame_record_scrolls(struct dmg_frame *frame);

#endif

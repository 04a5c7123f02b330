/* The copies of one frame, and the plan that combines those of several frames for a viewer. */
#ifndef DMG_HISTORY_COPIES_H
#define DMG_HISTORY_COPIES_H

#include "accumulator/accumulator.h"
#include "region/move_set.h"

/* Takes one frame to another: do the moves, then draw. */
struct dmg_copies {
	struct dmg_move_set moves;
	struct dmg_accumulator *draw;
};

/* Empty, with the size and options of `model`. NULL if out of memory. */
struct dmg_copies *dmg_copies_create(const struct dmg_accumulator *model);

/* Takes NULL. */
void dmg_copies_destroy(struct dmg_copies *copies);

/* Replaces the contents with a caller's plan. */
void dmg_copies_set_plan(struct dmg_copies *copies, struct dmg_copy_plan plan);

/* Builds a viewer's plan from the newest frame back, so that each frame's damage moves once. */
struct dmg_viewer_plan {
	struct dmg_copies combined;
	struct dmg_accumulator *scratch;
	struct dmg_copy copies[DMG_MAX_MOVES];
	/* The frames with moves so far, and the box operations left for combining them. */
	size_t moving_frames;
	uint64_t work_left;
};

/* False if out of memory. Either way, dmg_viewer_plan_finish() must follow. */
bool dmg_viewer_plan_init(struct dmg_viewer_plan *plan, const struct dmg_accumulator *model);
void dmg_viewer_plan_finish(struct dmg_viewer_plan *plan);
void dmg_viewer_plan_trim(struct dmg_viewer_plan *plan);

void dmg_viewer_plan_begin(struct dmg_viewer_plan *plan, pixman_box32_t bounds);

/* Adds the frame before those added so far. `copies` may be NULL, or have no moves. */
void dmg_viewer_plan_add_earlier(
	struct dmg_viewer_plan *plan, struct dmg_accumulator *damage, const struct dmg_copies *copies);

struct dmg_copy_plan dmg_viewer_plan_end(struct dmg_viewer_plan *plan);

#endif

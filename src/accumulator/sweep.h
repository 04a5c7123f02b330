/* A sweep line that converts overlapping boxes to disjoint ones with the same pixels. */
#ifndef DMG_ACCUMULATOR_SWEEP_H
#define DMG_ACCUMULATOR_SWEEP_H

#include "base/box.h"

/* Working memory, kept between calls. Starts as zeroes. */
struct dmg_sweep {
	struct dmg_box_array work, result;
};

/* Preallocates for the array's whole capacity, so that steady frames do not allocate. */
bool dmg_sweep_reserve(struct dmg_sweep *sweep, const struct dmg_box_array *boxes);

/*
 * Rewrites boxes that are not empty and lie within 0..DMG_MAX_SIDE. Each result is a maximal
 * horizontal run, extended down while it stays the same, so pixman would need at least as many.
 * Returns false and keeps the same pixels in `boxes` if out of memory or over `limit`. It may also
 * give up early on boxes for which pixman would need more than `limit`.
 */
bool dmg_sweep_make_disjoint(struct dmg_sweep *sweep, struct dmg_box_array *boxes, size_t limit);

enum {
	DMG_STACK_SWEEP_LIMIT = 256,
	DMG_STACK_SWEEP_BOXES = 404,
};

/* The same with no working memory but 30 KB of stack, for a limit and a count up to those. */
bool dmg_sweep_make_disjoint_on_stack(struct dmg_box_array *boxes, size_t limit);

/* As dmg_sweep_make_disjoint(), less the pixels of holes that are not empty and in that range. */
bool dmg_sweep_subtract(
	struct dmg_sweep *sweep, struct dmg_box_array *boxes, struct dmg_boxes holes, size_t limit);

/* Frees the memory and leaves zeroes. */
void dmg_sweep_finish(struct dmg_sweep *sweep);
void dmg_sweep_trim(struct dmg_sweep *sweep);

#endif

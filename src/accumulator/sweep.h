/* Turns boxes that overlap into disjoint ones with the same pixels. */
#ifndef DMG_REGION_SWEEP_H
#define DMG_REGION_SWEEP_H

#include "base/box.h"

/* Up to here, testing every pair is quicker than sorting. */
enum {
	DMG_MAX_PAIRWISE = 256
};

/* Working memory, kept between calls. Starts as zeroes. */
struct dmg_sweep {
	struct dmg_box_array work, result;
};

/* Makes room for the array at its fullest, so that no later frame has to allocate. */
bool dmg_sweep_reserve(struct dmg_sweep *sweep, const struct dmg_box_array *boxes);

/*
 * Rewrites boxes that are not empty and lie within 0..DMG_MAX_SIDE. Each result is a whole run of
 * pixels, as tall as that run stays the same, so there are never more than pixman would need.
 * Returns false, with the same pixels in `boxes`, if there would be over `limit` or memory is
 * short. It may also give up on a list whose bands pixman could not hold in `limit`.
 */
bool dmg_sweep_disjoin(struct dmg_sweep *sweep, struct dmg_box_array *boxes, size_t limit);

void dmg_sweep_finish(struct dmg_sweep *sweep);

/* Moves to the front, and counts, those of at most DMG_MAX_PAIRWISE boxes that touch no other. */
size_t dmg_set_loners_aside(pixman_box32_t *boxes, size_t count);
size_t dmg_set_loners_aside_avx2(pixman_box32_t *boxes, size_t count);

#endif

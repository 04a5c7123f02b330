/*
 * Damage clipped to an area of any size, as a pixman region. The oracle for accumulators, covers
 * and histories, which do not use pixman's region operations.
 */
#ifndef TESTS_FUZZ_CLIPPED_H
#define TESTS_FUZZ_CLIPPED_H

#include "fuzz.h"

/* A side length, usually at most `typical` but sometimes up to DMG_MAX_SIDE. */
int32_t choose_side(struct random *random, int32_t typical);
struct dmg_budget choose_budget(struct random *random);
/* For 0 to 31, half of which give no alignment. */
struct alignment alignment_at(int32_t index);

/* Grows a region to whole blocks, and clips it to the bounds. */
void clipped_align(pixman_region32_t *region, struct alignment align, pixman_box32_t bounds);
/* Adds the boxes, translated and clipped to the bounds. */
void clipped_add(pixman_region32_t *region, struct dmg_boxes boxes, int32_t dx, int32_t dy,
	pixman_box32_t bounds);
/* Initialises a region from boxes that must be disjoint, inside the bounds and not empty. */
void clipped_init_checked(pixman_region32_t *region, struct dmg_boxes boxes, pixman_box32_t bounds);

struct dmg_boxes clipped_boxes(pixman_region32_t *region);
uint64_t clipped_area(struct dmg_boxes boxes);
bool clipped_contains(pixman_region32_t *outer, pixman_region32_t *inner);

/* Checks every documented property of a cover. */
void check_cover(struct dmg_cover cover, struct dmg_budget budget, struct dmg_boxes damage,
	pixman_box32_t bounds);

#endif

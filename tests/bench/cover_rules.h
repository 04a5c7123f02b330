/* The peers of the cover search: plain rules for merging rectangles, written on pixman alone. */
#ifndef TESTS_BENCH_COVER_RULES_H
#define TESTS_BENCH_COVER_RULES_H

#include <damage/accumulator.h>

#include "damage_sequence.h"

struct cover_score {
	/* In pixels. The cost is area + boxes * box_cost. */
	double area, cost;
};

/* Initializes `region` to the frame's exact damage. */
void frame_region_init(pixman_region32_t *region, const struct damage_frame *frame);

/* Exits unless the boxes are within the budget's count and contain all the damage. */
struct cover_score score_cover(
	struct dmg_boxes boxes, pixman_region32_t *damage, struct dmg_budget budget);

/* The rule of wlroots: the region, or its bounding box if it has over 20 rectangles. */
struct dmg_boxes bounding_box_past_20(pixman_region32_t *damage);

/*
 * The cheapest of these that fits the budget: the bounding box, the exact region, the rectangles as
 * they were sent, and a bounding box in each cell of a grid, with cells of 32 to 512 pixels.
 */
struct cover_score best_plain_rule(
	const struct damage_frame *frame, pixman_region32_t *damage, struct dmg_budget budget);

#endif

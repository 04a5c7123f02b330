/* Checks a cover, and works out what other rules would paint. All of it is done by pixman. */
#ifndef TESTS_BENCH_COVER_JUDGE_H
#define TESTS_BENCH_COVER_JUDGE_H

#include "cover_damage.h"

enum rival {
	/* The bounding box, if the region has over 20 rectangles. */
	RIVAL_PAST_20,
	/* The bounding box, if the region has over 8 and that is at most twice its area. */
	RIVAL_PAST_8,
	/* The bounding box of the damage in each cell of 256x256. */
	RIVAL_CELLS,
	RIVAL_COUNT,
};

/* In pixels. */
struct painted {
	double exact, cover, rivals[RIVAL_COUNT];
};

/* Ends the benchmark unless the cover is disjoint, within its count and holds all the damage. */
struct painted judge_cover(
	const struct damage_frame *frame, struct dmg_boxes cover, uint32_t max_boxes);

#endif

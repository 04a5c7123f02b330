/* The two halves of the region targets. Each makes calls until the input or its limits end. */
#ifndef TESTS_FUZZ_REGION_PARTS_H
#define TESTS_FUZZ_REGION_PARTS_H

#include "../fuzz.h"

/* What one input may do. */
struct limits {
	int32_t calls;
	/* In all the operands and results of algebra, or in all the patterns added to accumulators. */
	int32_t boxes;
	/* The boxes of a list that is read from the input one by one. */
	int32_t listed_boxes;
	/* An accumulator's sides are mostly up to this, and never more unless `has_large_sides`. */
	int32_t side;
	bool has_large_sides;
};

void fuzz_algebra(struct random *random, struct limits limits);
void fuzz_accumulators(struct random *random, struct limits limits);

#endif

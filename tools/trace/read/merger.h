/* Turns overlapping boxes into disjoint ones, at a cost in proportion to the trace's length. */
#ifndef TOOLS_TRACE_READ_MERGER_H
#define TOOLS_TRACE_READ_MERGER_H

#include <damage/accumulator.h>

#include "base/array.h"

enum {
	/* The most boxes of a result, as a pixman region. Any damage on 1080p has fewer. */
	MERGER_MAX_BOXES = 1 << 20
};

/* Zero-initialize. */
struct merger {
	/* Holds the last result, which is valid until the next call. */
	struct dmg_accumulator *result;

	/* Private. */
	struct dmg_accumulator *exact, *rounded;
	/* How far the boxes made so far exceed what the rectangles have paid for. */
	uint64_t debt;
	DMG_ARRAY(uint16_t) band_at_row;
};

struct merger_input {
	int32_t width, height;
	/* They may overlap, and are clipped to the size. */
	struct dmg_boxes boxes;
	/* How many rectangles of the trace they come from. */
	uint64_t rects;
};

/* The result is rounded outward if the exact one is over budget: see dmg_accumulator_is_exact(). */
enum dmg_status merger_merge(struct merger *merger, struct merger_input input);

/* Rounds outward to at most `max_boxes`, which is 1,024 or more. */
enum dmg_status merger_round(struct merger *merger, struct merger_input input, uint64_t max_boxes);

void merger_finish(struct merger *merger);

#endif

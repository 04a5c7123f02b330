/* Prints what the stats command found. */
#ifndef TOOLS_TRACE_REPORT_H
#define TOOLS_TRACE_REPORT_H

#include "catalog.h"
#include "distribution.h"

/* The box limit of STRATEGY_BOX_PAST_LIMIT and STRATEGY_COVER. */
#define REPORT_MAX_BOXES 20

/* Ways to repaint a frame. */
enum strategy {
	STRATEGY_FULL,
	STRATEGY_BOUNDING_BOX,
	STRATEGY_BOX_PAST_LIMIT,
	STRATEGY_COVER,
	STRATEGY_EXACT,
	STRATEGY_COUNT,
};

/* The statistics of one surface, in surface space. */
struct metrics {
	/* Of the last frame. */
	struct size size, buffer_size;
	bool is_unsized;
	uint64_t resizes, full_frames, empty_frames, total_rects;
	/* These count drawn frames only. The first two are those whose share may be wrong. */
	uint64_t unsized_frames, unscaled_frames;
	struct summary rects, share;
	uint64_t pixels[STRATEGY_COUNT];
};

/* `metrics` is indexed by each surface's `index`. */
void report_text(const struct catalog *catalog, const struct metrics *metrics);
void report_json(const struct catalog *catalog, const struct metrics *metrics);

#endif

/* Prints what the stats command found. */
#ifndef TOOLS_TRACE_REPORT_H
#define TOOLS_TRACE_REPORT_H

#include "catalog.h"
#include "distribution.h"

/* For the rule and the cover. */
#define REPORT_BUDGET 20

/* Ways to repaint a frame. */
enum strategy {
	STRATEGY_FULL,
	STRATEGY_BOUNDING_BOX,
	STRATEGY_RULE,
	STRATEGY_COVER,
	STRATEGY_EXACT,
	STRATEGY_COUNT,
};

/* One surface's, in surface space. */
struct figures {
	/* Of the last frame. */
	struct size size, buffer_size;
	uint64_t resizes, full_frames, empty_frames, total_rects;
	struct summary rects, share;
	uint64_t pixels[STRATEGY_COUNT];
};

/* `figures` is indexed by each surface's `index`. */
void report_text(const struct catalog *catalog, const struct figures *figures);
void report_json(const struct catalog *catalog, const struct figures *figures);

#endif

/* Computes what a program with a given buffer age and box limit would repaint. */
#ifndef TOOLS_TRACE_REPAINT_H
#define TOOLS_TRACE_REPAINT_H

#include <damage/history.h>

#include "read/reader.h"

struct repaint {
	uint32_t age;
	/* Zero for exact damage. */
	uint32_t max_boxes;

	/* Private. Zero-initialize. */
	struct dmg_accumulator *damage;
	struct dmg_history *history;
	int32_t width, height;
};

/* Processes the next frame. The boxes are valid until the next call, and while the view's are. */
enum dmg_status repaint_next(
	struct repaint *repaint, const struct trace_view *view, struct dmg_boxes *out);

void repaint_finish(struct repaint *repaint);

#endif

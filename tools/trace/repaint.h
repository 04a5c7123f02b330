/* What a program with a given buffer age and budget would repaint, worked out by the library. */
#ifndef TOOLS_TRACE_REPAINT_H
#define TOOLS_TRACE_REPAINT_H

#include <damage/history.h>

#include "read/reader.h"

struct repaint {
	uint32_t age;
	/* Zero for exact damage. */
	uint32_t max_boxes;

	/* Zero at first. */
	struct dmg_accumulator *damage;
	struct dmg_history *history;
	int32_t width, height;
};

/* Takes the next frame. The boxes last until the next call, and no longer than the view's. */
enum dmg_status repaint_next(
	struct repaint *repaint, const struct trace_view *view, struct dmg_boxes *out);

void repaint_finish(struct repaint *repaint);

#endif

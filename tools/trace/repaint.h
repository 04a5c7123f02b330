/* Computes what a program with a given buffer age and box limit would repaint. */
#ifndef TOOLS_TRACE_REPAINT_H
#define TOOLS_TRACE_REPAINT_H

#include "base/box.h"
#include "read/merger.h"
#include "read/reader.h"

struct past_frame {
	struct dmg_box_array damage;
	uint64_t rects;
};

struct repaint {
	uint32_t age;
	/* Zero for exact damage. */
	uint32_t max_boxes;

	/* Private. Zero-initialize. */
	struct merger merger;
	/* A ring of `age` frames. */
	struct past_frame *past;
	struct dmg_box_array scratch;
	int32_t width, height;
	uint64_t frames_at_size;
	bool has_rounded;
};

/*
 * Processes the next frame, for which the program sent `rects` rectangles. The boxes are valid
 * until the next call, and while the view's are. Prints a warning the first time that it rounds.
 */
enum dmg_status repaint_next(
	struct repaint *repaint, const struct trace_view *view, uint64_t rects, struct dmg_boxes *out);

void repaint_finish(struct repaint *repaint);

#endif

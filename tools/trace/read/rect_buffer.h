/* Collects a frame's rectangles, in memory bounded by their union rather than their number. */
#ifndef TOOLS_TRACE_READ_RECT_BUFFER_H
#define TOOLS_TRACE_READ_RECT_BUFFER_H

#include <damage/accumulator.h>

enum {
	RECT_BUFFER_MERGE_INTERVAL = 1 << 16
};

struct rect_buffer {
	struct dmg_accumulator *accumulator;
	/* The box count after the last merge, and the rectangles added since. */
	size_t merged, added;
};

/*
 * Merges periodically. With its high exact_boxes limit, the accumulator would otherwise store
 * millions of rectangles first.
 */
static inline void rect_buffer_add(struct rect_buffer *buffer, const int32_t rect[static 4]) {
	dmg_accumulator_add_rect(buffer->accumulator, rect[0], rect[1], rect[2], rect[3]);
	if (++buffer->added > 2 * buffer->merged + RECT_BUFFER_MERGE_INTERVAL) {
		buffer->merged = dmg_accumulator_boxes(buffer->accumulator).count;
		buffer->added = 0;
	}
}

static inline void rect_buffer_clear(struct rect_buffer *buffer) {
	dmg_accumulator_clear(buffer->accumulator);
	buffer->merged = buffer->added = 0;
}

#endif

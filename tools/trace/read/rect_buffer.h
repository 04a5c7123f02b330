/* Collects a frame's rectangles, in memory bounded by both their number and their union. */
#ifndef TOOLS_TRACE_READ_RECT_BUFFER_H
#define TOOLS_TRACE_READ_RECT_BUFFER_H

#include "base/box.h"
#include "context.h"

/* Zero-initialize. */
struct rect_buffer {
	/* They may overlap. */
	struct dmg_box_array boxes;
	/* The size of the union at the last merge, and the rectangles added since. */
	size_t merged, added;
};

/* The box is clipped to DMG_MAX_SIDE. It may invalidate the context's last merged boxes. */
void rect_buffer_add(struct rect_buffer *buffer, struct parse_context *context, pixman_box32_t box);

void rect_buffer_clip(struct rect_buffer *buffer, int32_t width, int32_t height);

/* Frees a large buffer, since each of many surfaces could keep one. */
void rect_buffer_clear(struct rect_buffer *buffer);

void rect_buffer_finish(struct rect_buffer *buffer);

#endif

/* The parser for the .rects format. */
#ifndef TOOLS_TRACE_READ_RECTS_H
#define TOOLS_TRACE_READ_RECTS_H

#include "base/array.h"
#include "lines.h"
#include "rect_buffer.h"

struct rects {
	struct parse_context *context;
	struct trace_surface surface;
	struct rect_buffer damage;
	int32_t width, height;
	uint64_t declared_rects;
	DMG_ARRAY(pixman_box32_t) declared;
	bool has_size, had_frame;
};

bool rects_is_blank_or_comment(struct text line);
/* Whether the line starts with "size", "rect" or "frame". */
bool rects_has_keyword(struct text line);

void rects_open(struct rects *rects, struct parse_context *context);
void rects_read_line(struct rects *rects, struct line line);
/* Call at the end of the input, unless parsing failed or was stopped. */
void rects_finish(const struct rects *rects);
void rects_close(struct rects *rects);

#endif

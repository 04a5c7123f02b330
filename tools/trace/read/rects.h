/* The .rects format. */
#ifndef TOOLS_TRACE_READ_RECTS_H
#define TOOLS_TRACE_READ_RECTS_H

#include "base/array.h"
#include "lines.h"
#include "pile.h"

struct rects {
	struct reading *reading;
	struct trace_surface surface;
	struct pile damage;
	int32_t width, height;
	uint64_t declared_rects;
	DMG_ARRAY(pixman_box32_t) declared;
	bool has_size, had_frame;
};

/* Whether the line is blank or a comment. */
bool rects_is_remark(struct text line);
/* Whether the line's first word is one of the format's. */
bool rects_has_keyword(struct text line);

bool rects_open(struct rects *rects, struct reading *reading);
void rects_read_line(struct rects *rects, struct line line);
/* Called at the end of the input, if all went well. */
void rects_finish(const struct rects *rects);
void rects_close(struct rects *rects);

#endif

/* Cuts a stream into lines, in one buffer of a fixed size. */
#ifndef TOOLS_TRACE_READ_LINES_H
#define TOOLS_TRACE_READ_LINES_H

#include "reading.h"
#include "text.h"

struct lines {
	struct reading *reading;
	int fd;
	char *buffer;
	/* What is left runs from `start` to `end`, and has no line end before `searched`. */
	size_t start, searched, end;
	uint64_t count, bytes_read;
	char terminator;
	bool is_at_end;
};

/* It has no line end or byte-order mark, and lasts until the next. */
struct line {
	char *start, *end;
	/* Whether it is the last and had no line end. */
	bool is_cut;
};

/* Fails for input that is empty, or plainly not text in an encoding like ASCII. */
bool lines_open(struct lines *lines, struct reading *reading, int fd);
void lines_close(struct lines *lines);

/* False at the end, or after failing the reading. */
bool lines_next(struct lines *lines, struct line *line);

static inline struct text line_text(struct line line) {
	return (struct text){line.start, line.end};
}

#endif

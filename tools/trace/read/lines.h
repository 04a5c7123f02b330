/* Splits a stream into lines, using one fixed-size buffer. */
#ifndef TOOLS_TRACE_READ_LINES_H
#define TOOLS_TRACE_READ_LINES_H

#include "context.h"
#include "text.h"

struct lines {
	struct parse_context *context;
	int fd;
	char *buffer;
	/* Unconsumed bytes run from `start` to `end`. There is no terminator before `searched`. */
	size_t start, searched, end;
	uint64_t count, bytes_read;
	char terminator;
	bool is_at_end;
};

/* Excludes the terminator and any byte-order mark. Valid until the next lines_next(). */
struct line {
	char *start, *end;
	/* The last line of the input, with no terminator. It may have been truncated. */
	bool is_unterminated;
};

/* Fails if the input is empty, compressed or UTF-16. */
bool lines_open(struct lines *lines, struct parse_context *context, int fd);
void lines_close(struct lines *lines);

/* Returns false at the end of the input, or after context_fail(). */
bool lines_next(struct lines *lines, struct line *line);

static inline struct text line_text(struct line line) {
	return (struct text){line.start, line.end};
}

#endif

/* Reads a trace and writes down all that the listener is told, as text that tests can compare. */
#ifndef TESTS_TRACE_READER_TRANSCRIPT_H
#define TESTS_TRACE_READER_TRANSCRIPT_H

#include <stdio.h>

#include "reader.h"
#include "support/bitmap.h"

/*
 * A frame is the line "id.generation rects: WxH x,y,w,h ...", with "| WxH ..." after it if buffer
 * space differs. The other lines start with "end", "warning:" or "error:". The text lasts until the
 * call after next.
 */
const char *transcribe_bytes(const char *bytes, size_t length);
const char *transcribe(const char *text);

enum trace_result read_bytes(const char *bytes, size_t length,
	const struct trace_listener *listener, struct trace_error *error);

void print_frame(FILE *out, const struct trace_frame *frame);
/* Writes " WxH x,y,w,h ..." in pixman's bands, which are the same for the same pixels. */
void print_view(FILE *out, struct trace_view view);

/* The text of a file in tests/data, to be freed. */
char *load_trace(const char *name);

void assert_same_text(const char *got, const char *expected);
void assert_contains(const char *got, const char *part);

#endif

/* Reads a trace and records every listener callback as text that tests can compare. */
#ifndef TESTS_TRACE_READER_TRANSCRIPT_H
#define TESTS_TRACE_READER_TRANSCRIPT_H

#include <stdio.h>

#include "reader.h"
#include "support/bitmap.h"

/*
 * A frame is the line "id.generation rects: WxH x,y,w,h ...", followed by "| WxH ..." if buffer
 * space differs. Other lines start with "end", "warning:" or "error:". The last two results stay
 * valid.
 */
const char *transcribe_bytes(const char *bytes, size_t length);
const char *transcribe(const char *text);

enum trace_result read_bytes(const char *bytes, size_t length,
	const struct trace_listener *listener, struct trace_error *error);

void print_frame(FILE *out, const struct trace_frame *frame);
/* Writes " WxH x,y,w,h ..." in pixman's banded form, which is canonical. */
void print_view(FILE *out, struct trace_view view);

/* Returns the contents of a file in tests/data. The caller frees it. */
char *load_trace(const char *name);

void assert_same_text(const char *got, const char *expected);
void assert_contains(const char *got, const char *part);

#endif

/* Declarations that the files of the trace fuzz target share. */
#ifndef TESTS_FUZZ_TRACE_PARTS_H
#define TESTS_FUZZ_TRACE_PARTS_H

#include "../fuzz.h"
#include "trace/reader-transcript.h"

/* Parses arbitrary bytes, and checks the invariants of every trace. */
void fuzz_bytes(const uint8_t *data, size_t size);

/* Each generates a trace with LF line endings, and its expected transcript. */
void write_rects(struct random *random, FILE *trace, FILE *expected);
void write_log(struct random *random, FILE *trace, FILE *expected);

/* The result's x2 and y2 hold a width and a height. */
pixman_box32_t choose_rect(struct random *random);

#define CHOOSE(random, array) ((array)[random_between((random), 0, LENGTH(array) - 1)])

#endif

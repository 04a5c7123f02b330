/* The parts of the trace target. */
#ifndef TESTS_FUZZ_TRACE_PARTS_H
#define TESTS_FUZZ_TRACE_PARTS_H

#include "../fuzz.h"
#include "trace/reader-transcript.h"

/* Reads any bytes, and checks what holds for every trace. */
void fuzz_bytes(const uint8_t *data, size_t size);

/* These write a trace with LF line ends, and the transcript that it must give. */
void write_rects(struct random *random, FILE *trace, FILE *expected);
void write_log(struct random *random, FILE *trace, FILE *expected);

/* Its x2 and y2 are a width and a height. */
pixman_box32_t choose_rect(struct random *random);

#define CHOOSE(random, array) ((array)[random_between((random), 0, LENGTH(array) - 1)])

#endif

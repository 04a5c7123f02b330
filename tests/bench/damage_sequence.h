/* The frames of damage that covers are measured on: recorded from programs, or seeded. */
#ifndef TESTS_BENCH_DAMAGE_SEQUENCE_H
#define TESTS_BENCH_DAMAGE_SEQUENCE_H

#include <damage/region.h>

struct damage_frame {
	int32_t width, height;
	/* As they were sent, so they may overlap or lie outside. */
	pixman_box32_t *rects;
	size_t count;
};

/* Zero-initialize it. The functions below append frames. */
struct damage_sequence {
	struct damage_frame *frames;
	size_t count;
};

void sequence_add_trace(struct damage_sequence *sequence, const char *path);

/* 200 rectangles a frame, in eight clusters. */
void sequence_add_clustered(struct damage_sequence *sequence);

/* 400 rectangles a frame, anywhere. */
void sequence_add_scattered(struct damage_sequence *sequence);

void sequence_finish(struct damage_sequence *sequence);

#endif

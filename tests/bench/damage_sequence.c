/* Reads and generates frames of damage. */
#include "damage_sequence.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"
#include "reader.h"
#include "support/random.h"

enum {
	SEEDED_FRAMES = 50,
	CLUSTERS = 8,
	RECTS_PER_CLUSTER = 25,
	SCATTERED_RECTS = 400,
};

/* Returns the array for the new frame's rectangles. */
static pixman_box32_t *add_frame(
	struct damage_sequence *sequence, int32_t width, int32_t height, size_t count) {
	struct damage_frame *frames =
		realloc(sequence->frames, (sequence->count + 1) * sizeof(*frames));
	pixman_box32_t *rects = calloc(count, sizeof(*rects));
	bench_require(frames != NULL && rects != NULL, "memory for frames");
	sequence->frames = frames;
	frames[sequence->count++] = (struct damage_frame){width, height, rects, count};
	return rects;
}

static bool append_trace_frame(void *sequence, const struct trace_frame *frame) {
	const struct trace_view *view = &frame->views[TRACE_SPACE_SURFACE];
	const struct dmg_boxes sent = frame->declared;
	if (view->damage.count > 0) {
		bench_require(sent.count == frame->declared_rects, "every rectangle of a frame");
		memcpy(add_frame(sequence, view->width, view->height, sent.count), sent.items,
			sent.count * sizeof(*sent.items));
	}
	return true;
}

void sequence_add_trace(struct damage_sequence *sequence, const char *path) {
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	bench_require(fd >= 0, "a trace that can be opened");
	const struct trace_listener listener = {.frame = append_trace_frame, .data = sequence};
	struct trace_error error;
	bench_require(trace_read(fd, &listener, &error) == TRACE_DONE && sequence->count > 0,
		"a well-formed trace with damage");
	close(fd);
}

/* Puts rectangles with sides of 4 to 24 at random in an area of the given size. */
static void random_rects(
	struct random *random, pixman_box32_t *rects, size_t count, int32_t width, int32_t height) {
	const int32_t left = random_between(random, 0, BENCH_WIDTH - width);
	const int32_t top = random_between(random, 0, BENCH_HEIGHT - height);
	for (size_t i = 0; i < count; i++) {
		rects[i].x1 = left + random_between(random, 0, width - 1);
		rects[i].y1 = top + random_between(random, 0, height - 1);
		rects[i].x2 = rects[i].x1 + random_between(random, 4, 24);
		rects[i].y2 = rects[i].y1 + random_between(random, 4, 24);
	}
}

void sequence_add_clustered(struct damage_sequence *sequence) {
	struct random random = {1};
	for (size_t frame = 0; frame < SEEDED_FRAMES; frame++) {
		pixman_box32_t *rects =
			add_frame(sequence, BENCH_WIDTH, BENCH_HEIGHT, (size_t)CLUSTERS * RECTS_PER_CLUSTER);
		for (size_t i = 0; i < CLUSTERS; i++) {
			const int32_t side = random_between(&random, 30, 170);
			random_rects(&random, rects + i * RECTS_PER_CLUSTER, RECTS_PER_CLUSTER, side, side);
		}
	}
}

void sequence_add_scattered(struct damage_sequence *sequence) {
	struct random random = {2};
	for (size_t frame = 0; frame < SEEDED_FRAMES; frame++) {
		random_rects(&random, add_frame(sequence, BENCH_WIDTH, BENCH_HEIGHT, SCATTERED_RECTS),
			SCATTERED_RECTS, BENCH_WIDTH, BENCH_HEIGHT);
	}
}

void sequence_finish(struct damage_sequence *sequence) {
	for (size_t i = 0; i < sequence->count; i++) {
		free(sequence->frames[i].rects);
	}
	free(sequence->frames);
}

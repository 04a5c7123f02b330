/* The damage that covers are judged on: recorded from programs, or made from a seed. */
#ifndef TESTS_BENCH_COVER_DAMAGE_H
#define TESTS_BENCH_COVER_DAMAGE_H

#include <damage/region.h>

struct damage_frame {
	int32_t width, height;
	/* As they were sent, so they may overlap or lie outside. */
	pixman_box32_t *rects;
	size_t count;
};

/* Starts as zeroes. */
struct damage_film {
	struct damage_frame *frames;
	size_t count;
};

void film_read(struct damage_film *film, const char *path);

/* 200 rectangles a frame, in eight clusters. */
void film_cluster(struct damage_film *film);

/* 400 rectangles a frame, anywhere. */
void film_scatter(struct damage_film *film);

void film_finish(struct damage_film *film);

#endif

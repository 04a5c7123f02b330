/* The oracle for plans that are sent to a viewer: it does them one pixel at a time. */
#ifndef TESTS_UNIT_PIXELS_REPLAY_H
#define TESTS_UNIT_PIXELS_REPLAY_H

#include "support/bitmap.h"

enum {
	MAX_COPIES = 32,
	MAX_REPLAY_PIXELS = 1024 * 768,
};

struct raster {
	int32_t width, height;
	uint32_t *pixels;
};

struct raster raster_create(int32_t width, int32_t height);
void raster_destroy(struct raster raster);
void raster_copy(struct raster to, struct raster from);

static inline uint32_t *raster_at(struct raster raster, int64_t x, int64_t y) {
	return &raster.pixels[y * raster.width + x];
}

/* The part of the box that is in the raster. If there is none, it has no rows. */
pixman_box32_t raster_clip(struct raster raster, pixman_box32_t box);

/* The pixels in any of the boxes. The bitmap is borrowed until the next call, or replay_plan(). */
struct bitmap raster_mask(struct raster raster, struct dmg_boxes boxes);

struct replay {
	int64_t copy_count, copied_pixels, drawn_pixels;
};

/*
 * Fails the test unless the plan is well formed and makes `before` into `after`, both when it is
 * done in place and when its copies read a saved picture. Allocates nothing.
 */
struct replay replay_plan(struct dmg_copy_plan plan, struct raster before, struct raster after);

#endif

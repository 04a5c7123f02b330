/* 40,000 sprites on 800x600, each with a new random position, angle and scale in every frame. */
#ifndef TESTS_BENCH_SWIRL_H
#define TESTS_BENCH_SWIRL_H

#include "bench.h"

enum {
	SWIRL_WIDTH = 800,
	SWIRL_HEIGHT = 600,
	SWIRL_SPRITES = 40000,
	/* Played in a loop, so that making them is not timed. */
	SWIRL_FRAMES = 4,
};

/* Each sprite turns about its centre, which is at x, y. */
struct swirl_frame {
	float x[SWIRL_SPRITES], y[SWIRL_SPRITES], angle[SWIRL_SPRITES];
	float scale_x[SWIRL_SPRITES], scale_y[SWIRL_SPRITES];
};

struct swirl {
	size_t count;
	int32_t side;
	/* A soft, coloured disc in a8r8g8b8. */
	pixman_image_t *image;
	struct swirl_frame frames[SWIRL_FRAMES];
};

extern const pixman_color_t swirl_background;

struct swirl *swirl_create(size_t count, int32_t side);
void swirl_destroy(struct swirl *swirl);

/* The swirl in a bilinear layer with its own tracker. */
struct swirl_layer {
	const struct swirl *swirl;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	dmg_sprite_id sprites[SWIRL_SPRITES];
	size_t next_frame;
};

struct swirl_layer *swirl_layer_create(const struct swirl *swirl, int32_t width, int32_t height);
void swirl_layer_destroy(struct swirl_layer *layer);

/* Gives the first `count` sprites their values of the next frame. */
void swirl_layer_step(struct swirl_layer *layer, size_t count);

/* The mean difference of two 32-bit images in red, green and blue, out of 255. */
double swirl_difference(pixman_image_t *a, pixman_image_t *b);

#endif

/* Sprites on 800x600, each with a new random position, angle and scale in every frame. */
#ifndef TESTS_BENCH_SPRITE_FIXTURE_H
#define TESTS_BENCH_SPRITE_FIXTURE_H

#include "bench.h"

enum {
	SPRITE_SCREEN_WIDTH = 800,
	SPRITE_SCREEN_HEIGHT = 600,
	MAX_SPRITES = 40000,
	/* Played in a loop, so that generating them is not timed. */
	SPRITE_FRAMES = 4,
};

/* Each sprite rotates about its centre, which is at x, y. */
struct sprite_frame {
	float x[MAX_SPRITES], y[MAX_SPRITES], angle[MAX_SPRITES];
	float scale_x[MAX_SPRITES], scale_y[MAX_SPRITES];
};

struct sprite_fixture {
	size_t count;
	int32_t side;
	/* A soft, coloured disc in a8r8g8b8. */
	pixman_image_t *image;
	struct sprite_frame frames[SPRITE_FRAMES];
};

extern const pixman_color_t sprite_background;

struct sprite_fixture *sprite_fixture_create(size_t count, int32_t side);
void sprite_fixture_destroy(struct sprite_fixture *fixture);

/* The sprites in a bilinear layer with its own tracker. */
struct sprite_layer {
	const struct sprite_fixture *fixture;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	dmg_sprite_id sprites[MAX_SPRITES];
	size_t next_frame;
};

struct sprite_layer *sprite_layer_create(
	const struct sprite_fixture *fixture, int32_t width, int32_t height);
void sprite_layer_destroy(struct sprite_layer *layer);

/* Gives the first `count` sprites their values of the next frame. */
void sprite_layer_step(struct sprite_layer *layer, size_t count);

/* The mean difference of two 32-bit images in red, green and blue, out of 255. */
double mean_difference(pixman_image_t *a, pixman_image_t *b);

#endif

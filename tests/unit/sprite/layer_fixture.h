/*
 * A layer with its tracker and buffers, and a model of the same sprites that a naive painter
 * draws with pixman. Every frame is compared with that painter's, bit for bit.
 */
#ifndef TESTS_UNIT_SPRITE_LAYER_FIXTURE_H
#define TESTS_UNIT_SPRITE_LAYER_FIXTURE_H

#include "support/bitmap.h"

enum {
	FIXTURE_MAX_BUFFERS = 4,
	FIXTURE_MAX_IMAGES = 32,
	FIXTURE_MAX_SPRITES = 8000
};

/* The first images are small. Tests with many sprites use only those. */
enum {
	SMALL_IMAGES = 6,
	ALL_IMAGES = 14
};

enum texture {
	TEXTURE_SOLID,
	TEXTURE_OPAQUE,
	TEXTURE_TINT,
	TEXTURE_TRANSLUCENT,
	TEXTURE_CLEAR,
	TEXTURE_COUNT,
};

struct plain_sprite {
	/* Zero once it is removed. */
	dmg_sprite_id id;
	float x, y;
	int32_t z;
	int image;
	bool visible;
};

struct layer_fixture {
	struct random random;
	pixman_format_code_t format;
	int32_t width, height;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;

	pixman_color_t color;
	pixman_image_t *background;
	pixman_image_t *images[FIXTURE_MAX_IMAGES];
	dmg_image_id image_ids[FIXTURE_MAX_IMAGES];
	int image_count;
	/* In the order that they were added. */
	struct plain_sprite sprites[FIXTURE_MAX_SPRITES];
	int sprite_count;

	pixman_image_t *buffers[FIXTURE_MAX_BUFFERS];
	/* Shows what a compositor would: it gets the frame damage and nothing more. */
	pixman_image_t *screen;
	/* The most that the next frame may damage. */
	struct bitmap changed;
	struct alignment align;
	int frames;
	/* How often the layer has called the parallel-for of fixture_lend_threads(). */
	int parallel_runs;
	/* Whether a channel of 8888, 565 or 2101010 may differ by one from the expected. */
	bool allows_rounding;
	/* Returns a new picture for frames to be compared with. By default the naive painter. */
	pixman_image_t *(*paint_expected)(void);
};

extern struct layer_fixture fixture;

/* Seeds from this one up give the tracker an alignment. */
#define FIXTURE_ALIGNED_SEED 1000000

void fixture_open(int32_t width, int32_t height, pixman_format_code_t format, uint64_t seed);
void fixture_close(void);
void fixture_resize(int32_t width, int32_t height);

/* Lends a parallel-for that runs its tasks on this thread, last first. */
void fixture_lend_threads(int32_t threads);

pixman_image_t *fixture_create_buffer(void);
pixman_image_t *fixture_paint_naively(void);

/* Returns a new image with padded rows. */
pixman_image_t *fixture_make_image(
	pixman_format_code_t format, int32_t width, int32_t height, enum texture texture);
void fixture_randomize(pixman_image_t *image, pixman_box32_t box, enum texture texture);

/* These two take over the reference to the image. The second returns its index. */
void fixture_set_background(pixman_color_t color, pixman_image_t *image);
int fixture_add_image(pixman_image_t *image);

struct plain_sprite *fixture_add(int image, float x, float y);
void fixture_remove(struct plain_sprite *sprite);
/* Changes only the model, for a caller that updates the layer itself. */
void fixture_record(struct plain_sprite *sprite, struct plain_sprite next);
/* Changes the model, and the layer through every setter. */
void fixture_change(struct plain_sprite *sprite, struct plain_sprite next);
void fixture_move(struct plain_sprite *sprite, float x, float y);
/* Allows the next frame to damage the sprite's box. */
void fixture_allow_damage(const struct plain_sprite *sprite);

/* Compares the padding too, but not the unused bits of a pixel. */
void fixture_compare(const char *what, pixman_image_t *image, pixman_image_t *expected);
/* Checks and commits a frame that has been painted. */
void fixture_commit(int buffer, struct dmg_frame *frame);
/* Paints, checks and commits a frame. */
void fixture_present(int buffer, enum dmg_paint_mode mode);
/* Paints a frame, corrupts its buffer and aborts. */
void fixture_abort(int buffer, enum dmg_paint_mode mode);
/* Checks that dmg_layer_paint() paints the clip and writes no other byte. */
void fixture_check_clip(struct dmg_boxes clip);

/* random_ops.c */

static inline int32_t pick(int32_t count) {
	return random_between(&fixture.random, 0, count - 1);
}

static inline bool one_in(uint32_t chances) {
	return random_one_in(&fixture.random, chances);
}

/* The seed also chooses the format, the kernels, the threads, the images and the background. */
void fixture_open_at_random(int32_t width, int32_t height, int seed);
void fixture_add_random_images(void);
void fixture_change_background(void);
void fixture_randomize_background(void);
void fixture_randomize_image(int image);
void fixture_check_random_clip(void);

/* These use only the first `images` images. */

void fixture_add_random_sprite(int images);
/* Updates about one sprite in `rarity`, with some of the arrays left out. */
void fixture_update_sprites(uint32_t rarity, int images);
void fixture_change_one_thing(int images);

#endif

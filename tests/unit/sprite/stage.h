/*
 * A layer with its tracker and buffers, beside a plain list of the same sprites that a naive
 * painter draws with pixman. Every frame is compared with that painter's, bit for bit.
 */
#ifndef TESTS_UNIT_SPRITE_STAGE_H
#define TESTS_UNIT_SPRITE_STAGE_H

#include "support/bitmap.h"

enum {
	STAGE_MOST_BUFFERS = 4,
	STAGE_MOST_IMAGES = 32,
	STAGE_MOST_ACTORS = 8000
};

/* The first images are small, and a crowd uses only those. */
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

struct actor {
	/* Zero once it is removed. */
	dmg_sprite_id id;
	float x, y;
	int32_t z;
	int image;
	bool visible;
};

struct stage {
	struct random random;
	pixman_format_code_t format;
	int32_t width, height;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;

	pixman_color_t color;
	pixman_image_t *background;
	pixman_image_t *images[STAGE_MOST_IMAGES];
	dmg_image_id image_ids[STAGE_MOST_IMAGES];
	int image_count;
	/* In the order that they were added. */
	struct actor actors[STAGE_MOST_ACTORS];
	int actor_count;

	pixman_image_t *buffers[STAGE_MOST_BUFFERS];
	/* Shows what a compositor would: it gets the frame damage and nothing more. */
	pixman_image_t *screen;
	/* The most that the next frame has reason to damage. */
	struct bitmap changed;
	int frames;
	/* Returns a new picture for frames to be compared with. At first the naive painter. */
	pixman_image_t *(*paint_expected)(void);
};

extern struct stage stage;

void stage_open(int32_t width, int32_t height, pixman_format_code_t format, uint64_t seed);
void stage_close(void);
void stage_resize(int32_t width, int32_t height);

pixman_image_t *stage_create_buffer(void);
pixman_image_t *stage_paint_naively(void);

/* Returns a new image with padded rows. */
pixman_image_t *stage_make_image(
	pixman_format_code_t format, int32_t width, int32_t height, enum texture texture);
void stage_scribble(pixman_image_t *image, pixman_box32_t box, enum texture texture);

/* These two take over the reference to the image. The second returns its index. */
void stage_set_background(pixman_color_t color, pixman_image_t *image);
int stage_add_image(pixman_image_t *image);

struct actor *stage_add(int image, float x, float y);
void stage_remove(struct actor *actor);
/* Changes the actor alone, for a caller that tells the layer itself. */
void stage_record(struct actor *actor, struct actor next);
/* Changes the actor, and the layer through every setter. */
void stage_change(struct actor *actor, struct actor next);
void stage_move(struct actor *actor, float x, float y);
/* Notes that the actor's place may be damaged. */
void stage_touch(const struct actor *actor);

/* Compares the padding too, but not the unused top byte of a pixel. */
void stage_compare(const char *what, pixman_image_t *image, pixman_image_t *expected);
/* Checks and commits a frame that has been painted. */
void stage_commit(int buffer, struct dmg_frame *frame);
/* Paints, checks and commits a frame. */
void stage_present(int buffer, enum dmg_paint_mode mode);
/* Paints a frame, spoils its buffer and aborts. */
void stage_fail(int buffer, enum dmg_paint_mode mode);
/* Checks that dmg_layer_paint() paints the clip and writes no other byte. */
void stage_check_clip(struct dmg_boxes clip);

/* chance.c */

static inline int32_t pick(int32_t count) {
	return random_between(&stage.random, 0, count - 1);
}

static inline bool one_in(uint32_t chances) {
	return random_one_in(&stage.random, chances);
}

/* The seed also chooses the format, the kernels, the images and the background. */
void stage_open_at_random(int32_t width, int32_t height, int seed);
void stage_add_random_images(void);
void stage_change_background(void);
void stage_scribble_on_background(void);
void stage_scribble_on_image(int image);
void stage_check_random_clip(void);

/* actors.c: these use the first `images` of the stage. */

void stage_add_random_actor(int images);
/* Updates about one sprite in `rarity`, with some of the arrays left out. */
void stage_update_actors(uint32_t rarity, int images);
void stage_change_one_thing(int images);

#endif

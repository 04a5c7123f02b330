/*
 * A model of the fixture's sprites that includes their poses. With it, frames are compared with a
 * new layer that is built from the model and painted whole by the plain C kernels.
 */
#ifndef TESTS_UNIT_SPRITE_POSE_MODEL_H
#define TESTS_UNIT_SPRITE_POSE_MODEL_H

#include <damage/reader.h>
#include <math.h>

#include "layer_fixture.h"

enum {
	MODEL_MAX_SPRITES = 2000
};

#define RIGHT_ANGLE ((float)M_PI_2)

struct posed_sprite {
	/* Zero once it is removed. */
	dmg_sprite_id id;
	int image;
	float x, y;
	int32_t z;
	bool hidden;
	float angle, scale_x, scale_y, origin_x, origin_y;
	uint8_t opacity;
	uint32_t tint;
	pixman_box32_t source;
	enum dmg_filter filter;
};

struct pose_model {
	/* In the order that they were added. */
	struct posed_sprite sprites[MODEL_MAX_SPRITES];
	int count;
	/* Random sprites use this many of the fixture's images. */
	int images;
	/* Whether random sprites stay without a pose, and whether they may get extreme values. */
	bool is_plain, is_extreme;
};

extern struct pose_model model;

/* Call it after the fixture has been opened. */
void model_open(void);

struct posed_sprite default_sprite(int image, float x, float y);
struct posed_sprite random_sprite(void);

struct posed_sprite *model_add(struct posed_sprite posed);
void model_add_at_random(int count);
void model_remove(struct posed_sprite *posed);
/* Calls the setters whose values differ. */
void model_change(struct posed_sprite *posed, struct posed_sprite next);
/* Sets the values that the layer already has, through every setter and in bulk. */
void model_set_same_values(struct posed_sprite *posed);
/* Makes one frame's worth of changes to the sprites, the images and the background. */
void model_change_at_random(void);

/* Builds a new layer from the model. Its slots follow the order of the images and sprites. */
struct dmg_layer *model_rebuild(struct dmg_accumulator **damage);
/* Returns a new picture of a layer. */
pixman_image_t *model_paint(struct dmg_layer *layer);

/* A pixel of an image with 32 bits to each. */
static inline uint32_t *pixel_of(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image) + y * (pixman_image_get_stride(image) / 4) + x;
}

/* Adds an a8r8g8b8 image of one colour to the fixture, and returns its index. */
int model_add_flat_image(int32_t width, int32_t height, uint32_t pixel);

#endif

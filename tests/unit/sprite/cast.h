/*
 * Sprites with poses on the stage, kept in a plain list too. The stage's frames are then compared
 * with a layer that is built afresh from the list and painted whole by the plain C kernels.
 */
#ifndef TESTS_UNIT_SPRITE_CAST_H
#define TESTS_UNIT_SPRITE_CAST_H

#include <damage/reader.h>
#include <math.h>

#include "stage.h"

enum {
	CAST_MOST_FIGURES = 2000
};

#define QUARTER_TURN ((float)M_PI_2)

struct figure {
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

struct cast {
	/* In the order that they were added. */
	struct figure figures[CAST_MOST_FIGURES];
	int count;
	/* Random figures use this many of the stage's images. */
	int images;
	/* Whether random figures stay without a pose, and whether they may get extreme values. */
	bool is_plain, is_extreme;
};

extern struct cast cast;

/* Call it after the stage has been opened. */
void cast_open(void);

struct figure figure_plain(int image, float x, float y);
struct figure figure_at_random(void);

struct figure *cast_add(struct figure figure);
void cast_add_at_random(int count);
void cast_remove(struct figure *figure);
/* Calls the setters whose values differ. */
void cast_change(struct figure *figure, struct figure next);
/* Gives the layer the values that it has, through every setter and in bulk. */
void cast_repeat(struct figure *figure);
/* Makes one frame's worth of changes to the figures, the images and the background. */
void cast_change_at_random(void);

/* Returns a new layer like the stage's. Slots are numbered as the images and the living figures. */
struct dmg_layer *cast_rebuild(struct dmg_accumulator **damage);
/* Returns a new picture of a layer. */
pixman_image_t *cast_paint(struct dmg_layer *layer);

/* A pixel of an image with 32 bits to each. */
static inline uint32_t *pixel_of(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image) + y * (pixman_image_get_stride(image) / 4) + x;
}

/* Adds an a8r8g8b8 image of one colour to the stage, and returns its index. */
int cast_add_flat_image(int32_t width, int32_t height, uint32_t pixel);

#endif

/* Expected images, built pixel by pixel without the library. */
#ifndef TESTS_LIVE_COMPOSITOR_IMAGE_H
#define TESTS_LIVE_COMPOSITOR_IMAGE_H

#include "live.h"

struct point {
	int32_t x, y;
};

struct rect {
	int32_t x, y, width, height;
};

/* Opaque noise, so that no part of it looks like another. */
pixman_image_t *image_create_noise(int32_t width, int32_t height);

/* Changes the colour of every pixel in the rectangle. */
void image_randomize(pixman_image_t *image, struct rect rect);

/* Copies all of `source`, which must fit, to a place in `target`. */
void image_paste(pixman_image_t *target, pixman_image_t *source, struct point at);

/* Returns a copy rotated 90 degrees counter-clockwise. */
pixman_image_t *image_rotate_90(pixman_image_t *image);

/* Searches for the first pixels of `part`, since the compositor chooses window positions. */
bool image_find(pixman_image_t *image, pixman_image_t *part, struct point *at);

/* The same, but fails the test if they are not found. */
struct point image_locate(pixman_image_t *image, pixman_image_t *part);

void image_expect_equal(pixman_image_t *actual, pixman_image_t *expected);

#endif

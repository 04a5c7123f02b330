/* Expected pictures, made a pixel at a time without the library. */
#ifndef TESTS_LIVE_COMPOSITOR_PICTURE_H
#define TESTS_LIVE_COMPOSITOR_PICTURE_H

#include "live.h"

struct point {
	int32_t x, y;
};

struct rect {
	int32_t x, y, width, height;
};

/* Opaque noise, so that no part of it looks like another. */
pixman_image_t *picture_create(int32_t width, int32_t height);

/* Changes the colour of every pixel in the rectangle. */
void picture_scribble(pixman_image_t *image, struct rect rect);

/* Copies all of `source`, which must fit, to a place in `target`. */
void picture_paste(pixman_image_t *target, pixman_image_t *source, struct point at);

/* Returns a copy that is turned by 90 degrees counter-clockwise. */
pixman_image_t *picture_turn(pixman_image_t *image);

/* Looks for the first pixels of `part`. Where windows go is the compositor's choice. */
bool picture_find(pixman_image_t *image, pixman_image_t *part, struct point *at);

/* The same where they must be found. */
struct point picture_locate(pixman_image_t *image, pixman_image_t *part);

void picture_expect_equal(pixman_image_t *actual, pixman_image_t *expected);

#endif

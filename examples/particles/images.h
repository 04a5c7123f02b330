/* Procedural images. The same arguments always give the same pixels. */
#ifndef PARTICLES_IMAGES_H
#define PARTICLES_IMAGES_H

#include <pixman.h>
#include <stdbool.h>

#include "fireworks.h"

/* The numbers of different images. A spark has levels of brightness for each hue. */
enum {
	DOT_VARIANTS = 24,
	SPARK_LEVELS = 16,
	SPARK_VARIANTS = SPARK_HUES * SPARK_LEVELS,
};

/* The solid colour that replaces the background image in MODE_FILL. */
#define BACKGROUND_COLOR ((pixman_color_t){0x0c0c, 0x1212, 0x2e2e, 0xffff})

/* Returns a solid square or a soft premultiplied dot, or NULL when out of memory. */
pixman_image_t *images_create_dot(uint32_t variant, int32_t side, bool opaque);

/* The same for a spark, whose variant is its hue times SPARK_LEVELS, plus its level. */
pixman_image_t *images_create_spark(uint32_t variant, int32_t side, bool opaque);

/* Returns an aurora over mountains, or NULL when out of memory. */
pixman_image_t *images_create_background(int32_t width, int32_t height);

#endif

/* The pixels that boxes and triangles cover. It never calls the library. */
#ifndef TESTS_UNIT_LIST_RASTERIZER_H
#define TESTS_UNIT_LIST_RASTERIZER_H

#include "support/bitmap.h"

enum {
	MASK_WIDTH = 64,
	MASK_HEIGHT = 48,
};

/* Bit x of row y is the pixel at (x, y) * pitch, so a larger pitch samples a larger screen. */
struct mask {
	uint64_t rows[MASK_HEIGHT];
};

struct point {
	double x, y;
};

struct mask rasterize_box(pixman_box32_t box, int32_t pitch);

/*
 * The pixels of which some GPU would cover a sample: with 1, 4 or 8 samples, 4 or 8 bits below the
 * pixel, and any rule for ties. A triangle that is not finite covers nothing.
 */
struct mask rasterize_triangle(
	const struct point corners[static 3], pixman_box32_t scissor, int32_t pitch);

#endif

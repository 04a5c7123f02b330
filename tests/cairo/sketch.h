/* Seeded contexts and shapes, and the pixels that cairo really paints for them. */
#ifndef TESTS_CAIRO_SKETCH_H
#define TESTS_CAIRO_SKETCH_H

#include <damage/cairo.h>

#include "support/bitmap.h"

enum {
	SIDE = 96
};

/* On a clear surface, with any device scale, offset and matrix. The origin is near the middle. */
cairo_t *sketch_context(struct random *random);

/* Lines and curves within `reach` of the origin. */
void sketch_path(cairo_t *cairo, struct random *random, float reach);

/* A width of at most 6, with any join, cap and dashes. */
void sketch_pen(cairo_t *cairo, struct random *random);

/* The pixels of the target that are not clear. */
struct bitmap sketch_ink(cairo_t *cairo);

#endif

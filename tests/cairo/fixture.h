/* Seeded contexts and shapes, and the pixels that cairo really paints for them. */
#ifndef TESTS_CAIRO_FIXTURE_H
#define TESTS_CAIRO_FIXTURE_H

#include <damage/cairo.h>

#include "support/bitmap.h"

enum {
	SIDE = 96
};

/* On a clear surface, with any device scale, offset and matrix. The origin is near the middle. */
cairo_t *random_context(struct random *random);

/* Lines and curves within `radius` of the origin. */
void random_path(cairo_t *cairo, struct random *random, float radius);

/* A width of at most 6, with any join, cap and dashes. */
void random_stroke_style(cairo_t *cairo, struct random *random);

/* The pixels of the target that are not clear. */
struct bitmap painted_pixels(cairo_t *cairo);

#endif

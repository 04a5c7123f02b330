/* Draws a heat map with its title and scale. */
#ifndef TOOLS_TRACE_PICTURE_H
#define TOOLS_TRACE_PICTURE_H

#include <cairo.h>

#include "heat.h"

/* The most that the map itself takes, in the picture's pixels. */
#define PICTURE_MAP_LIMIT ((struct size){1280, 960})

/* Returns an image for the caller to destroy, or NULL once it has said what went wrong. */
cairo_surface_t *picture_draw(
	const struct heat *heat, const struct surface *surface, enum trace_space space);

#endif

/* Draws a heat map with its title and scale. */
#ifndef TOOLS_TRACE_PLOT_H
#define TOOLS_TRACE_PLOT_H

#include <cairo.h>

#include "heat.h"

/* The maximum size of the map itself, in pixels of the output image. */
#define PLOT_MAX_MAP_SIZE ((struct size){1280, 960})

/* The caller destroys the image. Prints an error and returns NULL on failure. */
cairo_surface_t *plot_draw(
	const struct heat *heat, const struct surface *surface, enum trace_space space);

#endif

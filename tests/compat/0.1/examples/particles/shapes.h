/* The images of --images: stars, flowers, gems and the like, no two alike. */
#ifndef PARTICLES_SHAPES_H
#define PARTICLES_SHAPES_H

#include <pixman.h>
#include <stdbool.h>

/* Returns a premultiplied shape, on a solid square if `opaque`, or NULL when out of memory. */
pixman_image_t *shapes_draw(uint32_t number, int32_t side, bool opaque);

#endif

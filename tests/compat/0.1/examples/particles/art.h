/* The pictures, all computed: the same arguments give the same pixels. */
#ifndef PARTICLES_ART_H
#define PARTICLES_ART_H

#include <pixman.h>
#include <stdbool.h>

/* How many different particles there are. */
enum {
	ART_LOOKS = 24
};

/* What stands in for the background picture when the buffer is filled with one colour. */
#define ART_NIGHT ((pixman_color_t){0x0c0c, 0x1212, 0x2e2e, 0xffff})

/* Returns a solid square or a soft premultiplied dot, or NULL when out of memory. */
pixman_image_t *art_particle(uint32_t look, int32_t side, bool opaque);

/* Returns an aurora over mountains, or NULL when out of memory. */
pixman_image_t *art_background(int32_t width, int32_t height);

#endif

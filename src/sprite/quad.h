/* The geometry of quads, and drawing them. */
#ifndef DMG_SPRITE_QUAD_H
#define DMG_SPRITE_QUAD_H

#include <damage/reader.h>

#include "base/box.h"

enum {
	DMG_SUBPIXELS = 256,
	/* In square subpixels: a sprite smaller than 1/1024 of a pixel shows nothing. */
	DMG_MIN_QUAD_AREA = 64,
	/* What dmg_quad_strips() writes at most. */
	DMG_MAX_STRIPS = 16,
	/* Strips pay only for a sprite whose corners waste more than a few boxes cost. */
	DMG_MIN_HEIGHT_FOR_STRIPS = 32,
};

static inline int64_t dmg_quad_determinant(const struct dmg_quad *quad) {
	return (int64_t)quad->across_x * quad->down_y - (int64_t)quad->across_y * quad->down_x;
}

/* Whether each texel is one pixel, so that nothing is resampled. */
static inline bool dmg_quad_is_aligned(const struct dmg_quad *quad) {
	return ((quad->across_x - quad->source_width * DMG_SUBPIXELS) | quad->across_y | quad->down_x |
			   (quad->down_y - quad->source_height * DMG_SUBPIXELS) |
			   ((quad->x | quad->y) & (DMG_SUBPIXELS - 1))) == 0;
}

/* The first pixel whose centre is at or after the position. */
static inline int32_t dmg_first_pixel(int32_t subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

/* Writes boxes that hold the quad more tightly than its bounds do, and counts them. */
size_t dmg_quad_strips(pixman_box32_t *out, const struct dmg_quad *quad, pixman_box32_t bounds);

/* Pixels in which alpha is the top byte, and where their corner lies in the layer. */
struct dmg_quad_target {
	uint8_t *pixels;
	ptrdiff_t stride;
	int32_t x, y;
	/* Up to this x, pixels right of a part may be written back unchanged, which is quicker. */
	int32_t free_until;
};

/* Blends the part of the quad inside `part`. No pixel's value depends on the part. */
void dmg_quad_draw(const struct dmg_quad *quad, const uint8_t *image, ptrdiff_t image_stride,
	struct dmg_quad_target target, pixman_box32_t part);

#endif

/* The geometry of quads, and drawing them. */
#ifndef DMG_SPRITE_QUAD_H
#define DMG_SPRITE_QUAD_H

#include <damage/reader.h>

#include "base/box.h"
#include "pixels/warp.h"

enum {
	/* In square subpixels: a sprite smaller than 1/1024 of a pixel shows nothing. */
	DMG_MIN_QUAD_AREA = 64,
	/* The most boxes that dmg_quad_strips() writes. */
	DMG_MAX_STRIPS = 16,
};

static inline int64_t dmg_quad_determinant(const struct dmg_quad *quad) {
	return (int64_t)quad->across_x * quad->down_y - (int64_t)quad->across_y * quad->down_x;
}

/* Whether the source is neither rotated nor scaled. */
static inline bool dmg_quad_is_translation(const struct dmg_quad *quad) {
	return quad->across_x == quad->source_width * DMG_SUBPIXELS && quad->across_y == 0 &&
		quad->down_x == 0 && quad->down_y == quad->source_height * DMG_SUBPIXELS;
}

/* Whether each texel lands unchanged on one pixel. */
static inline bool dmg_quad_is_blit(const struct dmg_quad *quad) {
	return dmg_quad_is_translation(quad) && ((quad->x | quad->y) & (DMG_SUBPIXELS - 1)) == 0 &&
		quad->color == UINT32_MAX;
}

/* The first pixel whose centre is at or after the position. */
static inline int32_t dmg_first_pixel(int32_t subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

/* Covers the quad with horizontal strips, or with its bounds if they waste little. Counts them. */
size_t dmg_quad_strips(pixman_box32_t *out, const struct dmg_quad *quad, pixman_box32_t bounds);

/* The same for only the pixels that sample these texels of the image. */
size_t dmg_quad_cover_texels(
	pixman_box32_t *out, const struct dmg_quad *quad, pixman_box32_t bounds, pixman_box32_t texels);

/* (x, y) is the top left corner of the pixels, in the layer. */
struct dmg_quad_target {
	uint8_t *pixels;
	ptrdiff_t stride;
	int32_t x, y;
	/* Pixels right of a part, up to this x, may be rewritten unchanged, to avoid masked stores. */
	int32_t writable_x2;
	/* A planned blend of a8r8g8b8 into these pixels. */
	const struct dmg_blend_params *params;
};

/* Blends the part of the quad inside `part`. No pixel's value depends on the part. */
void dmg_quad_draw(const struct dmg_quad *quad, const uint8_t *image, ptrdiff_t image_stride,
	const struct dmg_quad_target *target, pixman_box32_t part);

#endif

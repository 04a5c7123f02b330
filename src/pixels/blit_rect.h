/* Draws batches of small rectangles, for the sprite layer. */
#ifndef DMG_PIXELS_BLIT_RECT_H
#define DMG_PIXELS_BLIT_RECT_H

#include "kernels/kernels.h"

enum dmg_blit_source_kind {
	/* The fast paths, for 32-bit pixels. A fill or a copy needs no conversion. */
	DMG_BLIT_FILL,
	DMG_BLIT_COPY,
	/* A blend that dmg_blend_is_plain(). */
	DMG_BLIT_BLEND,
	/* Any other fill, copy, conversion or blend of an image without a fade. */
	DMG_BLIT_GENERAL,
	/* The kernels cannot draw it. */
	DMG_BLIT_UNSUPPORTED,
};

/* What a rectangle is drawn with. */
struct dmg_blit_source {
	const uint8_t *pixels;
	ptrdiff_t stride;
	enum dmg_blit_source_kind kind;
	/* Those of a planned job. The fast paths read only the colour. */
	struct dmg_blend_params params;
};

/* Whether both sides are 8888 in the same order, with alpha in the top byte. */
static inline bool dmg_blend_is_plain(const struct dmg_blend_params *params) {
	return params->source_depth == DMG_DEPTH_8888 && params->target_depth == DMG_DEPTH_8888 &&
		params->shuffle == 0x03020100 && params->alpha_shift == 24;
}

/* A rectangle that is not empty and lies inside both the target and its source. */
struct dmg_blit_rect {
	uint16_t x, y, width, height;
	uint16_t source_x, source_y;
	/* An index into the array of sources. */
	uint32_t source;
};

/* Draws the rectangles in order, up to an unsupported one, and counts them. They may overlap. */
size_t dmg_blit_rects_draw(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *sources);

/* Fills, copies or converts `background` into each rectangle, reading it at the same x and y. */
void dmg_blit_rects_erase(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *background);

#endif

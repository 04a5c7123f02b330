/* Affine texture mapping: blends a tinted a8r8g8b8 image along spans of pixels. */
#ifndef DMG_PIXELS_WARP_H
#define DMG_PIXELS_WARP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The precision of a bilinear weight, and so the least `fraction_bits`. */
enum {
	DMG_WEIGHT_BITS = 15
};

/* A texture coordinate in fixed point. It may wrap outside the spans, but is in range inside. */
struct dmg_warp_axis {
	/* At the first row of the spans and column 0, and the steps to the right and down. */
	uint32_t start, right, down;
	/* Coordinates are clamped from 0 to this. */
	int32_t last;
	/* In bytes, to the texel that a bilinear sample mixes in. Zero if there is only one. */
	ptrdiff_t to_next;
};

struct dmg_warp {
	const uint8_t *pixels;
	ptrdiff_t stride;
	struct dmg_warp_axis u, v;
	int32_t fraction_bits;
	bool is_bilinear;
	/* Multiplies each channel, over 255. */
	uint32_t color;
};

enum {
	DMG_MAX_SPANS = 64
};

struct dmg_blend_params;

/* Columns [starts[i], ends[i]) of each row. */
struct dmg_spans {
	uint8_t *target;
	ptrdiff_t stride, pixel_bytes;
	/* A planned blend of a8r8g8b8 into the target. */
	const struct dmg_blend_params *params;
	int32_t rows;
	/* This many pixels after each span may be rewritten unchanged. No other byte is touched. */
	int32_t spare_columns;
	int32_t starts[DMG_MAX_SPANS], ends[DMG_MAX_SPANS];
};

void dmg_warp_draw(const struct dmg_warp *warp, const struct dmg_spans *spans);

#endif

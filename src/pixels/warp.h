/* Blends a turned, scaled and tinted image along spans of 32-bit pixels with alpha on top. */
#ifndef DMG_PIXELS_WARP_H
#define DMG_PIXELS_WARP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bits of a bilinear weight, and so the fewest that a texel position has after its point. */
enum {
	DMG_WEIGHT_BITS = 15
};

/* A position along one axis of the source, in fixed point. Sums wrap, and come back in range. */
struct dmg_warp_axis {
	/* At the first row of the spans and column 0, and the steps to the right and down. */
	uint32_t start, right, down;
	/* Positions are clamped from 0 to this. */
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

/* Columns [starts[i], ends[i]) of each row. */
struct dmg_spans {
	uint8_t *target;
	ptrdiff_t stride;
	int32_t rows;
	/* So many pixels after each span may be written back unchanged. No other byte is touched. */
	int32_t spare_columns;
	int32_t starts[DMG_MAX_SPANS], ends[DMG_MAX_SPANS];
};

void dmg_warp_draw(const struct dmg_warp *warp, const struct dmg_spans *spans);

#endif

/* The two passes of DMG_FILTER_AVERAGE, on pixels of four bytes. They treat all channels alike. */
#ifndef DMG_PIXELS_KERNELS_AVERAGE_H
#define DMG_PIXELS_KERNELS_AVERAGE_H

#include "pixels/plane.h"

enum {
	/* The weights of one pixel along one axis add up to 1 << DMG_AVERAGE_WEIGHT_BITS. */
	DMG_AVERAGE_WEIGHT_BITS = 14,
	/* The bits below a channel's eight that are kept between the passes. */
	DMG_AVERAGE_FRACTION_BITS = 7,
	DMG_AVERAGE_DOWN_SHIFT = DMG_AVERAGE_WEIGHT_BITS - DMG_AVERAGE_FRACTION_BITS,
	DMG_AVERAGE_ACROSS_SHIFT = DMG_AVERAGE_WEIGHT_BITS + DMG_AVERAGE_FRACTION_BITS,
	/* The pixels in the widest vector. */
	DMG_AVERAGE_GROUP = 8,
	/* The most rows that the first pass takes. */
	DMG_AVERAGE_MAX_ROWS = 66,
};

/* The means of two neighbouring columns, interleaved so that one multiply-add weighs both. */
struct dmg_mean_pair {
	int16_t channels[4][2];
};

/* For each pixel of a row, the pairs that it covers. Arrays are padded to whole groups. */
struct dmg_pair_taps {
	int32_t count, pairs_per_pixel;
	/* The offset of each pixel's first pair, in bytes. */
	uint16_t *starts;
	/* Two weights for each pixel's first pair, then after `stride` for its second, and so on. */
	int16_t (*weights)[2];
	ptrdiff_t stride;
};

struct dmg_average_kernels {
	/* Weighs all rows into one. It may write up to a whole group. A zero follows the weights. */
	void (*down)(struct dmg_mean_pair *out, const struct dmg_plane *source, const int16_t *weights);
	void (*across)(
		uint8_t *out, const struct dmg_mean_pair *means, const struct dmg_pair_taps *taps);
	/*
	 * Both passes at once, for a group or more of squares that are 4, 8 or 16 texels high, as
	 * `source` is. Plain C has none.
	 */
	void (*squares)(uint8_t *out, const struct dmg_plane *source);
};

/* Only those of the target architecture are defined. The 128-bit ones are SSE2 or NEON. */
extern const struct dmg_average_kernels dmg_average_c, dmg_average_128, dmg_average_avx2;

#endif

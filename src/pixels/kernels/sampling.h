/* The loops that rotate and resample 32-bit pixels. They treat all four bytes alike. */
#ifndef DMG_PIXELS_KERNELS_SAMPLING_H
#define DMG_PIXELS_KERNELS_SAMPLING_H

#include "pixels/plane.h"

enum {
	/* Taps are padded with valid ones to a whole SIMD vector. */
	DMG_TAP_GROUP = 4,
	/* Keeps vectors from straddling cache lines. */
	DMG_SAMPLING_ALIGNMENT = 64,
};

/* For a run of target pixels, the texel and bilinear weight of each along one axis. */
struct dmg_taps {
	int32_t count;
	int32_t *texels;
	/* The weight of the following texel, from 0 to 256, in both 16-bit halves. */
	uint32_t *weights;
};

/* Caches one even and one odd source row, filtered horizontally, in 16 bits a channel. */
struct dmg_row_cache {
	int32_t y[2];
	/* Two words for each column tap. */
	uint32_t *channels[2];
};

static inline void dmg_row_cache_reset(struct dmg_row_cache *cache) {
	cache->y[0] = cache->y[1] = -1;
}

/* Fills `out` from the pixel at `corner` on. Source rows are `down` bytes apart. */
void dmg_sample_copy(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward);

/* The same, but source rows become the columns of `out`. */
void dmg_sample_transpose(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward);

/* These write a pixel for each column and row of taps, and ignore the size of `out`. */
void dmg_sample_nearest(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows);
void dmg_sample_bilinear(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows, struct dmg_row_cache *cache);

#endif

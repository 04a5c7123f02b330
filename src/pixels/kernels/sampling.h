/* The loops that turn and resample 32-bit pixels. They treat all four bytes alike. */
#ifndef DMG_PIXELS_KERNELS_SAMPLING_H
#define DMG_PIXELS_KERNELS_SAMPLING_H

#include "pixels/plane.h"

enum {
	DMG_MAX_TAPS = 2048,
	/* Taps are padded to a multiple of this with ones that can be read. */
	DMG_TAP_GROUP = 8,
	/* Keeps vectors from straddling cache lines. */
	DMG_SAMPLING_ALIGNMENT = 64,
};

/* What each of a run of pixels samples along one axis. */
struct dmg_taps {
	int32_t count;
	_Alignas(DMG_SAMPLING_ALIGNMENT) int32_t texels[DMG_MAX_TAPS];
	/* Of the next texel, from 0 to 256, in both halves. */
	uint32_t weights[DMG_MAX_TAPS];
};

/* Rows of the source with the columns' taps applied, in 16 bits a channel: one even, one odd. */
struct dmg_mixed_rows {
	int32_t y[2];
	_Alignas(DMG_SAMPLING_ALIGNMENT) uint32_t channels[2][2 * DMG_MAX_TAPS];
};

static inline void dmg_mixed_rows_forget(struct dmg_mixed_rows *mixed) {
	mixed->y[0] = mixed->y[1] = -1;
}

/* Fills `out` from the pixel at `corner` on. Source rows are `down` apart, and may be read
 * leftward. */
typedef void dmg_turn_kernel(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward);

struct dmg_sampling_kernels {
	dmg_turn_kernel *copy, *transpose;
	/* These write a pixel for each pair of taps, whatever the size of `out`. */
	void (*nearest)(const struct dmg_plane *out, const struct dmg_plane *source,
		const struct dmg_taps *columns, const struct dmg_taps *rows);
	void (*bilinear)(const struct dmg_plane *out, const struct dmg_plane *source,
		const struct dmg_taps *columns, const struct dmg_taps *rows, struct dmg_mixed_rows *mixed);
};

/* Those that go with dmg_kernels_current(). */
const struct dmg_sampling_kernels *dmg_sampling_kernels_current(void);

/* Only on x86. */
const struct dmg_sampling_kernels *dmg_sampling_kernels_avx2(void);

#endif

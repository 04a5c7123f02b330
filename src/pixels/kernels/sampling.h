/* The kernels that rotate and scale, and their arguments. They treat all channels alike. */
#ifndef DMG_PIXELS_KERNELS_SAMPLING_H
#define DMG_PIXELS_KERNELS_SAMPLING_H

#include <string.h>

#include "base/cpu.h"
#include "pixels/plane.h"

enum {
	/* The most pixels of a row that are scaled at once. */
	DMG_MAX_COLUMNS = 512,
	/* So many valid taps follow the last, to fill a vector and to prefetch rows with. */
	DMG_TAP_PADDING = 8,
	DMG_MIN_SHRUNK_WIDTH = 8,
};

/* For a run of target pixels, the texel and bilinear weight of each along one axis. */
struct dmg_taps {
	int32_t count;
	int32_t *texels;
	/* The weight of the following texel, from 0 to 256. DMG_FILTER_FAST has only even ones. */
	int32_t *weights;
};

/* The column taps of a strip, in the layout of the kernels that prepared them. */
struct dmg_columns {
	_Alignas(DMG_CACHE_LINE) int32_t texels[DMG_MAX_COLUMNS];
	uint32_t weights[2 * DMG_MAX_COLUMNS], shuffles[2 * DMG_MAX_COLUMNS];
	/* One even and one odd source row, filtered horizontally, in 16 bits a channel. */
	uint32_t cache[2][2 * DMG_MAX_COLUMNS];
	int32_t cached_y[2];
	int32_t count;
	enum dmg_filter filter;
	/* Of a texel: 32, or with the nearest filter 16. */
	int32_t bits;
	/* Whether neighbouring taps are so close that one load serves several. */
	bool is_dense;
};

static inline void dmg_columns_reset_cache(struct dmg_columns *columns) {
	columns->cached_y[0] = columns->cached_y[1] = -1;
}

static inline int16_t dmg_load_16(const uint8_t *row, ptrdiff_t texel) {
	int16_t value;
	memcpy(&value, row + texel * 2, sizeof(value));
	return value;
}

/* With `streams`, each row of `out` must begin on a cache line, and fence() must follow. */
struct dmg_sampling_kernels {
	/* Sets `is_dense` and the tables, given the rest. No texel past `source_width` is read. */
	void (*prepare)(struct dmg_columns *columns, const struct dmg_taps *taps, int32_t source_width);
	/* Writes a pixel for each column and row, whatever the size of `out`. */
	void (*scale)(const struct dmg_plane *out, const struct dmg_plane *source,
		struct dmg_columns *columns, const struct dmg_taps *rows, bool streams);
	/* Divides the size by `step`, from 2 up. `out` is at least DMG_MIN_SHRUNK_WIDTH wide. */
	void (*shrink)(const struct dmg_plane *out, const struct dmg_plane *source, int32_t step,
		enum dmg_filter filter, bool streams);
	/* Doubles the size, with the nearest filter. An odd start shows the first texel only once. */
	void (*enlarge)(const struct dmg_plane *out, const struct dmg_plane *source, bool is_x_odd,
		bool is_y_odd, bool streams);
	/* These fill `out` with pixels of whole bytes: each row reversed, or columns as rows. */
	void (*mirror)(const struct dmg_plane *out, const struct dmg_plane *source, bool streams);
	void (*transpose)(const struct dmg_plane *out, const struct dmg_plane *source, bool streams);
	void (*fence)(void);
};

/* Only those of the target architecture are defined. The 128-bit ones are SSE2 or NEON. */
extern const struct dmg_sampling_kernels dmg_sampling_c, dmg_sampling_128, dmg_sampling_avx2;

const struct dmg_sampling_kernels *dmg_sampling_current(void);

#endif

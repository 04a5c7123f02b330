/* Scales with DMG_FILTER_AVERAGE, along the buffer's axes. At least one of them shrinks. */
#ifndef DMG_PIXELS_AVERAGE_H
#define DMG_PIXELS_AVERAGE_H

#include "kernels/average.h"
#include "taps.h"

enum {
	/* The most columns of the buffer that are averaged at once. */
	DMG_AVERAGE_MAX_TEXELS = 1536,
	/* A pixel takes two pairs more than it spans, at most. The rest is for the padding. */
	DMG_AVERAGE_MAX_WEIGHTS = DMG_AVERAGE_MAX_TEXELS / 2 + 2 * DMG_MAX_COLUMNS +
		DMG_AVERAGE_GROUP * DMG_AVERAGE_MAX_ROWS / 2,
};

/* Set the first five members. */
struct dmg_averager {
	const struct dmg_plane *buffer;
	const struct dmg_sampled_axis *x, *y;
	/* For converting a buffer that is not 8888. Its contents need not last between calls. */
	uint32_t *converted;
	int32_t converted_capacity;

	const struct dmg_average_kernels *kernels;
	/* The strip's pixels, and the texels that they read, counted from the first that is shown. */
	int32_t x1, x2, texel_start, texel_end;
	/* Whether the kernel for squares paints it, which needs no taps. */
	bool has_squares;
	struct dmg_pair_taps taps;
	uint16_t starts[DMG_MAX_COLUMNS];
	int16_t weights[DMG_AVERAGE_MAX_WEIGHTS][2];
	_Alignas(DMG_CACHE_LINE) struct dmg_mean_pair means[DMG_AVERAGE_MAX_TEXELS / 2];
};

/* The most pixels that a strip may be wide. */
int32_t dmg_averager_max_columns(const struct dmg_averager *averager);

void dmg_averager_set_columns(struct dmg_averager *averager, int32_t x1, int32_t x2);

/* Writes the strip's rows from `y1` up to `y2`, in the buffer's 8888 format or else in a8r8g8b8. */
enum dmg_status dmg_averager_run(
	struct dmg_averager *averager, const struct dmg_plane *out, int32_t y1, int32_t y2);

#endif

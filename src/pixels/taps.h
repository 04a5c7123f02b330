/* Which texels the pixels of a scaled image sample, one axis at a time. */
#ifndef DMG_PIXELS_TAPS_H
#define DMG_PIXELS_TAPS_H

#include "kernels/sampling.h"

enum {
	/* The capacity that taps need beyond their count: the padding, up to a whole vector. */
	DMG_TAP_SLACK = DMG_TAP_PADDING + 4
};

/* An axis of the buffer, and the target axis that maps onto it. */
struct dmg_sampled_axis {
	/* The texels of which the crop shows any part. No others are sampled. */
	int32_t first_texel, texel_count;
	/* In 1/256 of a texel, from where those texels begin in the transformed buffer. */
	int32_t crop_start;
	int32_t box_start;
	/* `pixels` of the target span `subpixels`, each 1/256 of a texel. `pixels` fits 32 bits. */
	int64_t subpixels, pixels;
	bool is_reversed;
};

static inline bool dmg_sampled_axis_shrinks(const struct dmg_sampled_axis *axis) {
	return axis->subpixels > 256 * axis->pixels;
}

/* The crop is in 1/256 of a texel of the transformed buffer, and lies inside it. */
struct dmg_sampled_axis dmg_sampled_axis_make(int32_t buffer_length, bool is_reversed,
	int32_t crop_start, int32_t crop_length, int32_t box_start, int32_t box_end);

/* The taps of the pixels from `start` up to `end`. Texels are counted from `first_texel`. */
void dmg_taps_find(struct dmg_taps *taps, const struct dmg_sampled_axis *axis,
	enum dmg_filter filter, int32_t start, int32_t end);

/* Makes the padding repeat the last tap. */
void dmg_taps_pad(struct dmg_taps *taps);

#endif

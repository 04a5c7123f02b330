/* Steps through the sampling positions of docs/scene.md exactly, with a quotient and a remainder.
 */
#include "taps.h"

#include "base/box.h"

enum {
	SUBPIXELS = 256
};

struct dmg_sampled_axis dmg_sampled_axis_make(int32_t buffer_length, bool is_reversed,
	int32_t crop_start, int32_t crop_length, int32_t box_start, int32_t box_end) {
	const int32_t first = crop_start / SUBPIXELS;
	const int32_t end = (crop_start + crop_length + SUBPIXELS - 1) / SUBPIXELS;
	return (struct dmg_sampled_axis){
		.first_texel = is_reversed ? buffer_length - end : first,
		.texel_count = end - first,
		.crop_start = crop_start % SUBPIXELS,
		.crop_length = crop_length,
		.box_start = box_start,
		.box_length = (int64_t)box_end - box_start,
		.is_reversed = is_reversed,
	};
}

/* Maps a position in the transformed buffer to a texel, and to the weight of the next one. */
static inline int32_t tap_at(
	const struct dmg_sampled_axis *axis, bool is_bilinear, int32_t position, int32_t *weight) {
	const int32_t last = axis->texel_count - 1;
	if (!is_bilinear) {
		*weight = 0;
		return axis->is_reversed ? last - position / SUBPIXELS : position / SUBPIXELS;
	}
	position = dmg_min(dmg_max(position - SUBPIXELS / 2, 0), last * SUBPIXELS);
	position = axis->is_reversed ? last * SUBPIXELS - position : position;
	// The last texel is the second of its pair, so that both can always be read.
	const int32_t texel = dmg_min(position / SUBPIXELS, dmg_max(last - 1, 0));
	*weight = position - texel * SUBPIXELS;
	return texel;
}

void dmg_taps_pad(struct dmg_taps *taps) {
	for (int32_t i = taps->count; i % DMG_TAP_GROUP != 0; i++) {
		taps->texels[i] = taps->texels[i - 1];
		taps->weights[i] = 0;
	}
}

void dmg_taps_find(struct dmg_taps *taps, const struct dmg_sampled_axis *axis, bool is_bilinear,
	int32_t start, int32_t end) {
	const int64_t divisor = 2 * axis->box_length;
	const int64_t centre = (2 * (start - axis->box_start) + 1) * axis->crop_length;
	const int64_t step = 2 * axis->crop_length / divisor;
	const int64_t step_remainder = 2 * axis->crop_length % divisor;
	int64_t position = axis->crop_start + centre / divisor, remainder = centre % divisor;
	int32_t *restrict texels = taps->texels;
	uint32_t *restrict weights = taps->weights;
	for (int32_t i = 0; i < end - start; i++) {
		int32_t weight;
		texels[i] = tap_at(axis, is_bilinear, (int32_t)position, &weight);
		weights[i] = (uint32_t)weight * 0x10001;
		remainder += step_remainder;
		const bool carries = remainder >= divisor;
		remainder -= carries ? divisor : 0;
		position += step + carries;
	}
	taps->count = end - start;
	dmg_taps_pad(taps);
}

/* The averaging kernels in plain C. */
#include "average.h"

static void down(
	struct dmg_mean_pair *out, const struct dmg_plane *source, const int16_t *weights) {
	out[(source->width - 1) / 2] = (struct dmg_mean_pair){0};
	for (ptrdiff_t x = 0; x < source->width; x++) {
		int32_t sums[4] = {0};
		for (ptrdiff_t y = 0; y < source->height; y++) {
			const uint8_t *texel = source->pixels + y * source->stride + x * 4;
			for (int c = 0; c < 4; c++) {
				sums[c] += texel[c] * weights[y];
			}
		}
		for (int c = 0; c < 4; c++) {
			out[x / 2].channels[c][x % 2] =
				(int16_t)((sums[c] + (1 << (DMG_AVERAGE_DOWN_SHIFT - 1))) >>
					DMG_AVERAGE_DOWN_SHIFT);
		}
	}
}

static void across(
	uint8_t *out, const struct dmg_mean_pair *means, const struct dmg_pair_taps *taps) {
	for (ptrdiff_t x = 0; x < taps->count; x++) {
		int32_t sums[4] = {0};
		for (ptrdiff_t i = 0; i < taps->pairs_per_pixel; i++) {
			const struct dmg_mean_pair *pair = &means[taps->starts[x] / sizeof(*means)] + i;
			const int16_t *weights = taps->weights[i * taps->stride + x];
			for (int c = 0; c < 4; c++) {
				sums[c] += pair->channels[c][0] * weights[0] + pair->channels[c][1] * weights[1];
			}
		}
		for (int c = 0; c < 4; c++) {
			out[x * 4 + c] = (uint8_t)((sums[c] + (1 << (DMG_AVERAGE_ACROSS_SHIFT - 1))) >>
				DMG_AVERAGE_ACROSS_SHIFT);
		}
	}
}

const struct dmg_average_kernels dmg_average_c = {down, across, NULL};

/*
 * The averaging kernels in plain C. Each channel has a loop of its own, because gcc 12 for 64-bit
 * Arm vectorises a loop with four such sums wrongly.
 */
#include "average.h"

static void down(
	struct dmg_mean_pair *out, const struct dmg_plane *source, const int16_t *weights) {
	out[(source->width - 1) / 2] = (struct dmg_mean_pair){0};
	for (ptrdiff_t x = 0; x < source->width; x++) {
		for (int c = 0; c < 4; c++) {
			int32_t sum = 1 << (DMG_AVERAGE_DOWN_SHIFT - 1);
			for (ptrdiff_t y = 0; y < source->height; y++) {
				sum += source->pixels[y * source->stride + x * 4 + c] * weights[y];
			}
			out[x / 2].channels[c][x % 2] = (int16_t)(sum >> DMG_AVERAGE_DOWN_SHIFT);
		}
	}
}

static void across(
	uint8_t *out, const struct dmg_mean_pair *means, const struct dmg_pair_taps *taps) {
	for (ptrdiff_t x = 0; x < taps->count; x++) {
		const struct dmg_mean_pair *pairs = &means[taps->starts[x] / sizeof(*means)];
		for (int c = 0; c < 4; c++) {
			int32_t sum = 1 << (DMG_AVERAGE_ACROSS_SHIFT - 1);
			for (ptrdiff_t i = 0; i < taps->pairs_per_pixel; i++) {
				const int16_t *weights = taps->weights[i * taps->stride + x];
				sum += pairs[i].channels[c][0] * weights[0] + pairs[i].channels[c][1] * weights[1];
			}
			out[x * 4 + c] = (uint8_t)(sum >> DMG_AVERAGE_ACROSS_SHIFT);
		}
	}
}

const struct dmg_average_kernels dmg_average_c = {down, across, NULL};

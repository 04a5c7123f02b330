/* Steps through the positions of docs/pixels.md exactly, with a quotient and a remainder. */
#include "taps.h"

#include "base/simd.h"

struct dmg_sampled_axis dmg_sampled_axis_make(int32_t buffer_length, bool is_reversed,
	int32_t crop_start, int32_t crop_length, int32_t box_start, int32_t box_end) {
	const int32_t first = crop_start / DMG_SUBPIXELS;
	const int32_t end = (crop_start + crop_length + DMG_SUBPIXELS - 1) / DMG_SUBPIXELS;
	return (struct dmg_sampled_axis){
		.first_texel = is_reversed ? buffer_length - end : first,
		.texel_count = end - first,
		.crop_start = crop_start % DMG_SUBPIXELS,
		.box_start = box_start,
		.subpixels = crop_length,
		.pixels = (int64_t)box_end - box_start,
		.is_reversed = is_reversed,
	};
}

/* In each lane, a number of subpixels and a fraction of one. */
struct positions {
	dmg_simd_i32 whole;
	dmg_simd_u32 remainder;
};

DMG_SIMD_INLINE struct positions divide(int64_t value, int64_t divisor) {
	return (struct positions){dmg_simd_splat((int32_t)(value / divisor)),
		(dmg_simd_u32){0} + (uint32_t)(value % divisor)};
}

DMG_SIMD_INLINE struct positions add(struct positions a, struct positions b, uint32_t divisor) {
	// A true comparison is -1.
	const dmg_simd_i32 carries = a.remainder >= divisor - b.remainder;
	return (struct positions){
		a.whole + b.whole - carries, a.remainder + b.remainder - ((dmg_simd_u32)carries & divisor)};
}

DMG_SIMD_INLINE struct positions in_lanes(struct positions positions, dmg_simd_i32 mask) {
	return (struct positions){positions.whole & mask, positions.remainder & (dmg_simd_u32)mask};
}

/* Maps positions in the transformed buffer to texels, and to the weights of the next ones. */
DMG_SIMD_INLINE void store_taps(const struct dmg_taps *taps, ptrdiff_t i,
	const struct dmg_sampled_axis *axis, enum dmg_filter filter, dmg_simd_i32 position) {
	const int32_t last = axis->texel_count - 1;
	if (filter == DMG_FILTER_NEAREST) {
		position &= -DMG_SUBPIXELS;
	} else {
		position -= DMG_SUBPIXELS / 2;
		position = filter == DMG_FILTER_FAST ? (position + 1) & -2 : position;
		position &= position > 0;
	}
	position = dmg_simd_min_i32(position, dmg_simd_splat(last * DMG_SUBPIXELS));
	position = axis->is_reversed ? last * DMG_SUBPIXELS - position : position;
	// The last texel is the second of its pair, so that both can always be read.
	const int32_t last_tap = filter == DMG_FILTER_NEAREST ? last : dmg_max(last - 1, 0);
	const dmg_simd_i32 texel = dmg_simd_min_i16(position >> 8, dmg_simd_splat(last_tap));
	dmg_simd_store(&taps->texels[i], texel);
	dmg_simd_store(&taps->weights[i], position - (texel << 8));
}

void dmg_taps_find(struct dmg_taps *taps, const struct dmg_sampled_axis *axis,
	enum dmg_filter filter, int32_t start, int32_t end) {
	taps->count = end - start;
	// Copies, which the stores cannot alias.
	const struct dmg_taps out = *taps;
	const struct dmg_sampled_axis along = *axis;
	const uint32_t divisor = (uint32_t)axis->pixels;
	const struct positions one = divide(axis->subpixels, divisor);
	const struct positions two = add(one, one, divisor), four = add(two, two, divisor);
	struct positions at =
		divide((2 * ((int64_t)start - axis->box_start) + 1) * axis->subpixels / 2, divisor);
	at.whole += axis->crop_start;
	at = add(at, in_lanes(one, (dmg_simd_i32){0, -1, 0, -1}), divisor);
	at = add(at, in_lanes(two, (dmg_simd_i32){0, 0, -1, -1}), divisor);
	for (ptrdiff_t i = 0; i < out.count + DMG_TAP_PADDING; i += DMG_SIMD_WIDTH) {
		store_taps(&out, i, &along, filter, at.whole);
		at = add(at, four, divisor);
	}
}

void dmg_taps_pad(struct dmg_taps *taps) {
	for (int32_t i = 0; i < DMG_TAP_PADDING; i++) {
		taps->texels[taps->count + i] = taps->texels[taps->count - 1];
	}
}

/* The sampling kernels in SSE2 and NEON. A pixel's even and odd bytes are filtered apart. */
#include "base/simd.h"
#include "sampling.h"

#if DMG_X86 || DMG_NEON

typedef dmg_simd_u32 vector;

enum {
	LANES = 4,
	CAN_STREAM = DMG_X86,
};

struct channels {
	vector low, high;
};

struct pairs {
	vector left, right;
};

struct column_group {
	const int32_t *texels;
	vector weights;
};

DMG_SIMD_INLINE vector load(const void *from) {
	return (vector)dmg_simd_load(from);
}

DMG_SIMD_INLINE void store(void *to, vector pixels) {
	dmg_simd_store(to, (dmg_simd_i32)pixels);
}

DMG_SIMD_INLINE void stream(void *to, vector pixels) {
#if DMG_X86
	_mm_stream_si128(to, (__m128i)pixels);
#else
	store(to, pixels);
#endif
}

DMG_SIMD_INLINE void store_first(uint8_t *to, int32_t count, vector pixels) {
	const uint32_t last = count == 1 ? pixels[0] : count == 2 ? pixels[1] : pixels[2];
	const uint64_t pair = ((dmg_simd_u64)pixels)[0];
	memcpy(to + (ptrdiff_t)(count - 1) * 4, &last, sizeof(last));
	if (count > 1) {
		memcpy(to, &pair, sizeof(pair));
	}
}

DMG_SIMD_INLINE vector reverse(vector pixels) {
	return DMG_SIMD_SHUFFLE(pixels, pixels, 3, 2, 1, 0);
}

DMG_SIMD_INLINE void load_columns(vector columns[static 4], const uint8_t *from, ptrdiff_t down) {
	const vector a = load(from), b = load(from + down);
	const vector c = load(from + 2 * down), d = load(from + 3 * down);
	const vector ab_low = DMG_SIMD_SHUFFLE(a, b, 0, 4, 1, 5);
	const vector ab_high = DMG_SIMD_SHUFFLE(a, b, 2, 6, 3, 7);
	const vector cd_low = DMG_SIMD_SHUFFLE(c, d, 0, 4, 1, 5);
	const vector cd_high = DMG_SIMD_SHUFFLE(c, d, 2, 6, 3, 7);
	columns[0] = DMG_SIMD_SHUFFLE(ab_low, cd_low, 0, 1, 4, 5);
	columns[1] = DMG_SIMD_SHUFFLE(ab_low, cd_low, 2, 3, 6, 7);
	columns[2] = DMG_SIMD_SHUFFLE(ab_high, cd_high, 0, 1, 4, 5);
	columns[3] = DMG_SIMD_SHUFFLE(ab_high, cd_high, 2, 3, 6, 7);
}

/* In both halves of each lane. For mix(), it is negative, so that a whole one fits. */
DMG_SIMD_INLINE vector spread_weights(vector weights, enum dmg_filter filter) {
	const dmg_simd_u16 both = (dmg_simd_u16)(weights | weights << 16);
	if (filter != DMG_FILTER_FAST) {
		return (vector)both;
	}
	return (vector)(DMG_NEON ? -(both << 7) : -(both >> 1));
}

DMG_SIMD_INLINE vector row_weight(int32_t weight, enum dmg_filter filter) {
	return spread_weights((vector)dmg_simd_splat(weight), filter);
}

/* Interpolates 8-bit values in 16-bit lanes, and rounds. */
DMG_SIMD_INLINE vector mix(vector a, vector b, vector weight) {
	const dmg_simd_i16 difference = (dmg_simd_i16)a - (dmg_simd_i16)b;
#if DMG_NEON
	const dmg_simd_i16 step = (dmg_simd_i16)vqrdmulhq_s16((int16x8_t)difference, (int16x8_t)weight);
#else
	const dmg_simd_i16 step = (difference * (dmg_simd_i16)weight + 64) >> 7;
#endif
	return (vector)((dmg_simd_i16)a + step);
}

static void prepare(
	struct dmg_columns *columns, const struct dmg_taps *taps, int32_t source_width) {
	(void)source_width;
	columns->is_dense = false;
	for (ptrdiff_t x = 0; x < taps->count; x += LANES) {
		store(&columns->texels[x], load(&taps->texels[x]));
		store(&columns->weights[x], spread_weights(load(&taps->weights[x]), columns->filter));
	}
}

DMG_SIMD_INLINE uint32_t load_texel(const uint8_t *row, ptrdiff_t texel) {
	uint32_t value;
	memcpy(&value, row + texel * 4, sizeof(value));
	return value;
}

DMG_SIMD_INLINE uint64_t load_pair(const uint8_t *row, ptrdiff_t texel) {
	uint64_t value;
	memcpy(&value, row + texel * 4, sizeof(value));
	return value;
}

DMG_SIMD_INLINE vector pick(
	const uint8_t *row, const struct dmg_columns *columns, ptrdiff_t x, bool is_dense) {
	(void)is_dense;
	const int32_t *at = &columns->texels[x];
	return (vector){load_texel(row, at[0]), load_texel(row, at[1]), load_texel(row, at[2]),
		load_texel(row, at[3])};
}

DMG_SIMD_INLINE void pick_16(uint8_t *to, const uint8_t *row, const struct dmg_columns *columns,
	ptrdiff_t x, bool is_dense) {
	(void)is_dense;
	const int32_t *at = &columns->texels[x];
	const dmg_simd_i16 pixels = {dmg_load_16(row, at[0]), dmg_load_16(row, at[1]),
		dmg_load_16(row, at[2]), dmg_load_16(row, at[3])};
	const uint64_t four = ((dmg_simd_u64)pixels)[0];
	memcpy(to, &four, sizeof(four));
}

DMG_SIMD_INLINE struct column_group load_group(const struct dmg_columns *columns, ptrdiff_t x) {
	return (struct column_group){&columns->texels[x], load(&columns->weights[x])};
}

/* The even and the odd lanes. As floats, because x86 has no two-vector shuffle of integers. */
DMG_SIMD_INLINE struct pairs unzip(vector first, vector second) {
	const dmg_simd_f32 a = (dmg_simd_f32)first, b = (dmg_simd_f32)second;
	return (struct pairs){
		(vector)DMG_SIMD_SHUFFLE(a, b, 0, 2, 4, 6), (vector)DMG_SIMD_SHUFFLE(a, b, 1, 3, 5, 7)};
}

DMG_SIMD_INLINE struct channels split_bytes(vector pixels) {
	return (struct channels){pixels & 0x00ff00ff, (vector)((dmg_simd_u16)pixels >> 8)};
}

DMG_SIMD_INLINE vector weighted_sum(vector a, vector b, vector weight) {
	const dmg_simd_u16 of_b = (dmg_simd_u16)weight;
	return (vector)((dmg_simd_u16)a * (256 - of_b) + (dmg_simd_u16)b * of_b);
}

DMG_SIMD_INLINE struct channels filter_across(
	const uint8_t *row, const struct column_group *group, enum dmg_filter filter, bool is_dense) {
	(void)is_dense;
	const int32_t *at = group->texels;
	const struct pairs texels =
		unzip((vector)(dmg_simd_u64){load_pair(row, at[0]), load_pair(row, at[1])},
			(vector)(dmg_simd_u64){load_pair(row, at[2]), load_pair(row, at[3])});
	const struct channels a = split_bytes(texels.left), b = split_bytes(texels.right);
	const vector weights = group->weights;
	if (filter == DMG_FILTER_FAST) {
		return (struct channels){mix(a.low, b.low, weights), mix(a.high, b.high, weights)};
	}
	return (struct channels){
		weighted_sum(a.low, b.low, weights), weighted_sum(a.high, b.high, weights)};
}

/* The top 16 bits of a rounded 24-bit sum. Its terms are split into bytes to fit 16-bit lanes. */
DMG_SIMD_INLINE dmg_simd_u16 sum_rows(vector upper, vector lower, vector weight) {
	const struct channels a = split_bytes(upper), b = split_bytes(lower);
	return (dmg_simd_u16)weighted_sum(a.high, b.high, weight) +
		((dmg_simd_u16)weighted_sum(a.low, b.low, weight) >> 8) + 128;
}

DMG_SIMD_INLINE vector filter_down(
	struct channels a, struct channels b, vector weight, enum dmg_filter filter) {
	if (filter == DMG_FILTER_FAST) {
		return mix(a.low, b.low, weight) | mix(a.high, b.high, weight) << 8;
	}
	return (
		vector)(sum_rows(a.low, b.low, weight) >> 8 | (sum_rows(a.high, b.high, weight) & 0xff00));
}

DMG_SIMD_INLINE struct pairs load_pairs(const uint8_t *from, ptrdiff_t step) {
	if (step == 2) {
		return unzip(load(from), load(from + 16));
	}
	return unzip((vector)(dmg_simd_u64){load_pair(from, 0), load_pair(from, step)},
		(vector)(dmg_simd_u64){load_pair(from, 2 * step), load_pair(from, 3 * step)});
}

DMG_SIMD_INLINE struct pairs interleave(vector a, vector b) {
	return (struct pairs){DMG_SIMD_SHUFFLE(a, b, 0, 4, 1, 5), DMG_SIMD_SHUFFLE(a, b, 2, 6, 3, 7)};
}

DMG_SIMD_INLINE vector average(vector a, vector b) {
#if DMG_X86
	return (vector)DMG_INTRINSIC(avg_epu8, a, b);
#else
	return (vector)vrhaddq_u8((uint8x16_t)a, (uint8x16_t)b);
#endif
}

#include "rotate_loops.h"
#include "whole_ratio_loops.h"

const struct dmg_sampling_kernels dmg_sampling_128 = {
	prepare, scale, shrink, enlarge, mirror, transpose, fence};

#endif

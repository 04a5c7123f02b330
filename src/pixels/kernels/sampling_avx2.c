/*
 * The sampling kernels in AVX2. Each half of a vector filters two pixels: their four texels are
 * loaded side by side, a shuffle pairs each channel with its right neighbour, and pmaddubsw weighs
 * the pairs. Down to half size the taps are dense, and one load brings all four texels.
 *
 * pmaddubsw multiplies unsigned by signed bytes. DMG_FILTER_FAST negates its weights, so that 128
 * fits. DMG_FILTER_BILINEAR has unsigned weights and works on channels less 128; its weight of 256
 * becomes 128 twice, for the same texel.
 */
#define DMG_SIMD_AVX2
#include "base/simd.h"
#include "sampling.h"

#if DMG_X86

typedef dmg_simd_u32 vector;

enum {
	LANES = 8,
	CAN_STREAM = true,
};

#define OP(name, a, b) ((vector)DMG_INTRINSIC(name, a, b))
#define BLEND(a, b, mask) ((vector)_mm256_blend_epi32((__m256i)(a), (__m256i)(b), mask))

/* Pixels 0, 1, 4 and 5 are in `low`, and the others in `high`, as packing wants them. */
struct channels {
	vector low, high;
};

struct pairs {
	vector left, right;
};

struct column_group {
	const int32_t *texels;
	struct channels shuffles, weights;
};

DMG_SIMD_INLINE vector load(const void *from) {
	return (vector)dmg_simd_load(from);
}

DMG_SIMD_INLINE vector load_halves(const void *low, const void *high) {
	return (vector)_mm256_loadu2_m128i(high, low);
}

DMG_SIMD_INLINE void store(void *to, vector pixels) {
	_mm256_storeu_si256(to, (__m256i)pixels);
}

DMG_SIMD_INLINE void stream(void *to, vector pixels) {
	_mm256_stream_si256(to, (__m256i)pixels);
}

/* A masked store is slower on AMD. */
DMG_SIMD_INLINE void store_first(uint8_t *to, int32_t count, vector pixels) {
	__m128i rest = _mm256_castsi256_si128((__m256i)pixels);
	if ((count & 4) != 0) {
		_mm_storeu_si128((void *)to, rest);
		rest = _mm256_extracti128_si256((__m256i)pixels, 1);
		to += 16;
	}
	if ((count & 2) != 0) {
		_mm_storel_epi64((void *)to, rest);
		rest = _mm_unpackhi_epi64(rest, rest);
		to += 8;
	}
	if ((count & 1) != 0) {
		const int32_t pixel = _mm_cvtsi128_si32(rest);
		memcpy(to, &pixel, sizeof(pixel));
	}
}

DMG_SIMD_INLINE vector reverse(vector pixels) {
	return DMG_SIMD_SHUFFLE(pixels, pixels, 7, 6, 5, 4, 3, 2, 1, 0);
}

DMG_SIMD_INLINE void load_columns(vector columns[static 4], const uint8_t *from, ptrdiff_t down) {
	const uint8_t *lower = from + 4 * down;
	const vector a = load_halves(from, lower), b = load_halves(from + down, lower + down);
	const vector c = load_halves(from + 2 * down, lower + 2 * down);
	const vector d = load_halves(from + 3 * down, lower + 3 * down);
	const vector ab_low = OP(unpacklo_epi32, a, b), ab_high = OP(unpackhi_epi32, a, b);
	const vector cd_low = OP(unpacklo_epi32, c, d), cd_high = OP(unpackhi_epi32, c, d);
	columns[0] = OP(unpacklo_epi64, ab_low, cd_low);
	columns[1] = OP(unpackhi_epi64, ab_low, cd_low);
	columns[2] = OP(unpacklo_epi64, ab_high, cd_high);
	columns[3] = OP(unpackhi_epi64, ab_high, cd_high);
}

/* For each tap, the lowest texel of those that share its load. Taps ascend or descend. */
DMG_SIMD_INLINE dmg_simd_i32 first_of_load(dmg_simd_i32 texels, bool is_nearest) {
	if (is_nearest) {
		return dmg_simd_splat(dmg_min(texels[0], texels[LANES - 1]));
	}
	return dmg_simd_min_i32(texels, DMG_SIMD_SHUFFLE(texels, texels, 1, 0, 3, 2, 5, 4, 7, 6));
}

DMG_SIMD_INLINE bool is_dense_run(const struct dmg_taps *taps, bool is_nearest, int32_t loaded) {
	dmg_simd_i32 is_too_far = {0};
	for (ptrdiff_t x = 0; x < taps->count; x += LANES) {
		const dmg_simd_i32 texels = dmg_simd_load(&taps->texels[x]);
		is_too_far |= texels - first_of_load(texels, is_nearest) > loaded - (is_nearest ? 1 : 2);
	}
	return dmg_simd_movemask(is_too_far) == 0;
}

/* Repeats the low 16 bits of each lane for its pixel's four channels, and adds `offsets`. */
DMG_SIMD_INLINE void store_for_channels(uint32_t *to, vector pairs, uint64_t offsets) {
	const vector both = pairs | pairs << 16;
	store(to, (vector)((dmg_simd_u64)OP(unpacklo_epi32, both, both) + offsets));
	store(to + LANES, (vector)((dmg_simd_u64)OP(unpackhi_epi32, both, both) + offsets));
}

/* `places` says which of the four loaded texels is the first of each tap. */
DMG_SIMD_INLINE void prepare_pairs(
	struct dmg_columns *columns, ptrdiff_t x, vector places, vector weights, bool is_fast) {
	vector first = places, second = places + 1, pairs;
	if (is_fast) {
		pairs = ((weights / 2 - 128) & 0xff) | (-(weights / 2) & 0xff) << 8;
	} else {
		// A true comparison is -1.
		first -= (vector)(weights == 256);
		second += (vector)(weights == 0);
		weights = (weights & 0xff) | ((vector)((weights & 0xff) == 0) & 128);
		pairs = (256 - weights) | weights << 8;
	}
	store_for_channels(&columns->weights[2 * x], pairs, 0);
	store_for_channels(&columns->shuffles[2 * x], first << 2 | second << 10, 0x0303020201010000);
}

DMG_SIMD_TARGET static void prepare(
	struct dmg_columns *columns, const struct dmg_taps *given, int32_t source_width) {
	const struct dmg_taps taps = *given;
	const enum dmg_filter filter = columns->filter;
	const bool is_nearest = filter == DMG_FILTER_NEAREST;
	const int32_t loaded = !is_nearest ? 4 : columns->bits == 16 ? 2 * LANES : LANES;
	const int32_t last_load = source_width - loaded;
	const bool is_dense = columns->is_dense =
		last_load >= 0 && is_dense_run(&taps, is_nearest, loaded);
	for (ptrdiff_t x = 0; x < taps.count; x += LANES) {
		dmg_simd_i32 texels = dmg_simd_load(&taps.texels[x]), places = (DMG_SIMD_INDICES & 1) * 2;
		if (is_dense) {
			const dmg_simd_i32 first =
				dmg_simd_min_i32(first_of_load(texels, is_nearest), dmg_simd_splat(last_load));
			places = texels - first;
			texels = first;
		}
		store(&columns->texels[x], (vector)texels);
		if (is_nearest) {
			store(&columns->shuffles[x], (vector)places);
		} else {
			prepare_pairs(
				columns, x, (vector)places, load(&taps.weights[x]), filter == DMG_FILTER_FAST);
		}
	}
}

DMG_SIMD_INLINE vector splat_texel(const uint8_t *row, ptrdiff_t texel) {
	int32_t value;
	memcpy(&value, row + texel * 4, sizeof(value));
	return (vector)_mm256_set1_epi32(value);
}

DMG_SIMD_INLINE vector splat_pair(const uint8_t *row, ptrdiff_t texel) {
	return (vector)_mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(row + texel * 4)));
}

/* Broadcasts and blends are faster than a gather instruction, especially on AMD. */
DMG_SIMD_INLINE vector gather_pairs(
	const uint8_t *row, ptrdiff_t a, ptrdiff_t b, ptrdiff_t c, ptrdiff_t d) {
	return BLEND(BLEND(splat_pair(row, a), splat_pair(row, b), 0xcc),
		BLEND(splat_pair(row, c), splat_pair(row, d), 0xcc), 0xf0);
}

DMG_SIMD_INLINE vector pick_four(const uint8_t *row, const int32_t *at) {
	return BLEND(BLEND(splat_texel(row, at[0]), splat_texel(row, at[1]), 0xaa),
		BLEND(splat_texel(row, at[2]), splat_texel(row, at[3]), 0xaa), 0xcc);
}

DMG_SIMD_INLINE vector pick(
	const uint8_t *row, const struct dmg_columns *columns, ptrdiff_t x, bool is_dense) {
	const int32_t *at = &columns->texels[x];
	if (is_dense) {
		return OP(
			permutevar8x32_epi32, load(row + (ptrdiff_t)at[0] * 4), load(&columns->shuffles[x]));
	}
	return BLEND(pick_four(row, at), pick_four(row, at + 4), 0xf0);
}

DMG_SIMD_INLINE void pick_16(uint8_t *to, const uint8_t *row, const struct dmg_columns *columns,
	ptrdiff_t x, bool is_dense) {
	const int32_t *at = &columns->texels[x];
	__m128i pixels;
	if (is_dense) {
		const vector places = load(&columns->shuffles[x]);
		const vector pairs =
			OP(permutevar8x32_epi32, load(row + (ptrdiff_t)at[0] * 2), places >> 1);
		const __m256i picked = (__m256i)(OP(srlv_epi32, pairs, (places & 1) << 4) & 0xffff);
		pixels =
			_mm_packus_epi32(_mm256_castsi256_si128(picked), _mm256_extracti128_si256(picked, 1));
	} else {
		pixels = _mm_setr_epi16(dmg_load_16(row, at[0]), dmg_load_16(row, at[1]),
			dmg_load_16(row, at[2]), dmg_load_16(row, at[3]), dmg_load_16(row, at[4]),
			dmg_load_16(row, at[5]), dmg_load_16(row, at[6]), dmg_load_16(row, at[7]));
	}
	_mm_storeu_si128((void *)to, pixels);
}

DMG_SIMD_INLINE struct column_group load_group(const struct dmg_columns *columns, ptrdiff_t x) {
	const uint32_t *shuffles = &columns->shuffles[2 * x], *weights = &columns->weights[2 * x];
	return (struct column_group){&columns->texels[x], {load(shuffles), load(shuffles + LANES)},
		{load(weights), load(weights + LANES)}};
}

/* Filters the pixels at[0], at[1], at[4] and at[5]. */
DMG_SIMD_INLINE vector filter_four(const uint8_t *row, const int32_t *at, vector shuffle,
	vector weights, enum dmg_filter filter, bool is_dense) {
	const vector texels = is_dense
		? load_halves(row + (ptrdiff_t)at[0] * 4, row + (ptrdiff_t)at[4] * 4)
		: gather_pairs(row, at[0], at[1], at[4], at[5]);
	const vector pairs = OP(shuffle_epi8, texels, shuffle);
	if (filter == DMG_FILTER_FAST) {
		return OP(mulhrs_epi16, OP(maddubs_epi16, pairs, weights), _mm256_set1_epi16(-256));
	}
	return OP(maddubs_epi16, weights, pairs ^ 0x80808080);
}

DMG_SIMD_INLINE struct channels filter_across(
	const uint8_t *row, const struct column_group *group, enum dmg_filter filter, bool is_dense) {
	const int32_t *at = group->texels;
	return (struct channels){
		filter_four(row, at, group->shuffles.low, group->weights.low, filter, is_dense),
		filter_four(row, at + 2, group->shuffles.high, group->weights.high, filter, is_dense)};
}

DMG_SIMD_INLINE vector row_weight(int32_t weight, enum dmg_filter filter) {
	return filter == DMG_FILTER_FAST ? (vector)_mm256_set1_epi16((int16_t)(weight * -128))
									 : (vector)_mm256_set1_epi32((256 - weight) | weight << 16);
}

DMG_SIMD_INLINE vector mix_rows(vector a, vector b, vector weight, enum dmg_filter filter) {
	if (filter == DMG_FILTER_FAST) {
		return OP(add_epi16, a, OP(mulhrs_epi16, OP(sub_epi16, a, b), weight));
	}
	const dmg_simd_i32 low = DMG_INTRINSIC(madd_epi16, OP(unpacklo_epi16, a, b), weight);
	const dmg_simd_i32 high = DMG_INTRINSIC(madd_epi16, OP(unpackhi_epi16, a, b), weight);
	return OP(mulhrs_epi16, OP(packs_epi32, low >> 8, high >> 8), _mm256_set1_epi16(128));
}

DMG_SIMD_INLINE vector filter_down(
	struct channels a, struct channels b, vector weight, enum dmg_filter filter) {
	const vector low = mix_rows(a.low, b.low, weight, filter);
	const vector high = mix_rows(a.high, b.high, weight, filter);
	return filter == DMG_FILTER_FAST ? OP(packus_epi16, low, high)
									 : OP(packs_epi16, low, high) ^ 0x80808080;
}

/* The pairs 0, 1, 4 and 5. */
DMG_SIMD_INLINE __m256 load_four_pairs(const uint8_t *from, ptrdiff_t step) {
	return (__m256)(step == 2 ? load_halves(from, from + 32)
							  : gather_pairs(from, 0, step, 4 * step, 5 * step));
}

DMG_SIMD_INLINE struct pairs load_pairs(const uint8_t *from, ptrdiff_t step) {
	const __m256 a = load_four_pairs(from, step), b = load_four_pairs(from + 2 * step * 4, step);
	return (struct pairs){
		(vector)_mm256_shuffle_ps(a, b, 0x88), (vector)_mm256_shuffle_ps(a, b, 0xdd)};
}

DMG_SIMD_INLINE struct pairs interleave(vector a, vector b) {
	return (struct pairs){DMG_SIMD_SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11),
		DMG_SIMD_SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15)};
}

DMG_SIMD_INLINE vector average(vector a, vector b) {
	return OP(avg_epu8, a, b);
}

#include "rotate_loops.h"
#include "whole_ratio_loops.h"

const struct dmg_sampling_kernels dmg_sampling_avx2 = {
	prepare, scale, shrink, enlarge, mirror, transpose, fence};

#endif

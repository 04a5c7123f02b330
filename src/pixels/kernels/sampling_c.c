/* The sampling kernels in plain C. A word holds a pixel, or two channels of 16 bits. */
#include "base/simd.h"
#include "sampling.h"

typedef uint32_t vector;

enum {
	LANES = 1,
	CAN_STREAM = false,
	EVEN_BYTES = 0x00ff00ff,
};

struct channels {
	vector low, high;
};

struct pairs {
	vector left, right;
};

struct column_group {
	ptrdiff_t texel;
	uint32_t weight;
};

DMG_SIMD_INLINE vector load(const void *from) {
	vector pixel;
	memcpy(&pixel, from, sizeof(pixel));
	return pixel;
}

DMG_SIMD_INLINE void store(void *to, vector pixel) {
	memcpy(to, &pixel, sizeof(pixel));
}

DMG_SIMD_INLINE void stream(void *to, vector pixel) {
	store(to, pixel);
}

DMG_SIMD_INLINE void store_first(uint8_t *to, int32_t count, vector pixel) {
	memcpy(to, &pixel, (size_t)count * sizeof(pixel));
}

DMG_SIMD_INLINE vector reverse(vector pixel) {
	return pixel;
}

DMG_SIMD_INLINE vector row_weight(int32_t weight, enum dmg_filter filter) {
	(void)filter;
	return (vector)weight;
}

DMG_SIMD_INLINE void load_columns(vector columns[static 4], const uint8_t *from, ptrdiff_t down) {
	(void)down;
	memcpy(columns, from, 4 * sizeof(*columns));
}

static void prepare(
	struct dmg_columns *columns, const struct dmg_taps *taps, int32_t source_width) {
	(void)source_width;
	columns->is_dense = false;
	memcpy(columns->texels, taps->texels, (size_t)taps->count * sizeof(*taps->texels));
	memcpy(columns->weights, taps->weights, (size_t)taps->count * sizeof(*taps->weights));
}

DMG_SIMD_INLINE vector pick(
	const uint8_t *row, const struct dmg_columns *columns, ptrdiff_t x, bool is_dense) {
	(void)is_dense;
	return load(row + (ptrdiff_t)columns->texels[x] * 4);
}

DMG_SIMD_INLINE void pick_16(uint8_t *to, const uint8_t *row, const struct dmg_columns *columns,
	ptrdiff_t x, bool is_dense) {
	(void)is_dense;
	memcpy(to, row + (ptrdiff_t)columns->texels[x] * 2, 2);
}

DMG_SIMD_INLINE struct column_group load_group(const struct dmg_columns *columns, ptrdiff_t x) {
	return (struct column_group){columns->texels[x], columns->weights[x]};
}

/* The weighted sums of the low bytes, and of the high bytes, of each 16 bits. */
DMG_SIMD_INLINE struct channels sum_bytes(vector a, vector b, uint32_t weight) {
	return (struct channels){(a & EVEN_BYTES) * (256 - weight) + (b & EVEN_BYTES) * weight,
		(a >> 8 & EVEN_BYTES) * (256 - weight) + (b >> 8 & EVEN_BYTES) * weight};
}

DMG_SIMD_INLINE vector round_sums(vector sums) {
	return (sums + 0x00800080) >> 8 & EVEN_BYTES;
}

DMG_SIMD_INLINE struct channels filter_across(
	const uint8_t *row, const struct column_group *group, enum dmg_filter filter, bool is_dense) {
	(void)is_dense;
	const uint8_t *pair = row + group->texel * 4;
	const struct channels sums = sum_bytes(load(pair), load(pair + 4), group->weight);
	return filter == DMG_FILTER_FAST
		? (struct channels){round_sums(sums.low), round_sums(sums.high)}
		: sums;
}

DMG_SIMD_INLINE vector mix_rows(vector a, vector b, vector weight, enum dmg_filter filter) {
	if (filter == DMG_FILTER_FAST) {
		return round_sums(a * (256 - weight) + b * weight);
	}
	// The sums have 24 bits, so their terms are split into bytes.
	const struct channels sums = sum_bytes(a, b, weight);
	return round_sums(sums.high + (sums.low >> 8 & EVEN_BYTES));
}

DMG_SIMD_INLINE vector filter_down(
	struct channels a, struct channels b, vector weight, enum dmg_filter filter) {
	return mix_rows(a.low, b.low, weight, filter) | mix_rows(a.high, b.high, weight, filter) << 8;
}

DMG_SIMD_INLINE struct pairs load_pairs(const uint8_t *from, ptrdiff_t step) {
	(void)step;
	return (struct pairs){load(from), load(from + 4)};
}

DMG_SIMD_INLINE struct pairs interleave(vector a, vector b) {
	return (struct pairs){a, b};
}

DMG_SIMD_INLINE vector average(vector a, vector b) {
	return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

#include "rotate_loops.h"
#include "whole_ratio_loops.h"

const struct dmg_sampling_kernels dmg_sampling_c = {
	prepare, scale, shrink, enlarge, mirror, transpose, fence};

/*
 * The averaging kernels for any width of vector. Each 128 bits of a sum are the four channels of
 * one pixel, so with 256 bits, sum `i` holds pixels `i` and `i + 4`. The including file defines:
 *
 * zip_low, zip_high   interleave the bytes of two vectors, within each 128 bits
 * multiply_add        multiplies 16-bit lanes and adds neighbours
 * pack_bytes          narrows four sums to pixels
 * SPREAD              repeats one 32-bit lane of each 128 bits
 * load_pairs          the pair at one start, and in the upper half that at the fourth after it
 * store_pairs         stores two vectors of pairs in the order of their pixels
 */
#include "average.h"

enum {
	VECTOR_BYTES = 4 * DMG_SIMD_WIDTH
};

struct sums {
	dmg_simd_i32 a, b, c, d;
};

DMG_SIMD_INLINE struct sums halves_of(int shift) {
	const dmg_simd_i32 half = dmg_simd_splat(1 << (shift - 1));
	return (struct sums){half, half, half, half};
}

DMG_SIMD_INLINE void add_rows(
	struct sums *sums, dmg_simd_i32 upper, dmg_simd_i32 lower, const int16_t *two_weights) {
	int32_t both;
	memcpy(&both, two_weights, sizeof(both));
	const dmg_simd_i32 weights = dmg_simd_splat(both), zero = {0};
	const dmg_simd_i32 low = zip_low(upper, lower), high = zip_high(upper, lower);
	sums->a += multiply_add(zip_low(low, zero), weights);
	sums->b += multiply_add(zip_high(low, zero), weights);
	sums->c += multiply_add(zip_low(high, zero), weights);
	sums->d += multiply_add(zip_high(high, zero), weights);
}

DMG_SIMD_INLINE void down_vector(struct dmg_mean_pair *out, const uint8_t *texels, ptrdiff_t stride,
	ptrdiff_t rows, const int16_t *weights) {
	const int shift = DMG_AVERAGE_DOWN_SHIFT;
	struct sums sums = halves_of(shift);
	ptrdiff_t y = 0;
	for (; y + 1 < rows; y += 2) {
		const uint8_t *upper = texels + y * stride;
		add_rows(&sums, dmg_simd_load(upper), dmg_simd_load(upper + stride), &weights[y]);
	}
	if (y < rows) {
		add_rows(&sums, dmg_simd_load(texels + y * stride), (dmg_simd_i32){0}, &weights[y]);
	}
	store_pairs(
		out, sums.a >> shift | sums.b >> shift << 16, sums.c >> shift | sums.d >> shift << 16);
}

DMG_SIMD_INLINE void down_vectors(struct dmg_mean_pair *restrict out, struct dmg_plane source,
	ptrdiff_t rows, const int16_t *restrict weights) {
	for (ptrdiff_t x = 0; x + DMG_SIMD_WIDTH <= source.width; x += DMG_SIMD_WIDTH) {
		down_vector(out + (x >> 1), source.pixels + x * 4, source.stride, rows, weights);
	}
}

static DMG_SIMD_TARGET void down(
	struct dmg_mean_pair *out, const struct dmg_plane *source, const int16_t *weights) {
	// A constant count unrolls the loop over the rows.
	if (source->height == 2) {
		down_vectors(out, *source, 2, weights);
	} else if (source->height == 3) {
		down_vectors(out, *source, 3, weights);
	} else if (source->height == 4) {
		down_vectors(out, *source, 4, weights);
	} else {
		down_vectors(out, *source, source->height, weights);
	}
	const int32_t x = source->width & -DMG_SIMD_WIDTH;
	if (x < source->width) {
		uint8_t rest[DMG_AVERAGE_MAX_ROWS * VECTOR_BYTES];
		for (int32_t y = 0; y < source->height; y++) {
			uint8_t *row = &rest[(ptrdiff_t)y * VECTOR_BYTES];
			dmg_simd_store(row, (dmg_simd_i32){0});
			memcpy(row, dmg_plane_at(source, x, y), (size_t)(source->width - x) * 4);
		}
		down_vector(out + x / 2, rest, VECTOR_BYTES, source->height, weights);
	}
}

DMG_SIMD_INLINE dmg_simd_i32 across_vector(const struct dmg_mean_pair *means,
	const struct dmg_pair_taps *taps, ptrdiff_t x, ptrdiff_t pairs) {
	const int shift = DMG_AVERAGE_ACROSS_SHIFT;
	const uint16_t *starts = &taps->starts[x];
	struct sums sums = halves_of(shift);
	for (ptrdiff_t i = 0; i < pairs; i++) {
		const dmg_simd_i32 weights = dmg_simd_load(taps->weights[i * taps->stride + x]);
		sums.a += multiply_add(load_pairs(means + i, starts), SPREAD(weights, 0));
		sums.b += multiply_add(load_pairs(means + i, starts + 1), SPREAD(weights, 1));
		sums.c += multiply_add(load_pairs(means + i, starts + 2), SPREAD(weights, 2));
		sums.d += multiply_add(load_pairs(means + i, starts + 3), SPREAD(weights, 3));
	}
	return pack_bytes(sums.a >> shift, sums.b >> shift, sums.c >> shift, sums.d >> shift);
}

DMG_SIMD_INLINE void across_vectors(
	uint8_t *out, const struct dmg_mean_pair *means, struct dmg_pair_taps taps, ptrdiff_t pairs) {
	for (ptrdiff_t x = 0; x + DMG_SIMD_WIDTH <= taps.count; x += DMG_SIMD_WIDTH) {
		dmg_simd_store(out + x * 4, across_vector(means, &taps, x, pairs));
	}
}

static DMG_SIMD_TARGET void across(
	uint8_t *out, const struct dmg_mean_pair *means, const struct dmg_pair_taps *taps) {
	if (taps->pairs_per_pixel == 2) {
		across_vectors(out, means, *taps, 2);
	} else if (taps->pairs_per_pixel == 3) {
		across_vectors(out, means, *taps, 3);
	} else {
		across_vectors(out, means, *taps, taps->pairs_per_pixel);
	}
	const ptrdiff_t x = taps->count & -DMG_SIMD_WIDTH;
	if (x < taps->count) {
		const dmg_simd_i32 rest = across_vector(means, taps, x, taps->pairs_per_pixel);
		memcpy(out + x * 4, &rest, (size_t)(taps->count - x) * 4);
	}
}

/*
 * The averaging kernels for any width of vector. Each 128 bits of a sum are the four channels of
 * one pixel, so with 256 bits, sum `i` holds pixels `i` and `i + 4`. The including file defines:
 *
 * zip_low, zip_high   interleave the bytes of two vectors, within each 128 bits
 * multiply_add        multiplies 16-bit lanes and adds neighbours
 * add_halves          adds the two 64-bit halves of each 128 bits, of two vectors
 * pack_words          narrows the 32-bit lanes of two vectors, within each 128 bits
 * pack_bytes          the same for 16-bit lanes
 * SPREAD              repeats one 32-bit lane of each 128 bits
 * load_apart          128 bits from one address, and the upper half, if any, from another
 * store_pairs         stores two vectors of pairs in the order of their pixels
 */
#include "average.h"

enum {
	VECTOR_BYTES = 4 * DMG_SIMD_WIDTH,
	/* How many pixels the upper 128 bits of a sum are ahead. */
	UPPER_HALF = DMG_SIMD_WIDTH - 4,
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

/* The address may lie outside the buffer, where a pointer must not go. */
DMG_SIMD_INLINE void prefetch(const uint8_t *texels, ptrdiff_t ahead) {
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	__builtin_prefetch((const void *)((uintptr_t)texels + (uintptr_t)ahead), 0, 2);
}

DMG_SIMD_INLINE void down_vector(struct dmg_mean_pair *out, const uint8_t *texels, ptrdiff_t stride,
	ptrdiff_t rows, const int16_t *weights) {
	const int shift = DMG_AVERAGE_DOWN_SHIFT;
	struct sums sums = halves_of(shift);
	// The processor is slow to find so many short runs by itself.
	const ptrdiff_t ahead = rows * stride;
	ptrdiff_t y = 0;
	for (; y + 1 < rows; y += 2) {
		const uint8_t *upper = texels + y * stride;
		prefetch(upper, ahead);
		prefetch(upper + stride, ahead);
		add_rows(&sums, dmg_simd_load(upper), dmg_simd_load(upper + stride), &weights[y]);
	}
	if (y < rows) {
		prefetch(texels + y * stride, ahead);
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

DMG_SIMD_INLINE dmg_simd_i32 load_pairs(const struct dmg_mean_pair *means, const uint16_t *starts) {
	const uint8_t *bytes = (const uint8_t *)means;
	return load_apart(bytes + starts[0], bytes + starts[UPPER_HALF]);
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
	return pack_bytes(
		pack_words(sums.a >> shift, sums.b >> shift), pack_words(sums.c >> shift, sums.d >> shift));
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

/* Adds four texels of a pixel's row to its two partial sums. No 16-bit lane carries. */
DMG_SIMD_INLINE dmg_simd_i32 add_texels(dmg_simd_i32 sum, const uint8_t *texels, ptrdiff_t step) {
	const dmg_simd_i32 four = load_apart(texels, texels + UPPER_HALF * step * 4), zero = {0};
	return (dmg_simd_i32)((dmg_simd_u16)sum + (dmg_simd_u16)zip_low(four, zero) +
		(dmg_simd_u16)zip_high(four, zero));
}

DMG_SIMD_INLINE dmg_simd_i32 square_vector(
	const uint8_t *texels, ptrdiff_t stride, ptrdiff_t step) {
	struct sums sums = {{0}, {0}, {0}, {0}};
	for (ptrdiff_t y = 0; y < step; y++) {
		const uint8_t *row = texels + y * stride;
		for (ptrdiff_t x = 0; x < step * 4; x += 16) {
			prefetch(row + x * DMG_SIMD_WIDTH, step * stride);
			prefetch(row + x * DMG_SIMD_WIDTH + UPPER_HALF * 16, step * stride);
			sums.a = add_texels(sums.a, row + x, step);
			sums.b = add_texels(sums.b, row + x + step * 4, step);
			sums.c = add_texels(sums.c, row + x + step * 8, step);
			sums.d = add_texels(sums.d, row + x + step * 12, step);
		}
	}
	const int shift = 2 * __builtin_ctz((unsigned)step);
	const uint16_t half = (uint16_t)(step * step / 2);
	return pack_bytes((dmg_simd_i32)((add_halves(sums.a, sums.b) + half) >> shift),
		(dmg_simd_i32)((add_halves(sums.c, sums.d) + half) >> shift));
}

DMG_SIMD_INLINE void square_vectors(uint8_t *out, struct dmg_plane source, ptrdiff_t step) {
	const ptrdiff_t last = source.width / step - DMG_SIMD_WIDTH;
	for (ptrdiff_t x = 0; x < last + DMG_SIMD_WIDTH; x += DMG_SIMD_WIDTH) {
		const ptrdiff_t at = x < last ? x : last;
		dmg_simd_store(
			out + at * 4, square_vector(source.pixels + at * step * 4, source.stride, step));
	}
}

static DMG_SIMD_TARGET void squares(uint8_t *out, const struct dmg_plane *source) {
	if (source->height == 4) {
		square_vectors(out, *source, 4);
	} else {
		square_vectors(out, *source, source->height);
	}
}

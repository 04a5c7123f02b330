/* Rotation and axis-aligned scaling, in portable 128-bit SIMD. */
#include "sampling.h"

#include "base/simd.h"

_Static_assert(DMG_SIMD_WIDTH == 4 && DMG_TAP_GROUP == 4, "the shuffles are for four pixels");

DMG_SIMD_INLINE uint32_t load_pixel(const uint8_t *row, ptrdiff_t x) {
	uint32_t value;
	memcpy(&value, row + x * 4, sizeof(value));
	return value;
}

DMG_SIMD_INLINE void store_pixel(uint8_t *row, ptrdiff_t x, uint32_t value) {
	memcpy(row + x * 4, &value, sizeof(value));
}

DMG_SIMD_INLINE uint64_t load_pair(const uint8_t *row, ptrdiff_t x) {
	uint64_t value;
	memcpy(&value, row + x * 4, sizeof(value));
	return value;
}

/* Four pixels from `x` on, in the direction of `step`. */
DMG_SIMD_INLINE dmg_simd_i32 load_four(const uint8_t *row, ptrdiff_t x, ptrdiff_t step) {
	const dmg_simd_i32 value = dmg_simd_load(row + (step < 0 ? -x - 3 : x) * 4);
	return step < 0 ? DMG_SIMD_SHUFFLE(value, value, 3, 2, 1, 0) : value;
}

DMG_SIMD_INLINE void store_four(uint8_t *row, ptrdiff_t x, dmg_simd_i32 value) {
	dmg_simd_store(row + x * 4, value);
}

void dmg_sample_copy(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward) {
	const ptrdiff_t width = out->width;
	for (ptrdiff_t y = 0; y < out->height; y++) {
		uint8_t *to = out->pixels + y * out->stride;
		const uint8_t *from = corner + y * down;
		if (!leftward) {
			memcpy(to, from, (size_t)width * 4);
			continue;
		}
		ptrdiff_t x = 0;
		for (; x + 4 <= width; x += 4) {
			store_four(to, x, load_four(from, x, -1));
		}
		for (; x < width; x++) {
			store_pixel(to, x, load_pixel(from, -x));
		}
	}
}

DMG_SIMD_INLINE void transpose_stepping(
	struct dmg_plane out, const uint8_t *corner, ptrdiff_t down, ptrdiff_t step) {
	const ptrdiff_t whole_width = out.width & ~3, whole_height = out.height & ~3;
	for (ptrdiff_t y = 0; y < whole_height; y += 4) {
		uint8_t *to = out.pixels + y * out.stride;
		for (ptrdiff_t x = 0; x < whole_width; x += 4) {
			const uint8_t *from = corner + x * down;
			const dmg_simd_i32 a = load_four(from, y, step), b = load_four(from + down, y, step);
			const dmg_simd_i32 c = load_four(from + 2 * down, y, step);
			const dmg_simd_i32 d = load_four(from + 3 * down, y, step);
			const dmg_simd_i32 ab_low = DMG_SIMD_SHUFFLE(a, b, 0, 4, 1, 5),
							   ab_high = DMG_SIMD_SHUFFLE(a, b, 2, 6, 3, 7);
			const dmg_simd_i32 cd_low = DMG_SIMD_SHUFFLE(c, d, 0, 4, 1, 5),
							   cd_high = DMG_SIMD_SHUFFLE(c, d, 2, 6, 3, 7);
			store_four(to, x, DMG_SIMD_SHUFFLE(ab_low, cd_low, 0, 1, 4, 5));
			store_four(to + out.stride, x, DMG_SIMD_SHUFFLE(ab_low, cd_low, 2, 3, 6, 7));
			store_four(to + 2 * out.stride, x, DMG_SIMD_SHUFFLE(ab_high, cd_high, 0, 1, 4, 5));
			store_four(to + 3 * out.stride, x, DMG_SIMD_SHUFFLE(ab_high, cd_high, 2, 3, 6, 7));
		}
	}
	for (ptrdiff_t y = whole_width < out.width ? 0 : whole_height; y < out.height; y++) {
		for (ptrdiff_t x = y < whole_height ? whole_width : 0; x < out.width; x++) {
			store_pixel(out.pixels + y * out.stride, x, load_pixel(corner + x * down, y * step));
		}
	}
}

void dmg_sample_transpose(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward) {
	if (leftward) {
		transpose_stepping(*out, corner, down, -1);
	} else {
		transpose_stepping(*out, corner, down, 1);
	}
}

void dmg_sample_nearest(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows) {
	const ptrdiff_t width = columns->count;
	const int32_t *texels = columns->texels;
	for (ptrdiff_t y = 0; y < rows->count; y++) {
		uint8_t *to = out->pixels + y * out->stride;
		const uint8_t *from = source->pixels + rows->texels[y] * source->stride;
		if (y > 0 && rows->texels[y] == rows->texels[y - 1]) {
			memcpy(to, to - out->stride, (size_t)width * 4);
			continue;
		}
		ptrdiff_t x = 0;
		for (; x + 4 <= width; x += 4) {
			const int32_t *at = &texels[x];
			store_four(to, x,
				(dmg_simd_i32)(dmg_simd_u32){load_pixel(from, at[0]), load_pixel(from, at[1]),
					load_pixel(from, at[2]), load_pixel(from, at[3])});
		}
		for (; x < width; x++) {
			store_pixel(to, x, load_pixel(from, texels[x]));
		}
	}
}

/* The texels of four taps, and their right neighbours. */
DMG_SIMD_INLINE void gather(
	dmg_simd_i32 *first, dmg_simd_i32 *second, const uint8_t *row, const int32_t *at) {
	// Shuffled as floats, because x86 has no two-vector shuffle of integers.
	const dmg_simd_f32 a =
		(dmg_simd_f32)(dmg_simd_u64){load_pair(row, at[0]), load_pair(row, at[1])};
	const dmg_simd_f32 b =
		(dmg_simd_f32)(dmg_simd_u64){load_pair(row, at[2]), load_pair(row, at[3])};
	*first = (dmg_simd_i32)DMG_SIMD_SHUFFLE(a, b, 0, 2, 4, 6);
	*second = (dmg_simd_i32)DMG_SIMD_SHUFFLE(a, b, 1, 3, 5, 7);
}

/* The weighted sums of the low bytes, and of the high bytes, of each 16 bits. */
DMG_SIMD_INLINE void lerp_bytes(dmg_simd_u16 *low, dmg_simd_u16 *high, dmg_simd_i32 first,
	dmg_simd_i32 second, dmg_simd_u16 weight) {
	const dmg_simd_u16 a = (dmg_simd_u16)first, b = (dmg_simd_u16)second, rest = 256 - weight;
	*low = (a & 0xff) * rest + (b & 0xff) * weight;
	*high = (a >> 8) * rest + (b >> 8) * weight;
}

DMG_SIMD_INLINE const uint32_t *filter_row(struct dmg_row_cache *cache,
	const struct dmg_plane *source, const struct dmg_taps *columns, int32_t y) {
	uint32_t *channels = cache->channels[y & 1];
	if (cache->y[y & 1] == y) {
		return channels;
	}
	cache->y[y & 1] = y;
	const uint8_t *row = source->pixels + y * source->stride;
	uint32_t doubled[2];
	if (source->width == 1) {
		doubled[0] = doubled[1] = load_pixel(row, 0);
		row = (const uint8_t *)doubled;
	}
	const ptrdiff_t width = columns->count;
	const int32_t *texels = columns->texels;
	const uint32_t *weights = columns->weights;
	for (ptrdiff_t x = 0; x < width; x += DMG_SIMD_WIDTH) {
		dmg_simd_i32 first, second;
		gather(&first, &second, row, &texels[x]);
		dmg_simd_u16 low, high;
		lerp_bytes(&low, &high, first, second, (dmg_simd_u16)dmg_simd_load(&weights[x]));
		dmg_simd_store(&channels[2 * x], (dmg_simd_i32)low);
		dmg_simd_store(&channels[2 * x + DMG_SIMD_WIDTH], (dmg_simd_i32)high);
	}
	return channels;
}

/* The top 16 bits of a rounded 24-bit sum. Its terms are split into bytes to fit 16-bit lanes. */
DMG_SIMD_INLINE dmg_simd_u16 lerp_rows(
	const uint32_t *upper, const uint32_t *lower, dmg_simd_u16 weight) {
	dmg_simd_u16 low, high;
	lerp_bytes(&low, &high, dmg_simd_load(upper), dmg_simd_load(lower), weight);
	return high + (low >> 8) + 128;
}

DMG_SIMD_INLINE dmg_simd_i32 filter_vertically(
	const uint32_t *upper, const uint32_t *lower, ptrdiff_t x, dmg_simd_u16 weight) {
	const dmg_simd_u16 low = lerp_rows(&upper[2 * x], &lower[2 * x], weight);
	const dmg_simd_u16 high =
		lerp_rows(&upper[2 * x + DMG_SIMD_WIDTH], &lower[2 * x + DMG_SIMD_WIDTH], weight);
	return (dmg_simd_i32)(low >> 8 | (high & 0xff00));
}

void dmg_sample_bilinear(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows, struct dmg_row_cache *cache) {
	const ptrdiff_t width = columns->count;
	for (ptrdiff_t y = 0; y < rows->count; y++) {
		uint8_t *to = out->pixels + y * out->stride;
		const dmg_simd_u16 weight = (dmg_simd_u16)((dmg_simd_u32){0} + rows->weights[y]);
		const uint32_t *upper = filter_row(cache, source, columns, rows->texels[y]);
		const uint32_t *lower =
			rows->weights[y] == 0 ? upper : filter_row(cache, source, columns, rows->texels[y] + 1);
		ptrdiff_t x = 0;
		for (; x + DMG_SIMD_WIDTH <= width; x += DMG_SIMD_WIDTH) {
			dmg_simd_store(to + x * 4, filter_vertically(upper, lower, x, weight));
		}
		if (x < width) {
			const dmg_simd_i32 rest = filter_vertically(upper, lower, x, weight);
			for (int lane = 0; x + lane < width; lane++) {
				store_pixel(to, x + lane, (uint32_t)rest[lane]);
			}
		}
	}
}

/*
 * The sampling kernels in the compiler's generic vectors. The file that includes this defines
 * LANES, the pixels in a vector, and TARGET, the attributes of every function.
 */
#include <string.h>

#include "sampling.h"

#define INLINE static inline __attribute__((always_inline)) TARGET

typedef uint32_t pixels __attribute__((vector_size(LANES * 4)));
typedef uint16_t halves __attribute__((vector_size(LANES * 4)));
typedef uint64_t pairs __attribute__((vector_size(LANES * 4)));
/* Only moved, never computed with: x86 picks from two vectors at once only as floats. */
typedef float floats __attribute__((vector_size(LANES * 4)));
typedef uint32_t quad __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE_AS(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE_AS(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif
#define SHUFFLE(a, b, ...) SHUFFLE_AS(quad, a, b, __VA_ARGS__)

INLINE pixels load(const void *from) {
	pixels value;
	memcpy(&value, from, sizeof(value));
	return value;
}

INLINE void store(void *to, pixels value) {
	memcpy(to, &value, sizeof(value));
}

INLINE uint32_t texel(const uint8_t *row, ptrdiff_t x) {
	uint32_t value;
	memcpy(&value, row + x * 4, sizeof(value));
	return value;
}

INLINE void put(uint8_t *row, ptrdiff_t x, uint32_t value) {
	memcpy(row + x * 4, &value, sizeof(value));
}

INLINE uint64_t pair(const uint8_t *row, ptrdiff_t x) {
	uint64_t value;
	memcpy(&value, row + x * 4, sizeof(value));
	return value;
}

/* Four pixels from `x` on, in the direction of `step`. */
INLINE quad load_quad(const uint8_t *row, ptrdiff_t x, ptrdiff_t step) {
	quad value;
	memcpy(&value, row + (step < 0 ? -x - 3 : x) * 4, sizeof(value));
	return step < 0 ? SHUFFLE(value, value, 3, 2, 1, 0) : value;
}

INLINE void store_quad(uint8_t *row, ptrdiff_t x, quad value) {
	memcpy(row + x * 4, &value, sizeof(value));
}

static TARGET void copy(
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
			store_quad(to, x, load_quad(from, x, -1));
		}
		for (; x < width; x++) {
			put(to, x, texel(from, -x));
		}
	}
}

INLINE void transpose_stepping(
	struct dmg_plane out, const uint8_t *corner, ptrdiff_t down, ptrdiff_t step) {
	const ptrdiff_t whole_width = out.width & ~3, whole_height = out.height & ~3;
	for (ptrdiff_t y = 0; y < whole_height; y += 4) {
		uint8_t *to = out.pixels + y * out.stride;
		for (ptrdiff_t x = 0; x < whole_width; x += 4) {
			const uint8_t *from = corner + x * down;
			const quad a = load_quad(from, y, step), b = load_quad(from + down, y, step);
			const quad c = load_quad(from + 2 * down, y, step);
			const quad d = load_quad(from + 3 * down, y, step);
			const quad ab_low = SHUFFLE(a, b, 0, 4, 1, 5), ab_high = SHUFFLE(a, b, 2, 6, 3, 7);
			const quad cd_low = SHUFFLE(c, d, 0, 4, 1, 5), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
			store_quad(to, x, SHUFFLE(ab_low, cd_low, 0, 1, 4, 5));
			store_quad(to + out.stride, x, SHUFFLE(ab_low, cd_low, 2, 3, 6, 7));
			store_quad(to + 2 * out.stride, x, SHUFFLE(ab_high, cd_high, 0, 1, 4, 5));
			store_quad(to + 3 * out.stride, x, SHUFFLE(ab_high, cd_high, 2, 3, 6, 7));
		}
	}
	for (ptrdiff_t y = whole_width < out.width ? 0 : whole_height; y < out.height; y++) {
		for (ptrdiff_t x = y < whole_height ? whole_width : 0; x < out.width; x++) {
			put(out.pixels + y * out.stride, x, texel(corner + x * down, y * step));
		}
	}
}

static TARGET void transpose(
	const struct dmg_plane *out, const uint8_t *corner, ptrdiff_t down, bool leftward) {
	if (leftward) {
		transpose_stepping(*out, corner, down, -1);
	} else {
		transpose_stepping(*out, corner, down, 1);
	}
}

static TARGET void nearest(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows) {
	const ptrdiff_t width = columns->count;
	for (ptrdiff_t y = 0; y < rows->count; y++) {
		uint8_t *to = out->pixels + y * out->stride;
		const uint8_t *from = source->pixels + rows->texels[y] * source->stride;
		if (y > 0 && rows->texels[y] == rows->texels[y - 1]) {
			memcpy(to, to - out->stride, (size_t)width * 4);
			continue;
		}
		ptrdiff_t x = 0;
		for (; x + 4 <= width; x += 4) {
			const int32_t *at = &columns->texels[x];
			store_quad(to, x,
				(quad){texel(from, at[0]), texel(from, at[1]), texel(from, at[2]),
					texel(from, at[3])});
		}
		for (; x < width; x++) {
			put(to, x, texel(from, columns->texels[x]));
		}
	}
}

/* The texels of a vector of taps, and those after them. */
INLINE void gather(pixels *first, pixels *second, const uint8_t *row, const int32_t *at) {
#if LANES == 8
	const floats a =
		(floats)(pairs){pair(row, at[0]), pair(row, at[1]), pair(row, at[4]), pair(row, at[5])};
	const floats b =
		(floats)(pairs){pair(row, at[2]), pair(row, at[3]), pair(row, at[6]), pair(row, at[7])};
	*first = (pixels)SHUFFLE_AS(pixels, a, b, 0, 2, 8, 10, 4, 6, 12, 14);
	*second = (pixels)SHUFFLE_AS(pixels, a, b, 1, 3, 9, 11, 5, 7, 13, 15);
#else
	const floats a = (floats)(pairs){pair(row, at[0]), pair(row, at[1])};
	const floats b = (floats)(pairs){pair(row, at[2]), pair(row, at[3])};
	*first = (pixels)SHUFFLE_AS(pixels, a, b, 0, 2, 4, 6);
	*second = (pixels)SHUFFLE_AS(pixels, a, b, 1, 3, 5, 7);
#endif
}

/* The weighted sums of the low bytes, and of the high bytes, of each 16 bits. */
INLINE void weigh(halves *low, halves *high, pixels first, pixels second, halves weight) {
	const halves a = (halves)first, b = (halves)second, rest = 256 - weight;
	*low = (a & 0xff) * rest + (b & 0xff) * weight;
	*high = (a >> 8) * rest + (b >> 8) * weight;
}

INLINE const uint32_t *mix_row(struct dmg_mixed_rows *mixed, const struct dmg_plane *source,
	const struct dmg_taps *columns, int32_t y) {
	uint32_t *channels = mixed->channels[y & 1];
	if (mixed->y[y & 1] == y) {
		return channels;
	}
	mixed->y[y & 1] = y;
	const uint8_t *row = source->pixels + y * source->stride;
	uint32_t doubled[2];
	if (source->width == 1) {
		doubled[0] = doubled[1] = texel(row, 0);
		row = (const uint8_t *)doubled;
	}
	const ptrdiff_t width = columns->count;
	for (ptrdiff_t x = 0; x < width; x += LANES) {
		pixels first, second;
		gather(&first, &second, row, &columns->texels[x]);
		halves low, high;
		weigh(&low, &high, first, second, (halves)load(&columns->weights[x]));
		store(&channels[2 * x], (pixels)low);
		store(&channels[2 * x + LANES], (pixels)high);
	}
	return channels;
}

/* The top 16 bits of a rounded 24-bit sum, made from the bytes of its terms so as to stay in 16. */
INLINE halves mix_down(const uint32_t *upper, const uint32_t *lower, halves weight) {
	halves low, high;
	weigh(&low, &high, load(upper), load(lower), weight);
	return high + (low >> 8) + 128;
}

INLINE pixels finish(const uint32_t *upper, const uint32_t *lower, ptrdiff_t x, halves weight) {
	const halves low = mix_down(&upper[2 * x], &lower[2 * x], weight);
	const halves high = mix_down(&upper[2 * x + LANES], &lower[2 * x + LANES], weight);
	return (pixels)(low >> 8 | (high & 0xff00));
}

static TARGET void bilinear(const struct dmg_plane *out, const struct dmg_plane *source,
	const struct dmg_taps *columns, const struct dmg_taps *rows, struct dmg_mixed_rows *mixed) {
	const ptrdiff_t width = columns->count;
	for (ptrdiff_t y = 0; y < rows->count; y++) {
		uint8_t *to = out->pixels + y * out->stride;
		const halves weight = (halves)((pixels){0} + rows->weights[y]);
		const uint32_t *upper = mix_row(mixed, source, columns, rows->texels[y]);
		const uint32_t *lower =
			rows->weights[y] == 0 ? upper : mix_row(mixed, source, columns, rows->texels[y] + 1);
		ptrdiff_t x = 0;
		for (; x + LANES <= width; x += LANES) {
			store(to + x * 4, finish(upper, lower, x, weight));
		}
		if (x < width) {
			const pixels rest = finish(upper, lower, x, weight);
			for (int lane = 0; x + lane < width; lane++) {
				put(to, x + lane, rest[lane]);
			}
		}
	}
}

static const struct dmg_sampling_kernels kernels = {copy, transpose, nearest, bilinear};

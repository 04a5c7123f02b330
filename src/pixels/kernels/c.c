/* The primitives of loops.h in plain C: a vector is one pixel. */
#include <string.h>

#include "kernels.h"

#define KERNEL_TARGET
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define VECTOR_PIXELS 1

typedef uint32_t vector;

/* Two channels at a time are worked on, each with a spare byte above it. */
static const uint32_t even_bytes = 0x00ff00ff;

KERNEL_INLINE vector vector_load(const uint8_t *from) {
	vector pixel;
	memcpy(&pixel, from, sizeof(pixel));
	return pixel;
}

KERNEL_INLINE void vector_store(uint8_t *to, vector pixel) {
	memcpy(to, &pixel, sizeof(pixel));
}

KERNEL_INLINE vector vector_splat(uint32_t pixel) {
	return pixel;
}

KERNEL_INLINE vector vector_factor(vector pixel, int shift) {
	return pixel >> shift & 0xff;
}

KERNEL_INLINE uint32_t scale_even(uint32_t pixel, uint32_t factor) {
	const uint32_t product = (pixel & even_bytes) * factor + 0x00800080;
	return (product + (product >> 8 & even_bytes)) >> 8 & even_bytes;
}

KERNEL_INLINE vector vector_scale(vector pixel, vector factor) {
	return scale_even(pixel, factor) | scale_even(pixel >> 8, factor) << 8;
}

KERNEL_INLINE uint32_t add_even(uint32_t a, uint32_t b) {
	const uint32_t sum = (a & even_bytes) + (b & even_bytes);
	return (sum | (sum >> 8 & even_bytes) * 0xff) & even_bytes;
}

KERNEL_INLINE vector vector_add(vector a, vector b) {
	return add_even(a, b) | add_even(a >> 8, b >> 8) << 8;
}

#include "loops.h"

typedef const uint8_t *places;

KERNEL_INLINE vector vector_ramp(uint32_t step) {
	(void)step;
	return 0;
}

KERNEL_INLINE vector vector_step(vector from, uint32_t step) {
	return from + step;
}

KERNEL_INLINE vector vector_clamp(vector position, int32_t last) {
	return (vector)dmg_min(dmg_max((int32_t)position, 0), last);
}

KERNEL_INLINE void vector_texel_places(
	places *at, const struct dmg_warp *warp, vector u, vector v) {
	*at = warp->pixels +
		pixel_offset(
			(int32_t)(u >> warp->fraction_bits), (int32_t)(v >> warp->fraction_bits), warp->stride);
}

KERNEL_INLINE vector vector_fetch(const struct dmg_warp *warp, const places *at) {
	(void)warp;
	return vector_load(*at);
}

KERNEL_INLINE void vector_fetch_pairs(
	const struct dmg_warp *warp, const places *at, ptrdiff_t offset, vector *left, vector *right) {
	*left = vector_load(*at + offset);
	*right = vector_load(*at + offset + warp->u.to_next);
}

KERNEL_INLINE vector vector_weight(vector position, int32_t fraction_bits) {
	return position >> (fraction_bits - DMG_WEIGHT_BITS) & 0x7fff;
}

KERNEL_INLINE vector vector_even(vector pixel) {
	return pixel & even_bytes;
}

KERNEL_INLINE vector vector_odd(vector pixel) {
	return pixel >> 8 & even_bytes;
}

KERNEL_INLINE vector vector_pack(vector even, vector odd) {
	return even | odd << 8;
}

KERNEL_INLINE vector vector_mix(vector a, vector b, vector weight) {
	// The two channels move apart, to make room for their products.
	const uint64_t wide_a = (a & 0xff) | (uint64_t)(a >> 16) << 32;
	const uint64_t wide_b = (b & 0xff) | (uint64_t)(b >> 16) << 32;
	const uint64_t sum = wide_a * (0x8000 - weight) + wide_b * weight + 0x400000004000;
	return (vector)(sum >> DMG_WEIGHT_BITS & 0xff) | (vector)(sum >> (32 + DMG_WEIGHT_BITS)) << 16;
}

KERNEL_INLINE vector vector_tint(vector channels, vector factors) {
	return scale_even(channels & 0xff, factors & 0xff) |
		scale_even(channels & 0xff0000, factors >> 16);
}

#define vector_keep_first(pixel, count) ((void)(count), (pixel))
#define vector_load_first(from, count) vector_load(from)
#define vector_store_first(to, count, pixel) vector_store(to, pixel)

#include "warp_loops.h"

KERNEL_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return pixels == 0;
}

#include "compare_loops.h"

const struct dmg_kernel_set dmg_kernel_set_c = {KERNEL_LOOPS, draw_warp, find_changes};

void dmg_rows_copy(const struct dmg_rows *rows, size_t bytes, int32_t height) {
	if (rows->target_stride == (ptrdiff_t)bytes && rows->source_stride == (ptrdiff_t)bytes) {
		memcpy(rows->target, rows->source, bytes * (size_t)height);
		return;
	}
	for (int32_t y = 0; y < height; y++) {
		memcpy(
			rows->target + y * rows->target_stride, rows->source + y * rows->source_stride, bytes);
	}
}

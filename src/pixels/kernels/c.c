/* The kernels in plain C, where a vector is one pixel. */
#include "primitives.h"

#define VECTOR_PIXELS 1

typedef uint32_t vector;
typedef uint32_t words;
typedef float floats;

/* Arithmetic is on two channels at once, each with a spare byte above it. */
static const uint32_t even_bytes = 0x00ff00ff;

DMG_SIMD_INLINE vector vector_load(const uint8_t *from) {
	vector pixel;
	memcpy(&pixel, from, sizeof(pixel));
	return pixel;
}

DMG_SIMD_INLINE void vector_store(uint8_t *to, vector pixel) {
	memcpy(to, &pixel, sizeof(pixel));
}

DMG_SIMD_INLINE vector vector_splat(uint32_t pixel) {
	return pixel;
}

DMG_SIMD_INLINE vector vector_load_wide(const uint8_t *from) {
	uint16_t pixel;
	memcpy(&pixel, from, sizeof(pixel));
	return pixel * 0x10001U;
}

DMG_SIMD_INLINE void vector_store_narrow(uint8_t *to, vector pixel) {
	const uint16_t narrow = (uint16_t)pixel;
	memcpy(to, &narrow, sizeof(narrow));
}

DMG_SIMD_INLINE vector vector_mul_low(vector a, vector b) {
	return (a * b & 0xffff) | (a & 0xffff0000) * (b >> 16);
}

DMG_SIMD_INLINE vector vector_mul_high(vector a, vector b) {
	return (a & 0xffff) * (b & 0xffff) >> 16 | ((a >> 16) * (b >> 16) & 0xffff0000);
}

DMG_SIMD_INLINE floats floats_from(words lane) {
	return (float)(int32_t)lane;
}

DMG_SIMD_INLINE words floats_truncate(floats lane) {
	return (words)(int32_t)lane;
}

DMG_SIMD_INLINE floats floats_min(floats a, float b) {
	return a < b ? a : b;
}

DMG_SIMD_INLINE vector vector_factor(vector pixel, int shift) {
	return pixel >> shift & 0xff;
}

DMG_SIMD_INLINE uint32_t scale_even(uint32_t pixel, uint32_t factor) {
	const uint32_t product = (pixel & even_bytes) * factor + 0x00800080;
	return (product + (product >> 8 & even_bytes)) >> 8 & even_bytes;
}

DMG_SIMD_INLINE vector vector_scale(vector pixel, vector factor) {
	return scale_even(pixel, factor) | scale_even(pixel >> 8, factor) << 8;
}

DMG_SIMD_INLINE uint32_t add_even(uint32_t a, uint32_t b) {
	const uint32_t sum = (a & even_bytes) + (b & even_bytes);
	return (sum | (sum >> 8 & even_bytes) * 0xff) & even_bytes;
}

DMG_SIMD_INLINE vector vector_add(vector a, vector b) {
	return add_even(a, b) | add_even(a >> 8, b >> 8) << 8;
}

typedef const uint8_t *addresses;

DMG_SIMD_INLINE vector vector_ramp(uint32_t step) {
	(void)step;
	return 0;
}

DMG_SIMD_INLINE vector vector_step(vector from, uint32_t step) {
	return from + step;
}

DMG_SIMD_INLINE vector vector_clamp(vector position, int32_t last) {
	return (vector)dmg_min(dmg_max((int32_t)position, 0), last);
}

DMG_SIMD_INLINE void vector_address(
	addresses *at, const struct dmg_warp *warp, vector u, vector v) {
	const ptrdiff_t x = (int32_t)(u >> warp->fraction_bits),
					y = (int32_t)(v >> warp->fraction_bits);
	*at = warp->pixels + y * warp->stride + x * PIXEL_BYTES;
}

DMG_SIMD_INLINE vector vector_fetch(const struct dmg_warp *warp, const addresses *at) {
	(void)warp;
	return vector_load(*at);
}

DMG_SIMD_INLINE void vector_fetch_pairs(const struct dmg_warp *warp, const addresses *at,
	ptrdiff_t offset, vector *left, vector *right) {
	*left = vector_load(*at + offset);
	*right = vector_load(*at + offset + warp->u.to_next);
}

DMG_SIMD_INLINE vector vector_weight(vector position, int32_t fraction_bits) {
	return position >> (fraction_bits - DMG_WEIGHT_BITS) & 0x7fff;
}

DMG_SIMD_INLINE vector vector_even(vector pixel) {
	return pixel & even_bytes;
}

DMG_SIMD_INLINE vector vector_odd(vector pixel) {
	return pixel >> 8 & even_bytes;
}

DMG_SIMD_INLINE vector vector_pack(vector even, vector odd) {
	return even | odd << 8;
}

DMG_SIMD_INLINE vector vector_mix(vector a, vector b, vector weight) {
	// Each channel gets 32 bits, to hold its product.
	const uint64_t wide_a = (a & 0xff) | (uint64_t)(a >> 16) << 32;
	const uint64_t wide_b = (b & 0xff) | (uint64_t)(b >> 16) << 32;
	const uint64_t sum = wide_a * (0x8000 - weight) + wide_b * weight + 0x400000004000;
	return (vector)(sum >> DMG_WEIGHT_BITS & 0xff) | (vector)(sum >> (32 + DMG_WEIGHT_BITS)) << 16;
}

DMG_SIMD_INLINE vector vector_tint(vector channels, vector factors) {
	return scale_even(channels & 0xff, factors & 0xff) |
		scale_even(channels & 0xff0000, factors >> 16);
}

#define vector_keep_first(pixel, count) ((void)(count), (pixel))
#define vector_load_first(from, count) vector_load(from)
#define vector_store_first(to, count, pixel) vector_store(to, pixel)

DMG_SIMD_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return pixels == 0;
}

#include "compare_loops.h"
#include "loops.h"
#include "paint_loops.h"
#include "warp_loops.h"

const struct dmg_kernel_set dmg_kernel_set_c = {
	paint_boxes, draw_rects, erase_rects, draw_warp, find_changes};

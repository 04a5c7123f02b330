/* The primitives that are the same in every SIMD instruction set. */
#ifndef DMG_PIXELS_KERNELS_SIMD_PRIMITIVES_H
#define DMG_PIXELS_KERNELS_SIMD_PRIMITIVES_H

#include "primitives.h"

#define VECTOR_PIXELS DMG_SIMD_WIDTH

typedef dmg_simd_native vector;
typedef dmg_simd_u32 words;
typedef dmg_simd_f32 floats;

/* In pixels from the source's corner. dmg_warp_draw() ensures that the stride fits 16 bits. */
typedef struct {
	_Alignas(vector) int32_t index[VECTOR_PIXELS];
} addresses;

DMG_SIMD_INLINE vector vector_load(const uint8_t *from) {
	return (vector)dmg_simd_load(from);
}

DMG_SIMD_INLINE void vector_store(uint8_t *to, vector pixels) {
	dmg_simd_store(to, (dmg_simd_i32)pixels);
}

DMG_SIMD_INLINE vector vector_splat(uint32_t pixel) {
	return (vector)dmg_simd_splat((int32_t)pixel);
}

DMG_SIMD_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return dmg_simd_movemask((dmg_simd_i32)pixels == 0);
}

DMG_SIMD_INLINE vector vector_mul_low(vector a, vector b) {
	return (vector)((dmg_simd_u16)a * (dmg_simd_u16)b);
}

DMG_SIMD_INLINE floats floats_from(words lanes) {
	return __builtin_convertvector((dmg_simd_i32)lanes, floats);
}

DMG_SIMD_INLINE words floats_truncate(floats lanes) {
	return (words) __builtin_convertvector(lanes, dmg_simd_i32);
}

DMG_SIMD_INLINE vector vector_even(vector pixels) {
	return (vector)((dmg_simd_u16)pixels & 0xff);
}

DMG_SIMD_INLINE vector vector_odd(vector pixels) {
	return (vector)((dmg_simd_u16)pixels >> 8);
}

DMG_SIMD_INLINE vector vector_ramp(uint32_t step) {
	static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
	return (vector)((dmg_simd_u32)vector_load((const uint8_t *)numbers) * step);
}

DMG_SIMD_INLINE vector vector_step(vector from, uint32_t step) {
	return (vector)((dmg_simd_u32)from + step);
}

DMG_SIMD_INLINE const uint8_t *texel_at(const uint8_t *pixels, const addresses *at, int lane) {
	return pixels + (ptrdiff_t)at->index[lane] * PIXEL_BYTES;
}

DMG_SIMD_INLINE vector vector_fetch(const struct dmg_warp *warp, const addresses *at) {
	dmg_simd_u32 texels;
	for (int lane = 0; lane < VECTOR_PIXELS; lane++) {
		uint32_t texel;
		memcpy(&texel, texel_at(warp->pixels, at, lane), sizeof(texel));
		texels[lane] = texel;
	}
	return (vector)texels;
}

#if VECTOR_PIXELS == 4
/* Two texels, each followed by its right neighbour. */
DMG_SIMD_INLINE vector load_two_pairs(const uint8_t *pixels, const addresses *at, int lane) {
	uint64_t first, second;
	memcpy(&first, texel_at(pixels, at, lane), sizeof(first));
	memcpy(&second, texel_at(pixels, at, lane + 1), sizeof(second));
	return (vector)(dmg_simd_u64){first, second};
}
#endif

DMG_SIMD_INLINE vector vector_weight(vector position, int32_t fraction_bits) {
	const dmg_simd_u32 weight =
		(dmg_simd_u32)position >> (fraction_bits - DMG_WEIGHT_BITS) & 0x7fff;
	return (vector)(weight | weight << 16);
}

DMG_SIMD_INLINE vector first_lanes(int32_t count) {
	static const int32_t masks[] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0};
	return vector_load((const uint8_t *)&masks[8 - count]);
}

DMG_SIMD_INLINE vector vector_keep_first(vector pixels, int32_t count) {
	return pixels & first_lanes(count);
}

#endif

/* The primitives and helpers that SSE2 and AVX2 share. */
#ifndef DMG_PIXELS_KERNELS_X86_H
#define DMG_PIXELS_KERNELS_X86_H

#include "simd_primitives.h"

DMG_SIMD_INLINE vector vector_pack(vector even, vector odd) {
	return even | (vector)((dmg_simd_u16)odd << 8);
}

DMG_SIMD_INLINE vector vector_tint(vector channels, vector factors) {
	const vector product = (vector)((dmg_simd_u16)channels * (dmg_simd_u16)factors + 0x80);
	return DMG_MM(mulhi_epu16)(product, DMG_MM(set1_epi16)(0x101));
}

DMG_SIMD_INLINE vector vector_scale(vector pixels, vector factor) {
	return vector_pack(
		vector_tint(vector_even(pixels), factor), vector_tint(vector_odd(pixels), factor));
}

DMG_SIMD_INLINE vector vector_add(vector a, vector b) {
	return DMG_MM(adds_epu8)(a, b);
}

DMG_SIMD_INLINE vector vector_mul_high(vector a, vector b) {
	return DMG_MM(mulhi_epu16)(a, b);
}

DMG_SIMD_INLINE floats floats_min(floats a, float b) {
	return DMG_MM(min_ps)(a, DMG_MM(set1_ps)(b));
}

#define VECTOR_STREAMS 1

DMG_SIMD_INLINE void vector_fence(void) {
	_mm_sfence();
}

DMG_SIMD_INLINE void vector_address(
	addresses *at, const struct dmg_warp *warp, vector u, vector v) {
	const dmg_simd_u32 texel =
		(dmg_simd_u32)u >> warp->fraction_bits | (dmg_simd_u32)v >> warp->fraction_bits << 16;
	const vector steps = vector_splat(1 | (uint32_t)(warp->stride / PIXEL_BYTES) << 16);
	vector_store((uint8_t *)at->index, DMG_MM(madd_epi16)((vector)texel, steps));
}

/* `piece` is 1, which is the whole row, or 2. */
DMG_SIMD_INLINE __m128i load_ends_128(const uint8_t *head, const uint8_t *tail, int piece) {
	if (piece == 1) {
		// _mm_loadu_si32() is missing or wrong before GCC 11.3.
		int32_t pixel;
		memcpy(&pixel, head, sizeof(pixel));
		return _mm_cvtsi32_si128(pixel);
	}
	return _mm_unpacklo_epi64(
		_mm_loadl_epi64((const void *)head), _mm_loadl_epi64((const void *)tail));
}

DMG_SIMD_INLINE void store_ends_128(uint8_t *head, uint8_t *tail, int piece, __m128i pixels) {
	if (piece == 1) {
		const int32_t pixel = _mm_cvtsi128_si32(pixels);
		memcpy(head, &pixel, sizeof(pixel));
	} else {
		_mm_storel_epi64((void *)head, pixels);
		_mm_storel_epi64((void *)tail, _mm_unpackhi_epi64(pixels, pixels));
	}
}

#endif

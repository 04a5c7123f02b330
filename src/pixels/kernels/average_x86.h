/* The primitives of average_loops.h that SSE2 and AVX2 share. */
#ifndef DMG_PIXELS_KERNELS_AVERAGE_X86_H
#define DMG_PIXELS_KERNELS_AVERAGE_X86_H

#include "base/simd.h"

#define SPREAD(lanes, i) ((dmg_simd_i32)DMG_MM(shuffle_epi32)((dmg_simd_native)(lanes), (i)*0x55))

DMG_SIMD_INLINE dmg_simd_i32 zip_low(dmg_simd_i32 a, dmg_simd_i32 b) {
	return DMG_INTRINSIC(unpacklo_epi8, a, b);
}

DMG_SIMD_INLINE dmg_simd_i32 zip_high(dmg_simd_i32 a, dmg_simd_i32 b) {
	return DMG_INTRINSIC(unpackhi_epi8, a, b);
}

DMG_SIMD_INLINE dmg_simd_i32 multiply_add(dmg_simd_i32 a, dmg_simd_i32 b) {
	return DMG_INTRINSIC(madd_epi16, a, b);
}

DMG_SIMD_INLINE dmg_simd_u16 add_halves(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_u16)DMG_INTRINSIC(unpacklo_epi64, a, b) +
		(dmg_simd_u16)DMG_INTRINSIC(unpackhi_epi64, a, b);
}

DMG_SIMD_INLINE dmg_simd_i32 pack_words(dmg_simd_i32 a, dmg_simd_i32 b) {
	return DMG_INTRINSIC(packs_epi32, a, b);
}

DMG_SIMD_INLINE dmg_simd_i32 pack_bytes(dmg_simd_i32 a, dmg_simd_i32 b) {
	return DMG_INTRINSIC(packus_epi16, a, b);
}

#endif

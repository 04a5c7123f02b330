/* The blur's kernels in SSE2 or NEON, where a vector of 32-bit channels is one pixel. */
#include "base/simd.h"

#if DMG_X86

DMG_SIMD_INLINE dmg_simd_i16 load_group(const uint8_t *pixels) {
	return (dmg_simd_i16)_mm_unpacklo_epi8(
		_mm_loadl_epi64((const void *)pixels), _mm_setzero_si128());
}

DMG_SIMD_INLINE dmg_simd_f64 to_doubles(dmg_simd_i32 lanes, bool is_high) {
	return _mm_cvtepi32_pd(is_high ? _mm_shuffle_epi32((__m128i)lanes, 0xee) : (__m128i)lanes);
}

DMG_SIMD_INLINE dmg_simd_i32 from_doubles(dmg_simd_f64 low, dmg_simd_f64 high) {
	return (dmg_simd_i32)_mm_unpacklo_epi64(_mm_cvttpd_epi32(low), _mm_cvttpd_epi32(high));
}

DMG_SIMD_INLINE dmg_simd_i32 put_in_order(dmg_simd_i32 packed) {
	return packed;
}

#include "blur_x86.h"

#elif DMG_NEON

DMG_SIMD_INLINE dmg_simd_i16 load_group(const uint8_t *pixels) {
	return (dmg_simd_i16)vmovl_u8(vld1_u8(pixels));
}

DMG_SIMD_INLINE dmg_simd_f64 to_doubles(dmg_simd_i32 lanes, bool is_high) {
	const int32x4_t all = (int32x4_t)lanes;
	return (dmg_simd_f64)vcvtq_f64_s64(
		is_high ? vmovl_high_s32(all) : vmovl_s32(vget_low_s32(all)));
}

DMG_SIMD_INLINE dmg_simd_i32 from_doubles(dmg_simd_f64 low, dmg_simd_f64 high) {
	return (dmg_simd_i32)vuzp1q_s32(
		(int32x4_t)vcvtq_s64_f64((float64x2_t)low), (int32x4_t)vcvtq_s64_f64((float64x2_t)high));
}

DMG_SIMD_INLINE dmg_simd_i32 subtract_even(dmg_simd_i16 a, dmg_simd_i16 b) {
	return (dmg_simd_i32)vsubl_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
}

DMG_SIMD_INLINE dmg_simd_i32 subtract_odd(dmg_simd_i16 a, dmg_simd_i16 b) {
	return (dmg_simd_i32)vsubl_high_s16((int16x8_t)a, (int16x8_t)b);
}

DMG_SIMD_INLINE dmg_simd_i32 pack_groups(
	dmg_simd_i32 even, dmg_simd_i32 odd, dmg_simd_i32 next_even, dmg_simd_i32 next_odd) {
	return (dmg_simd_i32)vuzp1q_u8(
		(uint8x16_t)dmg_simd_narrow(even, odd), (uint8x16_t)dmg_simd_narrow(next_even, next_odd));
}

#endif

#if DMG_X86 || DMG_NEON

#define load_alternate dmg_simd_load
#define store_alternate dmg_simd_store

DMG_SIMD_INLINE dmg_simd_i32 add_previous(dmg_simd_i32 pixel, dmg_simd_i32 previous) {
	(void)previous;
	return pixel;
}

#include "blur_loops.h"

const struct dmg_blur_kernels dmg_blur_kernels_simd128[] = BLUR_KERNELS;

#endif

/* The blur's kernels in AVX2. */
#define DMG_SIMD_AVX2
#include "base/simd.h"

#if DMG_X86

DMG_SIMD_INLINE dmg_simd_i16 load_group(const uint8_t *pixels) {
	return (dmg_simd_i16)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)pixels));
}

DMG_SIMD_INLINE dmg_simd_i32 load_alternate(const uint8_t *from) {
	return (dmg_simd_i32)_mm256_loadu2_m128i((const void *)(from + 32), (const void *)from);
}

DMG_SIMD_INLINE void store_alternate(uint8_t *to, dmg_simd_i32 pixels) {
	_mm256_storeu2_m128i((void *)(to + 32), (void *)to, (__m256i)pixels);
}

DMG_SIMD_INLINE dmg_simd_i32 add_previous(dmg_simd_i32 pixels, dmg_simd_i32 previous) {
	return pixels +
		(dmg_simd_i32)_mm256_permute2x128_si256((__m256i)previous, (__m256i)pixels, 0x21);
}

DMG_SIMD_INLINE dmg_simd_f64 to_doubles(dmg_simd_i32 lanes, bool is_high) {
	return _mm256_cvtepi32_pd(is_high ? _mm256_extracti128_si256((__m256i)lanes, 1)
									  : _mm256_castsi256_si128((__m256i)lanes));
}

DMG_SIMD_INLINE dmg_simd_i32 from_doubles(dmg_simd_f64 low, dmg_simd_f64 high) {
	return (dmg_simd_i32)_mm256_set_m128i(_mm256_cvttpd_epi32(high), _mm256_cvttpd_epi32(low));
}

/* Packing works within each half of a vector. */
DMG_SIMD_INLINE dmg_simd_i32 put_in_order(dmg_simd_i32 packed) {
	return (dmg_simd_i32)_mm256_permute4x64_epi64((__m256i)packed, 0xd8);
}

#include "blur_x86.h"

#include "blur_loops.h"

const struct dmg_blur_kernels dmg_blur_kernels_avx2[] = BLUR_KERNELS;

#endif

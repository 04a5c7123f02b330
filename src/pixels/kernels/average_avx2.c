/* The averaging kernels in AVX2. */
#define DMG_SIMD_AVX2
#include "average.h"
#include "base/simd.h"

#if DMG_X86

#include "average_x86.h"

DMG_SIMD_INLINE dmg_simd_i32 load_apart(const uint8_t *lower, const uint8_t *upper) {
	return (dmg_simd_i32)_mm256_loadu2_m128i((const void *)upper, (const void *)lower);
}

DMG_SIMD_INLINE void store_pairs(struct dmg_mean_pair *out, dmg_simd_i32 a, dmg_simd_i32 b) {
	dmg_simd_store(&out[0], (dmg_simd_i32)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20));
	dmg_simd_store(&out[2], (dmg_simd_i32)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31));
}

#include "average_loops.h"

const struct dmg_average_kernels dmg_average_avx2 = {down, across, squares};

#endif

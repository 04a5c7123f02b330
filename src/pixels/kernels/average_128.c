/* The averaging kernels in SSE2 and NEON. */
#include "average.h"
#include "base/simd.h"

#if DMG_X86
#include "average_x86.h"
#elif DMG_NEON

#define SPREAD(lanes, i) DMG_SIMD_SHUFFLE(lanes, lanes, i, i, i, i)

DMG_SIMD_INLINE dmg_simd_i32 zip_low(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_i32)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b);
}

DMG_SIMD_INLINE dmg_simd_i32 zip_high(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_i32)vzip2q_u8((uint8x16_t)a, (uint8x16_t)b);
}

DMG_SIMD_INLINE dmg_simd_i32 multiply_add(dmg_simd_i32 a, dmg_simd_i32 b) {
	const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
	return (dmg_simd_i32)vpaddq_s32(
		vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

DMG_SIMD_INLINE dmg_simd_u16 add_halves(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_u16)DMG_SIMD_SHUFFLE(a, b, 0, 1, 4, 5) +
		(dmg_simd_u16)DMG_SIMD_SHUFFLE(a, b, 2, 3, 6, 7);
}

DMG_SIMD_INLINE dmg_simd_i32 pack_words(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_i32)dmg_simd_narrow(a, b);
}

DMG_SIMD_INLINE dmg_simd_i32 pack_bytes(dmg_simd_i32 a, dmg_simd_i32 b) {
	return (dmg_simd_i32)vuzp1q_u8((uint8x16_t)a, (uint8x16_t)b);
}

#endif

#if DMG_X86 || DMG_NEON

DMG_SIMD_INLINE dmg_simd_i32 load_apart(const uint8_t *lower, const uint8_t *upper) {
	(void)upper;
	return dmg_simd_load(lower);
}

DMG_SIMD_INLINE void store_pairs(struct dmg_mean_pair *out, dmg_simd_i32 a, dmg_simd_i32 b) {
	dmg_simd_store(&out[0], a);
	dmg_simd_store(&out[1], b);
}

#include "average_loops.h"

const struct dmg_average_kernels dmg_average_128 = {down, across, squares};

#endif

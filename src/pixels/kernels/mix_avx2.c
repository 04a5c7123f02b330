/* The mixing kernel in AVX2. */
#define DMG_SIMD_AVX2
#include "base/simd.h"

#if DMG_X86

#include "mix_loops.h"

DMG_SIMD_TARGET size_t dmg_mix_vectors_avx2(uint8_t *target, const uint8_t *saved, size_t size,
	uint8_t share, const struct dmg_word_layout *layout) {
	return mix_vectors(target, saved, size, share, layout);
}

#endif

/* The primitives of loops.h in SSE2. */
#include "kernels.h"

#if DMG_X86

#define KERNEL_TARGET __attribute__((target("sse2")))
#define KERNEL_INLINE static inline __attribute__((always_inline)) KERNEL_TARGET
#define VECTOR_PIXELS 4

#include "x86.h"

typedef __m128i vector;

#define vector_load load_128
#define vector_store store_128
#define vector_load_ends load_ends_128
#define vector_store_ends store_ends_128

KERNEL_INLINE vector vector_splat(uint32_t pixel) {
	return _mm_set1_epi32((int)pixel);
}

KERNEL_INLINE vector vector_factor(vector pixels, int shift) {
	const vector low = _mm_srli_epi32(_mm_slli_epi32(pixels, 24 - shift), 24);
	return low | _mm_slli_epi32(low, 16);
}

KERNEL_INLINE vector scale_words(vector words, vector factor) {
	const vector product = _mm_add_epi16(_mm_mullo_epi16(words, factor), _mm_set1_epi16(0x80));
	return _mm_mulhi_epu16(product, _mm_set1_epi16(0x101));
}

KERNEL_INLINE vector vector_scale(vector pixels, vector factor) {
	const vector even = scale_words(pixels & _mm_set1_epi16(0xff), factor);
	return even | _mm_slli_epi16(scale_words(_mm_srli_epi16(pixels, 8), factor), 8);
}

KERNEL_INLINE vector vector_add(vector a, vector b) {
	return _mm_adds_epu8(a, b);
}

#include "loops.h"

#endif

const struct dmg_kernel_set *dmg_kernel_set_sse2(void) {
#if DMG_X86
	static const struct dmg_kernel_set set = {DMG_KERNELS_SSE2, KERNEL_LOOPS};
	__builtin_cpu_init();
	return __builtin_cpu_supports("sse2") ? &set : NULL;
#else
	return NULL;
#endif
}

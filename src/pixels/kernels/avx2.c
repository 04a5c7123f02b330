/* The primitives of loops.h in AVX2. */
#include "kernels.h"

#if DMG_X86

#define KERNEL_TARGET __attribute__((target("avx2")))
#define KERNEL_INLINE static inline __attribute__((always_inline)) KERNEL_TARGET
#define VECTOR_PIXELS 8

#include "x86.h"

typedef __m256i vector;

KERNEL_INLINE vector vector_load(const uint8_t *from) {
	return _mm256_loadu_si256((const void *)from);
}

KERNEL_INLINE void vector_store(uint8_t *to, vector pixels) {
	_mm256_storeu_si256((void *)to, pixels);
}

KERNEL_INLINE vector vector_load_ends(const uint8_t *head, const uint8_t *tail, int piece) {
	return piece == 4 ? _mm256_set_m128i(load_128(tail), load_128(head))
					  : _mm256_castsi128_si256(load_ends_128(head, tail, piece));
}

KERNEL_INLINE void vector_store_ends(uint8_t *head, uint8_t *tail, int piece, vector pixels) {
	if (piece == 4) {
		store_128(head, _mm256_castsi256_si128(pixels));
		store_128(tail, _mm256_extracti128_si256(pixels, 1));
	} else {
		store_ends_128(head, tail, piece, _mm256_castsi256_si128(pixels));
	}
}

KERNEL_INLINE vector vector_splat(uint32_t pixel) {
	return _mm256_set1_epi32((int)pixel);
}

KERNEL_INLINE vector vector_factor(vector pixels, int shift) {
	// An index with its top bit set picks zero.
	const __m128i first_bytes =
		_mm_setr_epi8(0, -128, 0, -128, 4, -128, 4, -128, 8, -128, 8, -128, 12, -128, 12, -128);
	const vector indices = _mm256_set_m128i(first_bytes, first_bytes);
	return _mm256_shuffle_epi8(pixels, indices | _mm256_set1_epi16((short)(shift / 8)));
}

KERNEL_INLINE vector scale_words(vector words, vector factor) {
	const vector product = _mm256_mullo_epi16(words, factor);
	return _mm256_mulhi_epu16(
		_mm256_add_epi16(product, _mm256_set1_epi16(0x80)), _mm256_set1_epi16(0x101));
}

KERNEL_INLINE vector vector_scale(vector pixels, vector factor) {
	const vector even = scale_words(pixels & _mm256_set1_epi16(0xff), factor);
	return even | _mm256_slli_epi16(scale_words(_mm256_srli_epi16(pixels, 8), factor), 8);
}

KERNEL_INLINE vector vector_add(vector a, vector b) {
	return _mm256_adds_epu8(a, b);
}

#include "loops.h"

#endif

const struct dmg_kernel_set *dmg_kernel_set_avx2(void) {
#if DMG_X86
	static const struct dmg_kernel_set set = {DMG_KERNELS_AVX2, KERNEL_LOOPS};
	__builtin_cpu_init();
	return __builtin_cpu_supports("avx2") ? &set : NULL;
#else
	return NULL;
#endif
}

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

#define X86(name) _mm_##name
#include "x86_warp.h"

KERNEL_INLINE vector vector_clamp(vector position, int32_t last) {
	const vector limit = _mm_set1_epi32(last);
	const vector is_over = _mm_cmpgt_epi32(position, limit);
	return ~_mm_srai_epi32(position, 31) & ((is_over & limit) | (~is_over & position));
}

KERNEL_INLINE void vector_fetch_pairs(
	const struct dmg_warp *warp, const places *at, ptrdiff_t offset, vector *left, vector *right) {
	const __m128 first = (__m128)load_two_pairs(warp->pixels + offset, at, 0);
	const __m128 second = (__m128)load_two_pairs(warp->pixels + offset, at, 2);
	*left = (vector)_mm_shuffle_ps(first, second, 0x88);
	*right = (vector)_mm_shuffle_ps(first, second, 0xdd);
}

KERNEL_INLINE vector vector_mix(vector a, vector b, vector weight) {
	const vector doubled = _mm_mulhi_epi16(_mm_slli_epi16(_mm_sub_epi16(b, a), 2), weight);
	return _mm_add_epi16(a, _mm_srai_epi16(_mm_add_epi16(doubled, _mm_set1_epi16(1)), 1));
}

KERNEL_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	if (count == VECTOR_PIXELS) {
		return load_128(from);
	}
	const vector last = load_ends_128(from + (count - 1) * PIXEL_BYTES, NULL, 1);
	return count == 1 ? last : _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)from), last);
}

KERNEL_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
	if (count == VECTOR_PIXELS) {
		store_128(to, pixels);
		return;
	}
	if (count >= 2) {
		_mm_storel_epi64((void *)to, pixels);
		pixels = _mm_unpackhi_epi64(pixels, pixels);
	}
	if (count != 2) {
		store_ends_128(to + (count - 1) * PIXEL_BYTES, NULL, 1, pixels);
	}
}

#include "warp_loops.h"

KERNEL_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return (uint32_t)_mm_movemask_ps((__m128)_mm_cmpeq_epi32(pixels, _mm_setzero_si128()));
}

#include "compare_loops.h"

const struct dmg_kernel_set dmg_kernel_set_sse2 = {KERNEL_LOOPS, draw_warp, find_changes};

#endif

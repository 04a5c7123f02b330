/* The kernels in SSE2. */
#include "primitives.h"

#if DMG_X86

#include "x86.h"

#define vector_load_ends load_ends_128
#define vector_store_ends store_ends_128

DMG_SIMD_INLINE void vector_stream(uint8_t *to, vector pixels) {
	_mm_stream_si128((void *)to, pixels);
}

DMG_SIMD_INLINE vector vector_widen(vector pixels) {
	return _mm_unpacklo_epi16(pixels, pixels);
}

DMG_SIMD_INLINE vector vector_load_wide(const uint8_t *from) {
	return vector_widen(_mm_loadl_epi64((const void *)from));
}

/* SSE2 packs only signed values. */
DMG_SIMD_INLINE vector vector_narrow(vector first, vector second) {
	const vector low_half = vector_splat(1);
	return _mm_packs_epi32(_mm_madd_epi16(first, low_half), _mm_madd_epi16(second, low_half));
}

DMG_SIMD_INLINE void vector_store_narrow(uint8_t *to, vector pixels) {
	_mm_storel_epi64((void *)to, vector_narrow(pixels, pixels));
}

DMG_SIMD_INLINE vector vector_factor(vector pixels, int shift) {
	const vector low = _mm_srli_epi32(_mm_slli_epi32(pixels, 24 - shift), 24);
	return low | _mm_slli_epi32(low, 16);
}

DMG_SIMD_INLINE vector vector_clamp(vector position, int32_t last) {
	const vector limit = _mm_set1_epi32(last);
	const vector is_over = _mm_cmpgt_epi32(position, limit);
	return ~_mm_srai_epi32(position, 31) & ((is_over & limit) | (~is_over & position));
}

DMG_SIMD_INLINE void vector_fetch_pairs(const struct dmg_warp *warp, const addresses *at,
	ptrdiff_t offset, vector *left, vector *right) {
	const __m128 first = (__m128)load_two_pairs(warp->pixels + offset, at, 0);
	const __m128 second = (__m128)load_two_pairs(warp->pixels + offset, at, 2);
	*left = (vector)_mm_shuffle_ps(first, second, 0x88);
	*right = (vector)_mm_shuffle_ps(first, second, 0xdd);
}

DMG_SIMD_INLINE vector vector_mix(vector a, vector b, vector weight) {
	const vector doubled = _mm_mulhi_epi16(_mm_slli_epi16(_mm_sub_epi16(b, a), 2), weight);
	return _mm_add_epi16(a, _mm_srai_epi16(_mm_add_epi16(doubled, _mm_set1_epi16(1)), 1));
}

DMG_SIMD_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	if (count == VECTOR_PIXELS) {
		return vector_load(from);
	}
	const vector last = load_ends_128(from + (count - 1) * PIXEL_BYTES, NULL, 1);
	return count == 1 ? last : _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)from), last);
}

DMG_SIMD_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
	if (count == VECTOR_PIXELS) {
		vector_store(to, pixels);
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

#include "compare_loops.h"
#include "loops.h"
#include "paint_loops.h"
#include "warp_loops.h"

const struct dmg_kernel_set dmg_kernel_set_sse2 = {
	paint_boxes, draw_rects, erase_rects, draw_warp, find_changes};

#endif

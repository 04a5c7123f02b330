/* The kernels in AVX2. */
#define DMG_SIMD_AVX2
#include "primitives.h"

#if DMG_X86

#include "x86.h"

DMG_SIMD_INLINE vector vector_load_ends(const uint8_t *head, const uint8_t *tail, int piece) {
	return piece == 4 ? _mm256_loadu2_m128i((const void *)tail, (const void *)head)
					  : _mm256_castsi128_si256(load_ends_128(head, tail, piece));
}

DMG_SIMD_INLINE void vector_store_ends(uint8_t *head, uint8_t *tail, int piece, vector pixels) {
	if (piece == 4) {
		_mm256_storeu2_m128i((void *)tail, (void *)head, pixels);
	} else {
		store_ends_128(head, tail, piece, _mm256_castsi256_si128(pixels));
	}
}

DMG_SIMD_INLINE void vector_stream(uint8_t *to, vector pixels) {
	_mm256_stream_si256((void *)to, pixels);
}

DMG_SIMD_INLINE vector widen_128(__m128i pixels) {
	const words indices = (words)DMG_SIMD_INDICES * 0x02020202 + 0x01000100;
	return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(pixels), (vector)indices);
}

DMG_SIMD_INLINE vector vector_widen(vector pixels) {
	return widen_128(_mm256_castsi256_si128(pixels));
}

DMG_SIMD_INLINE vector vector_load_wide(const uint8_t *from) {
	return widen_128(_mm_loadu_si128((const void *)from));
}

DMG_SIMD_INLINE vector vector_narrow(vector first, vector second) {
	return _mm256_permute4x64_epi64(_mm256_packus_epi32(first, second), 0xd8);
}

DMG_SIMD_INLINE void vector_store_narrow(uint8_t *to, vector pixels) {
	_mm_storeu_si128((void *)to,
		_mm_packus_epi32(_mm256_castsi256_si128(pixels), _mm256_extracti128_si256(pixels, 1)));
}

#define VECTOR_SHUFFLES

DMG_SIMD_INLINE vector vector_shuffle(vector pixels, uint32_t indices) {
	return _mm256_shuffle_epi8(
		pixels, (vector)((words)DMG_SIMD_INDICES % 4 * 0x04040404 + indices));
}

DMG_SIMD_INLINE vector vector_factor(vector pixels, int shift) {
	// An index with its top bit set picks zero.
	const __m128i first_bytes =
		_mm_setr_epi8(0, -128, 0, -128, 4, -128, 4, -128, 8, -128, 8, -128, 12, -128, 12, -128);
	const vector indices = _mm256_set_m128i(first_bytes, first_bytes);
	return _mm256_shuffle_epi8(pixels, indices | _mm256_set1_epi16((short)(shift / 8)));
}

DMG_SIMD_INLINE vector vector_clamp(vector position, int32_t last) {
	return _mm256_min_epi32(
		_mm256_max_epi32(position, _mm256_setzero_si256()), _mm256_set1_epi32(last));
}

DMG_SIMD_INLINE vector load_pair(const uint8_t *pixels, const addresses *at, int lane) {
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)texel_at(pixels, at, lane)));
}

/* Broadcasts and blends are faster than a gather instruction, especially on AMD. */
DMG_SIMD_INLINE __m256 load_four_pairs(const uint8_t *pixels, const addresses *at, int lane) {
	const vector low =
		_mm256_blend_epi32(load_pair(pixels, at, lane), load_pair(pixels, at, lane + 1), 0x0c);
	const vector high =
		_mm256_blend_epi32(load_pair(pixels, at, lane + 4), load_pair(pixels, at, lane + 5), 0xc0);
	return (__m256)_mm256_blend_epi32(low, high, 0xf0);
}

DMG_SIMD_INLINE void vector_fetch_pairs(const struct dmg_warp *warp, const addresses *at,
	ptrdiff_t offset, vector *left, vector *right) {
	const __m256 first = load_four_pairs(warp->pixels + offset, at, 0);
	const __m256 second = load_four_pairs(warp->pixels + offset, at, 2);
	*left = (vector)_mm256_shuffle_ps(first, second, 0x88);
	*right = (vector)_mm256_shuffle_ps(first, second, 0xdd);
}

DMG_SIMD_INLINE vector vector_mix(vector a, vector b, vector weight) {
	return _mm256_add_epi16(a, _mm256_mulhrs_epi16(_mm256_sub_epi16(b, a), weight));
}

DMG_SIMD_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	return _mm256_maskload_epi32((const void *)from, first_lanes(count));
}

DMG_SIMD_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
	_mm256_maskstore_epi32((void *)to, first_lanes(count), pixels);
}

#include "compare_loops.h"
#include "loops.h"
#include "paint_loops.h"
#include "warp_loops.h"

const struct dmg_kernel_set dmg_kernel_set_avx2 = {
	paint_boxes, draw_rects, erase_rects, draw_warp, find_changes};

#endif

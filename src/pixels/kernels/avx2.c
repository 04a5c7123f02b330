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

#define X86(name) _mm256_##name
#include "x86_warp.h"

KERNEL_INLINE vector vector_clamp(vector position, int32_t last) {
	return _mm256_min_epi32(
		_mm256_max_epi32(position, _mm256_setzero_si256()), _mm256_set1_epi32(last));
}

KERNEL_INLINE vector load_pair(const uint8_t *pixels, const places *at, int lane) {
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)texel_at(pixels, at, lane)));
}

/* Broadcasts and blends are quicker than a gather, above all on AMD's processors. */
KERNEL_INLINE __m256 load_four_pairs(const uint8_t *pixels, const places *at, int lane) {
	const vector low =
		_mm256_blend_epi32(load_pair(pixels, at, lane), load_pair(pixels, at, lane + 1), 0x0c);
	const vector high =
		_mm256_blend_epi32(load_pair(pixels, at, lane + 4), load_pair(pixels, at, lane + 5), 0xc0);
	return (__m256)_mm256_blend_epi32(low, high, 0xf0);
}

KERNEL_INLINE void vector_fetch_pairs(
	const struct dmg_warp *warp, const places *at, ptrdiff_t offset, vector *left, vector *right) {
	const __m256 first = load_four_pairs(warp->pixels + offset, at, 0);
	const __m256 second = load_four_pairs(warp->pixels + offset, at, 2);
	*left = (vector)_mm256_shuffle_ps(first, second, 0x88);
	*right = (vector)_mm256_shuffle_ps(first, second, 0xdd);
}

KERNEL_INLINE vector vector_mix(vector a, vector b, vector weight) {
	return _mm256_add_epi16(a, _mm256_mulhrs_epi16(_mm256_sub_epi16(b, a), weight));
}

KERNEL_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	return _mm256_maskload_epi32((const void *)from, first_lanes(count));
}

KERNEL_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
	_mm256_maskstore_epi32((void *)to, first_lanes(count), pixels);
}

#include "warp_loops.h"

KERNEL_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return (uint32_t)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(pixels, _mm256_setzero_si256()));
}

/* A bit for each of 32 pixels that differs. Saturation never narrows a value to zero. */
KERNEL_INLINE uint32_t fold_half_run(const vector differences[static 4], vector defined) {
	const vector bytes =
		_mm256_packs_epi16(_mm256_packs_epi32(differences[0] & defined, differences[1] & defined),
			_mm256_packs_epi32(differences[2] & defined, differences[3] & defined));
	const vector in_order =
		_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
	return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(in_order, _mm256_setzero_si256()));
}

#define KERNEL_FOLDS_RUNS
KERNEL_INLINE uint64_t fold_run(const vector differences[static 8], vector defined) {
	return fold_half_run(differences, defined) |
		(uint64_t)fold_half_run(differences + 4, defined) << 32;
}

#include "compare_loops.h"

const struct dmg_kernel_set dmg_kernel_set_avx2 = {KERNEL_LOOPS, draw_warp, find_changes};

#endif

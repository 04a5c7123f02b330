/*
 * Four boxes at a time, or eight in a file that defines DMG_SIMD_AVX2. Inside an accumulator a
 * coordinate fits 15 bits, so a corner fits a 32-bit lane. SSE2 is part of x86-64 and NEON of
 * 64-bit Arm; elsewhere the compiler vectorises the plain code.
 */
#ifndef DMG_BASE_SIMD_H
#define DMG_BASE_SIMD_H

#include "base/box.h"

#ifdef DMG_SIMD_AVX2
#include <immintrin.h>
#define DMG_SIMD_WIDTH 8
#define DMG_SIMD_INDICES ((dmg_simd_i32){0, 1, 2, 3, 4, 5, 6, 7})
#define DMG_SIMD_TARGET __attribute__((target("avx2")))
#define DMG_INTRINSIC(name, a, b) ((dmg_simd_i32)_mm256_##name((__m256i)(a), (__m256i)(b)))
#else
#define DMG_SIMD_WIDTH 4
#define DMG_SIMD_INDICES ((dmg_simd_i32){0, 1, 2, 3})
#define DMG_SIMD_TARGET
#ifdef __SSE2__
#include <emmintrin.h>
#define DMG_INTRINSIC(name, a, b) ((dmg_simd_i32)_mm_##name((__m128i)(a), (__m128i)(b)))
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define DMG_SIMD_NEON
#endif
#endif

#define DMG_SIMD_INLINE static inline __attribute__((always_inline)) DMG_SIMD_TARGET

typedef int32_t dmg_simd_i32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef int16_t dmg_simd_i16 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint16_t dmg_simd_u16 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint32_t dmg_simd_u32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint64_t dmg_simd_u64 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef float dmg_simd_f32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));

static inline int32_t dmg_pack_point(int32_t x, int32_t y) {
	return x | y << 16;
}

/* The corners of a box that overlaps and touches nothing, and joins with any box to give it. */
enum {
	DMG_NO_TOP_LEFT = 0x7fff7fff,
	DMG_NO_BOTTOM_RIGHT = 0
};

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_splat(int32_t value) {
	return (dmg_simd_i32){0} + value;
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_load(const int32_t *values) {
	dmg_simd_i32 lanes;
	memcpy(&lanes, values, sizeof(lanes));
	return lanes;
}

DMG_SIMD_INLINE void dmg_simd_store(int32_t *values, dmg_simd_i32 lanes) {
	memcpy(values, &lanes, sizeof(lanes));
}

/* Takes `a` where the mask is all ones. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_select(dmg_simd_i32 mask, dmg_simd_i32 a, dmg_simd_i32 b) {
	return (a & mask) | (b & ~mask);
}

/* Stores a whole block, because loading one just after a narrower store stalls the processor. */
DMG_SIMD_INLINE void dmg_simd_set(int32_t *values, int32_t index, int32_t value) {
	int32_t *const block = values + (index & -DMG_SIMD_WIDTH);
	const dmg_simd_i32 mask = DMG_SIMD_INDICES == (index & (DMG_SIMD_WIDTH - 1));
	dmg_simd_store(block, dmg_simd_select(mask, dmg_simd_splat(value), dmg_simd_load(block)));
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_min_i16(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(min_epi16, a, b);
#elif defined(DMG_SIMD_NEON)
	return (dmg_simd_i32)vminq_s16((int16x8_t)a, (int16x8_t)b);
#else
	return dmg_simd_select((dmg_simd_i32)((dmg_simd_i16)a < (dmg_simd_i16)b), a, b);
#endif
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_max_i16(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(max_epi16, a, b);
#elif defined(DMG_SIMD_NEON)
	return (dmg_simd_i32)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
#else
	return a ^ b ^ dmg_simd_min_i16(a, b);
#endif
}

/* The boxes must not be inverted. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_corners_area(dmg_simd_i32 top_left, dmg_simd_i32 bottom_right) {
	const dmg_simd_i32 size = bottom_right - top_left;
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(madd_epi16, size, size >> 16);
#else
	return (size & 0xffff) * (size >> 16);
#endif
}

/* All ones in each lane where box a overlaps box b. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_corners_overlap(dmg_simd_i32 a_top_left,
	dmg_simd_i32 a_bottom_right, dmg_simd_i32 b_top_left, dmg_simd_i32 b_bottom_right) {
	const dmg_simd_i16 on_axis = ((dmg_simd_i16)a_top_left < (dmg_simd_i16)b_bottom_right) &
		((dmg_simd_i16)b_top_left < (dmg_simd_i16)a_bottom_right);
	return (dmg_simd_i32)on_axis == -1;
}

/* A bit for each lane that is all ones. */
DMG_SIMD_INLINE uint32_t dmg_simd_movemask(dmg_simd_i32 mask) {
#ifdef DMG_SIMD_AVX2
	return (uint32_t)_mm256_movemask_ps((__m256)mask);
#elif defined(__SSE2__)
	return (uint32_t)_mm_movemask_ps((__m128)mask);
#elif defined(DMG_SIMD_NEON)
	return vaddvq_u32((uint32x4_t)(mask & (dmg_simd_i32){1, 2, 4, 8}));
#else
	return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* The lesser of values that are the bits of positive, normal floats, which sort as integers do. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_min_positive(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_SIMD_AVX2
	return DMG_INTRINSIC(min_epi32, a, b);
#elif defined(__SSE2__)
	return (dmg_simd_i32)_mm_min_ps((__m128)a, (__m128)b);
#elif defined(DMG_SIMD_NEON)
	return (dmg_simd_i32)vminq_s32((int32x4_t)a, (int32x4_t)b);
#else
	return dmg_simd_select(a < b, a, b);
#endif
}

DMG_SIMD_INLINE int32_t dmg_keys_least(dmg_simd_i32 keys) {
#ifdef DMG_SIMD_AVX2
	__m128i half = _mm_min_epi32(
		_mm256_castsi256_si128((__m256i)keys), _mm256_extracti128_si256((__m256i)keys, 1));
	half = _mm_min_epi32(half, _mm_unpackhi_epi64(half, half));
	return _mm_cvtsi128_si32(_mm_min_epi32(half, _mm_srli_epi64(half, 32)));
#elif defined(DMG_SIMD_NEON)
	return vminvq_s32((int32x4_t)keys);
#else
	keys = dmg_simd_min_positive(keys, (dmg_simd_i32){keys[2], keys[3], keys[2], keys[3]});
	return dmg_simd_min_positive(keys, dmg_simd_splat(keys[1]))[0];
#endif
}

/* Four words from each of DMG_SIMD_WIDTH rows: `a` has the first word of every row, and so on. */
struct dmg_simd_columns {
	dmg_simd_i32 a, b, c, d;
};

/* Swaps rows and columns within each four lanes. */
DMG_SIMD_INLINE struct dmg_simd_columns dmg_simd_columns_transpose(struct dmg_simd_columns in) {
#ifdef DMG_INTRINSIC
	const dmg_simd_i32 low_ab = DMG_INTRINSIC(unpacklo_epi32, in.a, in.b);
	const dmg_simd_i32 low_cd = DMG_INTRINSIC(unpacklo_epi32, in.c, in.d);
	const dmg_simd_i32 high_ab = DMG_INTRINSIC(unpackhi_epi32, in.a, in.b);
	const dmg_simd_i32 high_cd = DMG_INTRINSIC(unpackhi_epi32, in.c, in.d);
	return (struct dmg_simd_columns){DMG_INTRINSIC(unpacklo_epi64, low_ab, low_cd),
		DMG_INTRINSIC(unpackhi_epi64, low_ab, low_cd),
		DMG_INTRINSIC(unpacklo_epi64, high_ab, high_cd),
		DMG_INTRINSIC(unpackhi_epi64, high_ab, high_cd)};
#else
	return (struct dmg_simd_columns){{in.a[0], in.b[0], in.c[0], in.d[0]},
		{in.a[1], in.b[1], in.c[1], in.d[1]}, {in.a[2], in.b[2], in.c[2], in.d[2]},
		{in.a[3], in.b[3], in.c[3], in.d[3]}};
#endif
}

/* Four words of a row, and with eight lanes those of the fourth row after it. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_row_load(const void *const *rows, size_t offset) {
	const void *const row = (const char *)rows[0] + offset;
#ifdef DMG_SIMD_AVX2
	return (dmg_simd_i32)_mm256_loadu2_m128i((const void *)((const char *)rows[4] + offset), row);
#else
	return dmg_simd_load(row);
#endif
}

DMG_SIMD_INLINE void dmg_simd_row_store(
	void *rows, size_t stride, size_t number, dmg_simd_i32 lanes) {
	void *const row = (char *)rows + number * stride;
#ifdef DMG_SIMD_AVX2
	_mm256_storeu2_m128i((void *)((char *)row + 4 * stride), row, (__m256i)lanes);
#else
	dmg_simd_store(row, lanes);
#endif
}

/* Reads from `offset` bytes into each row. */
DMG_SIMD_INLINE struct dmg_simd_columns dmg_simd_columns_load(
	const void *const *rows, size_t offset) {
	return dmg_simd_columns_transpose((struct dmg_simd_columns){dmg_simd_row_load(rows, offset),
		dmg_simd_row_load(rows + 1, offset), dmg_simd_row_load(rows + 2, offset),
		dmg_simd_row_load(rows + 3, offset)});
}

/* Writes rows that are `stride` bytes apart. */
DMG_SIMD_INLINE void dmg_simd_columns_store(
	void *rows, size_t stride, struct dmg_simd_columns columns) {
	columns = dmg_simd_columns_transpose(columns);
	dmg_simd_row_store(rows, stride, 0, columns.a);
	dmg_simd_row_store(rows, stride, 1, columns.b);
	dmg_simd_row_store(rows, stride, 2, columns.c);
	dmg_simd_row_store(rows, stride, 3, columns.d);
}

#if DMG_SIMD_WIDTH == 4

/* One box, with a coordinate in each lane. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_from_box(const pixman_box32_t *box) {
	dmg_simd_i32 lanes;
	memcpy(&lanes, box, sizeof(lanes));
	return lanes;
}

DMG_SIMD_INLINE void dmg_simd_to_box(pixman_box32_t *box, dmg_simd_i32 lanes) {
	memcpy(box, &lanes, sizeof(lanes));
}

/* Flips x1 and y1, or flips them back, so that in every lane greater means further out. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_outward(dmg_simd_i32 box) {
	return box ^ (dmg_simd_i32) { -1, -1, 0, 0 };
}

/* x, y, width and height. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_rect(dmg_simd_i32 box) {
	return box - ((dmg_simd_i32){box[0], box[1], box[0], box[1]} & (dmg_simd_i32){0, 0, -1, -1});
}

/* The lanes of `a` and then of `b`, which must fit 16 bits. */
DMG_SIMD_INLINE dmg_simd_i16 dmg_simd_narrow(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return (dmg_simd_i16)DMG_INTRINSIC(packs_epi32, a, b);
#elif defined(DMG_SIMD_NEON)
	return (dmg_simd_i16)vuzp1q_s16((int16x8_t)a, (int16x8_t)b);
#else
	return (dmg_simd_i16){(int16_t)a[0], (int16_t)a[1], (int16_t)a[2], (int16_t)a[3], (int16_t)b[0],
		(int16_t)b[1], (int16_t)b[2], (int16_t)b[3]};
#endif
}

#endif

#endif

/*
 * SIMD types and helpers, in the vector extensions of GCC and Clang. A vector has 128 bits: SSE2 on
 * x86, NEON on 64-bit Arm, and whatever the compiler makes of it elsewhere. A file that defines
 * DMG_SIMD_AVX2 before its includes gets 256 bits, and its functions need DMG_SIMD_TARGET.
 */
#ifndef DMG_BASE_SIMD_H
#define DMG_BASE_SIMD_H

#include "base/box.h"
#include "base/cpu.h"

/* DMG_SIMD_WIDTH counts 32-bit lanes. dmg_simd_native is the type that intrinsics take. */
#if DMG_X86 && defined(DMG_SIMD_AVX2)
#include <immintrin.h>
#define DMG_SIMD_WIDTH 8
#define DMG_SIMD_INDICES ((dmg_simd_i32){0, 1, 2, 3, 4, 5, 6, 7})
#define DMG_SIMD_TARGET __attribute__((target("avx2")))
#define DMG_MM(name) _mm256_##name
typedef __m256i dmg_simd_native;
#else
#define DMG_SIMD_WIDTH 4
#define DMG_SIMD_INDICES ((dmg_simd_i32){0, 1, 2, 3})
#define DMG_SIMD_TARGET
#if DMG_X86
#include <emmintrin.h>
#define DMG_MM(name) _mm_##name
typedef __m128i dmg_simd_native;
#elif DMG_NEON
#include <arm_neon.h>
typedef uint32x4_t dmg_simd_native;
#endif
#endif

#if DMG_X86
#define DMG_INTRINSIC(name, a, b) \
	((dmg_simd_i32)DMG_MM(name)((dmg_simd_native)(a), (dmg_simd_native)(b)))
#endif

/* Without optimisation no dead branch is dropped, and inlining the kernels would take gigabytes. */
#ifndef __NO_INLINE__
#define DMG_SIMD_INLINE static inline __attribute__((always_inline)) DMG_SIMD_TARGET
#else
#define DMG_SIMD_INLINE static inline DMG_SIMD_TARGET
#endif

/* Picks 32-bit lanes from `a` and `b` by index, counting on into `b`. */
#ifdef __clang__
#define DMG_SIMD_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define DMG_SIMD_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (dmg_simd_i32){__VA_ARGS__})
#endif

typedef int32_t dmg_simd_i32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef int16_t dmg_simd_i16 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint16_t dmg_simd_u16 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint32_t dmg_simd_u32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef uint64_t dmg_simd_u64 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef float dmg_simd_f32 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
typedef double dmg_simd_f64 __attribute__((vector_size(4 * DMG_SIMD_WIDTH)));
/* Two registers. Only for converting to and from 32-bit lanes: a variable would live in memory. */
typedef double dmg_simd_f64_wide __attribute__((vector_size(8 * DMG_SIMD_WIDTH)));

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_splat(int32_t value) {
	return (dmg_simd_i32){0} + value;
}

/* Loads and stores need no alignment. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_load(const void *from) {
	dmg_simd_i32 lanes;
	memcpy(&lanes, from, sizeof(lanes));
	return lanes;
}

DMG_SIMD_INLINE void dmg_simd_store(void *to, dmg_simd_i32 lanes) {
	memcpy(to, &lanes, sizeof(lanes));
}

/* Takes `a` where the mask is all ones. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_select(dmg_simd_i32 mask, dmg_simd_i32 a, dmg_simd_i32 b) {
	return (a & mask) | (b & ~mask);
}

/* Sets one element by storing its whole vector, which avoids a store-forwarding stall. */
DMG_SIMD_INLINE void dmg_simd_set(int32_t *values, int32_t index, int32_t value) {
	int32_t *const block = values + (index & -DMG_SIMD_WIDTH);
	const dmg_simd_i32 mask = DMG_SIMD_INDICES == (index & (DMG_SIMD_WIDTH - 1));
	dmg_simd_store(block, dmg_simd_select(mask, dmg_simd_splat(value), dmg_simd_load(block)));
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_min_i16(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(min_epi16, a, b);
#elif DMG_NEON
	return (dmg_simd_i32)vminq_s16((int16x8_t)a, (int16x8_t)b);
#else
	return dmg_simd_select((dmg_simd_i32)((dmg_simd_i16)a < (dmg_simd_i16)b), a, b);
#endif
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_max_i16(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(max_epi16, a, b);
#elif DMG_NEON
	return (dmg_simd_i32)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
#else
	return a ^ b ^ dmg_simd_min_i16(a, b);
#endif
}

/* A bit for each lane that is all ones. */
DMG_SIMD_INLINE uint32_t dmg_simd_movemask(dmg_simd_i32 mask) {
#if DMG_SIMD_WIDTH == 8
	return (uint32_t)_mm256_movemask_ps((__m256)mask);
#elif DMG_X86
	return (uint32_t)_mm_movemask_ps((__m128)mask);
#elif DMG_NEON
	return vaddvq_u32((uint32x4_t)(mask & (dmg_simd_i32){1, 2, 4, 8}));
#else
	return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

DMG_SIMD_INLINE dmg_simd_i32 dmg_simd_min_i32(dmg_simd_i32 a, dmg_simd_i32 b) {
#if DMG_SIMD_WIDTH == 8
	return DMG_INTRINSIC(min_epi32, a, b);
#elif DMG_NEON
	return (dmg_simd_i32)vminq_s32((int32x4_t)a, (int32x4_t)b);
#else
	return dmg_simd_select(a < b, a, b);
#endif
}

/* The least lane. */
DMG_SIMD_INLINE int32_t dmg_simd_reduce_min(dmg_simd_i32 a) {
#if DMG_SIMD_WIDTH == 8
	a = dmg_simd_min_i32(a, DMG_SIMD_SHUFFLE(a, a, 4, 5, 6, 7, 0, 1, 2, 3));
	a = dmg_simd_min_i32(a, DMG_SIMD_SHUFFLE(a, a, 2, 3, 0, 1, 6, 7, 4, 5));
#else
	a = dmg_simd_min_i32(a, DMG_SIMD_SHUFFLE(a, a, 2, 3, 0, 1));
#endif
	return dmg_min(a[0], a[1]);
}

#if DMG_SIMD_WIDTH == 4

/* The lanes of `a` and then of `b`, which must fit 16 bits. */
DMG_SIMD_INLINE dmg_simd_i16 dmg_simd_narrow(dmg_simd_i32 a, dmg_simd_i32 b) {
#ifdef DMG_INTRINSIC
	return (dmg_simd_i16)DMG_INTRINSIC(packs_epi32, a, b);
#elif DMG_NEON
	return (dmg_simd_i16)vuzp1q_s16((int16x8_t)a, (int16x8_t)b);
#else
	return (dmg_simd_i16){(int16_t)a[0], (int16_t)a[1], (int16_t)a[2], (int16_t)a[3], (int16_t)b[0],
		(int16_t)b[1], (int16_t)b[2], (int16_t)b[3]};
#endif
}

#endif

#endif

/*
 * Four boxes at a time. Inside an accumulator a coordinate fits 15 bits, so a corner fits a 32-bit
 * lane. SSE2 is part of x86-64; elsewhere the compiler vectorises the plain loops.
 */
#ifndef DMG_REGION_LANES_H
#define DMG_REGION_LANES_H

#include "region/box.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
	DMG_LANES = 4
};

typedef int32_t dmg_lanes __attribute__((vector_size(16)));
typedef int16_t dmg_half_lanes __attribute__((vector_size(16)));
typedef float dmg_float_lanes __attribute__((vector_size(16)));

static inline int32_t dmg_corner(int32_t x, int32_t y) {
	return x | y << 16;
}

/* The corners of a box that overlaps and touches nothing, and joins with any box to give it. */
enum {
	DMG_NO_TOP_LEFT = 0x7fff7fff,
	DMG_NO_BOTTOM_RIGHT = 0
};

static inline dmg_lanes dmg_lanes_splat(int32_t value) {
	return (dmg_lanes){value, value, value, value};
}

static inline dmg_lanes dmg_lanes_load(const int32_t *values) {
	dmg_lanes lanes;
	memcpy(&lanes, values, sizeof(lanes));
	return lanes;
}

static inline dmg_lanes dmg_corners_min(dmg_lanes a, dmg_lanes b) {
#ifdef __SSE2__
	return (dmg_lanes)_mm_min_epi16((__m128i)a, (__m128i)b);
#else
	const dmg_lanes less = (dmg_lanes)((dmg_half_lanes)a < (dmg_half_lanes)b);
	return (a & less) | (b & ~less);
#endif
}

static inline dmg_lanes dmg_corners_max(dmg_lanes a, dmg_lanes b) {
#ifdef __SSE2__
	return (dmg_lanes)_mm_max_epi16((__m128i)a, (__m128i)b);
#else
	return a ^ b ^ dmg_corners_min(a, b);
#endif
}

/* The boxes must not be inverted. */
static inline dmg_lanes dmg_corners_area(dmg_lanes top_left, dmg_lanes bottom_right) {
	const dmg_lanes size = bottom_right - top_left;
#ifdef __SSE2__
	return (dmg_lanes)_mm_madd_epi16((__m128i)size, (__m128i)(size >> 16));
#else
	return (size & 0xffff) * (size >> 16);
#endif
}

/* All ones in each lane where box a overlaps box b. */
static inline dmg_lanes dmg_corners_overlap(dmg_lanes a_top_left, dmg_lanes a_bottom_right,
	dmg_lanes b_top_left, dmg_lanes b_bottom_right) {
	const dmg_half_lanes on_axis = ((dmg_half_lanes)a_top_left < (dmg_half_lanes)b_bottom_right) &
		((dmg_half_lanes)b_top_left < (dmg_half_lanes)a_bottom_right);
	return (dmg_lanes)on_axis == -1;
}

/* A bit for each lane that is all ones. */
static inline uint32_t dmg_lanes_bits(dmg_lanes mask) {
#ifdef __SSE2__
	return (uint32_t)_mm_movemask_ps((__m128)mask);
#else
	return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* The lesser of values that are the bits of positive, normal floats, which sort as integers do. */
static inline dmg_lanes dmg_keys_min(dmg_lanes a, dmg_lanes b) {
#ifdef __SSE2__
	return (dmg_lanes)_mm_min_ps((__m128)a, (__m128)b);
#else
	const dmg_lanes less = a < b;
	return (a & less) | (b & ~less);
#endif
}

static inline int32_t dmg_keys_least(dmg_lanes keys) {
	keys = dmg_keys_min(keys, (dmg_lanes){keys[2], keys[3], keys[2], keys[3]});
	return dmg_keys_min(keys, dmg_lanes_splat(keys[1]))[0];
}

#endif

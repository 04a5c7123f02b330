/*
 * A vector of boxes within 0..DMG_MAX_SIDE, for the merge: each corner is the two 16-bit halves of
 * a 32-bit lane, so an area fits the same lane. The split reads one box at a time, and uses
 * box16.h.
 */
#ifndef DMG_ACCUMULATOR_COVER_PACKED_BOX_H
#define DMG_ACCUMULATOR_COVER_PACKED_BOX_H

#include "base/simd.h"

static inline int32_t dmg_pack_point(int32_t x, int32_t y) {
	return x | y << 16;
}

/* The corners of DMG_BOX_EMPTY: it overlaps nothing, and does not enlarge a bounding box. */
enum {
	DMG_NO_TOP_LEFT = 0x7fff7fff,
	DMG_NO_BOTTOM_RIGHT = 0
};

/* The boxes must not be inverted. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_packed_box_area(dmg_simd_i32 top_left, dmg_simd_i32 bottom_right) {
	const dmg_simd_i32 size = bottom_right - top_left;
#ifdef DMG_INTRINSIC
	return DMG_INTRINSIC(madd_epi16, size, size >> 16);
#else
	return (size & 0xffff) * (size >> 16);
#endif
}

/* All ones in each lane where box a overlaps box b. */
DMG_SIMD_INLINE dmg_simd_i32 dmg_packed_box_overlap(dmg_simd_i32 a_top_left,
	dmg_simd_i32 a_bottom_right, dmg_simd_i32 b_top_left, dmg_simd_i32 b_bottom_right) {
	const dmg_simd_i16 on_axis = ((dmg_simd_i16)a_top_left < (dmg_simd_i16)b_bottom_right) &
		((dmg_simd_i16)b_top_left < (dmg_simd_i16)a_bottom_right);
	return (dmg_simd_i32)on_axis == -1;
}

#endif

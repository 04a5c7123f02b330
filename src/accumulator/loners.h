/* Finds the boxes that touch no other. Compiled once for each number of lanes. */
#ifndef DMG_REGION_LONERS_H
#define DMG_REGION_LONERS_H

#include "accumulator/sweep.h"
#include "base/simd.h"

DMG_SIMD_INLINE size_t set_loners_aside(pixman_box32_t *boxes, size_t count) {
	int32_t top_left[DMG_MAX_PAIRWISE + DMG_SIMD_WIDTH];
	int32_t bottom_right[DMG_MAX_PAIRWISE + DMG_SIMD_WIDTH];
	for (size_t i = 0; i < count; i++) {
		top_left[i] = dmg_pack_point(boxes[i].x1, boxes[i].y1);
		// One pixel more on two sides turns touching into overlapping.
		bottom_right[i] = dmg_pack_point(boxes[i].x2 + 1, boxes[i].y2 + 1);
	}
	dmg_simd_store(top_left + count, dmg_simd_splat(DMG_NO_TOP_LEFT));
	dmg_simd_store(bottom_right + count, dmg_simd_splat(DMG_NO_BOTTOM_RIGHT));

	// Each box of a block meets the boxes of that block, itself too, and those after it.
	bool touched[DMG_MAX_PAIRWISE + DMG_SIMD_WIDTH] = {false};
	for (size_t first = 0; first < count; first += DMG_SIMD_WIDTH) {
		const dmg_simd_i32 top_lefts = dmg_simd_load(top_left + first);
		const dmg_simd_i32 bottom_rights = dmg_simd_load(bottom_right + first);
		uint32_t block_hits = 0;
		for (size_t i = first; i < count; i++) {
			const uint32_t itself = i - first < DMG_SIMD_WIDTH ? 1U << (i - first) : 0;
			const uint32_t hits = dmg_simd_movemask(dmg_corners_overlap(top_lefts, bottom_rights,
				dmg_simd_splat(top_left[i]), dmg_simd_splat(bottom_right[i])));
			if (__builtin_expect(hits != itself, false)) {
				block_hits |= hits;
				touched[i] = true;
			}
		}
		for (; block_hits != 0; block_hits &= block_hits - 1) {
			touched[first + (size_t)__builtin_ctz(block_hits)] = true;
		}
	}

	size_t loners = 0;
	for (size_t i = 0; i < count; i++) {
		if (!touched[i]) {
			const pixman_box32_t loner = boxes[i];
			boxes[i] = boxes[loners];
			boxes[loners++] = loner;
		}
	}
	return loners;
}

#endif

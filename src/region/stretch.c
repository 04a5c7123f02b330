/*
 * Moves, scales and flips a region by whole numbers. No two edges meet or part, so the bands stay
 * as they are: each box is rewritten where it lies, and a flip then reverses their order.
 */
#include "base/simd.h"
#include "region/bands.h"

static void reverse(pixman_box32_t *boxes, size_t count) {
	for (size_t i = 0; i < count / 2; i++) {
		const pixman_box32_t box = boxes[i];
		boxes[i] = boxes[count - 1 - i];
		boxes[count - 1 - i] = box;
	}
}

/* A flipped box gets its left edge from its right one. */
static inline dmg_simd_u32 load_flipped(const pixman_box32_t *box, dmg_simd_i32 flips) {
	const dmg_simd_i32 edges = dmg_simd_load(box);
	return (dmg_simd_u32)dmg_simd_select(flips, DMG_SIMD_SHUFFLE(edges, edges, 2, 3, 0, 1), edges);
}

static inline void add_to_box(pixman_box32_t *box, dmg_simd_i32 offsets) {
	dmg_simd_store(box, dmg_simd_load(box) + offsets);
}

void dmg_bands_move(pixman_region32_t *region, int32_t dx, int32_t dy) {
	const dmg_simd_i32 offsets = {dx, dy, dx, dy};
	add_to_box(&region->extents, offsets);
	if (region->data != NULL) {
		pixman_box32_t *boxes = (pixman_box32_t *)(region->data + 1);
		for (size_t i = 0, count = (size_t)region->data->numRects; i < count; i++) {
			add_to_box(&boxes[i], offsets);
		}
	}
}

void dmg_bands_stretch(
	pixman_region32_t *region, pixman_box32_t extents, int32_t factor_x, int32_t factor_y) {
	pixman_box32_t *boxes = (pixman_box32_t *)(region->data + 1);
	const size_t count = (size_t)region->data->numRects;
	const dmg_simd_i32 factors = {factor_x, factor_y, factor_x, factor_y}, flips = factors < 0;
	// The results fit in 32 bits, so it does no harm that the terms wrap.
	const dmg_simd_u32 offsets = (dmg_simd_u32)dmg_simd_load(&extents) -
		load_flipped(&region->extents, flips) * (dmg_simd_u32)factors;
	region->extents = extents;
	for (size_t i = 0; i < count; i++) {
		dmg_simd_store(&boxes[i],
			(dmg_simd_i32)(load_flipped(&boxes[i], flips) * (dmg_simd_u32)factors + offsets));
	}
	if (factor_y < 0) {
		reverse(boxes, count);
	}
	for (size_t first = 0, end; (factor_x < 0) != (factor_y < 0) && first < count; first = end) {
		end = dmg_band_end((struct dmg_boxes){boxes, count}, first);
		reverse(boxes + first, end - first);
	}
}

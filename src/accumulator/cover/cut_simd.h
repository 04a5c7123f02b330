/*
 * Tries 16 cuts on each axis, one in each SIMD lane, and takes the one that leaves the least area.
 * Compiled once for each SIMD width.
 */
#ifndef DMG_ACCUMULATOR_COVER_CUT_SIMD_H
#define DMG_ACCUMULATOR_COVER_CUT_SIMD_H

#include "accumulator/cover/cut.h"
#include "base/simd.h"

enum {
	/* The candidates: both edges of a few boxes, to fit shapes, and even steps, to find gaps. */
	SAMPLES = 4,
	STEPS = 8,
	CUTS = 2 * SAMPLES + STEPS,
	MIDDLE_CUT = CUTS - STEPS / 2,
	/* With more boxes than this, a cut that gains little would only unbalance the tree. */
	FEW_BOXES = 16,
};

/* For each cut, the bounds of one side: the edge facing the cut, and both on the other axis. */
struct side {
	int16_t inner[CUTS], low[CUTS], high[CUTS];
};

struct candidates {
	int16_t at[CUTS];
	struct side before, after;
	int32_t area[CUTS];
	int32_t least_area;
};

DMG_SIMD_INLINE void place_cuts(struct candidates *cuts, struct dmg_cut_input boxes, size_t axis) {
	for (size_t i = 0; i < SAMPLES; i++) {
		const struct dmg_box16 *sample = &boxes.items[(2 * i + 1) * boxes.count / SAMPLES / 2];
		cuts->at[2 * i] = dmg_box16_flip(sample->low[axis]);
		cuts->at[2 * i + 1] = sample->high[axis];
	}
	const int32_t start = dmg_box16_flip(boxes.bounds.low[axis]);
	const int32_t length = dmg_box16_length(boxes.bounds, axis);
	for (int32_t i = 0; i < STEPS; i++) {
		cuts->at[2 * SAMPLES + i] = (int16_t)(start + length * (i + 1) / (STEPS + 1));
	}
}

DMG_SIMD_INLINE dmg_simd_i16 max_where(dmg_simd_i16 so_far, dmg_simd_i16 mask, int16_t edge) {
	return (dmg_simd_i16)dmg_simd_max_i16((dmg_simd_i32)so_far, (dmg_simd_i32)(mask & edge));
}

DMG_SIMD_INLINE void store_side(
	struct side *side, size_t first, dmg_simd_i16 inner, dmg_simd_i16 low, dmg_simd_i16 high) {
	memcpy(side->inner + first, &inner, sizeof(inner));
	memcpy(side->low + first, &low, sizeof(low));
	memcpy(side->high + first, &high, sizeof(high));
}

DMG_SIMD_INLINE dmg_simd_i16 clamp(dmg_simd_i16 edges, dmg_simd_i16 limits) {
	return (dmg_simd_i16)dmg_simd_min_i16((dmg_simd_i32)edges, (dmg_simd_i32)limits);
}

/* Finds the bounding boxes on both sides of one vector of cuts. */
DMG_SIMD_INLINE void bound_sides(
	struct candidates *cuts, size_t first, struct dmg_cut_input boxes, size_t axis) {
	const dmg_simd_i16 zero = {0};
	dmg_simd_i16 at;
	memcpy(&at, cuts->at + first, sizeof(at));
	const dmg_simd_i16 flipped_at = at ^ INT16_MAX;
	// In the order of struct side.
	dmg_simd_i16 before[3] = {0};
	dmg_simd_i16 after[3] = {0};
	for (const struct dmg_box16 *box = boxes.items; box < boxes.items + boxes.count; box++) {
		const dmg_simd_i16 is_before = box->low[axis] > flipped_at;
		const dmg_simd_i16 is_after = box->high[axis] > at;
		before[0] = max_where(before[0], is_before, box->high[axis]);
		before[1] = max_where(before[1], is_before, box->low[1 - axis]);
		before[2] = max_where(before[2], is_before, box->high[1 - axis]);
		after[0] = max_where(after[0], is_after, box->low[axis]);
		after[1] = max_where(after[1], is_after, box->low[1 - axis]);
		after[2] = max_where(after[2], is_after, box->high[1 - axis]);
	}
	const dmg_simd_i16 low = zero + boxes.bounds.low[1 - axis];
	const dmg_simd_i16 high = zero + boxes.bounds.high[1 - axis];
	store_side(
		&cuts->before, first, clamp(before[0], at), clamp(before[1], low), clamp(before[2], high));
	store_side(&cuts->after, first, clamp(after[0], flipped_at), clamp(after[1], low),
		clamp(after[2], high));
}

DMG_SIMD_INLINE int32_t side_area(const struct side *side, size_t cut, int16_t outer) {
	return dmg_box16_span(side->inner[cut], outer) *
		dmg_box16_span(side->low[cut], side->high[cut]);
}

DMG_SIMD_INLINE void try_cuts(struct candidates *cuts, struct dmg_cut_input boxes, size_t axis) {
	place_cuts(cuts, boxes, axis);
	for (size_t first = 0; first < CUTS; first += sizeof(dmg_simd_i16) / sizeof(int16_t)) {
		bound_sides(cuts, first, boxes, axis);
	}
	const int16_t low = boxes.bounds.low[axis];
	const int16_t high = boxes.bounds.high[axis];
	int32_t least = INT32_MAX;
	// A cut outside the bounds gets INT32_MAX. Unrolled or with a branch, this would stay scalar.
#pragma GCC unroll 1
	for (size_t cut = 0; cut < CUTS; cut++) {
		const int32_t is_outside = (cuts->at[cut] <= dmg_box16_flip(low)) | (cuts->at[cut] >= high);
		const int32_t area =
			side_area(&cuts->before, cut, low) + side_area(&cuts->after, cut, high);
		cuts->area[cut] = (area | -is_outside) & INT32_MAX;
		least = dmg_min(least, cuts->area[cut]);
	}
	cuts->least_area = least;
}

DMG_SIMD_INLINE size_t best_cut(const struct candidates *cuts) {
	uint32_t best = 0;
	for (size_t first = 0; first < CUTS; first += DMG_SIMD_WIDTH) {
		best |= dmg_simd_movemask(dmg_simd_load(cuts->area + first) == cuts->least_area) << first;
	}
	return (size_t)__builtin_ctz(best);
}

DMG_SIMD_INLINE void find_cut(const struct dmg_cut_input *boxes, struct dmg_cut *out) {
	struct candidates axes[2];
	try_cuts(&axes[0], *boxes, 0);
	try_cuts(&axes[1], *boxes, 1);
	const size_t longer = dmg_box16_length(boxes->bounds, 1) > dmg_box16_length(boxes->bounds, 0);
	const size_t shorter = 1 - longer;
	size_t axis = axes[shorter].least_area < axes[longer].least_area ? shorter : longer;
	size_t cut = best_cut(&axes[axis]);
	const int32_t area = dmg_box16_area(boxes->bounds);
	if (area - axes[axis].least_area < (area - boxes->damaged_area) / 64 &&
		boxes->count > FEW_BOXES) {
		axis = longer;
		cut = MIDDLE_CUT;
	}

	const struct candidates *cuts = &axes[axis];
	*out = (struct dmg_cut){axis, boxes->bounds, boxes->bounds};
	out->before.high[axis] = cuts->before.inner[cut];
	out->before.low[1 - axis] = cuts->before.low[cut];
	out->before.high[1 - axis] = cuts->before.high[cut];
	out->after.low[axis] = cuts->after.inner[cut];
	out->after.low[1 - axis] = cuts->after.low[cut];
	out->after.high[1 - axis] = cuts->after.high[cut];
}

#endif

/* Tries many cuts through a box at once, one in each lane. Compiled once for each number of lanes.
 */
#ifndef DMG_REGION_COVER_CUT_H
#define DMG_REGION_COVER_CUT_H

#include "accumulator/cover/box16.h"
#include "base/simd.h"

enum {
	/* On each axis: both edges of a few shards, which suit shapes, then even steps, for gaps. */
	SAMPLES = 4,
	STEPS = 8,
	CUTS = 2 * SAMPLES + STEPS,
	MIDDLE_CUT = CUTS - STEPS / 2,
	/* Peeling slivers off more shards than this would gain little and make the tree deep. */
	FEW_SHARDS = 16,
};

/* What each cut leaves on one side: how far it reaches towards the cut, and across the axis. */
struct side {
	int16_t inner[CUTS], low[CUTS], high[CUTS];
};

struct trial {
	int16_t at[CUTS];
	struct side before, after;
	int32_t area[CUTS];
	int32_t least_area;
};

DMG_SIMD_INLINE void place_cuts(struct trial *trial, struct dmg_shards shards, size_t axis) {
	for (size_t i = 0; i < SAMPLES; i++) {
		const struct dmg_shard *sample = &shards.items[(2 * i + 1) * shards.count / SAMPLES / 2];
		trial->at[2 * i] = dmg_flip(sample->low[axis]);
		trial->at[2 * i + 1] = sample->high[axis];
	}
	const int32_t start = dmg_flip(shards.bounds.low[axis]);
	const int32_t length = dmg_shard_length(shards.bounds, axis);
	for (int32_t i = 0; i < STEPS; i++) {
		trial->at[2 * SAMPLES + i] = (int16_t)(start + length * (i + 1) / (STEPS + 1));
	}
}

DMG_SIMD_INLINE dmg_simd_i16 reach(dmg_simd_i16 so_far, dmg_simd_i16 mask, int16_t edge) {
	return (dmg_simd_i16)dmg_simd_max_i16((dmg_simd_i32)so_far, (dmg_simd_i32)(mask & edge));
}

DMG_SIMD_INLINE void store_side(
	struct side *side, size_t first, dmg_simd_i16 inner, dmg_simd_i16 low, dmg_simd_i16 high) {
	memcpy(side->inner + first, &inner, sizeof(inner));
	memcpy(side->low + first, &low, sizeof(low));
	memcpy(side->high + first, &high, sizeof(high));
}

DMG_SIMD_INLINE dmg_simd_i16 limit(dmg_simd_i16 edges, dmg_simd_i16 most) {
	return (dmg_simd_i16)dmg_simd_min_i16((dmg_simd_i32)edges, (dmg_simd_i32)most);
}

/* Bounds the shards on both sides of one block of cuts. */
DMG_SIMD_INLINE void bound_sides(
	struct trial *trial, size_t first, struct dmg_shards shards, size_t axis) {
	const dmg_simd_i16 none = {0};
	dmg_simd_i16 at;
	memcpy(&at, trial->at + first, sizeof(at));
	const dmg_simd_i16 flipped_at = at ^ INT16_MAX;
	dmg_simd_i16 before[3] = {0};
	dmg_simd_i16 after[3] = {0};
	for (const struct dmg_shard *shard = shards.items; shard < shards.items + shards.count;
		 shard++) {
		const dmg_simd_i16 is_before = shard->low[axis] > flipped_at;
		const dmg_simd_i16 is_after = shard->high[axis] > at;
		before[0] = reach(before[0], is_before, shard->high[axis]);
		before[1] = reach(before[1], is_before, shard->low[1 - axis]);
		before[2] = reach(before[2], is_before, shard->high[1 - axis]);
		after[0] = reach(after[0], is_after, shard->low[axis]);
		after[1] = reach(after[1], is_after, shard->low[1 - axis]);
		after[2] = reach(after[2], is_after, shard->high[1 - axis]);
	}
	const dmg_simd_i16 low = none + shards.bounds.low[1 - axis];
	const dmg_simd_i16 high = none + shards.bounds.high[1 - axis];
	store_side(
		&trial->before, first, limit(before[0], at), limit(before[1], low), limit(before[2], high));
	store_side(&trial->after, first, limit(after[0], flipped_at), limit(after[1], low),
		limit(after[2], high));
}

DMG_SIMD_INLINE int32_t side_area(const struct side *side, size_t cut, int16_t outer) {
	return dmg_span(side->inner[cut], outer) * dmg_span(side->low[cut], side->high[cut]);
}

DMG_SIMD_INLINE void try_cuts(struct trial *trial, struct dmg_shards shards, size_t axis) {
	place_cuts(trial, shards, axis);
	for (size_t first = 0; first < CUTS; first += sizeof(dmg_simd_i16) / sizeof(int16_t)) {
		bound_sides(trial, first, shards, axis);
	}
	const int16_t low = shards.bounds.low[axis];
	const int16_t high = shards.bounds.high[axis];
	int32_t least = INT32_MAX;
	// Unrolled, this would not be vectorised.
#pragma GCC unroll 1
	for (size_t cut = 0; cut < CUTS; cut++) {
		const int32_t is_outside = (trial->at[cut] <= dmg_flip(low)) | (trial->at[cut] >= high);
		const int32_t area =
			side_area(&trial->before, cut, low) + side_area(&trial->after, cut, high);
		trial->area[cut] = (area | -is_outside) & INT32_MAX;
		least = dmg_min(least, trial->area[cut]);
	}
	trial->least_area = least;
}

DMG_SIMD_INLINE size_t best_cut(const struct trial *trial) {
	uint32_t best = 0;
	for (size_t first = 0; first < CUTS; first += DMG_SIMD_WIDTH) {
		best |= dmg_simd_movemask(dmg_simd_load(trial->area + first) == trial->least_area) << first;
	}
	return (size_t)__builtin_ctz(best);
}

DMG_SIMD_INLINE void find_cut(const struct dmg_shards *shards, struct dmg_cut *out) {
	struct trial trials[2];
	try_cuts(&trials[0], *shards, 0);
	try_cuts(&trials[1], *shards, 1);
	const size_t longer = dmg_shard_length(shards->bounds, 1) > dmg_shard_length(shards->bounds, 0);
	size_t axis = longer ^ (trials[1 - longer].least_area < trials[longer].least_area);
	size_t cut = best_cut(&trials[axis]);
	const int32_t area = dmg_shard_area(shards->bounds);
	if (area - trials[axis].least_area < (area - shards->damaged_area) / 64 &&
		shards->count > FEW_SHARDS) {
		axis = longer;
		cut = MIDDLE_CUT;
	}

	const struct trial *trial = &trials[axis];
	*out = (struct dmg_cut){axis, shards->bounds, shards->bounds};
	out->before.high[axis] = trial->before.inner[cut];
	out->before.low[1 - axis] = trial->before.low[cut];
	out->before.high[1 - axis] = trial->before.high[cut];
	out->after.low[axis] = trial->after.inner[cut];
	out->after.low[1 - axis] = trial->after.low[cut];
	out->after.high[1 - axis] = trial->after.high[cut];
}

#endif

/*
 * Greedy agglomerative merging: replaces the two boxes whose bounding box adds the fewest pixels
 * with that bounding box, and repeats. Other boxes in the way are absorbed or trimmed, so all stay
 * disjoint. Each box remembers its best partner, and looks for a new one only when it is next up.
 * Compiled once for each SIMD width.
 */
#ifndef DMG_ACCUMULATOR_COVER_MERGE_SIMD_H
#define DMG_ACCUMULATOR_COVER_MERGE_SIMD_H

#include "accumulator/cover/merge.h"
#include "accumulator/cover/packed_box.h"

/* A key is cost * SLOTS + slot, so that one SIMD minimum finds the least cost and its slot. */
enum {
	SLOTS = DMG_COVER_MAX_MERGE,
	/* Costs saturate here, just above the area of a 4K screen. */
	MAX_COST = INT32_MAX / SLOTS,
	NO_KEY = INT32_MAX,
	/* Brings the cost of any merge below MAX_COST. */
	COARSE_SHIFT = 8,
	/* Makes merging with a free slot cost more than with any box. */
	FREE_AREA = -(1 << 30),
};

struct merger {
	pixman_box32_t *boxes;
	/* The boxes again, with corners as from dmg_pack_point(). */
	_Alignas(dmg_simd_i32) int32_t top_left[SLOTS], bottom_right[SLOTS], area[SLOTS];
	/* The cost of merging with the partner, and the box's own slot. */
	int32_t key[SLOTS];
	uint8_t partner[SLOTS];
	/* The value of `merges` when the box last changed, and when it chose its partner. */
	uint16_t changed_at[SLOTS], chosen_at[SLOTS];
	uint16_t merges;
	/* The slots are padded with free ones to a multiple of DMG_SIMD_WIDTH. */
	int32_t slots;
	uint32_t count;
	/* 0, or COARSE_SHIFT once even the cheapest merge saturates. */
	int32_t cost_shift;
};

DMG_SIMD_INLINE dmg_simd_i32 make_keys(
	const struct merger *merger, dmg_simd_i32 costs, dmg_simd_i32 slots) {
	costs = dmg_simd_min_i32(costs >> merger->cost_shift, dmg_simd_splat(MAX_COST));
	return (dmg_simd_i32)((dmg_simd_u32)costs * SLOTS) + slots;
}

DMG_SIMD_INLINE void set_box(struct merger *merger, int32_t slot, pixman_box32_t box) {
	merger->boxes[slot] = box;
	dmg_simd_set(merger->top_left, slot, dmg_pack_point(box.x1, box.y1));
	dmg_simd_set(merger->bottom_right, slot, dmg_pack_point(box.x2, box.y2));
	dmg_simd_set(merger->area, slot, (box.x2 - box.x1) * (box.y2 - box.y1));
	merger->changed_at[slot] = merger->merges;
}

DMG_SIMD_INLINE void free_slot(struct merger *merger, int32_t slot) {
	dmg_simd_set(merger->top_left, slot, DMG_NO_TOP_LEFT);
	dmg_simd_set(merger->bottom_right, slot, DMG_NO_BOTTOM_RIGHT);
	dmg_simd_set(merger->area, slot, FREE_AREA);
	dmg_simd_set(merger->key, slot, NO_KEY);
	merger->changed_at[slot] = merger->merges;
}

/* Looks among the first `slots` slots. The costs ignore third boxes that are in the way. */
DMG_SIMD_INLINE void find_partner(struct merger *merger, int32_t slot, int32_t slots) {
	const dmg_simd_i32 top_left = dmg_simd_splat(merger->top_left[slot]);
	const dmg_simd_i32 bottom_right = dmg_simd_splat(merger->bottom_right[slot]);
	dmg_simd_i32 least = dmg_simd_splat(NO_KEY);
	dmg_simd_i32 others = DMG_SIMD_INDICES;
	for (int32_t i = 0; i < slots; i += DMG_SIMD_WIDTH, others += DMG_SIMD_WIDTH) {
		const dmg_simd_i32 merged =
			dmg_packed_box_area(dmg_simd_min_i16(top_left, dmg_simd_load(merger->top_left + i)),
				dmg_simd_max_i16(bottom_right, dmg_simd_load(merger->bottom_right + i)));
		const dmg_simd_i32 keys = make_keys(
			merger, merged - merger->area[slot] - dmg_simd_load(merger->area + i), others);
		least = dmg_simd_min_i32(least, dmg_simd_select(others == slot, least, keys));
	}
	const int32_t key = dmg_simd_reduce_min(least);
	merger->partner[slot] = (uint8_t)(key & (SLOTS - 1));
	merger->chosen_at[slot] = merger->merges;
	dmg_simd_set(merger->key, slot, key - merger->partner[slot] + slot);
}

DMG_SIMD_INLINE void find_all_partners(struct merger *merger) {
	for (int32_t slot = 0; slot < merger->slots; slot++) {
		if (merger->area[slot] != FREE_AREA) {
			// It is enough that one box of each pair has considered the other.
			find_partner(merger, slot, slot + 1);
		}
	}
}

DMG_SIMD_INLINE int32_t least_key(const struct merger *merger) {
	dmg_simd_i32 least = dmg_simd_splat(NO_KEY);
	for (int32_t i = 0; i < merger->slots; i += DMG_SIMD_WIDTH) {
		least = dmg_simd_min_i32(least, dmg_simd_load(merger->key + i));
	}
	return dmg_simd_reduce_min(least);
}

/* Lists the boxes that overlap `box`, and counts them. */
DMG_SIMD_INLINE int32_t find_overlaps(
	const struct merger *merger, pixman_box32_t box, uint8_t *slots) {
	const dmg_simd_i32 top_left = dmg_simd_splat(dmg_pack_point(box.x1, box.y1));
	const dmg_simd_i32 bottom_right = dmg_simd_splat(dmg_pack_point(box.x2, box.y2));
	int32_t count = 0;
	for (int32_t first = 0; first < merger->slots; first += 64) {
		uint64_t hits = 0;
		for (int32_t i = dmg_min(first + 64, merger->slots); i > first; i -= DMG_SIMD_WIDTH) {
			hits = hits << DMG_SIMD_WIDTH |
				dmg_simd_movemask(dmg_packed_box_overlap(top_left, bottom_right,
					dmg_simd_load(merger->top_left + i - DMG_SIMD_WIDTH),
					dmg_simd_load(merger->bottom_right + i - DMG_SIMD_WIDTH)));
		}
		for (; hits != 0; hits &= hits - 1) {
			slots[count++] = (uint8_t)(first + __builtin_ctzll(hits));
		}
	}
	return count;
}

/* The bounding box of `box` minus `cutter`, which overlaps it but does not contain it. */
DMG_SIMD_INLINE pixman_box32_t trim(pixman_box32_t box, pixman_box32_t cutter) {
	if (cutter.x1 <= box.x1 && cutter.x2 >= box.x2) {
		box.y1 = cutter.y1 <= box.y1 ? cutter.y2 : box.y1;
		box.y2 = cutter.y2 >= box.y2 ? cutter.y1 : box.y2;
	} else if (cutter.y1 <= box.y1 && cutter.y2 >= box.y2) {
		box.x1 = cutter.x1 <= box.x1 ? cutter.x2 : box.x1;
		box.x2 = cutter.x2 >= box.x2 ? cutter.x1 : box.x2;
	}
	return box;
}

/* A merged box, the slots that it absorbs or trims, and the pixels that it adds. */
struct merge {
	pixman_box32_t box;
	uint8_t overlaps[SLOTS];
	int32_t overlap_count;
	int32_t cost;
};

/* Grows the bounding box of a pair until each box that it overlaps is inside it or trimmable. */
DMG_SIMD_INLINE void plan_merge(
	const struct merger *merger, pixman_box32_t grown, struct merge *merge) {
	do {
		merge->box = grown;
		merge->overlap_count = find_overlaps(merger, merge->box, merge->overlaps);
		merge->cost = (int32_t)dmg_box_area(merge->box);
		for (int32_t i = 0; i < merge->overlap_count; i++) {
			const pixman_box32_t other = merger->boxes[merge->overlaps[i]];
			merge->cost -= (int32_t)dmg_box_area(dmg_box_intersect(other, merge->box));
			if (!dmg_box_contains(merge->box, other) &&
				dmg_box_equal(trim(other, merge->box), other)) {
				grown = dmg_box_union(grown, other);
			}
		}
	} while (!dmg_box_equal(grown, merge->box));
}

/* Merges a box with its partner. If third boxes make that cost more, only corrects the key. */
DMG_SIMD_INLINE void try_merge(struct merger *merger, int32_t slot) {
	struct merge merge;
	plan_merge(
		merger, dmg_box_union(merger->boxes[slot], merger->boxes[merger->partner[slot]]), &merge);
	const int32_t key = make_keys(merger, dmg_simd_splat(merge.cost), dmg_simd_splat(slot))[0];
	if (key > merger->key[slot]) {
		dmg_simd_set(merger->key, slot, key);
		return;
	}
	merger->merges++;
	for (int32_t i = 0; i < merge.overlap_count; i++) {
		const int32_t other = merge.overlaps[i];
		if (dmg_box_contains(merge.box, merger->boxes[other])) {
			free_slot(merger, other);
			merger->count--;
		} else {
			set_box(merger, other, trim(merger->boxes[other], merge.box));
		}
	}
	set_box(merger, slot, merge.box);
	merger->count++;
	find_partner(merger, slot, merger->slots);
}

DMG_SIMD_INLINE void merger_init(struct merger *merger, struct dmg_box_array *boxes) {
	const int32_t count = (int32_t)boxes->count;
	// Member by member: zeroing all the slots would take longer than merging a few boxes.
	merger->boxes = boxes->items;
	merger->slots = (count + DMG_SIMD_WIDTH - 1) & -DMG_SIMD_WIDTH;
	merger->count = (uint32_t)count;
	merger->merges = 0;
	merger->cost_shift = 0;
	for (int32_t slot = 0; slot < merger->slots; slot++) {
		const bool is_free = slot >= count;
		const pixman_box32_t box = boxes->items[is_free ? 0 : slot];
		merger->top_left[slot] = is_free ? DMG_NO_TOP_LEFT : dmg_pack_point(box.x1, box.y1);
		merger->bottom_right[slot] = is_free ? DMG_NO_BOTTOM_RIGHT : dmg_pack_point(box.x2, box.y2);
		merger->area[slot] = is_free ? FREE_AREA : (int32_t)dmg_box_area(box);
		merger->key[slot] = NO_KEY;
		merger->changed_at[slot] = 0;
	}
	find_all_partners(merger);
}

DMG_SIMD_INLINE void merge_boxes(struct dmg_box_array *boxes, struct dmg_budget budget) {
	struct merger merger;
	merger_init(&merger, boxes);
	while (merger.count > 1) {
		const uint32_t key = (uint32_t)least_key(&merger);
		if (merger.count <= budget.max_boxes &&
			key / SLOTS << merger.cost_shift >= budget.box_cost) {
			break;
		}
		const int32_t slot = (int32_t)(key % SLOTS);
		if (key / SLOTS == MAX_COST) {
			merger.cost_shift = COARSE_SHIFT;
			find_all_partners(&merger);
		} else if (merger.changed_at[slot] > merger.chosen_at[slot] ||
			merger.changed_at[merger.partner[slot]] > merger.chosen_at[slot]) {
			find_partner(&merger, slot, merger.slots);
		} else {
			try_merge(&merger, slot);
		}
	}
	boxes->count = 0;
	for (int32_t slot = 0; slot < merger.slots; slot++) {
		if (merger.area[slot] != FREE_AREA) {
			boxes->items[boxes->count++] = boxes->items[slot];
		}
	}
}

#endif

/*
 * Joins the pair of boxes that wastes least, again and again, keeping all boxes disjoint. Compiled
 * once for each number of lanes.
 */
#ifndef DMG_REGION_COVER_MERGE_H
#define DMG_REGION_COVER_MERGE_H

#include "accumulator/cover/cover.h"
#include "base/simd.h"

enum {
	SLOTS = DMG_COVER_MAX_MERGE,
	/* Makes a join with a box that is gone dearer than any real one. */
	NO_AREA = -(1 << 30),
	/* Keeps the key of a free join from being a denormal float. */
	KEY_BIAS = 1,
	/* The bits of the largest float. */
	NO_KEY = 0x7f7fffff,
};

/*
 * A key is a cost as the bits of a float, with a slot number in the low ones, so that one minimum
 * finds both. Costs under 65,536 are exact.
 */
struct merger {
	_Alignas(dmg_simd_i32) int32_t top_left[SLOTS], bottom_right[SLOTS], area[SLOTS];
	/* The cost of each box's cheapest join, with the box's own slot. */
	int32_t best[SLOTS];
	uint8_t partner[SLOTS];
	/* The step at which the box last changed, and at which its partner was chosen. */
	uint16_t changed[SLOTS], chosen[SLOTS];
	uint16_t step;
	/*
	 * The latest choice, if the slot is not -1. It enters `best` one turn late, so that the
	 * processor can start the next turn without waiting for it.
	 */
	int32_t late_slot, late_key;
	/* A multiple of DMG_SIMD_WIDTH. */
	int32_t slots;
	uint32_t count;
	pixman_box32_t *boxes;
};

DMG_SIMD_INLINE dmg_simd_i32 make_keys(dmg_simd_i32 costs, dmg_simd_i32 slots) {
	return ((dmg_simd_i32) __builtin_convertvector(costs, dmg_simd_f32) & -SLOTS) | slots;
}

DMG_SIMD_INLINE int32_t make_key(int32_t cost, int32_t slot) {
	return make_keys(dmg_simd_splat(cost + KEY_BIAS), dmg_simd_splat(slot))[0];
}

DMG_SIMD_INLINE void place(struct merger *merger, int32_t slot, pixman_box32_t box) {
	merger->boxes[slot] = box;
	dmg_simd_set(merger->top_left, slot, dmg_pack_point(box.x1, box.y1));
	dmg_simd_set(merger->bottom_right, slot, dmg_pack_point(box.x2, box.y2));
	dmg_simd_set(merger->area, slot, (box.x2 - box.x1) * (box.y2 - box.y1));
	merger->changed[slot] = merger->step;
}

DMG_SIMD_INLINE void vacate(struct merger *merger, int32_t slot) {
	dmg_simd_set(merger->top_left, slot, DMG_NO_TOP_LEFT);
	dmg_simd_set(merger->bottom_right, slot, DMG_NO_BOTTOM_RIGHT);
	dmg_simd_set(merger->area, slot, NO_AREA);
	dmg_simd_set(merger->best, slot, NO_KEY);
	merger->changed[slot] = merger->step;
}

/* The biased costs of joining one box with each of the block at `first`, ignoring third boxes. */
DMG_SIMD_INLINE dmg_simd_i32 join_costs(const struct merger *merger, int32_t slot, int32_t first) {
	const dmg_simd_i32 joined =
		dmg_corners_area(dmg_simd_min_i16(dmg_simd_splat(merger->top_left[slot]),
							 dmg_simd_load(merger->top_left + first)),
			dmg_simd_max_i16(dmg_simd_splat(merger->bottom_right[slot]),
				dmg_simd_load(merger->bottom_right + first)));
	return joined - dmg_simd_load(merger->area + first) + KEY_BIAS - merger->area[slot];
}

DMG_SIMD_INLINE void choose_partner(struct merger *merger, int32_t slot) {
	dmg_simd_i32 least = dmg_simd_splat(NO_KEY);
	dmg_simd_i32 slots = DMG_SIMD_INDICES;
	for (int32_t first = 0; first < merger->slots;
		 first += DMG_SIMD_WIDTH, slots += DMG_SIMD_WIDTH) {
		const dmg_simd_i32 keys = make_keys(join_costs(merger, slot, first), slots);
		least = dmg_simd_min_positive(least, dmg_simd_select(slots == slot, least, keys));
	}
	const int32_t key = dmg_keys_least(least);
	dmg_simd_set(merger->best, slot, NO_KEY);
	merger->late_slot = slot;
	merger->late_key = (key & -SLOTS) | slot;
	merger->partner[slot] = (uint8_t)(key & (SLOTS - 1));
	merger->chosen[slot] = merger->step;
}

/* It is enough for one box of each pair to know of the other, so later blocks are left out. */
DMG_SIMD_INLINE void choose_first_partners(struct merger *merger, int32_t first) {
	const dmg_simd_i32 slots = DMG_SIMD_INDICES + first;
	dmg_simd_i32 least = dmg_simd_splat(NO_KEY);
	dmg_simd_i32 others = {0};
	int32_t other = 0;
	for (; other < first; other++, others += 1) {
		least = dmg_simd_min_positive(least, make_keys(join_costs(merger, other, first), others));
	}
	for (; other < dmg_min(first + DMG_SIMD_WIDTH, (int32_t)merger->count); other++, others += 1) {
		const dmg_simd_i32 keys = make_keys(join_costs(merger, other, first), others);
		least = dmg_simd_min_positive(least, dmg_simd_select(slots == others, least, keys));
	}
	dmg_simd_store(merger->best + first,
		dmg_simd_select(
			slots < (int32_t)merger->count, (least & -SLOTS) | slots, dmg_simd_splat(NO_KEY)));
	for (int32_t lane = 0; lane < DMG_SIMD_WIDTH; lane++) {
		merger->partner[first + lane] = (uint8_t)(least[lane] & (SLOTS - 1));
		merger->changed[first + lane] = merger->chosen[first + lane] = 0;
	}
}

DMG_SIMD_INLINE int32_t cheapest_key(const struct merger *merger) {
	dmg_simd_i32 least = dmg_simd_splat(NO_KEY);
	for (int32_t i = 0; i < merger->slots; i += DMG_SIMD_WIDTH) {
		least = dmg_simd_min_positive(least, dmg_simd_load(merger->best + i));
	}
	return dmg_keys_least(least);
}

/* Whether `box` overlaps only the two boxes that it joins, as most do. */
DMG_SIMD_INLINE bool is_in_the_clear(const struct merger *merger, pixman_box32_t box) {
	const dmg_simd_i32 top_left = dmg_simd_splat(dmg_pack_point(box.x1, box.y1));
	const dmg_simd_i32 bottom_right = dmg_simd_splat(dmg_pack_point(box.x2, box.y2));
	dmg_simd_i32 hits = {0};
	for (int32_t first = 0; first < merger->slots; first += DMG_SIMD_WIDTH) {
		hits -= dmg_corners_overlap(top_left, bottom_right, dmg_simd_load(merger->top_left + first),
			dmg_simd_load(merger->bottom_right + first));
	}
	int32_t count = 0;
	for (int32_t lane = 0; lane < DMG_SIMD_WIDTH; lane++) {
		count += hits[lane];
	}
	return count == 2;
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
				dmg_simd_movemask(dmg_corners_overlap(top_left, bottom_right,
					dmg_simd_load(merger->top_left + i - DMG_SIMD_WIDTH),
					dmg_simd_load(merger->bottom_right + i - DMG_SIMD_WIDTH)));
		}
		for (; hits != 0; hits &= hits - 1) {
			slots[count++] = (uint8_t)(first + __builtin_ctzll(hits));
		}
	}
	return count;
}

/* The bounding box of what `box` has outside `cutter`, which overlaps but does not contain it. */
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

/* A joined box, the boxes that it swallows or trims, and the pixels that it adds. */
struct join {
	pixman_box32_t box;
	uint8_t overlaps[SLOTS];
	int32_t overlap_count;
	int32_t cost;
};

/* Grows the join of two boxes until each box that it overlaps is inside it or can be trimmed. */
DMG_SIMD_INLINE void plan_join(
	const struct merger *merger, pixman_box32_t grown, struct join *join) {
	do {
		join->box = grown;
		join->overlap_count = find_overlaps(merger, join->box, join->overlaps);
		join->cost = (int32_t)dmg_box_area(join->box);
		for (int32_t i = 0; i < join->overlap_count; i++) {
			const pixman_box32_t other = merger->boxes[join->overlaps[i]];
			join->cost -= (int32_t)dmg_box_area(dmg_box_intersect(other, join->box));
			if (!dmg_box_contains(join->box, other) &&
				dmg_box_equal(trim(other, join->box), other)) {
				grown = dmg_box_union(grown, other);
			}
		}
	} while (!dmg_box_equal(grown, join->box));
}

DMG_SIMD_INLINE void clear_the_way(struct merger *merger, const struct join *join) {
	for (int32_t i = 0; i < join->overlap_count; i++) {
		const int32_t other = join->overlaps[i];
		if (dmg_box_contains(join->box, merger->boxes[other])) {
			vacate(merger, other);
			merger->count--;
		} else {
			place(merger, other, trim(merger->boxes[other], join->box));
		}
	}
}

/* Joins the box that `key` names with its partner, unless that is dearer than the key says. */
DMG_SIMD_INLINE void try_join(struct merger *merger, int32_t key) {
	const int32_t slot = key & (SLOTS - 1);
	const int32_t partner = merger->partner[slot];
	pixman_box32_t box = dmg_box_union(merger->boxes[slot], merger->boxes[partner]);
	if (is_in_the_clear(merger, box)) {
		merger->step++;
		vacate(merger, partner);
		merger->count--;
	} else {
		struct join join;
		plan_join(merger, box, &join);
		const int32_t true_key = make_key(join.cost, slot);
		if (true_key > key) {
			dmg_simd_set(merger->best, slot, true_key);
			return;
		}
		merger->step++;
		clear_the_way(merger, &join);
		merger->count++;
		box = join.box;
	}
	place(merger, slot, box);
	choose_partner(merger, slot);
}

DMG_SIMD_INLINE void load(struct merger *merger, struct dmg_box_array *boxes) {
	const int32_t count = (int32_t)boxes->count;
	merger->boxes = boxes->items;
	merger->count = (uint32_t)count;
	merger->slots = (count + DMG_SIMD_WIDTH - 1) & -DMG_SIMD_WIDTH;
	merger->step = 0;
	merger->late_slot = -1;
	merger->late_key = NO_KEY;
	for (int32_t slot = 0; slot < count; slot++) {
		const pixman_box32_t box = boxes->items[slot];
		merger->top_left[slot] = dmg_pack_point(box.x1, box.y1);
		merger->bottom_right[slot] = dmg_pack_point(box.x2, box.y2);
		merger->area[slot] = (box.x2 - box.x1) * (box.y2 - box.y1);
	}
	for (int32_t slot = count; slot < merger->slots; slot++) {
		merger->top_left[slot] = DMG_NO_TOP_LEFT;
		merger->bottom_right[slot] = DMG_NO_BOTTOM_RIGHT;
		merger->area[slot] = NO_AREA;
	}
	for (int32_t first = 0; first < merger->slots; first += DMG_SIMD_WIDTH) {
		choose_first_partners(merger, first);
	}
}

DMG_SIMD_INLINE void merge_boxes(struct dmg_box_array *boxes, struct dmg_budget budget) {
	struct merger merger;
	load(&merger, boxes);
	const int32_t too_dear =
		make_key(budget.box_cost < -NO_AREA ? (int32_t)budget.box_cost : -NO_AREA, 0);
	while (merger.count > 1) {
		const int32_t key = cheapest_key(&merger);
		const bool was_complete = merger.late_slot < 0;
		if (!was_complete) {
			dmg_simd_set(merger.best, merger.late_slot, merger.late_key);
			merger.late_slot = -1;
		}
		// Only joins that pay may jump the queue.
		if (key >= too_dear && !was_complete) {
			continue;
		}
		if (key >= too_dear && merger.count <= budget.max_boxes) {
			break;
		}
		const int32_t slot = key & (SLOTS - 1);
		const int32_t partner = merger.partner[slot];
		if (merger.changed[partner] > merger.chosen[slot] ||
			merger.changed[slot] > merger.chosen[slot]) {
			choose_partner(&merger, slot);
		} else {
			try_join(&merger, key);
		}
	}

	size_t kept = 0;
	for (size_t slot = 0; slot < boxes->count; slot++) {
		boxes->items[kept] = boxes->items[slot];
		kept += merger.area[slot] != NO_AREA;
	}
	boxes->count = kept;
}

#endif

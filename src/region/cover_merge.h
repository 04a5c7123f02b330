/*
 * Joins the pair of boxes that wastes least, again and again, keeping all boxes disjoint. Compiled
 * once for each number of lanes.
 */
#ifndef DMG_REGION_COVER_MERGE_H
#define DMG_REGION_COVER_MERGE_H

#include "region/cover.h"
#include "region/lanes.h"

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
	_Alignas(dmg_lanes) int32_t top_left[SLOTS], bottom_right[SLOTS], area[SLOTS];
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
	/* A multiple of DMG_LANES. */
	int32_t slots;
	uint32_t count;
	pixman_box32_t *boxes;
};

DMG_LANES_INLINE dmg_lanes make_keys(dmg_lanes costs, dmg_lanes slots) {
	return ((dmg_lanes) __builtin_convertvector(costs, dmg_float_lanes) & -SLOTS) | slots;
}

DMG_LANES_INLINE int32_t make_key(int32_t cost, int32_t slot) {
	return make_keys(dmg_lanes_splat(cost + KEY_BIAS), dmg_lanes_splat(slot))[0];
}

DMG_LANES_INLINE void place(struct merger *merger, int32_t slot, pixman_box32_t box) {
	merger->boxes[slot] = box;
	dmg_lanes_set(merger->top_left, slot, dmg_corner(box.x1, box.y1));
	dmg_lanes_set(merger->bottom_right, slot, dmg_corner(box.x2, box.y2));
	dmg_lanes_set(merger->area, slot, (box.x2 - box.x1) * (box.y2 - box.y1));
	merger->changed[slot] = merger->step;
}

DMG_LANES_INLINE void vacate(struct merger *merger, int32_t slot) {
	dmg_lanes_set(merger->top_left, slot, DMG_NO_TOP_LEFT);
	dmg_lanes_set(merger->bottom_right, slot, DMG_NO_BOTTOM_RIGHT);
	dmg_lanes_set(merger->area, slot, NO_AREA);
	dmg_lanes_set(merger->best, slot, NO_KEY);
	merger->changed[slot] = merger->step;
}

/* The biased costs of joining one box with each of the block at `first`, ignoring third boxes. */
DMG_LANES_INLINE dmg_lanes join_costs(const struct merger *merger, int32_t slot, int32_t first) {
	const dmg_lanes joined =
		dmg_corners_area(dmg_corners_min(dmg_lanes_splat(merger->top_left[slot]),
							 dmg_lanes_load(merger->top_left + first)),
			dmg_corners_max(dmg_lanes_splat(merger->bottom_right[slot]),
				dmg_lanes_load(merger->bottom_right + first)));
	return joined - dmg_lanes_load(merger->area + first) + KEY_BIAS - merger->area[slot];
}

DMG_LANES_INLINE void choose_partner(struct merger *merger, int32_t slot) {
	dmg_lanes least = dmg_lanes_splat(NO_KEY);
	dmg_lanes slots = DMG_LANE_NUMBERS;
	for (int32_t first = 0; first < merger->slots; first += DMG_LANES, slots += DMG_LANES) {
		const dmg_lanes keys = make_keys(join_costs(merger, slot, first), slots);
		least = dmg_keys_min(least, dmg_lanes_choose(slots == slot, least, keys));
	}
	const int32_t key = dmg_keys_least(least);
	dmg_lanes_set(merger->best, slot, NO_KEY);
	merger->late_slot = slot;
	merger->late_key = (key & -SLOTS) | slot;
	merger->partner[slot] = (uint8_t)(key & (SLOTS - 1));
	merger->chosen[slot] = merger->step;
}

/* It is enough for one box of each pair to know of the other, so later blocks are left out. */
DMG_LANES_INLINE void choose_first_partners(struct merger *merger, int32_t first) {
	const dmg_lanes slots = DMG_LANE_NUMBERS + first;
	dmg_lanes least = dmg_lanes_splat(NO_KEY);
	dmg_lanes others = {0};
	int32_t other = 0;
	for (; other < first; other++, others += 1) {
		least = dmg_keys_min(least, make_keys(join_costs(merger, other, first), others));
	}
	for (; other < dmg_min(first + DMG_LANES, (int32_t)merger->count); other++, others += 1) {
		const dmg_lanes keys = make_keys(join_costs(merger, other, first), others);
		least = dmg_keys_min(least, dmg_lanes_choose(slots == others, least, keys));
	}
	dmg_lanes_store(merger->best + first,
		dmg_lanes_choose(
			slots < (int32_t)merger->count, (least & -SLOTS) | slots, dmg_lanes_splat(NO_KEY)));
	for (int32_t lane = 0; lane < DMG_LANES; lane++) {
		merger->partner[first + lane] = (uint8_t)(least[lane] & (SLOTS - 1));
		merger->changed[first + lane] = merger->chosen[first + lane] = 0;
	}
}

DMG_LANES_INLINE int32_t cheapest_key(const struct merger *merger) {
	dmg_lanes least = dmg_lanes_splat(NO_KEY);
	for (int32_t i = 0; i < merger->slots; i += DMG_LANES) {
		least = dmg_keys_min(least, dmg_lanes_load(merger->best + i));
	}
	return dmg_keys_least(least);
}

/* Whether `box` overlaps only the two boxes that it joins, as most do. */
DMG_LANES_INLINE bool is_in_the_clear(const struct merger *merger, pixman_box32_t box) {
	const dmg_lanes top_left = dmg_lanes_splat(dmg_corner(box.x1, box.y1));
	const dmg_lanes bottom_right = dmg_lanes_splat(dmg_corner(box.x2, box.y2));
	dmg_lanes hits = {0};
	for (int32_t first = 0; first < merger->slots; first += DMG_LANES) {
		hits -= dmg_corners_overlap(top_left, bottom_right,
			dmg_lanes_load(merger->top_left + first), dmg_lanes_load(merger->bottom_right + first));
	}
	int32_t count = 0;
	for (int32_t lane = 0; lane < DMG_LANES; lane++) {
		count += hits[lane];
	}
	return count == 2;
}

/* Lists the boxes that overlap `box`, and counts them. */
DMG_LANES_INLINE int32_t find_overlaps(
	const struct merger *merger, pixman_box32_t box, uint8_t *slots) {
	const dmg_lanes top_left = dmg_lanes_splat(dmg_corner(box.x1, box.y1));
	const dmg_lanes bottom_right = dmg_lanes_splat(dmg_corner(box.x2, box.y2));
	int32_t count = 0;
	for (int32_t first = 0; first < merger->slots; first += 64) {
		uint64_t hits = 0;
		for (int32_t i = dmg_min(first + 64, merger->slots); i > first; i -= DMG_LANES) {
			hits = hits << DMG_LANES |
				dmg_lanes_bits(dmg_corners_overlap(top_left, bottom_right,
					dmg_lanes_load(merger->top_left + i - DMG_LANES),
					dmg_lanes_load(merger->bottom_right + i - DMG_LANES)));
		}
		for (; hits != 0; hits &= hits - 1) {
			slots[count++] = (uint8_t)(first + __builtin_ctzll(hits));
		}
	}
	return count;
}

/* The bounding box of what `box` has outside `cutter`, which overlaps but does not contain it. */
DMG_LANES_INLINE pixman_box32_t trim(pixman_box32_t box, pixman_box32_t cutter) {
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
DMG_LANES_INLINE void plan_join(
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
				grown = dmg_box_join(grown, other);
			}
		}
	} while (!dmg_box_equal(grown, join->box));
}

DMG_LANES_INLINE void clear_the_way(struct merger *merger, const struct join *join) {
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
DMG_LANES_INLINE void try_join(struct merger *merger, int32_t key) {
	const int32_t slot = key & (SLOTS - 1);
	const int32_t partner = merger->partner[slot];
	pixman_box32_t box = dmg_box_join(merger->boxes[slot], merger->boxes[partner]);
	if (is_in_the_clear(merger, box)) {
		merger->step++;
		vacate(merger, partner);
		merger->count--;
	} else {
		struct join join;
		plan_join(merger, box, &join);
		const int32_t true_key = make_key(join.cost, slot);
		if (true_key > key) {
			dmg_lanes_set(merger->best, slot, true_key);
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

DMG_LANES_INLINE void load(struct merger *merger, struct dmg_box_array *boxes) {
	const int32_t count = (int32_t)boxes->count;
	merger->boxes = boxes->items;
	merger->count = (uint32_t)count;
	merger->slots = (count + DMG_LANES - 1) & -DMG_LANES;
	merger->step = 0;
	merger->late_slot = -1;
	merger->late_key = NO_KEY;
	for (int32_t slot = 0; slot < count; slot++) {
		const pixman_box32_t box = boxes->items[slot];
		merger->top_left[slot] = dmg_corner(box.x1, box.y1);
		merger->bottom_right[slot] = dmg_corner(box.x2, box.y2);
		merger->area[slot] = (box.x2 - box.x1) * (box.y2 - box.y1);
	}
	for (int32_t slot = count; slot < merger->slots; slot++) {
		merger->top_left[slot] = DMG_NO_TOP_LEFT;
		merger->bottom_right[slot] = DMG_NO_BOTTOM_RIGHT;
		merger->area[slot] = NO_AREA;
	}
	for (int32_t first = 0; first < merger->slots; first += DMG_LANES) {
		choose_first_partners(merger, first);
	}
}

DMG_LANES_INLINE void merge_boxes(struct dmg_box_array *boxes, struct dmg_budget budget) {
	struct merger merger;
	load(&merger, boxes);
	const int32_t too_dear =
		make_key(budget.box_cost < -NO_AREA ? (int32_t)budget.box_cost : -NO_AREA, 0);
	while (merger.count > 1) {
		const int32_t key = cheapest_key(&merger);
		const bool was_complete = merger.late_slot < 0;
		if (!was_complete) {
			dmg_lanes_set(merger.best, merger.late_slot, merger.late_key);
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

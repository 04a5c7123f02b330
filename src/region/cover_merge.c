/* Joins the pair of boxes that wastes least, again and again, keeping all boxes disjoint. */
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
	_Alignas(16) int32_t top_left[SLOTS], bottom_right[SLOTS], area[SLOTS];
	/* The cost of each box's cheapest join, with the box's own slot. */
	_Alignas(16) int32_t best[SLOTS];
	uint8_t partner[SLOTS];
	/* The step at which the box last changed, and at which its partner was chosen. */
	uint16_t changed[SLOTS], chosen[SLOTS];
	uint16_t step;
	/* A multiple of DMG_LANES. */
	int32_t slots;
	uint32_t count;
	pixman_box32_t *boxes;
};

static dmg_lanes make_keys(dmg_lanes costs, dmg_lanes slots) {
	return ((dmg_lanes) __builtin_convertvector(costs, dmg_float_lanes) & -SLOTS) | slots;
}

static int32_t make_key(int32_t cost, int32_t slot) {
	return make_keys(dmg_lanes_splat(cost + KEY_BIAS), dmg_lanes_splat(slot))[0];
}

static void place(struct merger *merger, int32_t slot, pixman_box32_t box) {
	merger->boxes[slot] = box;
	merger->top_left[slot] = dmg_corner(box.x1, box.y1);
	merger->bottom_right[slot] = dmg_corner(box.x2, box.y2);
	merger->area[slot] = (box.x2 - box.x1) * (box.y2 - box.y1);
	merger->changed[slot] = merger->step;
}

static void vacate(struct merger *merger, int32_t slot) {
	merger->top_left[slot] = DMG_NO_TOP_LEFT;
	merger->bottom_right[slot] = DMG_NO_BOTTOM_RIGHT;
	merger->area[slot] = NO_AREA;
	merger->best[slot] = NO_KEY;
	merger->changed[slot] = merger->step;
}

/* Looks through the slots before `end` for the box's cheapest join, ignoring third boxes. */
static inline void choose_partner(struct merger *merger, int32_t slot, int32_t end) {
	const dmg_lanes top_left = dmg_lanes_splat(merger->top_left[slot]);
	const dmg_lanes bottom_right = dmg_lanes_splat(merger->bottom_right[slot]);
	const dmg_lanes area = dmg_lanes_splat(merger->area[slot] - KEY_BIAS);
	dmg_lanes slots = {0, 1, 2, 3};
	dmg_lanes least = dmg_lanes_splat(NO_KEY);
	for (int32_t i = 0; i < end; i += DMG_LANES, slots += DMG_LANES) {
		const dmg_lanes joined =
			dmg_corners_area(dmg_corners_min(top_left, dmg_lanes_load(merger->top_left + i)),
				dmg_corners_max(bottom_right, dmg_lanes_load(merger->bottom_right + i)));
		const dmg_lanes others = dmg_lanes_load(merger->area + i);
		const dmg_lanes itself = slots == slot;
		const dmg_lanes costs = joined - area - ((others & ~itself) | (itself & NO_AREA));
		least = dmg_keys_min(least, make_keys(costs, slots));
	}
	const int32_t key = dmg_keys_least(least);
	merger->best[slot] = (key & -SLOTS) | slot;
	merger->partner[slot] = (uint8_t)(key & (SLOTS - 1));
	merger->chosen[slot] = merger->step;
}

static int32_t cheapest_key(const struct merger *merger) {
	dmg_lanes least = dmg_lanes_splat(NO_KEY);
	for (int32_t i = 0; i < merger->slots; i += DMG_LANES) {
		least = dmg_keys_min(least, dmg_lanes_load(merger->best + i));
	}
	return dmg_keys_least(least);
}

/* Lists the boxes that overlap `box`, and counts them. */
static int32_t find_overlaps(const struct merger *merger, pixman_box32_t box, uint8_t *slots) {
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
static pixman_box32_t trim(pixman_box32_t box, pixman_box32_t cutter) {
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
static void plan_join(const struct merger *merger, int32_t a, int32_t b, struct join *join) {
	pixman_box32_t grown = dmg_box_join(merger->boxes[a], merger->boxes[b]);
	do {
		join->box = grown;
		join->overlap_count = find_overlaps(merger, join->box, join->overlaps);
		join->cost = (int32_t)dmg_box_area(join->box);
		if (join->overlap_count == 2) {
			join->cost -= merger->area[a] + merger->area[b];
			return;
		}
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

static void apply_join(struct merger *merger, int32_t slot, const struct join *join) {
	merger->step++;
	for (int32_t i = 0; i < join->overlap_count; i++) {
		const int32_t other = join->overlaps[i];
		if (join->overlap_count == 2 || dmg_box_contains(join->box, merger->boxes[other])) {
			vacate(merger, other);
			merger->count--;
		} else {
			place(merger, other, trim(merger->boxes[other], join->box));
		}
	}
	place(merger, slot, join->box);
	merger->count++;
	choose_partner(merger, slot, merger->slots);
}

static void load(struct merger *merger, struct dmg_box_array *boxes) {
	const int32_t count = (int32_t)boxes->count;
	merger->boxes = boxes->items;
	merger->count = (uint32_t)count;
	merger->slots = (count + DMG_LANES - 1) & -DMG_LANES;
	merger->step = 0;
	for (int32_t slot = 0; slot < count; slot++) {
		place(merger, slot, boxes->items[slot]);
	}
	for (int32_t slot = count; slot < merger->slots; slot++) {
		vacate(merger, slot);
	}
	// It is enough for one box of each pair to know of the other.
	merger->best[0] = NO_KEY;
	for (int32_t slot = 1; slot < count; slot++) {
		choose_partner(merger, slot, slot);
	}
}

void dmg_cover_merge(struct dmg_box_array *boxes, struct dmg_budget budget) {
	struct merger merger;
	load(&merger, boxes);
	const int32_t too_dear =
		make_key(budget.box_cost < -NO_AREA ? (int32_t)budget.box_cost : -NO_AREA, 0);
	while (merger.count > 1) {
		const int32_t key = cheapest_key(&merger);
		if (key >= too_dear && merger.count <= budget.max_boxes) {
			break;
		}
		const int32_t slot = key & (SLOTS - 1);
		const int32_t partner = merger.partner[slot];
		if (merger.changed[partner] > merger.chosen[slot] ||
			merger.changed[slot] > merger.chosen[slot]) {
			choose_partner(&merger, slot, merger.slots);
			continue;
		}
		struct join join;
		plan_join(&merger, slot, partner, &join);
		// Third boxes in the way can make the join dearer than it looked.
		const int32_t true_key = make_key(join.cost, slot);
		if (true_key > key) {
			merger.best[slot] = true_key;
		} else {
			apply_join(&merger, slot, &join);
		}
	}

	size_t kept = 0;
	for (size_t slot = 0; slot < boxes->count; slot++) {
		boxes->items[kept] = boxes->items[slot];
		kept += merger.area[slot] != NO_AREA;
	}
	boxes->count = kept;
}

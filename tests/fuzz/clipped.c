/* The pixman region oracle, and the cover checks. */
#include "clipped.h"

#include <stdlib.h>

int32_t choose_side(struct random *random, int32_t typical) {
	switch (random_between(random, 0, 7)) {
	case 7:
		return DMG_MAX_SIDE - random_between(random, 0, 2);
	case 6:
		return random_between(random, 0, DMG_MAX_SIDE);
	default:
		return typical - random_between(random, 0, typical);
	}
}

struct dmg_budget choose_budget(struct random *random) {
	const uint32_t limits[] = {15, 255, 1023, UINT32_MAX}, costs[] = {0, 255, 8191, UINT32_MAX};
	const uint32_t limit = limits[random_between(random, 0, 3)];
	const uint32_t cost = costs[random_between(random, 0, 3)];
	const uint32_t max_boxes = random_choice(random, limit) & limit;
	return (struct dmg_budget){max_boxes, random_choice(random, cost) & cost};
}

struct alignment alignment_at(int32_t index) {
	const int32_t widths[] = {2, 3, 12, DMG_MAX_SIDE}, heights[] = {1, 2, 5, 8};
	return index % 2 == 0 ? (struct alignment){1, 1}
						  : (struct alignment){widths[index / 2 % 4], heights[index / 8]};
}

static int32_t clip(int64_t value, int32_t side) {
	return value < 0 ? 0 : value > side ? side : (int32_t)value;
}

void clipped_add(pixman_region32_t *region, struct dmg_boxes boxes, int32_t dx, int32_t dy,
	pixman_box32_t bounds) {
	pixman_box32_t *kept = calloc(boxes.count + 1, sizeof(*kept));
	require(kept != NULL, "no memory");
	int count = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		kept[count] =
			BOX(clip((int64_t)box.x1 + dx, bounds.x2), clip((int64_t)box.y1 + dy, bounds.y2),
				clip((int64_t)box.x2 + dx, bounds.x2), clip((int64_t)box.y2 + dy, bounds.y2));
		count += kept[count].x1 < kept[count].x2 && kept[count].y1 < kept[count].y2;
	}
	pixman_region32_t added;
	pixman_region32_init_rects(&added, kept, count);
	pixman_region32_union(region, region, &added);
	pixman_region32_fini(&added);
	free(kept);
}

void clipped_align(pixman_region32_t *region, struct alignment align, pixman_box32_t bounds) {
	if (align.x == 1 && align.y == 1) {
		return;
	}
	const struct dmg_boxes boxes = clipped_boxes(region);
	pixman_box32_t *grown = calloc(boxes.count + 1, sizeof(*grown));
	require(grown != NULL, "no memory");
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		grown[i] = BOX(box.x1 - box.x1 % align.x, box.y1 - box.y1 % align.y,
			box.x2 + (align.x - box.x2 % align.x) % align.x,
			box.y2 + (align.y - box.y2 % align.y) % align.y);
	}
	clipped_add(region, (struct dmg_boxes){grown, boxes.count}, 0, 0, bounds);
	free(grown);
}

void clipped_init_checked(
	pixman_region32_t *region, struct dmg_boxes boxes, pixman_box32_t bounds) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		require(bounds.x1 <= box.x1 && box.x1 < box.x2 && box.x2 <= bounds.x2 &&
				bounds.y1 <= box.y1 && box.y1 < box.y2 && box.y2 <= bounds.y2,
			"box %d,%d to %d,%d is empty or outside", box.x1, box.y1, box.x2, box.y2);
	}
	pixman_region32_init_rects(region, boxes.items, (int)boxes.count);
	require(clipped_area(boxes) == clipped_area(clipped_boxes(region)), "boxes overlap");
}

struct dmg_boxes clipped_boxes(pixman_region32_t *region) {
	int count = 0;
	const pixman_box32_t *items = pixman_region32_rectangles(region, &count);
	return (struct dmg_boxes){items, (size_t)count};
}

uint64_t clipped_area(struct dmg_boxes boxes) {
	uint64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		area += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
	}
	return area;
}

bool clipped_contains(pixman_region32_t *outer, pixman_region32_t *inner) {
	pixman_region32_t left_out;
	pixman_region32_init(&left_out);
	pixman_region32_subtract(&left_out, inner, outer);
	const bool contains = !pixman_region32_not_empty(&left_out);
	pixman_region32_fini(&left_out);
	return contains;
}

void check_cover(struct dmg_cover cover, struct dmg_budget budget, struct dmg_boxes damage,
	pixman_box32_t bounds) {
	pixman_region32_t held, covered;
	clipped_init_checked(&held, damage, bounds);
	clipped_init_checked(&covered, cover.boxes, held.extents);
	require(clipped_contains(&covered, &held), "the cover loses damage");
	require(cover.boxes.count <= (budget.max_boxes != 0 ? budget.max_boxes : 32),
		"the cover has %zu boxes for a budget of %u", cover.boxes.count, budget.max_boxes);
	require(cover.area == clipped_area(cover.boxes), "the cover's area is wrong");
	require(cover.waste == cover.area - clipped_area(damage), "the cover's waste is wrong");
	require(cover.area + (uint64_t)cover.boxes.count * budget.box_cost <=
			clipped_area(BOXES(held.extents)) + budget.box_cost,
		"the bounding box is cheaper than the cover");
	pixman_region32_fini(&held);
	pixman_region32_fini(&covered);
}

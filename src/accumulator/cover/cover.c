#include "accumulator/cover/cover.h"

enum {
	DEFAULT_MAX_BOXES = 32,
	/* Merging needs a choice, however small the budget. */
	MIN_CANDIDATES = 40,
	/* Cells follow the damage less closely than cuts do. */
	MIN_CELLS = 64,
	QUICKER_TO_MERGE = 128,
	MAX_BOXES_TO_READ_OUT = 512,
	MAX_BOXES_TO_REFINE = 128,
	FEW_BOXES = 8,
	REFINING_ROUNDS = 2,
	REFINING_CUTS = 10,
};

void dmg_cover_search_finish(struct dmg_cover_search *search) {
	free(search->result.items);
	free(search->shards.items);
	free(search->nodes.items);
	free(search->queue.items);
}

static struct dmg_budget with_defaults(struct dmg_budget budget) {
	budget.max_boxes = budget.max_boxes != 0 ? budget.max_boxes : DEFAULT_MAX_BOXES;
	return budget;
}

/* How many boxes to hand to the merge. */
static uint32_t candidates(struct dmg_budget budget) {
	if (budget.max_boxes >= DMG_COVER_MAX_MERGE / 2) {
		return DMG_COVER_MAX_MERGE;
	}
	return 2 * budget.max_boxes > MIN_CANDIDATES ? 2 * budget.max_boxes : MIN_CANDIDATES;
}

static struct dmg_cover describe(struct dmg_boxes boxes, uint64_t damaged_area) {
	const uint64_t area = dmg_clipped_area(boxes);
	return (struct dmg_cover){boxes, area, area - damaged_area};
}

static struct dmg_cover bounding_box(const struct dmg_cover_search *search, uint64_t damaged_area) {
	return describe((struct dmg_boxes){&search->extents, 1}, damaged_area);
}

/* Merges search->result, and takes the bounding box instead if that is no dearer. */
static struct dmg_cover merge_result(
	struct dmg_cover_search *search, struct dmg_budget budget, uint64_t damaged_area) {
	if (search->result.count <= DMG_COVER_MAX_MERGE) {
		dmg_cover_merge(&search->result, budget);
	}
	const struct dmg_cover cover = describe(dmg_box_array_view(&search->result), damaged_area);
	const uint64_t extra_boxes = cover.boxes.count - 1;
	if (cover.boxes.count > budget.max_boxes ||
		dmg_box_area(search->extents) <= cover.area + extra_boxes * budget.box_cost) {
		return bounding_box(search, damaged_area);
	}
	return cover;
}

static bool copy_to_result(struct dmg_cover_search *search, struct dmg_boxes boxes) {
	if (!DMG_RESERVE_BOUND(&search->result, DMG_COVER_MAX_MERGE)) {
		return false;
	}
	memcpy(search->result.items, boxes.items, boxes.count * sizeof(*boxes.items));
	search->result.count = boxes.count;
	return true;
}

static void transpose(struct dmg_box_array *boxes) {
	for (size_t i = 0; i < boxes->count; i++) {
		const pixman_box32_t box = boxes->items[i];
		boxes->items[i] = (pixman_box32_t){box.y1, box.x1, box.y2, box.x2};
	}
}

/* Damage comes as runs along rows, but bars that stand side by side are fewer as columns. */
static void prefer_columns(struct dmg_box_array *boxes, struct dmg_sweep *sweep, size_t max_boxes) {
	transpose(boxes);
	const size_t clearly_fewer = boxes->count * 3 / 4;
	(void)dmg_sweep_disjoin(sweep, boxes, max_boxes > clearly_fewer ? max_boxes : clearly_fewer);
	transpose(boxes);
}

/* Cuts the box `start`, or else the cover, into `leaves` and merges those. Keeps the better. */
static struct dmg_cover try_again(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_cover cover, const pixman_box32_t *start, uint32_t leaves,
	struct dmg_budget budget) {
	const uint64_t damaged_area = cover.area - cover.waste;
	pixman_box32_t copy[MAX_BOXES_TO_REFINE];
	const struct dmg_boxes kept = {copy, cover.boxes.count};
	memcpy(copy, cover.boxes.items, kept.count * sizeof(*copy));
	if (dmg_cover_split(search, damage, start != NULL ? (struct dmg_boxes){start, 1} : kept,
			(struct dmg_budget){leaves, 0})) {
		const struct dmg_cover other = merge_result(search, budget, damaged_area);
		if (other.area < cover.area) {
			return other;
		}
	}
	return copy_to_result(search, kept)
		? describe(dmg_box_array_view(&search->result), damaged_area)
		: bounding_box(search, damaged_area);
}

static bool is_close(struct dmg_cover cover) {
	return cover.waste <= cover.area / 32;
}

/*
 * A join is never taken back, though later ones can make it a poor choice. So this cuts the cover
 * up and joins it again, which moves boxes to where they save more.
 */
static struct dmg_cover refine(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_cover cover, struct dmg_budget budget) {
	if (budget.max_boxes <= FEW_BOXES && !is_close(cover)) {
		// The last joins are the worst, so cuts alone often do better.
		cover = try_again(search, damage, cover, &search->extents, budget.max_boxes, budget);
	}
	uint64_t last_area = UINT64_MAX;
	for (int round = 0; round < REFINING_ROUNDS && cover.area < last_area && !is_close(cover);
		 round++) {
		last_area = cover.area;
		cover = try_again(search, damage, cover, NULL, budget.max_boxes + REFINING_CUTS, budget);
	}
	return cover;
}

/* Leaves in search->result few enough boxes to merge, unless the budget allows more. */
static bool gather_candidates(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	struct dmg_boxes boxes, struct dmg_budget budget) {
	if (boxes.count > candidates(budget) && boxes.count > QUICKER_TO_MERGE) {
		struct dmg_budget first = {candidates(budget), budget.box_cost};
		first.max_boxes = budget.max_boxes > first.max_boxes ? budget.max_boxes : first.max_boxes;
		return dmg_cover_split(search, boxes, (struct dmg_boxes){&search->extents, 1}, first);
	}
	if (!copy_to_result(search, boxes)) {
		return false;
	}
	if (budget.box_cost == 0) {
		prefer_columns(&search->result, sweep, budget.max_boxes);
	}
	return true;
}

struct dmg_cover dmg_cover_boxes(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	struct dmg_boxes boxes, struct dmg_budget budget) {
	budget = with_defaults(budget);
	const uint64_t damaged_area = dmg_clipped_area(boxes);
	if (boxes.count <= 1 || (boxes.count <= budget.max_boxes && budget.box_cost == 0)) {
		return (struct dmg_cover){boxes, damaged_area, 0};
	}
	const pixman_box32_t extents = dmg_boxes_extents(boxes);
	search->extents = extents;
	if (budget.max_boxes == 1 || dmg_box_area(extents) - damaged_area <= budget.box_cost) {
		return bounding_box(search, damaged_area);
	}

	const bool refines = budget.box_cost == 0 &&
		(boxes.count <= MAX_BOXES_TO_REFINE || budget.max_boxes <= FEW_BOXES) &&
		budget.max_boxes < MAX_BOXES_TO_REFINE &&
		dmg_cover_split_reserve(search, MAX_BOXES_TO_REFINE, MAX_BOXES_TO_REFINE);
	if (!gather_candidates(search, sweep, boxes, budget)) {
		return bounding_box(search, damaged_area);
	}
	const struct dmg_cover cover = merge_result(search, budget, damaged_area);
	return refines ? refine(search, boxes, cover, budget) : cover;
}

bool dmg_cover_wants_outline(struct dmg_budget budget, uint64_t marked_boxes) {
	// Cells are 64 tiles wide, which is too coarse for a consumer of many cheap boxes.
	const uint32_t cheap_box = 256;
	return budget.box_cost >= cheap_box && marked_boxes > MAX_BOXES_TO_READ_OUT &&
		budget.max_boxes <= DMG_COVER_MAX_MERGE;
}

struct dmg_cover dmg_cover_tiles(struct dmg_cover_search *search, const struct dmg_tiles *tiles,
	pixman_box32_t extents, struct dmg_budget budget) {
	budget = with_defaults(budget);
	const uint64_t damaged_area = dmg_tiles_area(tiles, extents);
	search->extents = dmg_tiles_snap(tiles, extents);
	const uint32_t cells = candidates(budget) > MIN_CELLS ? candidates(budget) : MIN_CELLS;
	if (!dmg_tiles_outline(tiles, extents, cells, &search->result)) {
		return bounding_box(search, damaged_area);
	}
	return merge_result(search, budget, damaged_area);
}

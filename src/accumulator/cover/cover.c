/*
 * The cover search seeks the least area + boxes * box_cost, in at most max_boxes boxes.
 *
 * Take three boxes of 4x2 pixels, and a box_cost of 10:
 *
 *     damage                      cover
 *     AAAA..BBBB..............    ##########..............
 *     AAAA..BBBB..............    ##########..............
 *     ........................    ........................
 *     ....................CCCC    ....................####
 *     ....................CCCC    ....................####
 *
 * Merging A and B adds 4 pixels and saves a box, so it pays. Merging the result with C would add 92
 * pixels, and happens only if max_boxes is 1. The cost falls from 24 + 3 * 10 to 28 + 2 * 10.
 *
 * That greedy merge (merge_simd.h) is quadratic, so many boxes are first reduced to a few times the
 * budget: by splitting their bounding box recursively (split.c), or, for a bitmap of tiles, by
 * taking a box for each cell of a coarse grid. With a box_cost of 0, the result is split and merged
 * again while that reduces its area. The bounding box is the answer whenever it costs no more, or
 * memory runs out.
 */
#include "accumulator/cover/cover.h"

#include "accumulator/cells.h"
#include "accumulator/cover/merge.h"
#include "base/budget.h"
#include "region/transform.h"

enum {
	/* The merge needs boxes to choose from, however small the budget. */
	MIN_CANDIDATES = 40,
	/* A grid fits the damage worse than splitting does, so it gets more boxes. */
	MIN_CELLS = 64,
	/* Up to here, merging alone is faster than splitting first. */
	MAX_UNSPLIT_BOXES = 128,
	MAX_BOXES_TO_CONVERT = 512,
	MAX_BOXES_TO_REFINE = 128,
	/* Tiles are read out as up to this many boxes, or this many for each of the budget. */
	MAX_INPUT = 8192,
	INPUT_PER_BOX = 8,
	FEW_BOXES = 8,
	REFINING_ROUNDS = 2,
	REFINING_CUTS = 10,
};

void dmg_cover_search_finish(struct dmg_cover_search *search) {
	free(search->result.items);
	free(search->cells.items);
	dmg_split_tree_finish(&search->tree);
}

void dmg_cover_search_trim(struct dmg_cover_search *search) {
	DMG_TRIM_SCRATCH(&search->result);
	DMG_TRIM_SCRATCH(&search->cells);
	dmg_split_tree_trim(&search->tree);
}

static const struct dmg_budget default_budget = {.max_boxes = DMG_DEFAULT_MAX_BOXES};

/* How many boxes to hand to the merge. */
static uint32_t candidates(struct dmg_budget budget) {
	if (budget.max_boxes >= DMG_COVER_MAX_MERGE / 2) {
		return DMG_COVER_MAX_MERGE;
	}
	return 2 * budget.max_boxes > MIN_CANDIDATES ? 2 * budget.max_boxes : MIN_CANDIDATES;
}

static struct dmg_cover make_cover(struct dmg_boxes boxes, uint64_t damaged_area) {
	const uint64_t area = dmg_boxes_area(boxes);
	return (struct dmg_cover){boxes, area, area - damaged_area};
}

static struct dmg_cover bounding_box(const struct dmg_cover_search *search, uint64_t damaged_area) {
	return make_cover((struct dmg_boxes){&search->extents, 1}, damaged_area);
}

/* Merges search->result, and takes the bounding box instead if that costs no more. */
static struct dmg_cover merge_result(
	struct dmg_cover_search *search, struct dmg_budget budget, uint64_t damaged_area) {
	if (search->result.count <= DMG_COVER_MAX_MERGE) {
		dmg_cover_merge(&search->result, budget);
	}
	const struct dmg_cover cover = make_cover(dmg_box_array_view(&search->result), damaged_area);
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
		boxes->items[i] = dmg_box_transpose_if(true, boxes->items[i]);
	}
}

/* The sweep makes horizontal bands. Adjacent vertical bars take fewer boxes as columns. */
static void prefer_columns(struct dmg_box_array *boxes, struct dmg_sweep *sweep, size_t max_boxes) {
	transpose(boxes);
	const size_t clearly_fewer = boxes->count * 3 / 4;
	(void)dmg_sweep_make_disjoint(
		sweep, boxes, max_boxes > clearly_fewer ? max_boxes : clearly_fewer);
	transpose(boxes);
}

/* Splits `start`, or else the cover, into `leaves` and merges those. Keeps the smaller cover. */
static struct dmg_cover split_and_merge(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_cover cover, const pixman_box32_t *start, uint32_t leaves,
	struct dmg_budget budget) {
	const uint64_t damaged_area = cover.area - cover.waste;
	pixman_box32_t copy[MAX_BOXES_TO_REFINE];
	const struct dmg_boxes kept = {copy, cover.boxes.count};
	memcpy(copy, cover.boxes.items, kept.count * sizeof(*copy));
	if (dmg_cover_split(&search->tree, damage, start != NULL ? (struct dmg_boxes){start, 1} : kept,
			(struct dmg_budget){leaves, 0}, &search->result)) {
		const struct dmg_cover other = merge_result(search, budget, damaged_area);
		if (other.area < cover.area) {
			return other;
		}
	}
	return copy_to_result(search, kept)
		? make_cover(dmg_box_array_view(&search->result), damaged_area)
		: bounding_box(search, damaged_area);
}

static bool is_tight(struct dmg_cover cover) {
	return cover.waste <= cover.area / 32;
}

/* Greedy merges are final. Splitting and merging again moves boxes to where they save more. */
static struct dmg_cover refine(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_cover cover, struct dmg_budget budget) {
	if (budget.max_boxes <= FEW_BOXES && !is_tight(cover)) {
		// The last merges are the worst, so splitting alone often does better.
		cover = split_and_merge(search, damage, cover, &search->extents, budget.max_boxes, budget);
	}
	uint64_t last_area = UINT64_MAX;
	for (int round = 0; round < REFINING_ROUNDS && cover.area < last_area && !is_tight(cover);
		 round++) {
		last_area = cover.area;
		cover =
			split_and_merge(search, damage, cover, NULL, budget.max_boxes + REFINING_CUTS, budget);
	}
	return cover;
}

/* Leaves in search->result few enough boxes to merge, unless the budget allows more. */
static bool gather_candidates(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	struct dmg_boxes boxes, struct dmg_budget budget) {
	if (boxes.count > candidates(budget) && boxes.count > MAX_UNSPLIT_BOXES) {
		struct dmg_budget first = {candidates(budget), budget.box_cost};
		first.max_boxes = budget.max_boxes > first.max_boxes ? budget.max_boxes : first.max_boxes;
		return dmg_cover_split(
			&search->tree, boxes, (struct dmg_boxes){&search->extents, 1}, first, &search->result);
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
	budget = dmg_budget_resolve(budget, default_budget, UINT32_MAX);
	const uint64_t damaged_area = dmg_boxes_area(boxes);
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
		dmg_split_tree_reserve(&search->tree, MAX_BOXES_TO_REFINE, MAX_BOXES_TO_REFINE) &&
		DMG_RESERVE(&search->result, 2 * (size_t)MAX_BOXES_TO_REFINE);
	if (!gather_candidates(search, sweep, boxes, budget)) {
		return bounding_box(search, damaged_area);
	}
	const struct dmg_cover cover = merge_result(search, budget, damaged_area);
	return refines ? refine(search, boxes, cover, budget) : cover;
}

bool dmg_cover_prefers_tiles(struct dmg_budget budget, uint64_t marked_boxes) {
	// Cells are 64 tiles wide, which is too coarse for a consumer of many cheap boxes.
	const uint32_t cheap_box = 256;
	return budget.box_cost >= cheap_box && marked_boxes > MAX_BOXES_TO_CONVERT &&
		budget.max_boxes <= DMG_COVER_MAX_MERGE;
}

struct dmg_cover dmg_cover_tiles(struct dmg_cover_search *search, const struct dmg_tiles *tiles,
	pixman_box32_t extents, struct dmg_budget budget) {
	budget = dmg_budget_resolve(budget, default_budget, UINT32_MAX);
	const uint64_t damaged_area = dmg_tiles_area(tiles, extents);
	search->extents = dmg_tiles_snap(tiles, extents);
	const uint32_t cells = candidates(budget) > MIN_CELLS ? candidates(budget) : MIN_CELLS;
	if (!dmg_tiles_to_wide_cells(tiles, extents, cells, &search->result)) {
		return bounding_box(search, damaged_area);
	}
	return merge_result(search, budget, damaged_area);
}

size_t dmg_cover_max_input(struct dmg_budget budget) {
	const uint64_t share = (uint64_t)budget.max_boxes * INPUT_PER_BOX;
	return share < MAX_INPUT ? MAX_INPUT : share < SIZE_MAX ? (size_t)share : SIZE_MAX;
}

struct dmg_cover dmg_cover_dense_tiles(struct dmg_cover_search *search, struct dmg_sweep *sweep,
	const struct dmg_tiles *tiles, pixman_box32_t extents, struct dmg_budget budget) {
	const uint64_t damaged_area = dmg_tiles_area(tiles, extents);
	if (!dmg_tiles_to_fine_cells(tiles, extents, dmg_cover_max_input(budget) / 2, &search->cells)) {
		search->extents = dmg_tiles_snap(tiles, extents);
		return bounding_box(search, damaged_area);
	}
	return make_cover(
		dmg_cover_boxes(search, sweep, dmg_box_array_view(&search->cells), budget).boxes,
		damaged_area);
}

#include "region/cover.h"

enum {
	DEFAULT_MAX_BOXES = 32,
	/* Merging needs a choice, however small the budget. */
	MIN_CANDIDATES = 64,
	QUICKER_TO_MERGE = 128,
	MAX_BOXES_TO_READ_OUT = 512,
};

void dmg_cover_search_finish(struct dmg_cover_search *search) {
	free(search->result.items);
	free(search->pieces.items);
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

struct dmg_cover dmg_cover_boxes(
	struct dmg_cover_search *search, struct dmg_boxes boxes, struct dmg_budget budget) {
	budget = with_defaults(budget);
	const uint64_t damaged_area = dmg_clipped_area(boxes);
	if (boxes.count <= 1 || (boxes.count <= budget.max_boxes && budget.box_cost == 0)) {
		return (struct dmg_cover){boxes, damaged_area, 0};
	}
	pixman_box32_t extents = DMG_BOX_NOTHING;
	for (size_t i = 0; i < boxes.count; i++) {
		extents = dmg_box_join(extents, boxes.items[i]);
	}
	search->extents = extents;
	if (budget.max_boxes == 1 || dmg_box_area(extents) - damaged_area <= budget.box_cost) {
		return bounding_box(search, damaged_area);
	}

	struct dmg_budget first = {candidates(budget), budget.box_cost};
	first.max_boxes = budget.max_boxes > first.max_boxes ? budget.max_boxes : first.max_boxes;
	const bool prepared = boxes.count <= candidates(budget) || boxes.count <= QUICKER_TO_MERGE
		? copy_to_result(search, boxes)
		: dmg_cover_split(search, boxes, first);
	return prepared ? merge_result(search, budget, damaged_area)
					: bounding_box(search, damaged_area);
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
	if (!dmg_tiles_outline(tiles, extents, candidates(budget), &search->result)) {
		return bounding_box(search, damaged_area);
	}
	return merge_result(search, budget, damaged_area);
}

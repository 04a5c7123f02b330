/* Builds and searches a packed R-tree. */
#include "list/box_tree.h"

enum {
	FAN_OUT = 8
};

void dmg_box_tree_finish(struct dmg_box_tree *tree) {
	free(tree->leaves.items);
	free(tree->boxes.items);
}

void dmg_box_tree_trim(struct dmg_box_tree *tree) {
	DMG_TRIM_SCRATCH(&tree->leaves);
	DMG_TRIM_SCRATCH(&tree->boxes);
}

/* Moves each of 16 bits to four times its place. */
static uint64_t spread_bits(int32_t coordinate) {
	uint64_t bits = (uint64_t)dmg_min(dmg_max(coordinate, 0), UINT16_MAX);
	bits = (bits | bits << 24) & UINT64_C(0x000000ff000000ff);
	bits = (bits | bits << 12) & UINT64_C(0x000f000f000f000f);
	bits = (bits | bits << 6) & UINT64_C(0x0303030303030303);
	return (bits | bits << 3) & UINT64_C(0x1111111111111111);
}

/* All four edges count, so that a large box does not widen a node of small ones. */
static uint64_t morton_code(pixman_box32_t box) {
	return spread_bits(box.y1) << 3 | spread_bits(box.x1) << 2 | spread_bits(box.y2 - 1) << 1 |
		spread_bits(box.x2 - 1);
}

static size_t siblings_end(size_t first, size_t end) {
	return first + FAN_OUT < end ? first + FAN_OUT : end;
}

bool dmg_box_tree_build(struct dmg_box_tree *tree, struct dmg_boxes boxes) {
	if (boxes.count > INT32_MAX || !DMG_RESERVE(&tree->leaves, 2 * boxes.count) ||
		!DMG_RESERVE(
			&tree->boxes, boxes.count + boxes.count / (FAN_OUT - 1) + DMG_BOX_TREE_LEVELS)) {
		return false;
	}
	size_t count = 0;
	for (uint32_t i = 0; i < boxes.count; i++) {
		if (!dmg_box_is_empty(boxes.items[i])) {
			tree->leaves.items[count++] = (struct dmg_sort_item){morton_code(boxes.items[i]), i};
		}
	}
	dmg_sort(tree->leaves.items, count);
	pixman_box32_t *nodes = tree->boxes.items;
	for (size_t i = 0; i < count; i++) {
		nodes[i] = boxes.items[tree->leaves.items[i].value];
	}
	tree->levels = 1;
	tree->level_starts[1] = count;
	for (size_t start = 0, end = count; end - start > FAN_OUT; start = end, end = count) {
		for (size_t i = start; i < end; i += FAN_OUT) {
			nodes[count++] =
				dmg_boxes_extents((struct dmg_boxes){nodes + i, siblings_end(i, end) - i});
		}
		tree->level_starts[++tree->levels] = count;
	}
	return true;
}

/* Searches the siblings that begin at index `first` of their level. */
static bool search_level(
	const struct dmg_box_tree *tree, struct dmg_box_search *search, uint32_t level, size_t first) {
	const size_t start = tree->level_starts[level];
	const size_t end = siblings_end(first, tree->level_starts[level + 1] - start);
	if (search->steps < end - first) {
		return false;
	}
	search->steps -= end - first;
	for (size_t i = first; i < end; i++) {
		if (!dmg_box_overlaps(tree->boxes.items[start + i], search->box)) {
			continue;
		}
		const bool goes_on = level > 0
			? search_level(tree, search, level - 1, i * FAN_OUT)
			: search->visit != NULL && search->visit(search->context, tree->leaves.items[i].value);
		if (!goes_on) {
			return false;
		}
	}
	return true;
}

bool dmg_box_tree_search(const struct dmg_box_tree *tree, struct dmg_box_search *search) {
	return search_level(tree, search, tree->levels - 1, 0);
}

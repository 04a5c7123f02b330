/* Builds a tree by cutting the leaf that wastes most in two, then prunes cuts that do not pay. */
#include "accumulator/cover/split.h"

#include "accumulator/cover/cut.h"

struct dmg_split_node {
	struct dmg_box16 bounds;
	/* The damage that overlaps the bounds, in tree->boxes. It is not clipped to them. */
	size_t first, count;
	int32_t damaged_area;
	/* The index of the first of two children, or 0 for a leaf. */
	uint32_t children;
	/* The least area + box costs that the subtree offers. */
	uint64_t cost;
};

void dmg_split_tree_finish(struct dmg_split_tree *tree) {
	free(tree->nodes.items);
	free(tree->boxes.items);
	free(tree->heap.items);
}

void dmg_split_tree_trim(struct dmg_split_tree *tree) {
	DMG_TRIM_SCRATCH(&tree->nodes);
	DMG_TRIM_SCRATCH(&tree->boxes);
	DMG_TRIM_SCRATCH(&tree->heap);
}

bool dmg_split_tree_reserve(struct dmg_split_tree *tree, size_t boxes, size_t leaves) {
	return DMG_RESERVE(&tree->boxes, 4 * boxes) && DMG_RESERVE(&tree->nodes, 2 * leaves) &&
		DMG_RESERVE(&tree->heap, 2 * leaves);
}

static inline int16_t min16(int16_t a, int16_t b) {
	return (int16_t)(a < b ? a : b);
}

static inline struct dmg_box16 intersect(struct dmg_box16 a, struct dmg_box16 b) {
	return (struct dmg_box16){{min16(a.low[0], b.low[0]), min16(a.low[1], b.low[1])},
		{min16(a.high[0], b.high[0]), min16(a.high[1], b.high[1])}};
}

static int32_t area_inside(const struct dmg_box16 *boxes, const struct dmg_split_node *node) {
	int32_t area = 0;
	for (size_t i = node->first; i < node->first + node->count; i++) {
		area += dmg_box16_area(intersect(boxes[i], node->bounds));
	}
	return area;
}

/* Adds a node for those of the first `count` boxes that overlap `box`, if any. */
static bool add_root(struct dmg_split_tree *tree, size_t count, pixman_box32_t box) {
	if (!DMG_RESERVE(&tree->boxes, tree->boxes.count + count)) {
		return false;
	}
	struct dmg_box16 *const boxes = tree->boxes.items;
	const struct dmg_box16 clip = dmg_box16_from_box(box);
	struct dmg_split_node node = {.first = tree->boxes.count};
	const int16_t flipped_x2 = dmg_box16_flip(box.x2);
	const int16_t flipped_y2 = dmg_box16_flip(box.y2);
	size_t end = node.first;
	for (size_t i = 0; i < count; i++) {
		const bool overlaps = (boxes[i].high[0] > box.x1) & (boxes[i].high[1] > box.y1) &
			(boxes[i].low[0] > flipped_x2) & (boxes[i].low[1] > flipped_y2);
		boxes[end] = boxes[i];
		end += overlaps;
	}
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = node.first; i < end; i++) {
		extents = dmg_box_union(extents, dmg_box16_to_box(boxes[i]));
	}
	if (end > node.first) {
		node.count = end - node.first;
		node.bounds = intersect(dmg_box16_from_box(extents), clip);
		node.damaged_area = area_inside(boxes, &node);
		tree->boxes.count = end;
		tree->nodes.items[tree->nodes.count++] = node;
	}
	return true;
}

/* Gives the node two children. False if out of memory. */
static bool split_node(struct dmg_split_tree *tree, size_t index) {
	const struct dmg_split_node node = tree->nodes.items[index];
	if (!DMG_RESERVE(&tree->boxes, tree->boxes.count + node.count) ||
		!DMG_RESERVE(&tree->nodes, tree->nodes.count + 2)) {
		return false;
	}
	struct dmg_box16 *const boxes = tree->boxes.items;
	struct dmg_cut cut;
	dmg_cover_find_cut(
		&(struct dmg_cut_input){boxes + node.first, node.count, node.bounds, node.damaged_area},
		&cut);

	// The first child overwrites its parent's range.
	struct dmg_split_node before = {.bounds = cut.before, .first = node.first};
	struct dmg_split_node after = {.bounds = cut.after, .first = tree->boxes.count};
	const int16_t before_end = dmg_box16_flip(cut.before.high[cut.axis]);
	const int16_t after_start = dmg_box16_flip(cut.after.low[cut.axis]);
	for (size_t i = node.first; i < node.first + node.count; i++) {
		const bool is_before = boxes[i].low[cut.axis] > before_end;
		const bool is_after = boxes[i].high[cut.axis] > after_start;
		const struct dmg_box16 box = boxes[i];
		boxes[before.first + before.count] = boxes[after.first + after.count] = box;
		before.count += is_before;
		after.count += is_after;
	}
	tree->boxes.count += after.count;

	struct dmg_split_node *const children = tree->nodes.items + tree->nodes.count;
	children[0] = before;
	children[1] = after;
	// Measure the child with fewer boxes; the other has the rest.
	const size_t smaller = after.count < before.count;
	children[smaller].damaged_area = area_inside(boxes, &children[smaller]);
	children[1 - smaller].damaged_area = node.damaged_area - children[smaller].damaged_area;
	tree->nodes.items[index].children = (uint32_t)tree->nodes.count;
	tree->nodes.count += 2;
	return true;
}

/* A max-heap of waste << 32 | node. A leaf that wastes no more than a box costs stays out. */
static bool heap_push(struct dmg_split_tree *tree, size_t index, uint32_t box_cost) {
	const struct dmg_split_node *node = &tree->nodes.items[index];
	const uint64_t waste = (uint64_t)(dmg_box16_area(node->bounds) - node->damaged_area);
	if (waste <= box_cost) {
		return true;
	}
	if (!DMG_RESERVE(&tree->heap, tree->heap.count + 1)) {
		return false;
	}
	uint64_t *const heap = tree->heap.items;
	const uint64_t entry = waste << 32 | index;
	size_t at = tree->heap.count++;
	for (; at > 0 && heap[(at - 1) / 2] < entry; at = (at - 1) / 2) {
		heap[at] = heap[(at - 1) / 2];
	}
	heap[at] = entry;
	return true;
}

static size_t heap_pop(struct dmg_split_tree *tree) {
	uint64_t *const heap = tree->heap.items;
	const size_t top = (uint32_t)heap[0];
	const size_t count = --tree->heap.count;
	size_t at = 0;
	for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
		child += child + 1 < count && heap[child + 1] > heap[child];
		if (heap[child] <= heap[count]) {
			break;
		}
		heap[at] = heap[child];
	}
	heap[at] = heap[count];
	return top;
}

/* Children come after their parents, so a backward pass is bottom-up. */
static void prune(struct dmg_split_tree *tree, uint32_t box_cost) {
	struct dmg_split_node *const nodes = tree->nodes.items;
	for (size_t i = tree->nodes.count; i-- > 0;) {
		nodes[i].cost = (uint64_t)dmg_box16_area(nodes[i].bounds) + box_cost;
		const size_t children = nodes[i].children;
		if (children != 0 && nodes[children].cost + nodes[children + 1].cost < nodes[i].cost) {
			nodes[i].cost = nodes[children].cost + nodes[children + 1].cost;
		} else {
			nodes[i].children = 0;
		}
	}
}

/* Depth first, with the heap's memory as the stack. */
static bool list_leaves(struct dmg_split_tree *tree, size_t roots, struct dmg_box_array *out) {
	if (!DMG_RESERVE(out, tree->nodes.count) || !DMG_RESERVE(&tree->heap, tree->nodes.count)) {
		return false;
	}
	uint64_t *const stack = tree->heap.items;
	size_t depth = 0;
	for (; depth < roots; depth++) {
		stack[depth] = depth;
	}
	out->count = 0;
	while (depth > 0) {
		const struct dmg_split_node *node = &tree->nodes.items[stack[--depth]];
		if (node->children == 0) {
			out->items[out->count++] = dmg_box16_to_box(node->bounds);
		} else {
			stack[depth++] = node->children + 1;
			stack[depth++] = node->children;
		}
	}
	return true;
}

bool dmg_cover_split(struct dmg_split_tree *tree, struct dmg_boxes damage, struct dmg_boxes cover,
	struct dmg_budget budget, struct dmg_box_array *out) {
	tree->nodes.count = tree->heap.count = 0;
	const size_t old_capacity = tree->boxes.capacity;
	const size_t max_leaves = budget.max_boxes < damage.count ? budget.max_boxes : damage.count;
	if (!dmg_split_tree_reserve(tree, damage.count, max_leaves + cover.count) ||
		!DMG_RESERVE(out, 2 * (max_leaves + cover.count))) {
		return false;
	}
	for (size_t i = 0; i < damage.count; i++) {
		tree->boxes.items[i] = dmg_box16_from_box(damage.items[i]);
	}
	tree->boxes.count = damage.count;
	bool ok = true;
	for (size_t i = 0; ok && i < cover.count; i++) {
		ok = add_root(tree, damage.count, cover.items[i]);
	}
	const size_t roots = tree->nodes.count;
	for (size_t i = 0; ok && i < roots; i++) {
		ok = heap_push(tree, i, budget.box_cost);
	}
	for (size_t leaves = roots; ok && leaves < budget.max_boxes && tree->heap.count > 0; leaves++) {
		ok = split_node(tree, heap_pop(tree)) &&
			heap_push(tree, tree->nodes.count - 2, budget.box_cost) &&
			heap_push(tree, tree->nodes.count - 1, budget.box_cost);
	}
	DMG_RESTORE_HEADROOM(&tree->boxes, old_capacity);
	prune(tree, budget.box_cost);
	return ok && list_leaves(tree, roots, out);
}

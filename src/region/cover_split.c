/* Cuts the bounding box in two where that saves most, and then the most wasteful part again. */
#include "region/cover.h"

enum {
	BINS = 16
};

struct dmg_split_node {
	pixman_box32_t bounds;
	/* The damage inside, in search->pieces. */
	size_t first, count;
	uint64_t damaged_area;
	/* The index of the first of two children, or 0 for a leaf. */
	size_t children;
	/* The least area + box costs that the subtree offers. */
	uint64_t cost;
};

struct cut {
	bool is_horizontal;
	int32_t at;
	/* The two bounding boxes together. Ties go to the cut nearest the middle. */
	uint64_t area;
	int32_t imbalance;
};

/* Swaps the axes, so that one piece of code serves both kinds of cut. */
static inline pixman_box32_t turn(pixman_box32_t box, bool is_horizontal) {
	return is_horizontal ? (pixman_box32_t){box.y1, box.x1, box.y2, box.x2} : box;
}

static void consider(struct cut *best, struct cut cut, pixman_box32_t bounds, pixman_box32_t before,
	pixman_box32_t after) {
	if (cut.at <= bounds.x1 || cut.at >= bounds.x2 || dmg_box_is_empty(before) ||
		dmg_box_is_empty(after)) {
		return;
	}
	before.x2 = dmg_min(before.x2, cut.at);
	after.x1 = dmg_max(after.x1, cut.at);
	if (dmg_box_is_empty(before) || dmg_box_is_empty(after)) {
		return;
	}
	cut.area = dmg_box_area(before) + dmg_box_area(after);
	cut.imbalance = dmg_max(dmg_max(cut.at - bounds.x1, bounds.x2 - cut.at), bounds.y2 - bounds.y1);
	if (cut.area < best->area || (cut.area == best->area && cut.imbalance < best->imbalance)) {
		*best = cut;
	}
}

/*
 * Sorts the pieces' edges into bins and tries, for each bin, a cut at the first left edge from
 * there on and at the last right edge before. The areas are estimates to within a bin.
 */
static inline void find_cut(struct cut *best, const pixman_box32_t *pieces, size_t count,
	pixman_box32_t bounds, bool is_horizontal) {
	bounds = turn(bounds, is_horizontal);
	const int32_t scale = (BINS << 16) / (bounds.x2 - bounds.x1);
	pixman_box32_t starting[BINS];
	pixman_box32_t ending[BINS];
	for (size_t bin = 0; bin < BINS; bin++) {
		starting[bin] = ending[bin] = DMG_BOX_NOTHING;
	}
	for (size_t i = 0; i < count; i++) {
		const pixman_box32_t piece = turn(pieces[i], is_horizontal);
		const int32_t start = ((piece.x1 - bounds.x1) * scale) >> 16;
		const int32_t end = ((piece.x2 - 1 - bounds.x1) * scale) >> 16;
		starting[start] = dmg_box_join(starting[start], piece);
		ending[end] = dmg_box_join(ending[end], piece);
	}

	pixman_box32_t after[BINS + 1];
	int32_t next_start[BINS + 1];
	after[BINS] = DMG_BOX_NOTHING;
	next_start[BINS] = INT32_MAX;
	for (size_t bin = BINS; bin-- > 0;) {
		after[bin] = dmg_box_join(after[bin + 1], ending[bin]);
		next_start[bin] = dmg_min(next_start[bin + 1], starting[bin].x1);
	}
	pixman_box32_t before = DMG_BOX_NOTHING;
	for (size_t bin = 1; bin < BINS; bin++) {
		before = dmg_box_join(before, starting[bin - 1]);
		if (starting[bin].x1 != INT32_MAX) {
			consider(best, (struct cut){is_horizontal, next_start[bin], 0, 0}, bounds, before,
				after[bin]);
		}
		if (ending[bin - 1].x2 != INT32_MIN) {
			consider(best, (struct cut){is_horizontal, ending[bin - 1].x2, 0, 0}, bounds, before,
				after[bin]);
		}
	}
}

static void add_node(struct dmg_cover_search *search, size_t first) {
	struct dmg_split_node node = {.bounds = DMG_BOX_NOTHING, .first = first};
	node.count = search->pieces.count - first;
	for (size_t i = first; i < search->pieces.count; i++) {
		node.bounds = dmg_box_join(node.bounds, search->pieces.items[i]);
		node.damaged_area += dmg_box_area(search->pieces.items[i]);
	}
	search->nodes.items[search->nodes.count++] = node;
}

/* Appends what the parent has inside `side` as a new node. */
static void add_child(
	struct dmg_cover_search *search, const struct dmg_split_node *parent, pixman_box32_t side) {
	pixman_box32_t *const pieces = search->pieces.items;
	const size_t first = search->pieces.count;
	size_t count = first;
	for (size_t i = parent->first; i < parent->first + parent->count; i++) {
		const pixman_box32_t piece = dmg_box_intersect(pieces[i], side);
		pieces[count] = piece;
		count += (piece.x1 < piece.x2) & (piece.y1 < piece.y2);
	}
	search->pieces.count = count;
	add_node(search, first);
}

/* Gives the node two children. False if memory is short. */
static bool split_node(struct dmg_cover_search *search, size_t index) {
	const struct dmg_split_node node = search->nodes.items[index];
	if (!DMG_RESERVE(&search->pieces, search->pieces.count + 2 * node.count + 1) ||
		!DMG_RESERVE(&search->nodes, search->nodes.count + 2)) {
		return false;
	}
	// Halving the longer side is the last resort, and keeps a plateau from ending the search.
	const bool is_tall = node.bounds.y2 - node.bounds.y1 > node.bounds.x2 - node.bounds.x1;
	const pixman_box32_t along = turn(node.bounds, is_tall);
	struct cut cut = {is_tall, (along.x1 + along.x2) / 2, UINT64_MAX, 0};
	const struct cut halves = cut;
	find_cut(&cut, search->pieces.items + node.first, node.count, node.bounds, false);
	find_cut(&cut, search->pieces.items + node.first, node.count, node.bounds, true);
	// Peeling slivers off scattered damage would gain little and make the tree deep.
	const uint64_t area = dmg_box_area(node.bounds);
	if (cut.area > area - (area - node.damaged_area) / 16 && node.count > BINS) {
		cut = halves;
	}

	pixman_box32_t before = turn(node.bounds, cut.is_horizontal);
	pixman_box32_t after = before;
	before.x2 = after.x1 = cut.at;
	search->nodes.items[index].children = search->nodes.count;
	add_child(search, &node, turn(before, cut.is_horizontal));
	add_child(search, &node, turn(after, cut.is_horizontal));
	return true;
}

/* The queue is a heap of waste << 32 | node, with the greatest on top. */
static bool enqueue(struct dmg_cover_search *search, size_t index, uint32_t box_cost) {
	const struct dmg_split_node *node = &search->nodes.items[index];
	const uint64_t waste = dmg_box_area(node->bounds) - node->damaged_area;
	if (waste <= box_cost) {
		return true;
	}
	if (!DMG_RESERVE(&search->queue, search->queue.count + 1)) {
		return false;
	}
	uint64_t *const heap = search->queue.items;
	const uint64_t entry = waste << 32 | index;
	size_t at = search->queue.count++;
	for (; at > 0 && heap[(at - 1) / 2] < entry; at = (at - 1) / 2) {
		heap[at] = heap[(at - 1) / 2];
	}
	heap[at] = entry;
	return true;
}

static size_t dequeue(struct dmg_cover_search *search) {
	uint64_t *const heap = search->queue.items;
	const size_t top = (uint32_t)heap[0];
	const size_t count = --search->queue.count;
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

/* Undoes the cuts that do not pay for their boxes, and lists the leaves that remain. */
static bool collect_leaves(struct dmg_cover_search *search, uint32_t box_cost) {
	struct dmg_split_node *const nodes = search->nodes.items;
	for (size_t i = search->nodes.count; i-- > 0;) {
		nodes[i].cost = dmg_box_area(nodes[i].bounds) + box_cost;
		const size_t children = nodes[i].children;
		if (children != 0 && nodes[children].cost + nodes[children + 1].cost < nodes[i].cost) {
			nodes[i].cost = nodes[children].cost + nodes[children + 1].cost;
		} else {
			nodes[i].children = 0;
		}
	}
	if (!DMG_RESERVE(&search->result, search->nodes.count) ||
		!DMG_RESERVE(&search->queue, search->nodes.count)) {
		return false;
	}
	uint64_t *const stack = search->queue.items;
	size_t depth = 0;
	stack[depth++] = 0;
	search->result.count = 0;
	while (depth > 0) {
		const struct dmg_split_node *node = &nodes[stack[--depth]];
		if (node->children == 0) {
			search->result.items[search->result.count++] = node->bounds;
		} else {
			stack[depth++] = node->children + 1;
			stack[depth++] = node->children;
		}
	}
	return true;
}

bool dmg_cover_split(
	struct dmg_cover_search *search, struct dmg_boxes boxes, struct dmg_budget budget) {
	search->nodes.count = search->queue.count = 0;
	const size_t old_capacity = search->pieces.capacity;
	const size_t most_leaves = budget.max_boxes < boxes.count ? budget.max_boxes : boxes.count;
	if (!DMG_RESERVE(&search->pieces, boxes.count) ||
		!DMG_RESERVE(&search->nodes, 2 * most_leaves) ||
		!DMG_RESERVE(&search->queue, 2 * most_leaves)) {
		return false;
	}
	memcpy(search->pieces.items, boxes.items, boxes.count * sizeof(*boxes.items));
	search->pieces.count = boxes.count;
	add_node(search, 0);
	bool fits = enqueue(search, 0, budget.box_cost);
	for (size_t leaves = 1; fits && leaves < budget.max_boxes && search->queue.count > 0;
		 leaves++) {
		fits = split_node(search, dequeue(search)) &&
			enqueue(search, search->nodes.count - 2, budget.box_cost) &&
			enqueue(search, search->nodes.count - 1, budget.box_cost);
	}
	DMG_RENEW_SLACK(&search->pieces, old_capacity);
	return fits && collect_leaves(search, budget.box_cost);
}

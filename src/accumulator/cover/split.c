/* Cuts the most wasteful box in two where that saves most, again and again. */
#include "accumulator/cover/cover.h"

struct dmg_split_node {
	struct dmg_shard bounds;
	/* The damage that overlaps the bounds, in search->shards. It is not clipped to them. */
	size_t first, count;
	int32_t damaged_area;
	/* The index of the first of two children, or 0 for a leaf. */
	uint32_t children;
	/* The least area + box costs that the subtree offers. */
	uint64_t cost;
};

static inline int16_t nearer(int16_t a, int16_t b) {
	return (int16_t)(a < b ? a : b);
}

static inline struct dmg_shard clip(struct dmg_shard a, struct dmg_shard b) {
	return (struct dmg_shard){{nearer(a.low[0], b.low[0]), nearer(a.low[1], b.low[1])},
		{nearer(a.high[0], b.high[0]), nearer(a.high[1], b.high[1])}};
}

static int32_t area_inside(const struct dmg_shard *shards, const struct dmg_split_node *node) {
	int32_t area = 0;
	for (size_t i = node->first; i < node->first + node->count; i++) {
		area += dmg_shard_area(clip(shards[i], node->bounds));
	}
	return area;
}

/* Adds a node for what `box` holds of the first `count` shards, if anything. */
static bool add_root(struct dmg_cover_search *search, size_t count, pixman_box32_t box) {
	if (!DMG_RESERVE(&search->shards, search->shards.count + count)) {
		return false;
	}
	struct dmg_shard *const shards = search->shards.items;
	const struct dmg_shard outline = dmg_shard_from_box(box);
	struct dmg_split_node node = {.first = search->shards.count};
	const int16_t flipped_x2 = dmg_flip(box.x2);
	const int16_t flipped_y2 = dmg_flip(box.y2);
	size_t end = node.first;
	for (size_t i = 0; i < count; i++) {
		const bool overlaps = (shards[i].high[0] > box.x1) & (shards[i].high[1] > box.y1) &
			(shards[i].low[0] > flipped_x2) & (shards[i].low[1] > flipped_y2);
		shards[end] = shards[i];
		end += overlaps;
	}
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = node.first; i < end; i++) {
		extents = dmg_box_union(extents, dmg_shard_to_box(shards[i]));
	}
	if (end > node.first) {
		node.count = end - node.first;
		node.bounds = clip(dmg_shard_from_box(extents), outline);
		node.damaged_area = area_inside(shards, &node);
		search->shards.count = end;
		search->nodes.items[search->nodes.count++] = node;
	}
	return true;
}

/* Gives the node two children. False if memory is short. */
static bool split_node(struct dmg_cover_search *search, size_t index) {
	const struct dmg_split_node node = search->nodes.items[index];
	if (!DMG_RESERVE(&search->shards, search->shards.count + node.count) ||
		!DMG_RESERVE(&search->nodes, search->nodes.count + 2)) {
		return false;
	}
	struct dmg_shard *const shards = search->shards.items;
	struct dmg_cut cut;
	dmg_cover_find_cut(
		&(struct dmg_shards){shards + node.first, node.count, node.bounds, node.damaged_area},
		&cut);

	// The first child takes its parent's room.
	struct dmg_split_node before = {.bounds = cut.before, .first = node.first};
	struct dmg_split_node after = {.bounds = cut.after, .first = search->shards.count};
	const int16_t before_end = dmg_flip(cut.before.high[cut.axis]);
	const int16_t after_start = dmg_flip(cut.after.low[cut.axis]);
	for (size_t i = node.first; i < node.first + node.count; i++) {
		const bool is_before = shards[i].low[cut.axis] > before_end;
		const bool is_after = shards[i].high[cut.axis] > after_start;
		const struct dmg_shard shard = shards[i];
		shards[before.first + before.count] = shards[after.first + after.count] = shard;
		before.count += is_before;
		after.count += is_after;
	}
	search->shards.count += after.count;

	struct dmg_split_node *const children = search->nodes.items + search->nodes.count;
	children[0] = before;
	children[1] = after;
	const size_t smaller = after.count < before.count;
	children[smaller].damaged_area = area_inside(shards, &children[smaller]);
	children[1 - smaller].damaged_area = node.damaged_area - children[smaller].damaged_area;
	search->nodes.items[index].children = (uint32_t)search->nodes.count;
	search->nodes.count += 2;
	return true;
}

/* The queue is a heap of waste << 32 | node, with the greatest on top. */
static bool enqueue(struct dmg_cover_search *search, size_t index, uint32_t box_cost) {
	const struct dmg_split_node *node = &search->nodes.items[index];
	const uint64_t waste = (uint64_t)(dmg_shard_area(node->bounds) - node->damaged_area);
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
static bool collect_leaves(struct dmg_cover_search *search, size_t roots, uint32_t box_cost) {
	struct dmg_split_node *const nodes = search->nodes.items;
	for (size_t i = search->nodes.count; i-- > 0;) {
		nodes[i].cost = (uint64_t)dmg_shard_area(nodes[i].bounds) + box_cost;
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
	for (; depth < roots; depth++) {
		stack[depth] = depth;
	}
	search->result.count = 0;
	while (depth > 0) {
		const struct dmg_split_node *node = &nodes[stack[--depth]];
		if (node->children == 0) {
			search->result.items[search->result.count++] = dmg_shard_to_box(node->bounds);
		} else {
			stack[depth++] = node->children + 1;
			stack[depth++] = node->children;
		}
	}
	return true;
}

bool dmg_cover_split_reserve(struct dmg_cover_search *search, size_t boxes, size_t leaves) {
	return DMG_RESERVE(&search->shards, 4 * boxes) && DMG_RESERVE(&search->nodes, 2 * leaves) &&
		DMG_RESERVE(&search->queue, 2 * leaves) && DMG_RESERVE(&search->result, 2 * leaves);
}

bool dmg_cover_split(struct dmg_cover_search *search, struct dmg_boxes damage,
	struct dmg_boxes cover, struct dmg_budget budget) {
	search->nodes.count = search->queue.count = 0;
	const size_t old_capacity = search->shards.capacity;
	const size_t most_leaves = budget.max_boxes < damage.count ? budget.max_boxes : damage.count;
	if (!dmg_cover_split_reserve(search, damage.count, most_leaves + cover.count)) {
		return false;
	}
	for (size_t i = 0; i < damage.count; i++) {
		search->shards.items[i] = dmg_shard_from_box(damage.items[i]);
	}
	search->shards.count = damage.count;
	bool fits = true;
	for (size_t i = 0; fits && i < cover.count; i++) {
		fits = add_root(search, damage.count, cover.items[i]);
	}
	const size_t roots = search->nodes.count;
	for (size_t i = 0; fits && i < roots; i++) {
		fits = enqueue(search, i, budget.box_cost);
	}
	for (size_t leaves = roots; fits && leaves < budget.max_boxes && search->queue.count > 0;
		 leaves++) {
		fits = split_node(search, dequeue(search)) &&
			enqueue(search, search->nodes.count - 2, budget.box_cost) &&
			enqueue(search, search->nodes.count - 1, budget.box_cost);
	}
	DMG_RESTORE_HEADROOM(&search->shards, old_capacity);
	return fits && collect_leaves(search, roots, budget.box_cost);
}

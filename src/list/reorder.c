/* Finds the runs, and then the items, that are out of order. */
#include "list/reorder.h"

enum {
	/*
	 * An item's search may take STEPS_PER_SEARCH comparisons, and more from a pool that all share,
	 * so that a few large items can cross all the others. If it runs out, its box is damaged.
	 */
	STEPS_PER_SEARCH = 1024,
	POOL_STEPS_PER_ITEM = 32,
	MIN_POOL_STEPS = 1 << 18,
	/* For adding an overlap to the accumulator. */
	STEPS_PER_OVERLAP = 16,
};

#define NO_ITEM UINT32_MAX

struct dmg_run_order {
	/* The old positions of its items are from `low` up to, and without, `high`. */
	uint32_t low, high;
	bool is_out_of_order;
};

struct dmg_paired_item {
	uint32_t old_position;
	/* The item before it in its increasing subsequence. */
	uint32_t previous;
};

void dmg_reorder_finish(struct dmg_reorder *reorder) {
	free(reorder->runs.items);
	free(reorder->items.items);
	free(reorder->boxes.items);
	free(reorder->tails.items);
	dmg_box_tree_finish(&reorder->tree);
}

void dmg_reorder_trim(struct dmg_reorder *reorder) {
	DMG_TRIM_SCRATCH(&reorder->runs);
	DMG_TRIM_SCRATCH(&reorder->items);
	DMG_TRIM_SCRATCH(&reorder->boxes);
	DMG_TRIM_SCRATCH(&reorder->tails);
	dmg_box_tree_trim(&reorder->tree);
}

static uint32_t old_position(const struct dmg_store *store, const struct dmg_match *match,
	const struct dmg_run *run, uint32_t index) {
	return run->is_kept ? run->old_position + index
						: match->old_positions.items[run->first - store->first_new + index];
}

static struct dmg_run_order order_within(
	const struct dmg_store *store, const struct dmg_match *match, const struct dmg_run *run) {
	if (run->is_kept && run->count > 0) {
		return (struct dmg_run_order){run->old_position, run->old_position + run->count, false};
	}
	struct dmg_run_order order = {.low = DMG_NO_POSITION};
	for (uint32_t i = 0; i < run->count; i++) {
		const uint32_t position = old_position(store, match, run, i);
		if (position != DMG_NO_POSITION) {
			order.is_out_of_order |= position < order.high;
			order.low = position < order.low ? position : order.low;
			order.high = position >= order.high ? position + 1 : order.high;
		}
	}
	return order;
}

/* Marks each run with an item that changed places with any other. Returns how many they hold. */
static size_t mark_runs(
	struct dmg_reorder *reorder, const struct dmg_store *store, const struct dmg_match *match) {
	const struct dmg_run *runs = store->next.runs.items;
	uint32_t high = 0, low = DMG_NO_POSITION;
	for (size_t i = 0; i < store->next.runs.count; i++) {
		struct dmg_run_order *order = &reorder->runs.items[i];
		*order = order_within(store, match, &runs[i]);
		order->is_out_of_order |= order->low < high;
		high = order->high > high ? order->high : high;
	}
	size_t items = 0;
	for (size_t i = store->next.runs.count; i-- > 0;) {
		struct dmg_run_order *order = &reorder->runs.items[i];
		order->is_out_of_order |= order->high > low;
		low = order->low < low ? order->low : low;
		items += order->is_out_of_order ? runs[i].count : 0;
	}
	return items;
}

static void list_items(struct dmg_reorder *reorder, const struct dmg_store *store,
	const struct dmg_match *match, const struct dmg_list_damage *damage) {
	size_t count = 0;
	for (size_t i = 0; i < store->next.runs.count; i++) {
		const struct dmg_run *run = &store->next.runs.items[i];
		for (uint32_t j = 0; reorder->runs.items[i].is_out_of_order && j < run->count; j++) {
			const uint32_t position = old_position(store, match, run, j);
			const pixman_box32_t box = store->items.items[run->first + j].box;
			if (position != DMG_NO_POSITION && !dmg_list_damage_holds(damage, box)) {
				reorder->items.items[count].old_position = position;
				reorder->boxes.items[count++] = box;
			}
		}
	}
	reorder->items.count = reorder->boxes.count = count;
}

/* Patience sorting. Returns the length of the longest, whose last item is the last of the tails. */
static size_t find_increasing_subsequence(struct dmg_reorder *reorder) {
	struct dmg_paired_item *items = reorder->items.items;
	uint32_t *tails = reorder->tails.items;
	size_t length = 0;
	for (uint32_t i = 0; i < reorder->items.count; i++) {
		size_t low = 0, high = length;
		while (low < high) {
			const size_t middle = (low + high) / 2;
			if (items[tails[middle]].old_position < items[i].old_position) {
				low = middle + 1;
			} else {
				high = middle;
			}
		}
		items[i].previous = low > 0 ? tails[low - 1] : NO_ITEM;
		tails[low] = i;
		length += low == length;
	}
	return length;
}

struct moved_item {
	const struct dmg_reorder *reorder;
	struct dmg_list_damage *damage;
	uint32_t index;
	struct dmg_box_search search;
};

/* Ends the search if the other item covers all of the moved one, or the steps run out. */
static bool damage_overlap(void *context, uint32_t other) {
	struct moved_item *moved = context;
	const struct dmg_paired_item *items = moved->reorder->items.items;
	const pixman_box32_t *boxes = moved->reorder->boxes.items;
	if ((other < moved->index) == (items[other].old_position < items[moved->index].old_position)) {
		return true;
	}
	if (dmg_box_contains(boxes[other], boxes[moved->index]) ||
		moved->search.steps < STEPS_PER_OVERLAP) {
		return false;
	}
	moved->search.steps -= STEPS_PER_OVERLAP;
	dmg_list_damage_add(moved->damage, dmg_box_intersect(boxes[other], boxes[moved->index]));
	return true;
}

/* `unmoved` is the last item of the increasing subsequence. */
static void damage_overlaps(
	const struct dmg_reorder *reorder, uint32_t unmoved, struct dmg_list_damage *damage) {
	size_t pool = MIN_POOL_STEPS + POOL_STEPS_PER_ITEM * reorder->items.count;
	for (uint32_t i = (uint32_t)reorder->items.count; i-- > 0;) {
		const pixman_box32_t box = reorder->boxes.items[i];
		if (i == unmoved) {
			unmoved = reorder->items.items[i].previous;
		} else if (!dmg_list_damage_holds(damage, box)) {
			struct moved_item moved = {
				reorder, damage, i, {box, damage_overlap, &moved, pool + STEPS_PER_SEARCH}};
			if (!dmg_box_tree_search(&reorder->tree, &moved.search)) {
				dmg_list_damage_add(damage, box);
			}
			pool = moved.search.steps < pool ? moved.search.steps : pool;
		}
	}
}

bool dmg_reorder_damage(struct dmg_reorder *reorder, const struct dmg_store *store,
	const struct dmg_match *match, struct dmg_list_damage *damage) {
	if (!DMG_RESERVE(&reorder->runs, store->next.runs.count)) {
		return false;
	}
	const size_t count = mark_runs(reorder, store, match);
	if (!DMG_RESERVE(&reorder->items, count) || !DMG_RESERVE(&reorder->boxes, count) ||
		!DMG_RESERVE(&reorder->tails, count)) {
		return false;
	}
	list_items(reorder, store, match, damage);
	const size_t length = find_increasing_subsequence(reorder);
	if (length == reorder->items.count) {
		return true;
	}
	if (!dmg_box_tree_build(&reorder->tree, dmg_box_array_view(&reorder->boxes))) {
		return false;
	}
	damage_overlaps(reorder, reorder->tails.items[length - 1], damage);
	return true;
}

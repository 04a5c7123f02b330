/* Walks the last frame in paint order, and tests each block and then its items. */
#include "list/query.h"

void dmg_query_finish(struct dmg_query *query) {
	free(query->tags.items);
	free(query->ranges.items);
	free(query->found.items);
	dmg_box_tree_finish(&query->tree);
	free(query->seen_tags.items);
}

void dmg_query_trim(struct dmg_query *query) {
	DMG_TRIM_SCRATCH(&query->tags);
	DMG_TRIM_SCRATCH(&query->ranges);
	DMG_TRIM_SCRATCH(&query->found);
	dmg_box_tree_trim(&query->tree);
	DMG_TRIM_SCRATCH(&query->seen_tags);
}

/* Without a tree, the extents are the only box. */
static bool touches(pixman_box32_t extents, const struct dmg_box_tree *tree, pixman_box32_t box) {
	return dmg_box_overlaps(extents, box) &&
		(tree == NULL ||
			!dmg_box_tree_search(tree, &(struct dmg_box_search){.box = box, .steps = SIZE_MAX}));
}

/* Here and below, reserving for every item keeps a frame that finds more from allocating. */
static bool find_items(struct dmg_query *query, const struct dmg_store *store,
	pixman_box32_t extents, const struct dmg_box_tree *tree) {
	if (!DMG_RESERVE(&query->found, store->last.item_count)) {
		return false;
	}
	size_t count = 0;
	for (size_t i = 0; i < store->last.runs.count; i++) {
		const struct dmg_run *run = &store->last.runs.items[i];
		const uint32_t run_end = run->first + run->count;
		for (uint32_t at = run->first, end; at < run_end; at = end) {
			end = (at / DMG_BLOCK_ITEMS + 1) * DMG_BLOCK_ITEMS;
			end = end < run_end ? end : run_end;
			if (!touches(extents, tree, store->blocks.items[at / DMG_BLOCK_ITEMS])) {
				continue;
			}
			for (; at < end; at++) {
				query->found.items[count] = at;
				count += touches(extents, tree, store->items.items[at].box);
			}
		}
	}
	query->found.count = count;
	return true;
}

bool dmg_query_tags(
	struct dmg_query *query, const struct dmg_store *store, struct dmg_boxes boxes) {
	if (!DMG_RESERVE(&query->tags, store->last.item_count) ||
		!dmg_id_table_reserve(&query->seen_tags, store->last.item_count) ||
		!dmg_box_tree_build(&query->tree, boxes) ||
		!find_items(
			query, store, dmg_boxes_extents(boxes), boxes.count > 1 ? &query->tree : NULL) ||
		!dmg_id_table_reset(&query->seen_tags, query->found.count)) {
		return false;
	}
	query->tags.count = 0;
	for (size_t i = 0; i < query->found.count; i++) {
		const uint64_t tag = store->items.items[query->found.items[i]].tag;
		uint32_t *seen = dmg_id_table_find(&query->seen_tags, tag);
		if (*seen == 0) {
			*seen = 1;
			query->tags.items[query->tags.count++] = tag;
		}
	}
	return true;
}

bool dmg_query_ranges(struct dmg_query *query, const struct dmg_store *store, pixman_box32_t box) {
	if (!DMG_RESERVE(&query->ranges, store->last.item_count) ||
		!find_items(query, store, box, NULL)) {
		return false;
	}
	struct dmg_index_range *ranges = query->ranges.items;
	size_t count = 0;
	uint32_t listed = UINT32_MAX;
	for (size_t i = 0; i < query->found.count; i++) {
		const struct dmg_stored_item *item = &store->items.items[query->found.items[i]];
		const uint32_t first_strip = query->found.items[i] - item->strip;
		if (first_strip == listed) {
			continue;
		}
		const uint32_t before = first_strip - 1;
		const bool extends =
			item->continues_mesh && before - store->items.items[before].strip == listed;
		listed = first_strip;
		if (extends) {
			ranges[count - 1].count += item->index_count;
		} else {
			ranges[count++] =
				(struct dmg_index_range){item->tag, item->first_index, item->index_count};
		}
	}
	query->ranges.count = count;
	return true;
}

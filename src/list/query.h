/* Finds the items of the last frame that touch some boxes. */
#ifndef DMG_LIST_QUERY_H
#define DMG_LIST_QUERY_H

#include "list/box_tree.h"
#include "list/store.h"

/* Starts as zeroes. */
struct dmg_query {
	DMG_ARRAY(uint64_t) tags;
	DMG_ARRAY(struct dmg_index_range) ranges;
	/* The items that were found, in paint order. */
	DMG_ARRAY(uint32_t) found;
	/* Of the boxes that were asked about. */
	struct dmg_box_tree tree;
	struct dmg_id_table seen_tags;
};

void dmg_query_finish(struct dmg_query *query);

void dmg_query_trim(struct dmg_query *query);

/* Each fills its array, or returns false if out of memory. */
bool dmg_query_tags(struct dmg_query *query, const struct dmg_store *store, struct dmg_boxes boxes);
bool dmg_query_ranges(struct dmg_query *query, const struct dmg_store *store, pixman_box32_t box);

#endif

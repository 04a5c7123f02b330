/*
 * The first half of the diff: pairs the items of the last frame with equal ones of the next, and
 * damages those that are left over. Kept groups take no part.
 *
 * Among equal items, the first pairs with the first, the second with the second, and so on. That
 * loses nothing. If their number has changed, their box is damaged whichever are paired. If it has
 * not, any other pairing would only add a reordering.
 */
#ifndef DMG_LIST_MATCH_H
#define DMG_LIST_MATCH_H

#include "list/damage.h"
#include "list/store.h"

#define DMG_NO_POSITION UINT32_MAX

struct dmg_old_item {
	uint32_t item;
	/* In the last frame, or DMG_NO_POSITION once it is paired. */
	uint32_t position;
	/* The next with the same hash, as a value of `by_hash`. */
	uint32_t next;
};

/* Starts as zeroes. */
struct dmg_match {
	/* The result: for each item from first_new on, its partner's position or DMG_NO_POSITION. */
	DMG_ARRAY(uint32_t) old_positions;
	DMG_ARRAY(struct dmg_old_item) old;
	/* The index in `old`, plus one, of the first unpaired item with a hash. */
	struct dmg_id_table by_hash;
};

/* What the common prefix and suffix leave: both begin at `first`. New items count from first_new.
 */
struct dmg_match_middle {
	uint32_t first, old_end, new_end;
};

void dmg_match_finish(struct dmg_match *match);

void dmg_match_trim(struct dmg_match *match);

/* Returns false if out of memory. It stops, with no result, once everything is damaged. */
bool dmg_match_items(
	struct dmg_match *match, const struct dmg_store *store, struct dmg_list_damage *damage);

#endif

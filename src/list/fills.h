/*
 * A fill is a large rectangle of one colour, from a mesh with has_flat_fills. One that has moved or
 * been resized still draws the same where it lay before, so it can pair, and damage only its edges.
 */
#ifndef DMG_LIST_FILLS_H
#define DMG_LIST_FILLS_H

#include "list/match.h"

/*
 * Pairs new fills that equal no old item with old ones that they overlap, and damages those that
 * are left. The fills that are equal must have been paired.
 */
void dmg_fills_pair(struct dmg_match *match, const struct dmg_store *store,
	struct dmg_match_middle middle, struct dmg_list_damage *damage);

#endif

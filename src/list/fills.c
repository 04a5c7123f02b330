#include "list/fills.h"

enum {
	/* Old fills past these are damaged whole. */
	MAX_CANDIDATES = 128
};

static bool draw_alike(const struct dmg_store *store, const struct dmg_stored_item *a,
	const struct dmg_stored_item *b) {
	const uint8_t *bytes = store->bytes.items;
	return a->texture == b->texture && a->byte_count == b->byte_count &&
		memcmp(bytes + a->first_byte, bytes + b->first_byte,
			a->byte_count - DMG_FILL_CORNER_BYTES) == 0;
}

/* Pixels on the edge of a box may be partly covered. */
static void damage_difference(struct dmg_list_damage *damage, pixman_box32_t a, pixman_box32_t b) {
	const pixman_box32_t inside = dmg_box_grow(dmg_box_intersect(a, b), -1);
	pixman_box32_t parts[8];
	size_t count = dmg_box_subtract(parts, a, inside);
	count += dmg_box_subtract(parts + count, b, inside);
	for (size_t i = 0; i < count; i++) {
		dmg_list_damage_add(damage, parts[i]);
	}
}

/* Returns the position of the candidate that it paired with, or DMG_NO_POSITION. */
static uint32_t pair_fill(const struct dmg_store *store, const struct dmg_stored_item *fill,
	struct dmg_old_item *const *candidates, size_t count, struct dmg_list_damage *damage) {
	for (size_t i = 0; i < count; i++) {
		const struct dmg_stored_item *old = &store->items.items[candidates[i]->item];
		const uint32_t position = candidates[i]->position;
		if (position != DMG_NO_POSITION && dmg_box_overlaps(old->box, fill->box) &&
			draw_alike(store, old, fill)) {
			candidates[i]->position = DMG_NO_POSITION;
			damage_difference(damage, old->box, fill->box);
			return position;
		}
	}
	dmg_list_damage_add(damage, fill->box);
	return DMG_NO_POSITION;
}

void dmg_fills_pair(struct dmg_match *match, const struct dmg_store *store,
	struct dmg_match_middle middle, struct dmg_list_damage *damage) {
	struct dmg_old_item *candidates[MAX_CANDIDATES];
	size_t count = 0;
	for (uint32_t i = middle.first; i < middle.old_end && count < MAX_CANDIDATES; i++) {
		struct dmg_old_item *old = &match->old.items[i];
		if (old->position != DMG_NO_POSITION && store->items.items[old->item].is_fill) {
			candidates[count++] = old;
		}
	}
	for (uint32_t i = middle.first; i < middle.new_end; i++) {
		const struct dmg_stored_item *item = &store->items.items[store->first_new + i];
		if (item->is_fill && match->old_positions.items[i] == DMG_NO_POSITION) {
			match->old_positions.items[i] = pair_fill(store, item, candidates, count, damage);
		}
	}
}

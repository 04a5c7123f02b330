/* Pairs the common prefix and suffix directly, and the items between them by hash. */
#include "list/match.h"

#include "list/fills.h"

/* Not zero, which would free the slot and hide the hashes that were probed past it. */
#define END_OF_CHAIN UINT32_MAX

void dmg_match_finish(struct dmg_match *match) {
	free(match->old_positions.items);
	free(match->old.items);
	free(match->by_hash.items);
}

void dmg_match_trim(struct dmg_match *match) {
	DMG_TRIM_SCRATCH(&match->old_positions);
	DMG_TRIM_SCRATCH(&match->old);
	DMG_TRIM_SCRATCH(&match->by_hash);
}

static bool items_equal(const struct dmg_store *store, size_t first, size_t second) {
	const struct dmg_stored_item *a = &store->items.items[first], *b = &store->items.items[second];
	const uint8_t *bytes = store->bytes.items;
	return dmg_box_equal(a->box, b->box) && a->texture == b->texture &&
		a->index_count == b->index_count && a->always_changes == b->always_changes &&
		a->is_fill == b->is_fill && a->byte_count == b->byte_count &&
		memcmp(bytes + a->first_byte, bytes + b->first_byte, a->byte_count) == 0;
}

static uint64_t hash_word(uint64_t hash, uint64_t word) {
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

static uint64_t hash_item(const struct dmg_store *store, size_t index) {
	const struct dmg_stored_item *item = &store->items.items[index];
	uint64_t words[2];
	memcpy(words, &item->box, sizeof(words));
	uint64_t hash = hash_word(
		item->byte_count, (uint64_t)item->index_count << 32 | (uint64_t)item->always_changes << 40);
	hash = hash_word(hash_word(hash_word(hash, item->texture), words[0]), words[1]);
	const uint8_t *bytes = store->bytes.items + item->first_byte;
	size_t left = item->byte_count;
	for (uint64_t word; left >= sizeof(word); left -= sizeof(word), bytes += sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		hash = hash_word(hash, word);
	}
	uint64_t tail = 0;
	while (left > 0) {
		tail = tail << 8 | bytes[--left];
	}
	return hash_word(hash, tail);
}

/* Reserves for the whole frame, so that a frame in which more changes does not allocate. */
static bool list_old_items(struct dmg_match *match, const struct dmg_store *store) {
	const struct dmg_list_frame *last = &store->last;
	const size_t most =
		last->item_count > store->next.item_count ? last->item_count : store->next.item_count;
	if (!DMG_RESERVE(&match->old, most) || !DMG_RESERVE(&match->old_positions, most) ||
		!dmg_id_table_reserve(&match->by_hash, most)) {
		return false;
	}
	match->old.count = 0;
	for (size_t i = 0; i < last->runs.count; i++) {
		const struct dmg_run *run = &last->runs.items[i];
		for (uint32_t j = 0; !run->is_kept && j < run->count; j++) {
			match->old.items[match->old.count++] =
				(struct dmg_old_item){.item = run->first + j, .position = run->position + j};
		}
	}
	return true;
}

static bool try_pair(struct dmg_match *match, const struct dmg_store *store, uint32_t old_index,
	uint32_t new_index) {
	struct dmg_old_item *old = &match->old.items[old_index];
	if (!items_equal(store, old->item, store->first_new + new_index)) {
		return false;
	}
	match->old_positions.items[new_index] = old->position;
	old->position = DMG_NO_POSITION;
	return true;
}

static struct dmg_match_middle pair_ends(struct dmg_match *match, const struct dmg_store *store) {
	struct dmg_match_middle middle = {
		.old_end = (uint32_t)match->old.count,
		.new_end = (uint32_t)store->items.count - store->first_new,
	};
	while (middle.first < middle.old_end && middle.first < middle.new_end &&
		try_pair(match, store, middle.first, middle.first)) {
		middle.first++;
	}
	while (middle.first < middle.old_end && middle.first < middle.new_end &&
		try_pair(match, store, middle.old_end - 1, middle.new_end - 1)) {
		middle.old_end--;
		middle.new_end--;
	}
	return middle;
}

/* Only one candidate is tried, so a collision of hashes costs damage and not time. */
static bool pair_by_hash(
	struct dmg_match *match, const struct dmg_store *store, uint32_t new_index) {
	const struct dmg_old_item *old = match->old.items;
	uint32_t *head =
		dmg_id_table_find(&match->by_hash, hash_item(store, store->first_new + new_index));
	if (*head != 0 && *head != END_OF_CHAIN && try_pair(match, store, *head - 1, new_index)) {
		*head = old[*head - 1].next;
		return true;
	}
	match->old_positions.items[new_index] = DMG_NO_POSITION;
	return false;
}

bool dmg_match_items(
	struct dmg_match *match, const struct dmg_store *store, struct dmg_list_damage *damage) {
	if (!list_old_items(match, store)) {
		return false;
	}
	if (dmg_list_damage_is_full(damage)) {
		return true;
	}
	const struct dmg_match_middle middle = pair_ends(match, store);
	if (!dmg_id_table_reset(&match->by_hash, middle.old_end - middle.first)) {
		return false;
	}
	struct dmg_old_item *old = match->old.items;
	for (uint32_t i = middle.old_end; i-- > middle.first;) {
		uint32_t *head = dmg_id_table_find(&match->by_hash, hash_item(store, old[i].item));
		old[i].next = *head != 0 ? *head : END_OF_CHAIN;
		*head = i + 1;
	}
	// Fills go first: one that is damaged whole holds many other items.
	const struct dmg_stored_item *items = store->items.items + store->first_new;
	bool has_unpaired_fill = false;
	for (uint32_t i = middle.first; i < middle.new_end; i++) {
		has_unpaired_fill |= items[i].is_fill && !pair_by_hash(match, store, i);
	}
	if (has_unpaired_fill) {
		dmg_fills_pair(match, store, middle, damage);
	}
	for (uint32_t i = middle.first; i < middle.new_end && !dmg_list_damage_is_full(damage); i++) {
		if (!items[i].is_fill && !pair_by_hash(match, store, i)) {
			dmg_list_damage_add(damage, items[i].box);
		}
	}
	for (uint32_t i = middle.first; i < middle.old_end; i++) {
		if (old[i].position != DMG_NO_POSITION) {
			dmg_list_damage_add(damage, store->items.items[old[i].item].box);
		}
	}
	return true;
}

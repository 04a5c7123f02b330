/* A hash table from 64-bit ids to numbers. It is sized before each use, and never removes an id. */
#ifndef DMG_LIST_ID_TABLE_H
#define DMG_LIST_ID_TABLE_H

#include "base/array.h"

struct dmg_id_slot {
	uint64_t id;
	/* Zero if the slot is free. */
	uint32_t value;
};

struct dmg_id_table {
	DMG_ARRAY_MEMBERS(struct dmg_id_slot);
};

/* Allocates for this many ids, without touching the memory. */
bool dmg_id_table_reserve(struct dmg_id_table *table, size_t ids);

/* Empties the table, and sizes it for this many ids. */
bool dmg_id_table_reset(struct dmg_id_table *table, size_t ids);

/* Its high bits are the best mixed. */
static inline uint64_t dmg_id_hash(uint64_t id) {
	const uint64_t product = id * UINT64_C(0x9e3779b97f4a7c15);
	return (product ^ product >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* Returns the id's value, which is zero if it is absent. Storing any other value inserts it. */
static inline uint32_t *dmg_id_table_find(struct dmg_id_table *table, uint64_t id) {
	size_t at = (size_t)((dmg_id_hash(id) >> 32) * table->count >> 32);
	while (table->items[at].value != 0 && table->items[at].id != id) {
		at = at + 1 == table->count ? 0 : at + 1;
	}
	table->items[at].id = id;
	return &table->items[at].value;
}

#endif

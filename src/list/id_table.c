/* Sizes a hash table with linear probing. */
#include "list/id_table.h"

/* More than half stay free, so probes are short and always end. */
static size_t slots_for(size_t ids) {
	return 2 * ids + 1;
}

bool dmg_id_table_reserve(struct dmg_id_table *table, size_t ids) {
	return DMG_RESERVE(table, slots_for(ids));
}

bool dmg_id_table_reset(struct dmg_id_table *table, size_t ids) {
	if (!dmg_id_table_reserve(table, ids)) {
		return false;
	}
	table->count = slots_for(ids);
	memset(table->items, 0, table->count * sizeof(*table->items));
	return true;
}

/* A chained hash table over a pool of entries with generational handles. */
#include "hash_table.h"

enum {
	BLOCK_ENTRIES = 64
};

static const dmg_atlas_slot_id one_generation = UINT64_C(1) << 32;

void dmg_hash_table_finish(struct dmg_hash_table *table) {
	for (size_t i = 0; i < table->blocks.count; i++) {
		free(table->blocks.items[i]);
	}
	free(table->blocks.items);
	free(table->buckets);
}

/* Keys are often counters or addresses, so every bit must affect the bucket index. */
static struct dmg_entry **bucket_of(const struct dmg_hash_table *table, uint64_t key) {
	const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
	key = (key ^ key >> 32) * golden_ratio;
	key = (key ^ key >> 32) * golden_ratio;
	return &table->buckets[(size_t)(key >> 32) & (table->bucket_count - 1)];
}

static void push(struct dmg_entry **list, struct dmg_entry *entry) {
	entry->next = *list;
	*list = entry;
}

struct dmg_entry *dmg_hash_table_lookup(const struct dmg_hash_table *table, uint64_t key) {
	struct dmg_entry *entry = table->bucket_count == 0 ? NULL : *bucket_of(table, key);
	while (entry != NULL && entry->key != key) {
		entry = entry->next;
	}
	return entry;
}

struct dmg_entry *dmg_hash_table_resolve(const struct dmg_hash_table *table, dmg_atlas_slot_id id) {
	const uint32_t index = (uint32_t)id;
	if ((id & one_generation) == 0 || index / BLOCK_ENTRIES >= table->blocks.count) {
		return NULL;
	}
	struct dmg_entry *entry = &table->blocks.items[index / BLOCK_ENTRIES][index % BLOCK_ENTRIES];
	return entry->slot.id == id ? entry : NULL;
}

static bool grow_buckets(struct dmg_hash_table *table) {
	struct dmg_entry **old = table->buckets;
	const size_t old_count = table->bucket_count;
	const size_t count = old_count == 0 ? 2 * BLOCK_ENTRIES : 2 * old_count;
	struct dmg_entry **buckets = calloc(count, sizeof(*buckets));
	if (buckets == NULL) {
		return false;
	}
	table->buckets = buckets;
	table->bucket_count = count;
	for (size_t i = 0; i < old_count; i++) {
		while (old[i] != NULL) {
			struct dmg_entry *entry = old[i];
			old[i] = entry->next;
			push(bucket_of(table, entry->key), entry);
		}
	}
	free(old);
	return true;
}

bool dmg_hash_table_reserve(struct dmg_hash_table *table) {
	if (table->free_list != NULL) {
		return true;
	}
	const size_t first = table->blocks.count * BLOCK_ENTRIES;
	if (first > UINT32_MAX - BLOCK_ENTRIES ||
		!DMG_RESERVE(&table->blocks, table->blocks.count + 1) ||
		(table->bucket_count / 2 <= first && !grow_buckets(table))) {
		return false;
	}
	struct dmg_entry *block = calloc(BLOCK_ENTRIES, sizeof(*block));
	if (block == NULL) {
		return false;
	}
	table->blocks.items[table->blocks.count++] = block;
	for (size_t i = BLOCK_ENTRIES; i-- > 0;) {
		block[i].slot.id = first + i;
		push(&table->free_list, &block[i]);
	}
	return true;
}

struct dmg_entry *dmg_hash_table_insert(struct dmg_hash_table *table, uint64_t key) {
	struct dmg_entry *entry = table->free_list;
	table->free_list = entry->next;
	*entry = (struct dmg_entry){.key = key, .slot.id = entry->slot.id + one_generation};
	push(bucket_of(table, key), entry);
	return entry;
}

void dmg_hash_table_remove(struct dmg_hash_table *table, struct dmg_entry *entry) {
	struct dmg_entry **link = bucket_of(table, entry->key);
	while (*link != entry) {
		link = &(*link)->next;
	}
	*link = entry->next;
	entry->slot.id += one_generation;
	// Retire an entry whose generation has wrapped, or stale handles would become valid again.
	if (entry->slot.id >= one_generation) {
		push(&table->free_list, entry);
	}
}

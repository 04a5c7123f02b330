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
	const uint32_t index = (uint32_t)id / BLOCK_ENTRIES;
	struct dmg_entry *block = index < table->blocks.count ? table->blocks.items[index] : NULL;
	if ((id & one_generation) == 0 || block == NULL) {
		return NULL;
	}
	struct dmg_entry *entry = &block[id % BLOCK_ENTRIES];
	return entry->slot.id == id ? entry : NULL;
}

/* Resizes the buckets to at least twice the entries of so many blocks. */
static bool rehash(struct dmg_hash_table *table, size_t block_count) {
	struct dmg_entry **old = table->buckets;
	const size_t old_count = table->bucket_count;
	size_t count = 2 * (size_t)BLOCK_ENTRIES;
	while (count / 2 / BLOCK_ENTRIES < block_count) {
		count *= 2;
	}
	if (count == old_count) {
		return true;
	}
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
	while (
		table->first_gap < table->blocks.count && table->blocks.items[table->first_gap] != NULL) {
		table->first_gap++;
	}
	const size_t index = table->first_gap;
	if (index >= UINT32_MAX / BLOCK_ENTRIES || !DMG_RESERVE(&table->blocks, index + 1) ||
		!rehash(table, table->block_count + 1)) {
		return false;
	}
	struct dmg_entry *block = calloc(BLOCK_ENTRIES, sizeof(*block));
	if (block == NULL) {
		return false;
	}
	table->blocks.items[index] = block;
	table->blocks.count += index == table->blocks.count;
	table->block_count++;
	for (size_t i = BLOCK_ENTRIES; i-- > 0;) {
		block[i].slot.id = table->first_generation * one_generation + index * BLOCK_ENTRIES + i;
		block[i].is_free = true;
		push(&table->free_list, &block[i]);
	}
	return true;
}

struct dmg_entry *dmg_hash_table_insert(struct dmg_hash_table *table, uint64_t key) {
	struct dmg_entry *entry = table->free_list;
	table->free_list = entry->next;
	table->count++;
	table->peak = table->count > table->peak ? table->count : table->peak;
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
	table->count--;
	// Retire an entry whose generation has wrapped, or stale handles would become valid again.
	if (entry->slot.id >= one_generation) {
		entry->is_free = true;
		push(&table->free_list, entry);
	}
}

/* Whether a block is unused, and later ones can begin past its generations with plenty left. */
static bool can_free(const struct dmg_entry *block, uint32_t *latest_generation) {
	for (size_t i = 0; i < BLOCK_ENTRIES; i++) {
		const uint32_t generation = (uint32_t)(block[i].slot.id / one_generation);
		if (!block[i].is_free || generation > UINT32_MAX / 2) {
			return false;
		}
		*latest_generation = generation > *latest_generation ? generation : *latest_generation;
	}
	return true;
}

/* Frees unused blocks from the last, down to `wanted`. Returns whether there were any. */
static bool free_blocks(struct dmg_hash_table *table, size_t wanted) {
	const size_t before = table->block_count;
	for (size_t i = table->blocks.count; i-- > 0 && table->block_count > wanted;) {
		struct dmg_entry *block = table->blocks.items[i];
		if (block != NULL && can_free(block, &table->first_generation)) {
			free(block);
			table->blocks.items[i] = NULL;
			table->block_count--;
			table->first_gap = i < table->first_gap ? i : table->first_gap;
		}
	}
	while (table->blocks.count > 0 && table->blocks.items[table->blocks.count - 1] == NULL) {
		table->blocks.count--;
	}
	return table->block_count < before;
}

/* Entries of the first blocks are taken first, so that later blocks can become unused. */
static void rebuild_free_list(struct dmg_hash_table *table) {
	table->free_list = NULL;
	for (size_t i = table->blocks.count; i-- > 0;) {
		struct dmg_entry *block = table->blocks.items[i];
		for (size_t j = BLOCK_ENTRIES; block != NULL && j-- > 0;) {
			if (block[j].is_free) {
				push(&table->free_list, &block[j]);
			}
		}
	}
}

void dmg_hash_table_trim(struct dmg_hash_table *table) {
	const size_t wanted = dmg_array_with_headroom(table->peak) / BLOCK_ENTRIES + 1;
	if (table->block_count / 2 > wanted && free_blocks(table, wanted)) {
		rebuild_free_list(table);
		(void)rehash(table, table->block_count);
	}
	DMG_TRIM(&table->blocks);
	table->peak = table->count;
}

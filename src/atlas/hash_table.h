/* A hash table of the atlas's images, by key and by handle. Entries never move in memory. */
#ifndef DMG_ATLAS_HASH_TABLE_H
#define DMG_ATLAS_HASH_TABLE_H

#include <damage/atlas.h>

#include "base/array.h"
#include "base/list.h"

struct dmg_entry {
	uint64_t key;
	/* In its bucket, or in the free list. */
	struct dmg_entry *next;
	/* The id is generation << 32 | index. The generation is odd while the entry is in use. */
	struct dmg_atlas_slot slot;
	/* The atlas's clock at the last use. */
	uint64_t last_used;
	struct dmg_list lru_link, page_link;
	/* NULL for an empty image. */
	struct dmg_page *page;
	/* Its slot in a shared page, or NULL. */
	struct dmg_span *span;
	/* Whether it is in the free list. */
	bool is_free;
};

/* Zeroed means empty. */
struct dmg_hash_table {
	/* A trim leaves NULL for the blocks that it frees. There is none before `first_gap`. */
	DMG_ARRAY(struct dmg_entry *) blocks;
	size_t first_gap, block_count;
	struct dmg_entry *free_list;
	struct dmg_entry **buckets;
	/* Zero or a power of two. */
	size_t bucket_count;
	/* The entries in use, and the most since the last trim. */
	size_t count, peak;
	/* For the entries of a new block. No handle to a block that was freed has a later one. */
	uint32_t first_generation;
};

void dmg_hash_table_finish(struct dmg_hash_table *table);

/* These return NULL if there is no such entry. */
struct dmg_entry *dmg_hash_table_lookup(const struct dmg_hash_table *table, uint64_t key);
struct dmg_entry *dmg_hash_table_resolve(const struct dmg_hash_table *table, dmg_atlas_slot_id id);

/* Preallocates for one dmg_hash_table_insert(). */
bool dmg_hash_table_reserve(struct dmg_hash_table *table);

/* Returns an entry that is zeroed except for its key and id. The key must be new. */
struct dmg_entry *dmg_hash_table_insert(struct dmg_hash_table *table, uint64_t key);

void dmg_hash_table_remove(struct dmg_hash_table *table, struct dmg_entry *entry);

/* Frees unused blocks and buckets, if there are far more than the peak needed. */
void dmg_hash_table_trim(struct dmg_hash_table *table);

#endif

/* The images of an atlas, by key and by handle. An entry never moves in memory. */
#ifndef DMG_ATLAS_TABLE_H
#define DMG_ATLAS_TABLE_H

#include <damage/atlas.h>

#include "base/array.h"
#include "base/list.h"

struct dmg_entry {
	uint64_t key;
	/* In its bucket, or among the vacant entries. */
	struct dmg_entry *next;
	/* The id is a generation above an index. The generation is odd while the entry is in use. */
	struct dmg_atlas_slot slot;
	/* The atlas's clock at the latest use. */
	uint64_t used;
	struct dmg_list by_age, in_page;
	/* NULL for an image without pixels. */
	struct dmg_page *page;
	/* NULL unless the page is an ordinary one. */
	struct dmg_span *span;
};

/* All zero is empty. */
struct dmg_table {
	DMG_ARRAY(struct dmg_entry *) blocks;
	struct dmg_entry *vacant;
	struct dmg_entry **buckets;
	/* Zero or a power of two. */
	size_t bucket_count;
};

void dmg_table_finish(struct dmg_table *table);

/* These return NULL if there is no such entry. */
struct dmg_entry *dmg_table_find(const struct dmg_table *table, uint64_t key);
struct dmg_entry *dmg_table_resolve(const struct dmg_table *table, dmg_atlas_slot_id id);

/* Starts to load the bucket of a key that is in the table. */
void dmg_table_prefetch(const struct dmg_table *table, uint64_t key);

/* Gets the memory for one dmg_table_add(). */
bool dmg_table_reserve(struct dmg_table *table);

/* Returns an entry that is zero but for its key and id. The key must be new. */
struct dmg_entry *dmg_table_add(struct dmg_table *table, uint64_t key);

void dmg_table_remove(struct dmg_table *table, struct dmg_entry *entry);

#endif

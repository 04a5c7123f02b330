/* The atlas's state, and allocation and eviction within it. */
#ifndef DMG_ATLAS_ALLOC_H
#define DMG_ATLAS_ALLOC_H

#include "hash_table.h"
#include "page.h"
#include "shelves.h"

struct dmg_atlas {
	struct dmg_atlas_options options;
	struct dmg_cache_stats stats;
	struct dmg_hash_table table;
	struct dmg_shelves shelves;
	/* By page number. Unused numbers are NULL, and the last item never is. */
	DMG_ARRAY(struct dmg_page *) pages;
	uint32_t open_pages;
	uint64_t generation;
	/* Of dmg_entry::lru_link, least recently used first. Held entries are therefore last. */
	struct dmg_list lru;
	/* The clock ticks at each use. Anything used after `released` is held. */
	uint64_t clock, released;
	/* A release counts as a frame. `trimmed` is the clock at the last trim. */
	uint32_t frames;
	uint64_t trimmed;
};

/* The space for one image. Zeroed for an empty image. */
struct dmg_atlas_allocation {
	struct dmg_page *page;
	struct dmg_span *span;
	int32_t x, y;
};

static inline bool dmg_atlas_is_held(const struct dmg_atlas *atlas, uint64_t used) {
	return used > atlas->released;
}

/* Allocates space, evicting if necessary. The size excludes the gutter. */
enum dmg_status dmg_atlas_alloc(struct dmg_atlas *atlas, int32_t width, int32_t height,
	struct dmg_atlas_allocation *allocation);

/* Frees a slot or, if `span` is NULL, a dedicated page. Both may be NULL. */
void dmg_atlas_free(struct dmg_atlas *atlas, struct dmg_page *page, struct dmg_span *span);

/* Removes an image without calling the `evicted` callback. */
void dmg_atlas_remove_entry(struct dmg_atlas *atlas, struct dmg_entry *entry);

/* Evicts all of a page's images, and closes it. */
void dmg_atlas_evict_page(struct dmg_atlas *atlas, struct dmg_page *page);

/* Frees the empty pages and the bookkeeping that have not been needed since the last trim. */
void dmg_atlas_trim(struct dmg_atlas *atlas);

#endif

/* An atlas's state, and how room is made in it. */
#ifndef DMG_ATLAS_ROOM_H
#define DMG_ATLAS_ROOM_H

#include "page.h"
#include "shelves.h"
#include "table.h"

struct dmg_atlas {
	struct dmg_atlas_options options;
	struct dmg_cache_stats stats;
	struct dmg_table table;
	struct dmg_shelves shelves;
	/* By number, with NULL in the gaps and never at the end. */
	DMG_ARRAY(struct dmg_page *) pages;
	uint32_t open_pages;
	uint64_t generation;
	/* The entries, least recently used first, which puts the held ones last. */
	struct dmg_list by_age;
	/* The clock counts uses. Whatever was used after `released` is held. */
	uint64_t clock, released;
};

/* Where an image is to go. All zero suits one without pixels. */
struct dmg_atlas_room {
	struct dmg_page *page;
	struct dmg_span *span;
	int32_t x, y;
};

static inline bool dmg_atlas_is_held(const struct dmg_atlas *atlas, uint64_t used) {
	return used > atlas->released;
}

/* Evicts what it must. The size is the image's, without gutters. */
enum dmg_status dmg_atlas_find_room(
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct dmg_atlas_room *room);

/* Gives back a span or, without one, an image's own page. Both may be NULL. */
void dmg_atlas_vacate(struct dmg_atlas *atlas, struct dmg_page *page, struct dmg_span *span);

/* Removes an image without telling the caller. */
void dmg_atlas_drop(struct dmg_atlas *atlas, struct dmg_entry *entry);

/* Evicts all of a page's images, and closes it. */
void dmg_atlas_evict_page(struct dmg_atlas *atlas, struct dmg_page *page);

#endif

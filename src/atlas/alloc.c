/*
 * Allocates space in the atlas by shelf packing, and evicts by LRU when there is none.
 *
 * A page is cut into horizontal shelves, and a shelf into slots. A slot is its image plus a gutter
 * of one pixel on each side. Take an atlas limited to one 64x64 page, and insert the images
 * A (30x14), B (30x14), C (22x46) and D (30x46). They get these slots:
 *
 *      0          24  32          56  64
 *    0 +---------------+---------------+
 *      |    A 32x16    |    B 32x16    |    B fits in the shelf that A opened.
 *   16 +-----------+---+-----------+---+
 *      |           |               |   |    C opens a second shelf, and D fits in it.
 *      |  C 24x48  |    D 32x48    |   |    A free slot of 8x48 is left.
 *      |           |               |   |
 *   64 +-----------+---------------+---+
 *
 * Use A again and release all four, so that the LRU order is B, C, D, A. Now insert E (38x20),
 * which needs 40x22:
 *
 *   1. No free slot fits, no rows are left for a new shelf, and no new page is allowed.
 *   2. Evict B. Its slot, 32x16, is too small.
 *   3. Evict C. Its slot, 24x48, is too narrow.
 *   4. Evict D. The three free slots merge, and the empty shelf's 48 rows become free.
 *   5. E opens a shelf there, and its pixels start at (1, 17). A has not moved.
 *
 * Images used since the last dmg_atlas_release() are held, and reaching one in the LRU list gives
 * DMG_ATLAS_FULL. An image too large for a shared page gets a dedicated page.
 *
 * atlas.c uses this file, which uses hash_table.c, page.c and shelves.c; shelves.c uses bins.c.
 */
#include "alloc.h"

#include "base/box.h"

/* Pages */

static bool budget_allows(const struct dmg_atlas *atlas, uint32_t pages, uint64_t pixels) {
	return pages == 1 ||
		(pages <= atlas->options.max_pages && pixels <= atlas->options.budget / sizeof(uint32_t));
}

static bool can_open_page(const struct dmg_atlas *atlas, uint64_t pixels) {
	return budget_allows(atlas, atlas->open_pages + 1, atlas->stats.page_pixels + pixels);
}

static struct dmg_page *open_page(struct dmg_atlas *atlas, int32_t width, int32_t height) {
	if (!DMG_RESERVE(&atlas->pages, atlas->pages.count + 1)) {
		return NULL;
	}
	struct dmg_page *page = dmg_page_create(width, height);
	if (page == NULL) {
		return NULL;
	}
	if (atlas->open_pages == atlas->pages.count) {
		page->number = (uint32_t)atlas->pages.count++;
	} else {
		while (atlas->pages.items[page->number] != NULL) {
			page->number++;
		}
	}
	page->info.generation = ++atlas->generation;
	atlas->pages.items[page->number] = page;
	atlas->open_pages++;
	atlas->stats.page_pixels += dmg_page_pixels(page);
	return page;
}

/* The page must be empty. */
static void close_page(struct dmg_atlas *atlas, struct dmg_page *page) {
	if (page->top != NULL) {
		dmg_shelves_remove_page(&atlas->shelves, page->top);
	}
	atlas->pages.items[page->number] = NULL;
	while (atlas->pages.count > 0 && atlas->pages.items[atlas->pages.count - 1] == NULL) {
		atlas->pages.count--;
	}
	atlas->open_pages--;
	atlas->stats.page_pixels -= dmg_page_pixels(page);
	dmg_page_destroy(page);
}

/* Eviction */

void dmg_atlas_free(struct dmg_atlas *atlas, struct dmg_page *page, struct dmg_span *span) {
	if (span != NULL) {
		dmg_shelves_free(&atlas->shelves, span);
	} else if (page != NULL) {
		close_page(atlas, page);
	}
}

void dmg_atlas_remove_entry(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	dmg_list_remove(&entry->lru_link);
	dmg_list_remove(&entry->page_link);
	dmg_atlas_free(atlas, entry->page, entry->span);
	atlas->stats.images--;
	atlas->stats.image_pixels -= dmg_box_area(entry->slot.box);
	dmg_hash_table_remove(&atlas->table, entry);
}

static void evict(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	const uint64_t key = entry->key;
	dmg_atlas_remove_entry(atlas, entry);
	atlas->stats.evictions++;
	if (atlas->options.evicted != NULL) {
		atlas->options.evicted(atlas->options.data, key);
	}
}

void dmg_atlas_evict_page(struct dmg_atlas *atlas, struct dmg_page *page) {
	if (page->top == NULL) {
		// This closes the page too.
		evict(atlas, dmg_container_of(page->entries.next, struct dmg_entry, page_link));
		return;
	}
	while (!dmg_list_empty(&page->entries)) {
		evict(atlas, dmg_container_of(page->entries.next, struct dmg_entry, page_link));
	}
	close_page(atlas, page);
}

void dmg_atlas_trim(struct dmg_atlas *atlas) {
	for (size_t i = 0; i < atlas->pages.count; i++) {
		struct dmg_page *page = atlas->pages.items[i];
		if (page != NULL && dmg_list_empty(&page->entries) && page->last_used <= atlas->trimmed) {
			close_page(atlas, page);
		}
	}
	atlas->trimmed = atlas->clock;
	DMG_TRIM(&atlas->pages);
	// Spans for the images that came and went, and a share for those that replace others.
	const size_t count = atlas->table.count;
	dmg_shelves_trim(
		&atlas->shelves, atlas->table.peak - count + dmg_array_with_headroom(count / 8));
	dmg_hash_table_trim(&atlas->table);
}

/* Allocation */

static enum dmg_status alloc_shared(struct dmg_atlas *atlas, int32_t width, int32_t height,
	struct dmg_atlas_allocation *allocation) {
	const int32_t side = atlas->options.page_size;
	for (;;) {
		struct dmg_span *span = dmg_shelves_alloc(&atlas->shelves, width, height);
		if (span != NULL) {
			*allocation = (struct dmg_atlas_allocation){atlas->pages.items[span->page], span,
				span->start + DMG_GUTTER, span->shelf->start + DMG_GUTTER};
			return DMG_OK;
		}
		if (can_open_page(atlas, (uint64_t)side * (uint64_t)side)) {
			struct dmg_page *page = open_page(atlas, side, side);
			if (page == NULL) {
				return DMG_ERROR_NO_MEMORY;
			}
			page->top = dmg_shelves_add_page(&atlas->shelves, page->number);
			continue;
		}
		if (dmg_list_empty(&atlas->lru)) {
			return DMG_ATLAS_FULL;
		}
		struct dmg_entry *oldest = dmg_container_of(atlas->lru.next, struct dmg_entry, lru_link);
		if (dmg_atlas_is_held(atlas, oldest->last_used)) {
			return DMG_ATLAS_FULL;
		}
		evict(atlas, oldest);
	}
}

/* Picks an empty page, or else the LRU one. NULL if `pixels` more cannot fit beside held pages. */
static struct dmg_page *pick_victim_page(const struct dmg_atlas *atlas, uint64_t pixels) {
	struct dmg_page *oldest = NULL;
	uint64_t oldest_use = UINT64_MAX;
	uint32_t pages = 1;
	for (size_t i = 0; i < atlas->pages.count; i++) {
		struct dmg_page *page = atlas->pages.items[i];
		if (page == NULL) {
			continue;
		}
		const uint64_t used = dmg_list_empty(&page->entries) ? 0 : page->last_used;
		if (dmg_atlas_is_held(atlas, used)) {
			pages++;
			pixels += dmg_page_pixels(page);
		} else if (used < oldest_use) {
			oldest = page;
			oldest_use = used;
		}
	}
	return budget_allows(atlas, pages, pixels) ? oldest : NULL;
}

/* At the texture size limit no gutter fits, and clamping to the edge has the same effect. */
static int32_t dedicated_gutter(const struct dmg_atlas *atlas, int32_t side) {
	return side + 2 * DMG_GUTTER <= atlas->options.max_side ? DMG_GUTTER : 0;
}

/* Only closing a page frees memory, so evict by page: evicting by image would drain them all. */
static enum dmg_status alloc_dedicated(struct dmg_atlas *atlas, int32_t width, int32_t height,
	struct dmg_atlas_allocation *allocation) {
	*allocation = (struct dmg_atlas_allocation){
		.x = dedicated_gutter(atlas, width), .y = dedicated_gutter(atlas, height)};
	width += 2 * allocation->x;
	height += 2 * allocation->y;
	const uint64_t pixels = (uint64_t)width * (uint64_t)height;
	while (!can_open_page(atlas, pixels)) {
		struct dmg_page *page = pick_victim_page(atlas, pixels);
		if (page == NULL) {
			return DMG_ATLAS_FULL;
		}
		dmg_atlas_evict_page(atlas, page);
	}
	allocation->page = open_page(atlas, width, height);
	return allocation->page != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

enum dmg_status dmg_atlas_alloc(struct dmg_atlas *atlas, int32_t width, int32_t height,
	struct dmg_atlas_allocation *allocation) {
	const int32_t gutters = 2 * DMG_GUTTER;
	if (dmg_max(width, height) + gutters > atlas->options.page_size) {
		return alloc_dedicated(atlas, width, height, allocation);
	}
	return alloc_shared(atlas, width + gutters, height + gutters, allocation);
}

/* Decides which images and pages stay. */
#include "room.h"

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
	page->shown.generation = ++atlas->generation;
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

/* Leaving */

void dmg_atlas_vacate(struct dmg_atlas *atlas, struct dmg_page *page, struct dmg_span *span) {
	if (span != NULL) {
		dmg_shelves_give_back(&atlas->shelves, span);
	} else if (page != NULL) {
		close_page(atlas, page);
	}
}

void dmg_atlas_drop(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	dmg_list_remove(&entry->by_age);
	dmg_list_remove(&entry->in_page);
	dmg_atlas_vacate(atlas, entry->page, entry->span);
	atlas->stats.images--;
	atlas->stats.image_pixels -= dmg_box_area(entry->slot.box);
	dmg_table_remove(&atlas->table, entry);
}

static void evict(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	const uint64_t key = entry->key;
	dmg_atlas_drop(atlas, entry);
	atlas->stats.evictions++;
	if (atlas->options.evicted != NULL) {
		atlas->options.evicted(atlas->options.data, key);
	}
}

void dmg_atlas_evict_page(struct dmg_atlas *atlas, struct dmg_page *page) {
	if (page->top == NULL) {
		// This closes the page too.
		evict(atlas, dmg_container_of(page->entries.next, struct dmg_entry, in_page));
		return;
	}
	while (!dmg_list_empty(&page->entries)) {
		evict(atlas, dmg_container_of(page->entries.next, struct dmg_entry, in_page));
	}
	close_page(atlas, page);
}

/* Making room */

/* The next victims are the coldest memory of all. Each call loads what the next one will follow. */
static void prefetch_victims(const struct dmg_atlas *atlas) {
	if (atlas->stats.images < 3) {
		return;
	}
	const struct dmg_entry *first = dmg_container_of(atlas->by_age.next, struct dmg_entry, by_age);
	const struct dmg_entry *second = dmg_container_of(first->by_age.next, struct dmg_entry, by_age);
	const struct dmg_entry *third = dmg_container_of(second->by_age.next, struct dmg_entry, by_age);
	if (first->span != NULL) {
		__builtin_prefetch(first->span->before);
		__builtin_prefetch(first->span->after);
	}
	dmg_table_prefetch(&atlas->table, second->key);
	__builtin_prefetch(second->span);
	__builtin_prefetch(&third->key);
	__builtin_prefetch(&third->span);
}

static enum dmg_status find_shared_room(
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct dmg_atlas_room *room) {
	const int32_t side = atlas->options.page_size;
	for (;;) {
		struct dmg_span *span = dmg_shelves_take(&atlas->shelves, width, height);
		if (span != NULL) {
			*room = (struct dmg_atlas_room){atlas->pages.items[span->page], span,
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
		if (dmg_list_empty(&atlas->by_age)) {
			return DMG_ATLAS_FULL;
		}
		struct dmg_entry *oldest = dmg_container_of(atlas->by_age.next, struct dmg_entry, by_age);
		if (dmg_atlas_is_held(atlas, oldest->used)) {
			return DMG_ATLAS_FULL;
		}
		evict(atlas, oldest);
		prefetch_victims(atlas);
	}
}

/* An empty page, or else the least recently used. NULL if the held ones leave no room anyway. */
static struct dmg_page *page_to_give_up(const struct dmg_atlas *atlas, uint64_t pixels) {
	struct dmg_page *oldest = NULL;
	uint64_t oldest_use = UINT64_MAX;
	uint32_t pages = 1;
	for (size_t i = 0; i < atlas->pages.count; i++) {
		struct dmg_page *page = atlas->pages.items[i];
		if (page == NULL) {
			continue;
		}
		const uint64_t used = dmg_list_empty(&page->entries) ? 0 : page->used;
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

/* Where no gutter fits, the edge of the texture does its work. */
static int32_t own_gutter(const struct dmg_atlas *atlas, int32_t side) {
	return side + 2 * DMG_GUTTER <= atlas->options.max_side ? DMG_GUTTER : 0;
}

/* Only whole pages give memory back: evicting by the age of images would drain all of them. */
static enum dmg_status find_own_room(
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct dmg_atlas_room *room) {
	*room = (struct dmg_atlas_room){.x = own_gutter(atlas, width), .y = own_gutter(atlas, height)};
	width += 2 * room->x;
	height += 2 * room->y;
	const uint64_t pixels = (uint64_t)width * (uint64_t)height;
	while (!can_open_page(atlas, pixels)) {
		struct dmg_page *page = page_to_give_up(atlas, pixels);
		if (page == NULL) {
			return DMG_ATLAS_FULL;
		}
		dmg_atlas_evict_page(atlas, page);
	}
	room->page = open_page(atlas, width, height);
	return room->page != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

enum dmg_status dmg_atlas_find_room(
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct dmg_atlas_room *room) {
	const int32_t gutters = 2 * DMG_GUTTER;
	if (dmg_max(width, height) + gutters > atlas->options.page_size) {
		return find_own_room(atlas, width, height, room);
	}
	return find_shared_room(atlas, width + gutters, height + gutters, room);
}

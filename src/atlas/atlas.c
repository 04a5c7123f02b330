/* Decides which images and pages stay. */
#include "base/options.h"
#include "base/sort.h"
#include "page.h"
#include "region/box.h"
#include "shelves.h"
#include "table.h"

enum {
	DEFAULT_PAGE_SIZE = 2048,
	DEFAULT_BUDGET = 64 << 20,
};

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
	struct dmg_link by_age;
	/* The clock counts uses. Whatever was used after `released` is held. */
	uint64_t clock, released;
};

/* Where an image is to go. All zero suits one without pixels. */
struct room {
	struct dmg_page *page;
	struct dmg_span *span;
	int32_t x, y;
};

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

static bool is_held(const struct dmg_atlas *atlas, uint64_t used) {
	return used > atlas->released;
}

static void vacate(struct dmg_atlas *atlas, struct dmg_page *page, struct dmg_span *span) {
	if (span != NULL) {
		dmg_shelves_give_back(&atlas->shelves, span);
	} else if (page != NULL) {
		close_page(atlas, page);
	}
}

static void drop(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	dmg_link_remove(&entry->by_age);
	dmg_link_remove(&entry->in_page);
	vacate(atlas, entry->page, entry->span);
	atlas->stats.images--;
	atlas->stats.image_pixels -= dmg_box_area(entry->slot.box);
	dmg_table_remove(&atlas->table, entry);
}

static void evict(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	const uint64_t key = entry->key;
	drop(atlas, entry);
	atlas->stats.evictions++;
	if (atlas->options.evicted != NULL) {
		atlas->options.evicted(atlas->options.data, key);
	}
}

static void evict_page(struct dmg_atlas *atlas, struct dmg_page *page) {
	if (page->top == NULL) {
		// This closes the page too.
		evict(atlas, DMG_OWNER(page->entries.next, struct dmg_entry, in_page));
		return;
	}
	while (!dmg_link_is_alone(&page->entries)) {
		evict(atlas, DMG_OWNER(page->entries.next, struct dmg_entry, in_page));
	}
	close_page(atlas, page);
}

/* Making room */

/* The next victims are the coldest memory of all. Each call loads what the next one will follow. */
static void prefetch_victims(const struct dmg_atlas *atlas) {
	if (atlas->stats.images < 3) {
		return;
	}
	const struct dmg_entry *first = DMG_OWNER(atlas->by_age.next, struct dmg_entry, by_age);
	const struct dmg_entry *second = DMG_OWNER(first->by_age.next, struct dmg_entry, by_age);
	const struct dmg_entry *third = DMG_OWNER(second->by_age.next, struct dmg_entry, by_age);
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
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct room *room) {
	const int32_t side = atlas->options.page_size;
	for (;;) {
		struct dmg_span *span = dmg_shelves_take(&atlas->shelves, width, height);
		if (span != NULL) {
			*room = (struct room){atlas->pages.items[span->page], span, span->start + DMG_GUTTER,
				span->shelf->start + DMG_GUTTER};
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
		if (dmg_link_is_alone(&atlas->by_age)) {
			return DMG_ATLAS_FULL;
		}
		struct dmg_entry *oldest = DMG_OWNER(atlas->by_age.next, struct dmg_entry, by_age);
		if (is_held(atlas, oldest->used)) {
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
		const uint64_t used = dmg_link_is_alone(&page->entries) ? 0 : page->used;
		if (is_held(atlas, used)) {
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
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct room *room) {
	*room = (struct room){.x = own_gutter(atlas, width), .y = own_gutter(atlas, height)};
	width += 2 * room->x;
	height += 2 * room->y;
	const uint64_t pixels = (uint64_t)width * (uint64_t)height;
	while (!can_open_page(atlas, pixels)) {
		struct dmg_page *page = page_to_give_up(atlas, pixels);
		if (page == NULL) {
			return DMG_ATLAS_FULL;
		}
		evict_page(atlas, page);
	}
	room->page = open_page(atlas, width, height);
	return room->page != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

static enum dmg_status find_room(
	struct dmg_atlas *atlas, int32_t width, int32_t height, struct room *room) {
	const int32_t gutters = 2 * DMG_GUTTER;
	if (dmg_max(width, height) + gutters > atlas->options.page_size) {
		return find_own_room(atlas, width, height, room);
	}
	return find_shared_room(atlas, width + gutters, height + gutters, room);
}

/* Arriving */

/* Refuses what could not be copied, before anything is evicted for it. */
static enum dmg_status fetch(
	const struct dmg_atlas *atlas, uint64_t key, pixman_image_t **image, pixman_box32_t *whole) {
	*image = atlas->options.source(atlas->options.data, key);
	struct dmg_plane plane;
	const enum dmg_status status = dmg_plane_from_source(&plane, *image);
	if (status != DMG_OK) {
		return status;
	}
	*whole = (pixman_box32_t){0, 0, plane.width, plane.height};
	return DMG_OK;
}

static void use(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	dmg_link_remove(&entry->by_age);
	dmg_link_insert_after(atlas->by_age.previous, &entry->by_age);
	entry->used = ++atlas->clock;
	if (entry->page != NULL) {
		entry->page->used = entry->used;
	}
}

static struct dmg_atlas_slot hit(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	use(atlas, entry);
	atlas->stats.hits++;
	return entry->slot;
}

static struct dmg_atlas_slot enter(
	struct dmg_atlas *atlas, uint64_t key, const struct room *room, pixman_box32_t box) {
	struct dmg_entry *entry = dmg_table_add(&atlas->table, key);
	entry->page = room->page;
	entry->span = room->span;
	entry->slot.box = box;
	dmg_link_init(&entry->by_age);
	dmg_link_init(&entry->in_page);
	if (room->page != NULL) {
		entry->slot.page = room->page->number;
		dmg_link_insert_after(room->page->entries.previous, &entry->in_page);
	}
	use(atlas, entry);
	atlas->stats.misses++;
	atlas->stats.images++;
	atlas->stats.image_pixels += dmg_box_area(box);
	return entry->slot;
}

static enum dmg_status insert(struct dmg_atlas *atlas, uint64_t key, struct dmg_atlas_slot *out) {
	pixman_image_t *image;
	pixman_box32_t whole;
	enum dmg_status status = fetch(atlas, key, &image, &whole);
	if (status != DMG_OK) {
		return status == DMG_ERROR_TOO_LARGE ? DMG_ERROR_TEXTURE_LIMIT : status;
	}
	if (dmg_max(whole.x2, whole.y2) > atlas->options.max_side) {
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	if (!dmg_table_reserve(&atlas->table) || !dmg_shelves_reserve(&atlas->shelves)) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct room room = {0};
	pixman_box32_t box = whole;
	if (!dmg_box_is_empty(whole)) {
		status = find_room(atlas, whole.x2, whole.y2, &room);
		if (status != DMG_OK) {
			return status;
		}
		box = dmg_box_translate(whole, room.x, room.y);
		status = dmg_page_write(room.page, box, image, whole);
		if (status != DMG_OK) {
			vacate(atlas, room.page, room.span);
			return status;
		}
	}
	*out = enter(atlas, key, &room, box);
	return DMG_OK;
}

/* The public interface */

enum dmg_status dmg_atlas_create(const struct dmg_atlas_options *options, struct dmg_atlas **out) {
	struct dmg_atlas_options chosen;
	enum dmg_status status = dmg_options_read(&chosen, sizeof(chosen), options);
	if (status == DMG_OK) {
		status = dmg_size_check(chosen.page_size, dmg_min(chosen.max_side, DMG_MAX_SIDE));
	}
	if (status != DMG_OK) {
		return status;
	}
	if (chosen.source == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	// GL's limit is often 32768, which callers should be able to pass as it is.
	chosen.max_side = chosen.max_side != 0 ? dmg_min(chosen.max_side, DMG_MAX_SIDE) : DMG_MAX_SIDE;
	chosen.page_size =
		dmg_min(chosen.page_size != 0 ? chosen.page_size : DEFAULT_PAGE_SIZE, chosen.max_side);
	chosen.budget = chosen.budget != 0 ? chosen.budget : DEFAULT_BUDGET;
	chosen.max_pages = chosen.max_pages != 0 ? chosen.max_pages : UINT32_MAX;

	struct dmg_atlas *atlas = calloc(1, sizeof(*atlas));
	if (atlas == NULL || !dmg_shelves_init(&atlas->shelves, chosen.page_size)) {
		free(atlas);
		return DMG_ERROR_NO_MEMORY;
	}
	atlas->options = chosen;
	dmg_link_init(&atlas->by_age);
	*out = atlas;
	return DMG_OK;
}

void dmg_atlas_destroy(struct dmg_atlas *atlas) {
	if (atlas == NULL) {
		return;
	}
	atlas->options.evicted = NULL;
	while (atlas->pages.count > 0) {
		evict_page(atlas, atlas->pages.items[atlas->pages.count - 1]);
	}
	free(atlas->pages.items);
	dmg_shelves_finish(&atlas->shelves);
	dmg_table_finish(&atlas->table);
	free(atlas);
}

enum dmg_status dmg_atlas_get(struct dmg_atlas *atlas, uint64_t key, struct dmg_atlas_slot *out) {
	if (atlas == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_table_find(&atlas->table, key);
	if (entry == NULL) {
		return insert(atlas, key, out);
	}
	*out = hit(atlas, entry);
	return DMG_OK;
}

enum dmg_status dmg_atlas_load(struct dmg_atlas *atlas, const uint64_t *keys, size_t count) {
	if (atlas == NULL || (keys == NULL && count > 0) || count != (uint32_t)count) {
		return DMG_ERROR_INVALID;
	}
	DMG_ARRAY(struct dmg_sort_item) missing = {0};
	enum dmg_status status = DMG_OK;
	// Those already here are held first, so that the others do not push them out.
	for (size_t i = 0; i < count; i++) {
		struct dmg_entry *entry = dmg_table_find(&atlas->table, keys[i]);
		if (entry != NULL) {
			hit(atlas, entry);
			continue;
		}
		if (!DMG_RESERVE(&missing, 2 * (missing.count + 1))) {
			status = DMG_ERROR_NO_MEMORY;
			goto done;
		}
		// A bad image goes last, where its insertion says what is wrong.
		pixman_image_t *image;
		pixman_box32_t whole;
		const int32_t height = fetch(atlas, keys[i], &image, &whole) == DMG_OK ? whole.y2 : -1;
		missing.items[missing.count++] =
			(struct dmg_sort_item){(uint64_t)(DMG_MAX_SIDE - height), (uint32_t)i};
	}
	if (missing.count > 1) {
		dmg_sort(missing.items, missing.count);
	}
	for (size_t i = 0; i < missing.count && status == DMG_OK; i++) {
		struct dmg_atlas_slot slot;
		status = dmg_atlas_get(atlas, keys[missing.items[i].value], &slot);
	}
done:
	free(missing.items);
	return status;
}

enum dmg_status dmg_atlas_hold(
	struct dmg_atlas *atlas, dmg_atlas_slot_id id, struct dmg_atlas_slot *out) {
	if (atlas == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_table_resolve(&atlas->table, id);
	if (entry == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	*out = hit(atlas, entry);
	return DMG_OK;
}

void dmg_atlas_release(struct dmg_atlas *atlas) {
	if (atlas != NULL) {
		atlas->released = atlas->clock;
	}
}

enum dmg_status dmg_atlas_refresh(
	struct dmg_atlas *atlas, uint64_t key, const pixman_box32_t *box) {
	if (atlas == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_table_find(&atlas->table, key);
	if (entry == NULL) {
		return DMG_OK;
	}
	pixman_image_t *image;
	pixman_box32_t whole;
	const enum dmg_status status = fetch(atlas, key, &image, &whole);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t place = entry->slot.box;
	if (!dmg_box_equal(place, dmg_box_translate(whole, place.x1, place.y1))) {
		return dmg_atlas_remove(atlas, key);
	}
	const pixman_box32_t part = box != NULL ? dmg_box_intersect(*box, whole) : whole;
	return dmg_box_is_empty(part) ? DMG_OK : dmg_page_write(entry->page, place, image, part);
}

enum dmg_status dmg_atlas_remove(struct dmg_atlas *atlas, uint64_t key) {
	if (atlas == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_table_find(&atlas->table, key);
	if (entry == NULL) {
		return DMG_OK;
	}
	if (is_held(atlas, entry->used)) {
		return DMG_ERROR_IN_USE;
	}
	drop(atlas, entry);
	return DMG_OK;
}

const struct dmg_atlas_page *dmg_atlas_page_at(const struct dmg_atlas *atlas, uint32_t number) {
	static const struct dmg_atlas_page gap;
	if (atlas == NULL || number >= atlas->pages.count) {
		return NULL;
	}
	return atlas->pages.items[number] != NULL ? &atlas->pages.items[number]->shown : &gap;
}

const struct dmg_cache_stats *dmg_atlas_stats(const struct dmg_atlas *atlas) {
	return atlas != NULL ? &atlas->stats : NULL;
}

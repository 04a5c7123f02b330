/* The atlas's public functions: an LRU cache of images. alloc.c has a worked example. */
#include "alloc.h"
#include "base/box.h"
#include "base/options.h"
#include "base/sort.h"

enum {
	DEFAULT_PAGE_SIZE = 2048,
	DEFAULT_BUDGET = 64 << 20,
};

/* Rejects an image that cannot be copied, before anything is evicted for it. */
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

static void touch(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	dmg_list_remove(&entry->lru_link);
	dmg_list_insert(atlas->lru.previous, &entry->lru_link);
	entry->last_used = ++atlas->clock;
	if (entry->page != NULL) {
		entry->page->last_used = entry->last_used;
	}
}

static struct dmg_atlas_slot hit(struct dmg_atlas *atlas, struct dmg_entry *entry) {
	touch(atlas, entry);
	atlas->stats.hits++;
	return entry->slot;
}

static struct dmg_atlas_slot add_entry(struct dmg_atlas *atlas, uint64_t key,
	const struct dmg_atlas_allocation *allocation, pixman_box32_t box) {
	struct dmg_entry *entry = dmg_hash_table_insert(&atlas->table, key);
	entry->page = allocation->page;
	entry->span = allocation->span;
	entry->slot.box = box;
	dmg_list_init(&entry->lru_link);
	dmg_list_init(&entry->page_link);
	if (allocation->page != NULL) {
		entry->slot.page = allocation->page->number;
		dmg_list_insert(allocation->page->entries.previous, &entry->page_link);
	}
	touch(atlas, entry);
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
	if (!dmg_hash_table_reserve(&atlas->table) || !dmg_shelves_reserve(&atlas->shelves)) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_atlas_allocation allocation = {0};
	pixman_box32_t box = whole;
	if (!dmg_box_is_empty(whole)) {
		status = dmg_atlas_alloc(atlas, whole.x2, whole.y2, &allocation);
		if (status != DMG_OK) {
			return status;
		}
		box = dmg_box_translate(whole, allocation.x, allocation.y);
		status = dmg_page_write(allocation.page, box, image, whole);
		if (status != DMG_OK) {
			dmg_atlas_free(atlas, allocation.page, allocation.span);
			return status;
		}
	}
	*out = add_entry(atlas, key, &allocation, box);
	return DMG_OK;
}

enum dmg_status dmg_atlas_create(const struct dmg_atlas_options *options, struct dmg_atlas **out) {
	struct dmg_atlas_options settings;
	enum dmg_status status = dmg_options_read(&settings, sizeof(settings), options);
	if (status == DMG_OK) {
		status = dmg_size_check(settings.page_size, dmg_min(settings.max_side, DMG_MAX_SIDE));
	}
	if (status != DMG_OK) {
		return status;
	}
	if (settings.source == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	// GL's limit is often 32768, which callers should be able to pass as it is.
	settings.max_side =
		settings.max_side != 0 ? dmg_min(settings.max_side, DMG_MAX_SIDE) : DMG_MAX_SIDE;
	settings.page_size = dmg_min(
		settings.page_size != 0 ? settings.page_size : DEFAULT_PAGE_SIZE, settings.max_side);
	settings.budget = settings.budget != 0 ? settings.budget : DEFAULT_BUDGET;
	settings.max_pages = settings.max_pages != 0 ? settings.max_pages : UINT32_MAX;

	struct dmg_atlas *atlas = calloc(1, sizeof(*atlas));
	if (atlas == NULL || !dmg_shelves_init(&atlas->shelves, settings.page_size)) {
		free(atlas);
		return DMG_ERROR_NO_MEMORY;
	}
	atlas->options = settings;
	dmg_list_init(&atlas->lru);
	*out = atlas;
	return DMG_OK;
}

void dmg_atlas_destroy(struct dmg_atlas *atlas) {
	if (atlas == NULL) {
		return;
	}
	atlas->options.evicted = NULL;
	while (atlas->pages.count > 0) {
		dmg_atlas_evict_page(atlas, atlas->pages.items[atlas->pages.count - 1]);
	}
	free(atlas->pages.items);
	dmg_shelves_finish(&atlas->shelves);
	dmg_hash_table_finish(&atlas->table);
	free(atlas);
}

enum dmg_status dmg_atlas_get(struct dmg_atlas *atlas, uint64_t key, struct dmg_atlas_slot *out) {
	if (atlas == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_hash_table_lookup(&atlas->table, key);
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
	// Hold the cached images first, so that inserting the others cannot evict them.
	for (size_t i = 0; i < count; i++) {
		struct dmg_entry *entry = dmg_hash_table_lookup(&atlas->table, keys[i]);
		if (entry != NULL) {
			hit(atlas, entry);
			continue;
		}
		if (!DMG_RESERVE(&missing, 2 * (missing.count + 1))) {
			status = DMG_ERROR_NO_MEMORY;
			goto done;
		}
		// An invalid image sorts last, and its insertion reports the error.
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
	struct dmg_entry *entry = dmg_hash_table_resolve(&atlas->table, id);
	if (entry == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	*out = hit(atlas, entry);
	return DMG_OK;
}

void dmg_atlas_release(struct dmg_atlas *atlas) {
	if (atlas == NULL) {
		return;
	}
	atlas->released = atlas->clock;
	if (dmg_trim_is_due(&atlas->frames)) {
		dmg_atlas_trim(atlas);
	}
}

enum dmg_status dmg_atlas_refresh(
	struct dmg_atlas *atlas, uint64_t key, const pixman_box32_t *box) {
	if (atlas == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_hash_table_lookup(&atlas->table, key);
	if (entry == NULL) {
		return DMG_OK;
	}
	pixman_image_t *image;
	pixman_box32_t whole;
	const enum dmg_status status = fetch(atlas, key, &image, &whole);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t slot_box = entry->slot.box;
	if (!dmg_box_equal(slot_box, dmg_box_translate(whole, slot_box.x1, slot_box.y1))) {
		return dmg_atlas_remove(atlas, key);
	}
	const pixman_box32_t part = box != NULL ? dmg_box_intersect(*box, whole) : whole;
	return dmg_box_is_empty(part) ? DMG_OK : dmg_page_write(entry->page, slot_box, image, part);
}

enum dmg_status dmg_atlas_remove(struct dmg_atlas *atlas, uint64_t key) {
	if (atlas == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_entry *entry = dmg_hash_table_lookup(&atlas->table, key);
	if (entry == NULL) {
		return DMG_OK;
	}
	if (dmg_atlas_is_held(atlas, entry->last_used)) {
		return DMG_ERROR_IN_USE;
	}
	dmg_atlas_remove_entry(atlas, entry);
	return DMG_OK;
}

const struct dmg_atlas_page *dmg_atlas_page_at(const struct dmg_atlas *atlas, uint32_t number) {
	static const struct dmg_atlas_page unused;
	if (atlas == NULL || number >= atlas->pages.count) {
		return NULL;
	}
	return atlas->pages.items[number] != NULL ? &atlas->pages.items[number]->info : &unused;
}

const struct dmg_cache_stats *dmg_atlas_stats(const struct dmg_atlas *atlas) {
	return atlas != NULL ? &atlas->stats : NULL;
}

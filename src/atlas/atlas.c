/* Finds images by key, and fetches and enters the missing ones. */
#include "base/box.h"
#include "base/options.h"
#include "base/sort.h"
#include "room.h"

enum {
	DEFAULT_PAGE_SIZE = 2048,
	DEFAULT_BUDGET = 64 << 20,
};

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
	dmg_list_remove(&entry->by_age);
	dmg_list_insert(atlas->by_age.previous, &entry->by_age);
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
	struct dmg_atlas *atlas, uint64_t key, const struct dmg_atlas_room *room, pixman_box32_t box) {
	struct dmg_entry *entry = dmg_table_add(&atlas->table, key);
	entry->page = room->page;
	entry->span = room->span;
	entry->slot.box = box;
	dmg_list_init(&entry->by_age);
	dmg_list_init(&entry->in_page);
	if (room->page != NULL) {
		entry->slot.page = room->page->number;
		dmg_list_insert(room->page->entries.previous, &entry->in_page);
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
	struct dmg_atlas_room room = {0};
	pixman_box32_t box = whole;
	if (!dmg_box_is_empty(whole)) {
		status = dmg_atlas_find_room(atlas, whole.x2, whole.y2, &room);
		if (status != DMG_OK) {
			return status;
		}
		box = dmg_box_translate(whole, room.x, room.y);
		status = dmg_page_write(room.page, box, image, whole);
		if (status != DMG_OK) {
			dmg_atlas_vacate(atlas, room.page, room.span);
			return status;
		}
	}
	*out = enter(atlas, key, &room, box);
	return DMG_OK;
}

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
	dmg_list_init(&atlas->by_age);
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
	if (dmg_atlas_is_held(atlas, entry->used)) {
		return DMG_ERROR_IN_USE;
	}
	dmg_atlas_drop(atlas, entry);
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

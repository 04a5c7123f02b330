/* The public functions of a draw list, and the steps that end a frame. */
#include <damage/list.h>

#include "list/mesh.h"
#include "list/query.h"
#include "list/reorder.h"

struct dmg_draw_list {
	struct dmg_store store;
	struct dmg_match match;
	struct dmg_reorder reorder;
	struct dmg_query query;
	/* Those that changed in the next frame, as they were given and as a set. */
	DMG_ARRAY(uint64_t) textures;
	struct dmg_id_table texture_set;
	size_t open_groups;
	uint32_t frames;
};

enum dmg_status dmg_draw_list_create(struct dmg_draw_list **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_draw_list *list = calloc(1, sizeof(*list));
	if (list == NULL || !dmg_store_init(&list->store)) {
		dmg_draw_list_destroy(list);
		return DMG_ERROR_NO_MEMORY;
	}
	*out = list;
	return DMG_OK;
}

void dmg_draw_list_destroy(struct dmg_draw_list *list) {
	if (list == NULL) {
		return;
	}
	dmg_store_finish(&list->store);
	dmg_match_finish(&list->match);
	dmg_reorder_finish(&list->reorder);
	dmg_query_finish(&list->query);
	free(list->textures.items);
	free(list->texture_set.items);
	free(list);
}

void dmg_draw_list_add(struct dmg_draw_list *list, const struct dmg_item *item) {
	if (item == NULL || (item->bytes == NULL && item->byte_count > 0)) {
		dmg_store_drop_frame(&list->store, DMG_ERROR_INVALID);
		return;
	}
	if (dmg_box_is_empty(item->box)) {
		return;
	}
	const struct dmg_stored_item model = {
		.texture = item->texture,
		.tag = item->tag,
		.always_changes = item->always_changes,
	};
	uint8_t *bytes =
		dmg_store_append(&list->store, &model, (struct dmg_boxes){&item->box, 1}, item->byte_count);
	if (bytes != NULL && item->byte_count > 0) {
		memcpy(bytes, item->bytes, item->byte_count);
	}
}

void dmg_draw_list_add_mesh(struct dmg_draw_list *list, const struct dmg_mesh *mesh) {
	dmg_mesh_append(&list->store, mesh);
}

void dmg_draw_list_begin_group(struct dmg_draw_list *list, uint64_t key) {
	if (list->open_groups++ == 0) {
		dmg_store_begin_group(&list->store, key);
	}
}

void dmg_draw_list_end_group(struct dmg_draw_list *list) {
	if (list->open_groups > 0 && --list->open_groups == 0) {
		dmg_store_end_group(&list->store);
	}
}

bool dmg_draw_list_keep_group(struct dmg_draw_list *list, uint64_t key) {
	return list->open_groups == 0 && dmg_store_keep_group(&list->store, key);
}

void dmg_draw_list_damage_texture(struct dmg_draw_list *list, uint64_t texture) {
	if (list->textures.count == DMG_MAX_ITEMS) {
		dmg_store_drop_frame(&list->store, DMG_ERROR_TOO_MANY_ITEMS);
	} else if (!DMG_RESERVE(&list->textures, list->textures.count + 1)) {
		dmg_store_drop_frame(&list->store, DMG_ERROR_NO_MEMORY);
	} else {
		list->textures.items[list->textures.count++] = texture;
	}
}

/* Damages the items that always change, and those whose texture did. */
static bool damage_declared_changes(struct dmg_draw_list *list, struct dmg_list_damage *damage) {
	if (!dmg_id_table_reset(&list->texture_set, list->textures.count)) {
		return false;
	}
	uint64_t texture_bits = 0;
	for (size_t i = 0; i < list->textures.count; i++) {
		*dmg_id_table_find(&list->texture_set, list->textures.items[i]) = 1;
		texture_bits |= dmg_texture_bit(list->textures.items[i]);
	}
	const struct dmg_store *store = &list->store;
	for (size_t i = 0; i < store->next.runs.count; i++) {
		const struct dmg_run *run = &store->next.runs.items[i];
		const bool may_read = (run->textures & texture_bits) != 0;
		for (uint32_t j = 0; (may_read || run->has_always_changes) && j < run->count; j++) {
			const struct dmg_stored_item *item = &store->items.items[run->first + j];
			if (item->always_changes ||
				(may_read && *dmg_id_table_find(&list->texture_set, item->texture) != 0)) {
				dmg_list_damage_add(damage, item->box);
			}
		}
	}
	return true;
}

/* Returns false if the difference is not known. */
static bool diff(struct dmg_draw_list *list, struct dmg_accumulator *accumulator) {
	const struct dmg_store *store = &list->store;
	struct dmg_list_damage damage = {accumulator, dmg_accumulator_bounds(accumulator), {0}};
	if (dmg_accumulator_is_full(accumulator)) {
		damage.largest = damage.bounds;
	}
	return store->last.status == DMG_OK && store->next.status == DMG_OK &&
		damage_declared_changes(list, &damage) && dmg_match_items(&list->match, store, &damage) &&
		(dmg_list_damage_is_full(&damage) ||
			dmg_reorder_damage(&list->reorder, store, &list->match, &damage));
}

void dmg_draw_list_end_frame(struct dmg_draw_list *list, struct dmg_accumulator *damage) {
	const bool is_known = diff(list, damage), trims = dmg_trim_is_due(&list->frames);
	dmg_store_end_frame(&list->store, trims);
	if (!is_known || list->store.last.status != DMG_OK) {
		dmg_accumulator_add_all(damage);
	}
	list->textures.count = 0;
	list->open_groups = 0;
	if (trims) {
		dmg_match_trim(&list->match);
		dmg_reorder_trim(&list->reorder);
		dmg_query_trim(&list->query);
		DMG_TRIM(&list->textures);
		DMG_TRIM_SCRATCH(&list->texture_set);
	}
}

enum dmg_status dmg_draw_list_query_tags(
	struct dmg_draw_list *list, struct dmg_boxes boxes, struct dmg_tags *out) {
	if (list == NULL || out == NULL || (boxes.items == NULL && boxes.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	if (list->store.last.status != DMG_OK) {
		return list->store.last.status;
	}
	if (!dmg_query_tags(&list->query, &list->store, boxes)) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = (struct dmg_tags){list->query.tags.items, list->query.tags.count};
	return DMG_OK;
}

enum dmg_status dmg_draw_list_query_indices(
	struct dmg_draw_list *list, pixman_box32_t box, struct dmg_index_ranges *out) {
	if (list == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (list->store.last.status != DMG_OK) {
		return list->store.last.status;
	}
	if (!dmg_query_ranges(&list->query, &list->store, box)) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = (struct dmg_index_ranges){list->query.ranges.items, list->query.ranges.count};
	return DMG_OK;
}

/* Appends items and groups to the next frame, and reclaims the memory of past ones. */
#include "list/store.h"

bool dmg_store_init(struct dmg_store *store) {
	*store = (struct dmg_store){0};
	// Items without bytes still need an address for them.
	return DMG_RESERVE(&store->bytes, 1);
}

void dmg_store_finish(struct dmg_store *store) {
	free(store->items.items);
	free(store->bytes.items);
	free(store->last.runs.items);
	free(store->next.runs.items);
	free(store->blocks.items);
	free(store->groups.items);
	free(store->runs_by_address.items);
}

static void clear_frame(struct dmg_list_frame *frame, enum dmg_status status) {
	frame->runs.count = frame->item_count = frame->byte_count = frame->group_count = 0;
	frame->status = status;
}

void dmg_store_drop_frame(struct dmg_store *store, enum dmg_status reason) {
	if (store->next.status == DMG_OK) {
		clear_frame(&store->next, reason);
		store->open_run = NULL;
	}
}

/* Counts these towards the limits, and returns whether the next frame takes them. */
static bool admit(struct dmg_store *store, size_t items, size_t bytes, size_t groups) {
	struct dmg_list_frame *next = &store->next;
	if (items > DMG_MAX_ITEMS - next->item_count || bytes > DMG_MAX_ITEM_BYTES - next->byte_count ||
		groups > DMG_MAX_ITEMS - next->group_count) {
		dmg_store_drop_frame(store, DMG_ERROR_TOO_MANY_ITEMS);
	}
	if (next->status != DMG_OK) {
		return false;
	}
	next->item_count += items;
	next->byte_count += bytes;
	next->group_count += groups;
	return true;
}

/* Places a run after the others of the next frame. */
static struct dmg_run *push_run(struct dmg_store *store, struct dmg_run run) {
	struct dmg_list_frame *next = &store->next;
	store->open_run = NULL;
	if (!DMG_RESERVE(&next->runs, next->runs.count + 1)) {
		dmg_store_drop_frame(store, DMG_ERROR_NO_MEMORY);
		return NULL;
	}
	struct dmg_run *slot = &next->runs.items[next->runs.count++];
	run.position = next->runs.count > 1 ? slot[-1].position + slot[-1].count : 0;
	*slot = run;
	return slot;
}

static struct dmg_run *open_run(struct dmg_store *store, bool is_group, uint64_t key) {
	store->open_run = push_run(store,
		(struct dmg_run){
			.first = (uint32_t)store->items.count,
			.first_byte = (uint32_t)store->bytes.count,
			.key = key,
			.can_keep = is_group,
		});
	return store->open_run;
}

void dmg_store_begin_group(struct dmg_store *store, uint64_t key) {
	if (admit(store, 0, 0, 1)) {
		open_run(store, true, key);
	}
}

void dmg_store_end_group(struct dmg_store *store) {
	store->open_run = NULL;
}

bool dmg_store_keep_group(struct dmg_store *store, uint64_t key) {
	const uint32_t found =
		store->last.group_count > 0 ? *dmg_id_table_find(&store->groups, key) : 0;
	struct dmg_run *old = found > 0 ? &store->last.runs.items[found - 1] : NULL;
	if (old == NULL || !old->can_keep || !admit(store, old->count, old->byte_count, 1)) {
		return false;
	}
	struct dmg_run *run = push_run(store, *old);
	if (run == NULL) {
		return false;
	}
	run->old_position = old->position;
	run->is_kept = old->is_kept = true;
	old->can_keep = false;
	return true;
}

uint8_t *dmg_store_append(struct dmg_store *store, const struct dmg_stored_item *model,
	struct dmg_boxes boxes, size_t byte_count) {
	if (!admit(store, boxes.count, byte_count, 0)) {
		return NULL;
	}
	struct dmg_run *run = store->open_run != NULL ? store->open_run : open_run(store, false, 0);
	if (run == NULL || !DMG_RESERVE(&store->items, store->items.count + boxes.count) ||
		!DMG_RESERVE(&store->bytes, store->bytes.count + byte_count)) {
		dmg_store_drop_frame(store, DMG_ERROR_NO_MEMORY);
		return NULL;
	}
	const size_t first_byte = store->bytes.count;
	for (size_t i = 0; i < boxes.count; i++) {
		struct dmg_stored_item *item = &store->items.items[store->items.count++];
		*item = *model;
		item->box = boxes.items[i];
		item->first_byte = (uint32_t)first_byte;
		item->byte_count = (uint32_t)byte_count;
		item->strip = (uint8_t)i;
	}
	store->bytes.count += byte_count;
	run->count += (uint32_t)boxes.count;
	run->byte_count += (uint32_t)byte_count;
	run->textures |= dmg_texture_bit(model->texture);
	run->has_always_changes |= model->always_changes;
	return store->bytes.items + first_byte;
}

static void move_run(
	struct dmg_store *store, struct dmg_run *run, uint32_t first, uint32_t first_byte) {
	for (uint32_t i = 0; i < run->count; i++) {
		struct dmg_stored_item *item = &store->items.items[first + i];
		*item = store->items.items[run->first + i];
		item->first_byte -= run->first_byte - first_byte;
	}
	memmove(store->bytes.items + first_byte, store->bytes.items + run->first_byte, run->byte_count);
	run->first = first;
	run->first_byte = first_byte;
	store->first_new = first < store->first_new ? first : store->first_new;
}

/* Slides the last frame's runs down over what is dead. Kept groups settle at the start. */
static void compact(struct dmg_store *store) {
	const struct dmg_list_frame *last = &store->last;
	struct dmg_sort_item *order = store->runs_by_address.items;
	for (uint32_t i = 0; i < last->runs.count; i++) {
		const struct dmg_run *run = &last->runs.items[i];
		// An empty run goes before the one that starts at the same item.
		order[i] = (struct dmg_sort_item){2 * (uint64_t)run->first + (run->count > 0), i};
	}
	dmg_sort(order, last->runs.count);
	uint32_t first = 0, first_byte = 0;
	for (size_t i = 0; i < last->runs.count; i++) {
		struct dmg_run *run = &last->runs.items[order[i].value];
		if (run->first != first) {
			move_run(store, run, first, first_byte);
		}
		first += run->count;
		first_byte += run->byte_count;
	}
	store->items.count = first;
	store->bytes.count = first_byte;
}

/* Both in bytes, so that compacting costs no more than appending what it reclaims did. */
static bool is_half_dead(const struct dmg_store *store) {
	const size_t item_size = sizeof(*store->items.items);
	return store->items.count * item_size + store->bytes.count >=
		2 * (store->last.item_count * item_size + store->last.byte_count);
}

/* Whether a frame like the last one can be appended without allocating. */
static bool has_headroom(const struct dmg_store *store) {
	return store->items.count + store->last.item_count <= store->items.capacity &&
		store->bytes.count + store->last.byte_count <= store->bytes.capacity;
}

/* Steady frames must not allocate, however long they take to fill the store. Failure can wait. */
static void preallocate(struct dmg_store *store) {
	const struct dmg_list_frame *last = &store->last;
	if (store->items.capacity < 3 * last->item_count) {
		(void)DMG_RESERVE_BOUND(&store->items, 4 * last->item_count);
	}
	if (store->bytes.capacity < 3 * last->byte_count) {
		(void)DMG_RESERVE_BOUND(&store->bytes, 4 * last->byte_count);
	}
	(void)DMG_RESERVE(&store->next.runs, last->runs.count);
}

static void trim(struct dmg_store *store) {
	DMG_TRIM(&store->items);
	DMG_TRIM(&store->bytes);
	DMG_TRIM(&store->last.runs);
	DMG_TRIM(&store->next.runs);
	// These were reserved for the items' old capacity, and follow the new one.
	store->blocks.peak = 0;
	DMG_TRIM(&store->blocks);
	DMG_TRIM_SCRATCH(&store->groups);
	DMG_TRIM_SCRATCH(&store->runs_by_address);
}

static bool index_blocks(struct dmg_store *store) {
	if (!DMG_RESERVE(&store->blocks, store->items.capacity / DMG_BLOCK_ITEMS + 1)) {
		return false;
	}
	for (size_t i = store->first_new; i < store->items.count; i++) {
		pixman_box32_t *block = &store->blocks.items[i / DMG_BLOCK_ITEMS];
		const pixman_box32_t box = store->items.items[i].box;
		*block = i % DMG_BLOCK_ITEMS == 0 ? box : dmg_box_union(*block, box);
	}
	store->blocks.count = (store->items.count + DMG_BLOCK_ITEMS - 1) / DMG_BLOCK_ITEMS;
	return true;
}

static bool index_groups(struct dmg_store *store) {
	if (!dmg_id_table_reset(&store->groups, store->last.group_count)) {
		return false;
	}
	struct dmg_run *runs = store->last.runs.items;
	for (uint32_t i = 0; i < store->last.runs.count; i++) {
		runs[i].is_kept = false;
		if (runs[i].can_keep) {
			uint32_t *found = dmg_id_table_find(&store->groups, runs[i].key);
			// A key that was used twice finds the later group, and does not say which is meant.
			runs[i].can_keep = *found == 0;
			*found = i + 1;
		}
	}
	return true;
}

static bool prepare_last_frame(struct dmg_store *store, bool trims) {
	if (!DMG_RESERVE(&store->runs_by_address, 2 * store->last.runs.count)) {
		return false;
	}
	if (is_half_dead(store) || !has_headroom(store)) {
		compact(store);
	}
	if (trims) {
		trim(store);
	}
	preallocate(store);
	return index_blocks(store) && index_groups(store);
}

void dmg_store_end_frame(struct dmg_store *store, bool trims) {
	const struct dmg_list_frame ended = store->next;
	store->next = store->last;
	store->last = ended;
	clear_frame(&store->next, DMG_OK);
	store->open_run = NULL;
	if (!prepare_last_frame(store, trims)) {
		clear_frame(&store->last, DMG_ERROR_NO_MEMORY);
		store->items.count = store->bytes.count = 0;
	}
	store->first_new = (uint32_t)store->items.count;
}

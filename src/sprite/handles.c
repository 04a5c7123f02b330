/*
 * A handle is generation << 32 | slot, for the slot that it was first given, so finding it takes
 * one comparison. One item that outlives a burst would then keep every slot below its own, so
 * compaction moves items down. The few handles that no longer name their slots are found in a hash
 * table with linear probing, which is rebuilt by each compaction and only read in between.
 */
#include "sprite/handles.h"

enum {
	/* This many free slots are never worth compacting. */
	SPARE_SLOTS = 256
};

void dmg_handles_finish(struct dmg_handles *handles) {
	free(handles->slots.items);
	free(handles->moved.items);
}

static size_t first_bucket(const struct dmg_handles *handles, uint64_t handle) {
	return (size_t)(handle * 0x9e3779b97f4a7c15U >> 32) & (handles->moved.count - 1);
}

static size_t next_bucket(const struct dmg_handles *handles, size_t bucket) {
	return (bucket + 1) & (handles->moved.count - 1);
}

uint32_t dmg_handles_find_moved(const struct dmg_handles *handles, uint64_t handle) {
	if (handles->moved.count == 0 || handle == 0) {
		return DMG_NO_SLOT;
	}
	for (size_t i = first_bucket(handles, handle);; i = next_bucket(handles, i)) {
		const uint32_t slot = handles->moved.items[i];
		if (slot == DMG_NO_SLOT || handles->slots.items[slot].handle == handle) {
			return slot;
		}
	}
}

static void push_free(struct dmg_handles *handles, uint32_t slot) {
	handles->slots.items[slot].next_free = handles->free_list;
	handles->free_list = slot + 1;
}

bool dmg_handles_grow(struct dmg_handles *handles) {
	if (!DMG_RESERVE(&handles->slots, handles->slots.count + 1)) {
		return false;
	}
	handles->slots.items[handles->slots.count] =
		(struct dmg_handle_slot){.generation = handles->first_generation};
	push_free(handles, (uint32_t)handles->slots.count++);
	return true;
}

uint32_t dmg_handles_take(struct dmg_handles *handles) {
	const uint32_t slot = handles->free_list - 1;
	struct dmg_handle_slot *taken = &handles->slots.items[slot];
	handles->free_list = taken->next_free;
	taken->generation++;
	// A generation that has wrapped could repeat the handle of an item that moved away.
	while (
		dmg_handles_find_moved(handles, (uint64_t)taken->generation << 32 | slot) != DMG_NO_SLOT) {
		taken->generation += 2;
	}
	taken->handle = (uint64_t)taken->generation << 32 | slot;
	if (++handles->count > handles->peak) {
		handles->peak = handles->count;
	}
	return slot;
}

static void vacate(struct dmg_handle_slot *slot) {
	slot->handle = 0;
	slot->generation++;
}

void dmg_handles_release(struct dmg_handles *handles, uint32_t slot) {
	vacate(&handles->slots.items[slot]);
	push_free(handles, slot);
	handles->count--;
}

static void move_to_front(struct dmg_handles *handles, struct dmg_slot_owner owner) {
	struct dmg_handle_slot *const slots = handles->slots.items;
	uint32_t from = handles->count;
	for (uint32_t to = 0; to < handles->count; to++) {
		if (slots[to].handle != 0) {
			continue;
		}
		while (slots[from].handle == 0) {
			from++;
		}
		slots[to].handle = slots[from].handle;
		slots[to].generation++;
		vacate(&slots[from]);
		owner.move(owner.data, to, from);
	}
}

/* The slots in use must be at the front. The free list ends up with the lowest slot first. */
static void drop_free_slots(struct dmg_handles *handles, struct dmg_slot_owner owner) {
	handles->free_list = 0;
	for (uint32_t slot = (uint32_t)handles->slots.count; slot-- > handles->count;) {
		if (handles->free_list != 0 || !owner.can_drop(owner.data, slot)) {
			push_free(handles, slot);
			continue;
		}
		if (handles->slots.items[slot].generation > handles->first_generation) {
			handles->first_generation = handles->slots.items[slot].generation;
		}
		handles->slots.count--;
	}
}

static void index_moved(struct dmg_handles *handles, size_t buckets) {
	handles->moved.count = 0;
	for (uint32_t slot = 0; slot < handles->count; slot++) {
		const uint64_t handle = handles->slots.items[slot].handle;
		if ((uint32_t)handle == slot) {
			continue;
		}
		if (handles->moved.count == 0) {
			handles->moved.count = buckets;
			memset(handles->moved.items, 0xff, buckets * sizeof(*handles->moved.items));
		}
		size_t i = first_bucket(handles, handle);
		while (handles->moved.items[i] != DMG_NO_SLOT) {
			i = next_bucket(handles, i);
		}
		handles->moved.items[i] = slot;
	}
}

bool dmg_handles_compact(struct dmg_handles *handles, struct dmg_slot_owner owner) {
	const size_t peak = handles->peak;
	handles->peak = handles->count;
	if (handles->slots.count / 4 <= peak + SPARE_SLOTS / 4) {
		return false;
	}
	size_t buckets = 1;
	while (buckets < 2 * (size_t)handles->count) {
		buckets *= 2;
	}
	if (!DMG_RESERVE(&handles->moved, buckets)) {
		return false;
	}
	move_to_front(handles, owner);
	drop_free_slots(handles, owner);
	index_moved(handles, buckets);
	return true;
}

void dmg_handles_trim(struct dmg_handles *handles) {
	DMG_TRIM(&handles->slots);
	DMG_TRIM(&handles->moved);
}

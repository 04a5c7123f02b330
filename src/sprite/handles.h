/* Gives out handles and the numbered slots that they refer to. */
#ifndef DMG_SPRITE_HANDLES_H
#define DMG_SPRITE_HANDLES_H

#include "base/array.h"

#define DMG_NO_SLOT UINT32_MAX

struct dmg_handle_slot {
	/* Zero while the slot is free. */
	uint64_t handle;
	/* Odd while it is in use. */
	uint32_t generation;
	uint32_t next_free;
};

/* Starts as zeroes. */
struct dmg_handles {
	DMG_ARRAY(struct dmg_handle_slot) slots;
	/* The first free slot plus one, or zero. */
	uint32_t free_list;
	/* How many slots are in use, and the most that were since dmg_handles_compact(). */
	uint32_t count, peak;
	/* Where a new slot's generation starts: past that of every slot that was dropped. */
	uint32_t first_generation;
	/* A hash table of the slots that their handles do not name. */
	DMG_ARRAY(uint32_t) moved;
};

void dmg_handles_finish(struct dmg_handles *handles);

uint32_t dmg_handles_find_moved(const struct dmg_handles *handles, uint64_t handle);

/* Returns DMG_NO_SLOT for a stale handle. */
static inline uint32_t dmg_handles_find(const struct dmg_handles *handles, uint64_t handle) {
	const uint32_t slot = (uint32_t)handle;
	return handle != 0 && slot < handles->slots.count && handles->slots.items[slot].handle == handle
		? slot
		: dmg_handles_find_moved(handles, handle);
}

/* Appends a free slot. False if out of memory. */
bool dmg_handles_grow(struct dmg_handles *handles);

/* Gives a free slot, of which there must be one, a new handle. Returns the slot. */
uint32_t dmg_handles_take(struct dmg_handles *handles);

void dmg_handles_release(struct dmg_handles *handles, uint32_t slot);

/* What the owner of the handles keeps in their slots. */
struct dmg_slot_owner {
	void *data;
	/* Moves an item to a free slot. Its handle has moved already. */
	void (*move)(void *data, uint32_t to, uint32_t from);
	/* Whether a free slot may be dropped. */
	bool (*can_drop)(void *data, uint32_t slot);
};

/*
 * If most slots have been free since the last call, moves the rest to the front, drops free slots
 * from the end and returns true. Handles stay valid.
 */
bool dmg_handles_compact(struct dmg_handles *handles, struct dmg_slot_owner owner);

void dmg_handles_trim(struct dmg_handles *handles);

#endif

/* Arrays that grow and never shrink, so that a steady frame allocates nothing. */
#ifndef DMG_BASE_ARRAY_H
#define DMG_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* `items` is the address of the array's pointer. On failure nothing changes. */
static inline bool dmg_array_resize(
	void *items, size_t *capacity, size_t wanted, size_t item_size) {
	void *memory;
	memcpy(&memory, items, sizeof(memory));
	memory = wanted <= SIZE_MAX / item_size ? realloc(memory, wanted * item_size) : NULL;
	if (memory == NULL) {
		return false;
	}
	memcpy(items, &memory, sizeof(memory));
	*capacity = wanted;
	return true;
}

static inline bool dmg_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
	// The slack absorbs the swings from one frame to the next.
	return needed <= SIZE_MAX / 4 / item_size &&
		dmg_array_resize(items, capacity, 2 * needed + 16, item_size);
}

#define DMG_ARRAY(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}

/* Makes room for `needed` items in all, in anything with the members of DMG_ARRAY. */
#define DMG_RESERVE(array, needed) \
	((needed) <= (array)->capacity || \
		dmg_array_grow(&(array)->items, &(array)->capacity, (needed), sizeof(*(array)->items)))

/* The same without slack, for a known bound that is far from overflow. */
#define DMG_RESERVE_BOUND(array, bound) \
	((bound) <= (array)->capacity || \
		dmg_array_resize(&(array)->items, &(array)->capacity, (bound), sizeof(*(array)->items)))

/*
 * An array that grew while it was being filled may have ended just short of its capacity, which
 * some later frame would cross by chance. This gives it the slack for its final count, if it can.
 */
#define DMG_RESTORE_HEADROOM(array, old_capacity) \
	((void)((array)->capacity == (old_capacity) || DMG_RESERVE_BOUND(array, 2 * (array)->count)))

#endif

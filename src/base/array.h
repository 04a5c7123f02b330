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
	// The headroom absorbs the variation between frames.
	return needed <= SIZE_MAX / 4 / item_size &&
		dmg_array_resize(items, capacity, 2 * needed + 16, item_size);
}

#define DMG_ARRAY(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}

/* Ensures a capacity of `needed` items, in any struct with the members of DMG_ARRAY. */
#define DMG_RESERVE(array, needed) \
	((needed) <= (array)->capacity || \
		dmg_array_grow(&(array)->items, &(array)->capacity, (needed), sizeof(*(array)->items)))

/* The same without headroom, for a known upper bound. */
#define DMG_RESERVE_BOUND(array, bound) \
	((bound) <= (array)->capacity || \
		dmg_array_resize(&(array)->items, &(array)->capacity, (bound), sizeof(*(array)->items)))

/*
 * An array that grew while it was filled may end up nearly full, and then a slightly larger frame
 * would allocate. If it grew, this tries to reserve twice its final count.
 */
#define DMG_RESTORE_HEADROOM(array, old_capacity) \
	((void)((array)->capacity == (old_capacity) || DMG_RESERVE_BOUND(array, 2 * (array)->count)))

#endif

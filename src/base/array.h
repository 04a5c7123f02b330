/* Arrays that grow and never shrink, so that a steady frame allocates nothing. */
#ifndef DMG_BASE_ARRAY_H
#define DMG_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* `items` is the address of the array's pointer. On failure nothing changes. */
static inline bool dmg_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
	if (needed > SIZE_MAX / 4 / item_size) {
		return false;
	}
	// The slack absorbs the swings from one frame to the next.
	const size_t grown = 2 * needed + 16;
	void *memory;
	memcpy(&memory, items, sizeof(memory));
	memory = realloc(memory, grown * item_size);
	if (memory == NULL) {
		return false;
	}
	memcpy(items, &memory, sizeof(memory));
	*capacity = grown;
	return true;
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

#endif

/*
 * Dynamic arrays. They keep their memory between frames, so a steady frame allocates nothing. Each
 * records the most that was reserved, and its owner trims it once in every DMG_TRIM_PERIOD frames.
 * The first trim after a burst still sees that peak, and the second gives the memory back.
 */
#ifndef DMG_BASE_ARRAY_H
#define DMG_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
	DMG_TRIM_PERIOD = 256,
	/* A trim leaves at least this much, so small arrays are never reallocated. */
	DMG_TRIM_MIN_BYTES = 1024,
};

/* `peak` is the most that has been reserved since the last trim. */
#define DMG_ARRAY_MEMBERS(type) \
	type *items; \
	size_t count, capacity, peak

#define DMG_ARRAY(type) \
	struct { \
		DMG_ARRAY_MEMBERS(type); \
	}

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

/* The headroom absorbs the variation between frames. */
static inline size_t dmg_array_with_headroom(size_t count) {
	return count <= SIZE_MAX / 4 ? 2 * count + 16 : SIZE_MAX;
}

static inline bool dmg_array_reserve(
	void *items, size_t *capacity, size_t *peak, size_t needed, size_t item_size, bool is_bound) {
	if (needed > *capacity &&
		!dmg_array_resize(
			items, capacity, is_bound ? needed : dmg_array_with_headroom(needed), item_size)) {
		return false;
	}
	*peak = needed > *peak ? needed : *peak;
	return true;
}

/* Ensures a capacity of `needed` items, until the second trim from now. */
#define DMG_RESERVE(array, needed) \
	dmg_array_reserve(&(array)->items, &(array)->capacity, &(array)->peak, (needed), \
		sizeof(*(array)->items), false)

/* The same without headroom, for a known upper bound. */
#define DMG_RESERVE_BOUND(array, bound) \
	dmg_array_reserve(&(array)->items, &(array)->capacity, &(array)->peak, (bound), \
		sizeof(*(array)->items), true)

/*
 * An array that grew while it was filled may end up nearly full, and then a slightly larger frame
 * would allocate. If it grew, this tries to reserve twice its final count.
 */
#define DMG_RESTORE_HEADROOM(array, old_capacity) \
	((void)((array)->capacity == (old_capacity) || DMG_RESERVE_BOUND(array, 2 * (array)->count)))

/* Counts a frame, and says whether it is time to trim. */
static inline bool dmg_trim_is_due(uint32_t *frames) {
	return ++*frames % DMG_TRIM_PERIOD == 0;
}

static inline void dmg_array_trim(
	void *items, size_t *capacity, size_t *peak, size_t count, size_t item_size) {
	const size_t used = dmg_array_with_headroom(count > *peak ? count : *peak);
	const size_t least = DMG_TRIM_MIN_BYTES / item_size;
	const size_t wanted = used > least ? used : least;
	if (*capacity / 4 > wanted) {
		(void)dmg_array_resize(items, capacity, wanted, item_size);
	}
	*peak = 0;
}

/* Shrinks an array that is far larger than its recent use. It keeps its items, which may move. */
#define DMG_TRIM(array) \
	dmg_array_trim(&(array)->items, &(array)->capacity, &(array)->peak, (array)->count, \
		sizeof(*(array)->items))

/* The same for scratch space, whose items are dropped. */
#define DMG_TRIM_SCRATCH(array) ((array)->count = 0, DMG_TRIM(array))

#endif

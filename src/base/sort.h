/* A radix sort that, unlike qsort(), never allocates. */
#ifndef DMG_BASE_SORT_H
#define DMG_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

struct dmg_sort_item {
	uint64_t key;
	uint32_t value;
};

/* Sorts by key, in linear time and stably. `items` must have a capacity of twice the count. */
void dmg_sort(struct dmg_sort_item *items, size_t count);

#endif

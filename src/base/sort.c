/* An LSD radix sort, and an insertion sort for short arrays. */
#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

enum {
	MAX_INSERTION_SORT = 40,
	DIGITS = 256
};

static void insertion_sort(struct dmg_sort_item *items, size_t count) {
	for (size_t i = 1; i < count; i++) {
		const struct dmg_sort_item item = items[i];
		size_t at = i;
		for (; at > 0 && items[at - 1].key > item.key; at--) {
			items[at] = items[at - 1];
		}
		items[at] = item;
	}
}

static void sort_by_byte(
	struct dmg_sort_item *out, const struct dmg_sort_item *items, size_t count, uint32_t shift) {
	uint32_t starts[DIGITS + 1] = {0};
	for (size_t i = 0; i < count; i++) {
		starts[(items[i].key >> shift) % DIGITS + 1]++;
	}
	for (size_t i = 1; i < DIGITS; i++) {
		starts[i] += starts[i - 1];
	}
	for (size_t i = 0; i < count; i++) {
		out[starts[(items[i].key >> shift) % DIGITS]++] = items[i];
	}
}

void dmg_sort(struct dmg_sort_item *items, size_t count) {
	if (count <= MAX_INSERTION_SORT) {
		insertion_sort(items, count);
		return;
	}
	uint64_t differing_bits = 0;
	bool is_sorted = true;
	for (size_t i = 1; i < count; i++) {
		differing_bits |= items[i].key ^ items[0].key;
		is_sorted &= items[i - 1].key <= items[i].key;
	}
	if (is_sorted) {
		return;
	}
	struct dmg_sort_item *from = items;
	struct dmg_sort_item *to = items + count;
	for (uint32_t shift = 0; shift < 64; shift += 8) {
		if ((differing_bits >> shift) % DIGITS != 0) {
			sort_by_byte(to, from, count, shift);
			struct dmg_sort_item *const sorted = to;
			to = from;
			from = sorted;
		}
	}
	if (from != items) {
		memcpy(items, from, count * sizeof(*items));
	}
}

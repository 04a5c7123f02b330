/* Segregated free lists. */
#include "bins.h"

#include <stddef.h>

enum {
	CLASS_BITS = 4,
	TRIES_PER_BIN = 8,
};

uint32_t dmg_size_class(int32_t length) {
	const uint32_t value = (uint32_t)length;
	const uint32_t shift = (uint32_t)(31 - CLASS_BITS - __builtin_clz(value | 1U << CLASS_BITS));
	return (shift << CLASS_BITS) + (value >> shift);
}

void dmg_class_set_put(struct dmg_class_set *set, uint32_t size_class, bool member) {
	const uint64_t bit = UINT64_C(1) << size_class % 64;
	uint64_t *word = &set->bits[size_class / 64];
	*word = member ? *word | bit : *word & ~bit;
}

uint32_t dmg_class_set_next(const struct dmg_class_set *set, uint32_t size_class) {
	for (; size_class < DMG_SIZE_CLASSES; size_class = (size_class | 63) + 1) {
		const uint64_t bits = set->bits[size_class / 64] >> size_class % 64;
		if (bits != 0) {
			return size_class + (uint32_t)__builtin_ctzll(bits);
		}
	}
	return DMG_SIZE_CLASSES;
}

void dmg_bins_add(struct dmg_bins *bins, struct dmg_span *span) {
	const uint32_t size_class = dmg_size_class(span->length);
	span->prev_next = &bins->first[size_class];
	span->next = bins->first[size_class];
	if (span->next != NULL) {
		span->next->prev_next = &span->next;
	}
	bins->first[size_class] = span;
	dmg_class_set_put(&bins->nonempty, size_class, true);
}

void dmg_bins_remove(struct dmg_bins *bins, struct dmg_span *span) {
	*span->prev_next = span->next;
	if (span->next != NULL) {
		span->next->prev_next = span->prev_next;
	}
	span->prev_next = NULL;
	const uint32_t size_class = dmg_size_class(span->length);
	dmg_class_set_put(&bins->nonempty, size_class, bins->first[size_class] != NULL);
}

struct dmg_span *dmg_bins_find(const struct dmg_bins *bins, int32_t length, int32_t height) {
	for (uint32_t size_class = dmg_class_set_next(&bins->nonempty, dmg_size_class(length));
		 size_class < DMG_SIZE_CLASSES;
		 size_class = dmg_class_set_next(&bins->nonempty, size_class + 1)) {
		struct dmg_span *span = bins->first[size_class];
		for (int tries = 0; span != NULL && tries < TRIES_PER_BIN; tries++, span = span->next) {
			if (span->length >= length && (span->shelf == NULL || span->shelf->length >= height)) {
				return span;
			}
		}
	}
	return NULL;
}

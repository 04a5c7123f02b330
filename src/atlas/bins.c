#include "bins.h"

#include <stddef.h>

enum {
	GRADE_BITS = 4,
	TRIES_PER_BIN = 8,
};

uint32_t dmg_grade(int32_t length) {
	const uint32_t value = (uint32_t)length;
	const uint32_t shift = (uint32_t)(31 - GRADE_BITS - __builtin_clz(value | 1U << GRADE_BITS));
	return (shift << GRADE_BITS) + (value >> shift);
}

void dmg_grade_set_put(struct dmg_grade_set *set, uint32_t grade, bool member) {
	const uint64_t bit = UINT64_C(1) << grade % 64;
	uint64_t *word = &set->bits[grade / 64];
	*word = member ? *word | bit : *word & ~bit;
}

uint32_t dmg_grade_set_next(const struct dmg_grade_set *set, uint32_t grade) {
	for (; grade < DMG_GRADES; grade = (grade | 63) + 1) {
		const uint64_t bits = set->bits[grade / 64] >> grade % 64;
		if (bits != 0) {
			return grade + (uint32_t)__builtin_ctzll(bits);
		}
	}
	return DMG_GRADES;
}

void dmg_bins_add(struct dmg_bins *bins, struct dmg_span *span) {
	const uint32_t grade = dmg_grade(span->length);
	span->binned_at = &bins->first[grade];
	span->next = bins->first[grade];
	if (span->next != NULL) {
		span->next->binned_at = &span->next;
	}
	bins->first[grade] = span;
	dmg_grade_set_put(&bins->filled, grade, true);
}

void dmg_bins_remove(struct dmg_bins *bins, struct dmg_span *span) {
	*span->binned_at = span->next;
	if (span->next != NULL) {
		span->next->binned_at = span->binned_at;
	}
	span->binned_at = NULL;
	const uint32_t grade = dmg_grade(span->length);
	dmg_grade_set_put(&bins->filled, grade, bins->first[grade] != NULL);
}

struct dmg_span *dmg_bins_find(const struct dmg_bins *bins, int32_t length, int32_t height) {
	for (uint32_t grade = dmg_grade_set_next(&bins->filled, dmg_grade(length)); grade < DMG_GRADES;
		 grade = dmg_grade_set_next(&bins->filled, grade + 1)) {
		struct dmg_span *span = bins->first[grade];
		for (int tries = 0; span != NULL && tries < TRIES_PER_BIN; tries++, span = span->next) {
			if (span->length >= length && (span->shelf == NULL || span->shelf->length >= height)) {
				return span;
			}
		}
	}
	return NULL;
}

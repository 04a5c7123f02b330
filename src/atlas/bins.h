/* Free space sorted by length, so that finding a close fit does not depend on how much there is. */
#ifndef DMG_ATLAS_BINS_H
#define DMG_ATLAS_BINS_H

#include <stdbool.h>
#include <stdint.h>

/* Lengths below 32 have a grade each, and every doubling from there up to DMG_MAX_SIDE has 16. */
#define DMG_GRADES 192

struct dmg_grade_set {
	uint64_t bits[DMG_GRADES / 64];
};

/* A stretch of one axis: a shelf down its page, or a slot along its shelf. */
struct dmg_span {
	/* The list of its bin. `binned_at` is what points to it there, or NULL unless it is free. */
	struct dmg_span **binned_at, *next;
	int32_t start, length;
	/* The shelf of a slot. NULL in a shelf. */
	struct dmg_span *shelf;
	struct dmg_span *before, *after;
	uint32_t page;
};

/* All zero is empty. */
struct dmg_bins {
	struct dmg_grade_set filled;
	struct dmg_span *first[DMG_GRADES];
};

uint32_t dmg_grade(int32_t length);

void dmg_grade_set_put(struct dmg_grade_set *set, uint32_t grade, bool member);

/* The least member that is at least `grade`, or DMG_GRADES. */
uint32_t dmg_grade_set_next(const struct dmg_grade_set *set, uint32_t grade);

void dmg_bins_add(struct dmg_bins *bins, struct dmg_span *span);
void dmg_bins_remove(struct dmg_bins *bins, struct dmg_span *span);

/*
 * One of the shortest spans of at least `length`, or NULL. A slot's shelf must also have `height`.
 * Only the latest few of each bin are tried, so a span that barely fits can be missed.
 */
struct dmg_span *dmg_bins_find(const struct dmg_bins *bins, int32_t length, int32_t height);

#endif

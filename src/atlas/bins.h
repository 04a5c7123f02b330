/* Free lists of spans by size class, which find a close fit in constant time. */
#ifndef DMG_ATLAS_BINS_H
#define DMG_ATLAS_BINS_H

#include <stdbool.h>
#include <stdint.h>

/* Each length below 32 is a size class. Above that, each doubling up to DMG_MAX_SIDE has 16. */
#define DMG_SIZE_CLASSES 192

struct dmg_class_set {
	uint64_t bits[DMG_SIZE_CLASSES / 64];
};

/* An interval on one axis: a shelf's rows in its page, or a slot's columns in its shelf. */
struct dmg_span {
	/* Links in its free list. `prev_next` is the pointer to this span, or NULL if allocated. */
	struct dmg_span **prev_next, *next;
	int32_t start, length;
	/* The shelf of a slot. NULL in a shelf. */
	struct dmg_span *shelf;
	/* Adjacent spans, free or not. */
	struct dmg_span *before, *after;
	uint32_t page;
};

/* Zeroed means empty. */
struct dmg_bins {
	struct dmg_class_set nonempty;
	struct dmg_span *first[DMG_SIZE_CLASSES];
};

uint32_t dmg_size_class(int32_t length);

void dmg_class_set_put(struct dmg_class_set *set, uint32_t size_class, bool member);

/* The least member that is at least `size_class`, or DMG_SIZE_CLASSES. */
uint32_t dmg_class_set_next(const struct dmg_class_set *set, uint32_t size_class);

void dmg_bins_add(struct dmg_bins *bins, struct dmg_span *span);
void dmg_bins_remove(struct dmg_bins *bins, struct dmg_span *span);

/*
 * Returns one of the shortest spans of at least `length`, or NULL. A slot's shelf must be at least
 * `height` tall. Only the first few of each bin are tried, so a tight fit may be missed.
 */
struct dmg_span *dmg_bins_find(const struct dmg_bins *bins, int32_t length, int32_t height);

#endif

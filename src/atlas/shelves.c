#include "shelves.h"

#include <stdlib.h>

#include "region/box.h"

enum {
	/* A page, the rows left below a new shelf, its first slot and the rest of it. */
	SPANS_PER_INSERT = 4,
	/* Shelves come in multiples of this height, so that few are open at once. */
	HEIGHT_STEP = 4,
	/* A shelf suits an image if it is taller by less than a step, or by this part of the image. */
	SLACK_DIVISOR = 16,
	/* Rows are scarce once less than this part of a page is unused. */
	SCARCE_DIVISOR = 4,
};

static void keep_spare(struct dmg_shelves *shelves, struct dmg_span *span) {
	span->next = shelves->spares;
	shelves->spares = span;
	shelves->spare_count++;
}

static struct dmg_span *new_span(struct dmg_shelves *shelves, struct dmg_span value) {
	struct dmg_span *span = shelves->spares;
	shelves->spares = span->next;
	shelves->spare_count--;
	*span = value;
	return span;
}

bool dmg_shelves_init(struct dmg_shelves *shelves, int32_t page_size) {
	*shelves = (struct dmg_shelves){
		.page_size = page_size,
		.slots = calloc(dmg_grade(page_size) + 1, sizeof(*shelves->slots)),
	};
	return shelves->slots != NULL;
}

void dmg_shelves_finish(struct dmg_shelves *shelves) {
	while (shelves->spares != NULL) {
		free(new_span(shelves, (struct dmg_span){0}));
	}
	free(shelves->slots);
}

bool dmg_shelves_reserve(struct dmg_shelves *shelves) {
	while (shelves->spare_count < SPANS_PER_INSERT) {
		struct dmg_span *span = malloc(sizeof(*span));
		if (span == NULL) {
			return false;
		}
		keep_spare(shelves, span);
	}
	return true;
}

static bool is_free(const struct dmg_span *span) {
	return span != NULL && span->binned_at != NULL;
}

static void mark_free(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (span->shelf == NULL) {
		dmg_bins_add(&shelves->unused, span);
		shelves->unused_rows += span->length;
		return;
	}
	const uint32_t grade = dmg_grade(span->shelf->length);
	dmg_bins_add(&shelves->slots[grade], span);
	dmg_grade_set_put(&shelves->heights, grade, true);
}

static void mark_taken(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (span->shelf == NULL) {
		dmg_bins_remove(&shelves->unused, span);
		shelves->unused_rows -= span->length;
		return;
	}
	const uint32_t grade = dmg_grade(span->shelf->length);
	struct dmg_bins *bins = &shelves->slots[grade];
	dmg_bins_remove(bins, span);
	dmg_grade_set_put(&shelves->heights, grade, dmg_grade_set_next(&bins->filled, 0) < DMG_GRADES);
}

/* Takes the first `length` of a free span, and leaves the rest free. */
static struct dmg_span *split(struct dmg_shelves *shelves, struct dmg_span *span, int32_t length) {
	mark_taken(shelves, span);
	if (span->length > length) {
		struct dmg_span *rest = new_span(shelves, *span);
		rest->start += length;
		rest->length -= length;
		rest->before = span;
		if (rest->after != NULL) {
			rest->after->before = rest;
		}
		span->after = rest;
		span->length = length;
		mark_free(shelves, rest);
	}
	return span;
}

static void absorb_next(struct dmg_shelves *shelves, struct dmg_span *span) {
	struct dmg_span *next = span->after;
	span->length += next->length;
	span->after = next->after;
	if (span->after != NULL) {
		span->after->before = span;
	}
	keep_spare(shelves, next);
}

/* Joins a taken span with its free neighbours. The result is still taken. */
static struct dmg_span *merge(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (is_free(span->after)) {
		mark_taken(shelves, span->after);
		absorb_next(shelves, span);
	}
	if (is_free(span->before)) {
		span = span->before;
		mark_taken(shelves, span);
		absorb_next(shelves, span);
	}
	return span;
}

struct dmg_span *dmg_shelves_add_page(struct dmg_shelves *shelves, uint32_t page) {
	struct dmg_span *top =
		new_span(shelves, (struct dmg_span){.length = shelves->page_size, .page = page});
	mark_free(shelves, top);
	return top;
}

void dmg_shelves_remove_page(struct dmg_shelves *shelves, struct dmg_span *top) {
	mark_taken(shelves, top);
	keep_spare(shelves, top);
}

/* A free slot in the lowest shelf that has one, if that is no taller than `limit`. */
static struct dmg_span *find_slot(
	const struct dmg_shelves *shelves, int32_t width, int32_t height, int32_t limit) {
	const uint32_t last = dmg_grade(dmg_min(limit, shelves->page_size));
	for (uint32_t grade = dmg_grade_set_next(&shelves->heights, dmg_grade(height)); grade <= last;
		 grade = dmg_grade_set_next(&shelves->heights, grade + 1)) {
		struct dmg_span *slot = dmg_bins_find(&shelves->slots[grade], width, height);
		if (slot != NULL) {
			return slot;
		}
	}
	return NULL;
}

/* Returns the one free slot of a new shelf, or NULL. */
static struct dmg_span *open_shelf(struct dmg_shelves *shelves, int32_t height) {
	struct dmg_span *rows = dmg_bins_find(&shelves->unused, height, 0);
	if (rows == NULL) {
		return NULL;
	}
	// A run of equal images, such as glyphs or tiles, needs no room for others.
	if (shelves->last_height != 0 && shelves->last_height != height) {
		height = dmg_min(rows->length, (height + HEIGHT_STEP - 1) / HEIGHT_STEP * HEIGHT_STEP);
	}
	struct dmg_span *shelf = split(shelves, rows, height);
	struct dmg_span *slot = new_span(shelves,
		(struct dmg_span){.length = shelves->page_size, .shelf = shelf, .page = shelf->page});
	mark_free(shelves, slot);
	return slot;
}

struct dmg_span *dmg_shelves_take(struct dmg_shelves *shelves, int32_t width, int32_t height) {
	// The last rows go to images that fit nowhere else, while the others fill the open shelves.
	const bool scarce = shelves->unused_rows < shelves->page_size / SCARCE_DIVISOR;
	struct dmg_span *slot = NULL;
	if (!scarce) {
		const int32_t slack = dmg_max(HEIGHT_STEP - 1, height / SLACK_DIVISOR);
		slot = find_slot(shelves, width, height, height + slack);
		slot = slot != NULL ? slot : open_shelf(shelves, height);
	}
	slot = slot != NULL ? slot : find_slot(shelves, width, height, shelves->page_size);
	slot = slot != NULL ? slot : open_shelf(shelves, height);
	if (slot == NULL) {
		return NULL;
	}
	shelves->last_height = height;
	return split(shelves, slot, width);
}

void dmg_shelves_give_back(struct dmg_shelves *shelves, struct dmg_span *slot) {
	struct dmg_span *span = merge(shelves, slot);
	if (span->length == shelves->page_size) {
		struct dmg_span *shelf = span->shelf;
		keep_spare(shelves, span);
		span = merge(shelves, shelf);
	}
	mark_free(shelves, span);
}

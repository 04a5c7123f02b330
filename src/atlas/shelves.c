#include "shelves.h"

#include <stdlib.h>

#include "base/box.h"

enum {
	/* A page, the rows left below a new shelf, its first slot and the rest of it. */
	SPANS_PER_INSERT = 4,
	/* The unit of the means of heights, and about how many slots they remember. */
	MEAN_UNIT = 256,
	MEAN_MEMORY = 32,
	/* The last rows of all, enough for this many tall shelves, are kept for such shelves. */
	LAST_SHELVES = 2,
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

/* Returns the one free slot of a new shelf, `wanted` high if there are the rows, or NULL. */
static struct dmg_span *open_shelf(struct dmg_shelves *shelves, int32_t height, int32_t wanted) {
	struct dmg_span *rows = dmg_bins_find(&shelves->unused, height, 0);
	if (rows == NULL) {
		return NULL;
	}
	struct dmg_span *shelf = split(shelves, rows, dmg_min(rows->length, wanted));
	struct dmg_span *slot = new_span(shelves,
		(struct dmg_span){.length = shelves->page_size, .shelf = shelf, .page = shelf->page});
	mark_free(shelves, slot);
	return slot;
}

static struct dmg_mix mix_with(struct dmg_mix mix, int32_t height) {
	const int32_t scaled = height * MEAN_UNIT;
	mix.mean = mix.tallest == 0 ? scaled : mix.mean + (scaled - mix.mean) / MEAN_MEMORY;
	mix.deviation += (abs(scaled - mix.mean) - mix.deviation) / MEAN_MEMORY;
	mix.runner_up = dmg_max(mix.runner_up, dmg_min(mix.tallest, height));
	mix.tallest = dmg_max(mix.tallest, height);
	return mix;
}

/*
 * How much taller than an image its shelf may be. A shelf of each height would waste nothing above
 * the images, but most would still be half empty when the rows run out. So heights share: their
 * range, about four deviations, is divided among the shelves that can yet be opened.
 */
static int32_t slack_for(struct dmg_mix mix, int64_t unused_rows) {
	const int64_t range = 4 * (int64_t)mix.deviation;
	return (int32_t)(range * mix.mean / (unused_rows * MEAN_UNIT + mix.mean) / MEAN_UNIT);
}

struct dmg_span *dmg_shelves_take(struct dmg_shelves *shelves, int32_t width, int32_t height) {
	const struct dmg_mix mix = mix_with(shelves->mix, height);
	// The tallest that is likely to come, which is neither a lone giant nor those of long ago.
	const int32_t tall =
		dmg_max(height, dmg_min(mix.runner_up, (mix.mean + 3 * mix.deviation) / MEAN_UNIT));
	int32_t limit = tall;
	int32_t wanted = tall;
	if (shelves->unused_rows - height >= LAST_SHELVES * tall) {
		const int32_t slack = slack_for(mix, shelves->unused_rows);
		const int32_t step = 1 + dmg_min(slack, height / 2);
		limit = height + slack;
		wanted = height + (tall - height) % step;
	}
	struct dmg_span *slot = find_slot(shelves, width, height, limit);
	slot = slot != NULL ? slot : open_shelf(shelves, height, wanted);
	slot = slot != NULL ? slot : find_slot(shelves, width, height, shelves->page_size);
	if (slot == NULL) {
		return NULL;
	}
	shelves->mix = mix;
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

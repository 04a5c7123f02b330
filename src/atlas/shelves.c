/* Shelf packing: splits and merges spans, and chooses shelf heights. */
#include "shelves.h"

#include <stdlib.h>

#include "base/box.h"

enum {
	/* A new page, the rows left below a new shelf, its first slot, and the rest of the shelf. */
	SPANS_PER_INSERT = 4,
	/* The fixed-point scale of the moving averages, and roughly how many slots they cover. */
	MEAN_SCALE = 256,
	MEAN_WINDOW = 32,
	/* The last free rows are reserved for this many tall shelves, which fit most images. */
	RESERVED_SHELVES = 2,
};

static void recycle_span(struct dmg_shelves *shelves, struct dmg_span *span) {
	span->next = shelves->pool;
	shelves->pool = span;
	shelves->pool_count++;
}

static struct dmg_span *new_span(struct dmg_shelves *shelves, struct dmg_span value) {
	struct dmg_span *span = shelves->pool;
	shelves->pool = span->next;
	shelves->pool_count--;
	*span = value;
	return span;
}

bool dmg_shelves_init(struct dmg_shelves *shelves, int32_t page_size) {
	*shelves = (struct dmg_shelves){
		.page_size = page_size,
		.slots = calloc(dmg_size_class(page_size) + 1, sizeof(*shelves->slots)),
	};
	return shelves->slots != NULL;
}

void dmg_shelves_trim(struct dmg_shelves *shelves, size_t slots) {
	while (shelves->pool_count / SPANS_PER_INSERT > slots) {
		free(new_span(shelves, (struct dmg_span){0}));
	}
}

void dmg_shelves_finish(struct dmg_shelves *shelves) {
	while (shelves->pool != NULL) {
		free(new_span(shelves, (struct dmg_span){0}));
	}
	free(shelves->slots);
}

bool dmg_shelves_reserve(struct dmg_shelves *shelves) {
	while (shelves->pool_count < SPANS_PER_INSERT) {
		struct dmg_span *span = malloc(sizeof(*span));
		if (span == NULL) {
			return false;
		}
		recycle_span(shelves, span);
	}
	return true;
}

static bool is_free(const struct dmg_span *span) {
	return span != NULL && span->prev_next != NULL;
}

static void mark_free(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (span->shelf == NULL) {
		dmg_bins_add(&shelves->unused, span);
		shelves->unused_rows += span->length;
		return;
	}
	const uint32_t size_class = dmg_size_class(span->shelf->length);
	dmg_bins_add(&shelves->slots[size_class], span);
	dmg_class_set_put(&shelves->heights, size_class, true);
}

static void mark_allocated(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (span->shelf == NULL) {
		dmg_bins_remove(&shelves->unused, span);
		shelves->unused_rows -= span->length;
		return;
	}
	const uint32_t size_class = dmg_size_class(span->shelf->length);
	struct dmg_bins *bins = &shelves->slots[size_class];
	dmg_bins_remove(bins, span);
	dmg_class_set_put(
		&shelves->heights, size_class, dmg_class_set_next(&bins->nonempty, 0) < DMG_SIZE_CLASSES);
}

/* Allocates the first `length` of a free span, and leaves the rest free. */
static struct dmg_span *split(struct dmg_shelves *shelves, struct dmg_span *span, int32_t length) {
	mark_allocated(shelves, span);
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
	recycle_span(shelves, next);
}

/* Merges an allocated span with its free neighbours. The result is still allocated. */
static struct dmg_span *merge(struct dmg_shelves *shelves, struct dmg_span *span) {
	if (is_free(span->after)) {
		mark_allocated(shelves, span->after);
		absorb_next(shelves, span);
	}
	if (is_free(span->before)) {
		span = span->before;
		mark_allocated(shelves, span);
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
	mark_allocated(shelves, top);
	recycle_span(shelves, top);
}

/* Finds a free slot in the shortest shelf that fits and is no taller than `limit`. */
static struct dmg_span *find_slot(
	const struct dmg_shelves *shelves, int32_t width, int32_t height, int32_t limit) {
	const uint32_t last = dmg_size_class(dmg_min(limit, shelves->page_size));
	for (uint32_t size_class = dmg_class_set_next(&shelves->heights, dmg_size_class(height));
		 size_class <= last; size_class = dmg_class_set_next(&shelves->heights, size_class + 1)) {
		struct dmg_span *slot = dmg_bins_find(&shelves->slots[size_class], width, height);
		if (slot != NULL) {
			return slot;
		}
	}
	return NULL;
}

/* Opens a shelf of `height` to `wanted` rows. Returns its single free slot, or NULL. */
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

static struct dmg_height_stats add_sample(struct dmg_height_stats stats, int32_t height) {
	const int32_t scaled = height * MEAN_SCALE;
	stats.mean = stats.tallest == 0 ? scaled : stats.mean + (scaled - stats.mean) / MEAN_WINDOW;
	stats.deviation += (abs(scaled - stats.mean) - stats.deviation) / MEAN_WINDOW;
	stats.second_tallest = dmg_max(stats.second_tallest, dmg_min(stats.tallest, height));
	stats.tallest = dmg_max(stats.tallest, height);
	return stats;
}

/*
 * How much taller than an image its shelf may be. With a shelf for each exact height, most would be
 * half empty when the rows run out, and fixed rounding wastes rows on every shelf. So the range of
 * heights, about four deviations, is divided among the shelves that can still be opened.
 */
static int32_t slack_for(struct dmg_height_stats stats, int64_t unused_rows) {
	const int64_t range = 4 * (int64_t)stats.deviation;
	return (int32_t)(range * stats.mean / (unused_rows * MEAN_SCALE + stats.mean) / MEAN_SCALE);
}

struct dmg_span *dmg_shelves_alloc(struct dmg_shelves *shelves, int32_t width, int32_t height) {
	const struct dmg_height_stats stats = add_sample(shelves->stats, height);
	// The greatest height to expect, ignoring a single outlier and old samples.
	const int32_t tall = dmg_max(
		height, dmg_min(stats.second_tallest, (stats.mean + 3 * stats.deviation) / MEAN_SCALE));
	int32_t limit = tall;
	int32_t wanted = tall;
	if (shelves->unused_rows - height >= RESERVED_SHELVES * tall) {
		const int32_t slack = slack_for(stats, shelves->unused_rows);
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
	shelves->stats = stats;
	return split(shelves, slot, width);
}

void dmg_shelves_free(struct dmg_shelves *shelves, struct dmg_span *slot) {
	struct dmg_span *span = merge(shelves, slot);
	if (span->length == shelves->page_size) {
		struct dmg_span *shelf = span->shelf;
		recycle_span(shelves, span);
		span = merge(shelves, shelf);
	}
	mark_free(shelves, span);
}

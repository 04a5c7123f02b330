/* A shelf packer for the shared pages: each is cut into shelves, and each shelf into slots. */
#ifndef DMG_ATLAS_SHELVES_H
#define DMG_ATLAS_SHELVES_H

#include <stddef.h>

#include "bins.h"

/* Statistics of past slot heights, used to predict future ones. */
struct dmg_height_stats {
	/* Fixed-point moving averages of the height and of its absolute deviation. */
	int32_t mean, deviation;
	int32_t tallest, second_tallest;
};

struct dmg_shelves {
	int32_t page_size;
	/* The pixel rows outside any shelf, and their total. */
	struct dmg_bins unused;
	int64_t unused_rows;
	/* Free slots by the size class of their shelf's height, and the classes that have any. */
	struct dmg_bins *slots;
	struct dmg_class_set heights;
	struct dmg_height_stats stats;
	/* Recycled spans, linked by `next`. */
	struct dmg_span *pool;
	uint32_t pool_count;
};

bool dmg_shelves_init(struct dmg_shelves *shelves, int32_t page_size);

/* Every page must have been removed. */
void dmg_shelves_finish(struct dmg_shelves *shelves);

/* Frees the recycled spans that this many more slots could not use. */
void dmg_shelves_trim(struct dmg_shelves *shelves, size_t slots);

/* Preallocates for one new page and one new slot. Nothing below allocates. */
bool dmg_shelves_reserve(struct dmg_shelves *shelves);

/* Returns the page's top span, which lasts as long as the page. */
struct dmg_span *dmg_shelves_add_page(struct dmg_shelves *shelves, uint32_t page);

/* Every slot of the page must have been freed. */
void dmg_shelves_remove_page(struct dmg_shelves *shelves, struct dmg_span *top);

/* Returns a slot, or NULL if none fits. Width and height range from 1 to the page size. */
struct dmg_span *dmg_shelves_alloc(struct dmg_shelves *shelves, int32_t width, int32_t height);

void dmg_shelves_free(struct dmg_shelves *shelves, struct dmg_span *slot);

#endif

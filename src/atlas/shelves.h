/* The space of all ordinary pages: each is cut into shelves, and each shelf into slots. */
#ifndef DMG_ATLAS_SHELVES_H
#define DMG_ATLAS_SHELVES_H

#include "bins.h"

/* The heights of slots so far, which is the best guess at those to come. */
struct dmg_mix {
	/* Running means, in fixed point, of the height and of its distance from the mean. */
	int32_t mean, deviation;
	int32_t tallest, runner_up;
};

struct dmg_shelves {
	int32_t page_size;
	/* The rows of pixels that no shelf has taken, and how many there are. */
	struct dmg_bins unused;
	int64_t unused_rows;
	/* Free slots, for each grade of their shelf's height, and the grades that have any. */
	struct dmg_bins *slots;
	struct dmg_grade_set heights;
	struct dmg_mix mix;
	/* Spans kept for reuse, linked by `next`. */
	struct dmg_span *spares;
	uint32_t spare_count;
};

bool dmg_shelves_init(struct dmg_shelves *shelves, int32_t page_size);

/* Every page must have been removed. */
void dmg_shelves_finish(struct dmg_shelves *shelves);

/* Gets the memory for one new page and one new slot. Nothing below allocates. */
bool dmg_shelves_reserve(struct dmg_shelves *shelves);

/* Returns the page's top span, which lasts as long as the page. */
struct dmg_span *dmg_shelves_add_page(struct dmg_shelves *shelves, uint32_t page);

/* Every slot of the page must have been given back. */
void dmg_shelves_remove_page(struct dmg_shelves *shelves, struct dmg_span *top);

/* Returns a slot, or NULL if there is no room. The sides are from 1 to the page size. */
struct dmg_span *dmg_shelves_take(struct dmg_shelves *shelves, int32_t width, int32_t height);

void dmg_shelves_give_back(struct dmg_shelves *shelves, struct dmg_span *slot);

#endif

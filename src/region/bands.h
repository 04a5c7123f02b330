/*
 * Operations that work directly on the bands of a pixman region, and so need not sort its boxes and
 * unite them again. Each takes a region that is neither empty nor broken, which `out` may be. Out
 * of memory they return false, and leave `out` initialised but with any contents.
 */
#ifndef DMG_REGION_BANDS_H
#define DMG_REGION_BANDS_H

#include "base/box.h"

struct dmg_span {
	int32_t start, end;
};

/* A mapping of one axis. It keeps the order of starts and the order of ends, or reverses both. */
struct dmg_span_map {
	/* Takes a span that is not empty. The result may be empty. */
	struct dmg_span (*map)(struct dmg_span span, const void *context);
	const void *context;
	bool reverses;
};

/* out = the union of the mapped boxes. A band is read once for each band that it maps into. */
bool dmg_bands_map(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_span_map *x, const struct dmg_span_map *y);

/* Swaps x and y, in time and memory linear in the boxes of the region and of the result. */
bool dmg_bands_transpose(pixman_region32_t *out, const pixman_region32_t *region);

/* Moves the region in place. The result must fit in int32. */
void dmg_bands_move(pixman_region32_t *region, int32_t dx, int32_t dy);

/*
 * Moves, scales and flips a region of several boxes in place, so that its extents become `extents`.
 * Their sides must be the old ones times the size of the factors. A negative factor flips.
 */
void dmg_bands_stretch(
	pixman_region32_t *region, pixman_box32_t extents, int32_t factor_x, int32_t factor_y);

/* The boxes of a region that is neither empty nor broken. */
static inline struct dmg_boxes dmg_bands_boxes(const pixman_region32_t *region) {
	return region->data == NULL ? (struct dmg_boxes){&region->extents, 1}
								: (struct dmg_boxes){(const pixman_box32_t *)(region->data + 1),
									  (size_t)region->data->numRects};
}

/* The index after the last box of the band that starts at `first`. */
static inline size_t dmg_band_end(struct dmg_boxes boxes, size_t first) {
	size_t end = first + 1;
	while (end < boxes.count && boxes.items[end].y1 == boxes.items[first].y1) {
		end++;
	}
	return end;
}

#endif

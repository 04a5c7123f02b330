/* Addressing within a bitmap of tiles, for tiles.c and cells.c. */
#ifndef DMG_ACCUMULATOR_TILE_LAYOUT_H
#define DMG_ACCUMULATOR_TILE_LAYOUT_H

#include "accumulator/tiles.h"

enum {
	WORD_BITS = 64
};

/* The tiles that a box of pixels touches. */
static inline pixman_box32_t to_tiles(int32_t shift, pixman_box32_t box) {
	return (pixman_box32_t){
		box.x1 >> shift, box.y1 >> shift, ((box.x2 - 1) >> shift) + 1, ((box.y2 - 1) >> shift) + 1};
}

static inline pixman_box32_t to_pixels(const struct dmg_tiles *tiles, pixman_box32_t span) {
	return (pixman_box32_t){span.x1 << tiles->shift, span.y1 << tiles->shift,
		dmg_min(span.x2 << tiles->shift, tiles->width),
		dmg_min(span.y2 << tiles->shift, tiles->height)};
}

static inline uint64_t *row_at(const struct dmg_tiles *tiles, int32_t row) {
	return tiles->words + (ptrdiff_t)row * tiles->row_words;
}

#endif

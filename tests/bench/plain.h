/* What the plain peers are built from: pixel loops and a bitmap of dirty cells, in plain C. */
#ifndef TESTS_BENCH_PLAIN_H
#define TESTS_BENCH_PLAIN_H

#include <string.h>

#include "bench.h"

/* Multiplies each channel by factor / 255, rounded as pixman does. */
static inline uint32_t plain_multiply(uint32_t pixel, uint32_t factor) {
	const uint32_t even = (pixel & 0xff00ff) * factor + 0x800080;
	const uint32_t odd = (pixel >> 8 & 0xff00ff) * factor + 0x800080;
	return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) |
		((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

/* Premultiplied source-over. */
static inline uint32_t plain_over(uint32_t source, uint32_t target) {
	return source + plain_multiply(target, 255 - (source >> 24));
}

/* One memcpy() for each row of a box, between two images with the same stride in pixels. */
static inline void plain_copy_box(
	uint32_t *target, const uint32_t *source, ptrdiff_t stride, pixman_box32_t box) {
	const size_t bytes = sizeof(*target) * (size_t)(box.x2 - box.x1);
	for (ptrdiff_t y = box.y1; y < box.y2; y++) {
		memcpy(target + y * stride + box.x1, source + y * stride + box.x1, bytes);
	}
}

/* One bit for each square cell of the screen. */
struct dirty_cells {
	int32_t width, height;
	/* A cell's side is 1 << shift. */
	int shift;
	ptrdiff_t words_per_row;
	size_t word_count;
	uint64_t *words;
	/* Such as "8-pixel cells". */
	char name[32];
};

/* `side` is a power of two. */
void dirty_cells_init(struct dirty_cells *cells, int32_t width, int32_t height, int32_t side);
void dirty_cells_finish(struct dirty_cells *cells);
void dirty_cells_clear(struct dirty_cells *cells);

/* Marks the cells that a box touches. It may reach outside the screen. */
void dirty_cells_mark(struct dirty_cells *cells, pixman_box32_t box);

/*
 * Marks the cells in which a square of this side may have its top left corner if it touches a cell
 * of `box`. With a second bitmap marked so, one test rejects most objects.
 */
void dirty_cells_mark_corners(struct dirty_cells *cells, pixman_box32_t box, int32_t side);

static inline uint64_t *dirty_cells_word(const struct dirty_cells *cells, int32_t x, int32_t y) {
	return &cells->words[(y >> cells->shift) * cells->words_per_row + (x >> cells->shift >> 6)];
}

/* Marks the cell of one pixel on the screen. */
static inline void dirty_cells_set(struct dirty_cells *cells, int32_t x, int32_t y) {
	*dirty_cells_word(cells, x, y) |= UINT64_C(1) << (x >> cells->shift & 63);
}

static inline bool dirty_cells_test(const struct dirty_cells *cells, int32_t x, int32_t y) {
	return (*dirty_cells_word(cells, x, y) >> (x >> cells->shift & 63) & 1) != 0;
}

/* An array that can hold any result of dirty_cells_runs(). The caller frees it. */
pixman_box32_t *dirty_cells_alloc_runs(const struct dirty_cells *cells);

/* Stores the horizontal runs of dirty cells, clipped to `clip`, and returns their number. */
size_t dirty_cells_runs(const struct dirty_cells *cells, pixman_box32_t clip, pixman_box32_t *runs);

#endif

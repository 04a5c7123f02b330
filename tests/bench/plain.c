/* The bitmap of dirty cells. */
#include "plain.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

void dirty_cells_init(struct dirty_cells *cells, int32_t width, int32_t height, int32_t side) {
	*cells = (struct dirty_cells){.width = width,
		.height = height,
		.shift = __builtin_ctz((unsigned)side),
		.words_per_row = width / side / 64 + 1};
	cells->word_count = (size_t)(cells->words_per_row * (height / side + 1));
	cells->words = bench_calloc(cells->word_count, sizeof(*cells->words));
	snprintf(cells->name, sizeof(cells->name), "%d-pixel cells", side);
}

void dirty_cells_finish(struct dirty_cells *cells) {
	free(cells->words);
}

void dirty_cells_clear(struct dirty_cells *cells) {
	memset(cells->words, 0, cells->word_count * sizeof(*cells->words));
}

/* The columns and rows of cells that a box touches on the screen, with x2 and y2 included. */
static inline bool cell_range(
	const struct dirty_cells *cells, pixman_box32_t box, pixman_box32_t *range) {
	box = (pixman_box32_t){
		MAX(box.x1, 0), MAX(box.y1, 0), MIN(box.x2, cells->width), MIN(box.y2, cells->height)};
	*range = (pixman_box32_t){box.x1 >> cells->shift, box.y1 >> cells->shift,
		(box.x2 - 1) >> cells->shift, (box.y2 - 1) >> cells->shift};
	return box.x1 < box.x2 && box.y1 < box.y2;
}

/* The bits of a word that lie in the range's columns. */
static inline uint64_t column_mask(pixman_box32_t range, int32_t word) {
	return (word == range.x1 >> 6 ? UINT64_MAX << (range.x1 & 63) : UINT64_MAX) &
		(word == range.x2 >> 6 ? UINT64_MAX >> (63 - (range.x2 & 63)) : UINT64_MAX);
}

void dirty_cells_mark(struct dirty_cells *cells, pixman_box32_t box) {
	pixman_box32_t range;
	if (!cell_range(cells, box, &range)) {
		return;
	}
	const ptrdiff_t stride = cells->words_per_row;
	for (int32_t word = range.x1 >> 6; word <= range.x2 >> 6; word++) {
		const uint64_t mask = column_mask(range, word);
		for (int32_t row = range.y1; row <= range.y2; row++) {
			cells->words[row * stride + word] |= mask;
		}
	}
}

void dirty_cells_mark_corners(struct dirty_cells *cells, pixman_box32_t box, int32_t side) {
	const int32_t cell_start = -(1 << cells->shift);
	box.x1 = (box.x1 & cell_start) - side + 1;
	box.y1 = (box.y1 & cell_start) - side + 1;
	dirty_cells_mark(cells, box);
}

pixman_box32_t *dirty_cells_alloc_runs(const struct dirty_cells *cells) {
	return bench_calloc(32 * cells->word_count, sizeof(pixman_box32_t));
}

size_t dirty_cells_runs(
	const struct dirty_cells *cells, pixman_box32_t clip, pixman_box32_t *runs) {
	pixman_box32_t range;
	if (!cell_range(cells, clip, &range)) {
		return 0;
	}
	const int shift = cells->shift;
	size_t count = 0;
	for (int32_t row = range.y1; row <= range.y2; row++) {
		const int32_t y1 = MAX(row << shift, clip.y1), y2 = MIN((row + 1) << shift, clip.y2);
		for (int32_t word = range.x1 >> 6; word <= range.x2 >> 6; word++) {
			uint64_t bits =
				cells->words[row * cells->words_per_row + word] & column_mask(range, word);
			while (bits != 0) {
				// Adding the lowest set bit carries to the end of its run.
				const uint64_t carried = bits + (bits & -bits);
				const int32_t start = word * 64 + __builtin_ctzll(bits);
				const int32_t end = word * 64 + (carried != 0 ? __builtin_ctzll(carried) : 64);
				runs[count++] = (pixman_box32_t){
					MAX(start << shift, clip.x1), y1, MIN(end << shift, clip.x2), y2};
				bits &= carried;
			}
		}
	}
	return count;
}

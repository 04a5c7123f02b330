/*
 * Reads tiles out within a limit on boxes: lays a grid of cells over them, and takes the bounding
 * box of the marked tiles in each. A cell lies within one word of each of its rows.
 */
#include "accumulator/cells.h"

#include "accumulator/tile_layout.h"

/* The bounding box of the marked tiles in one cell. `bits` is the OR of the cell's rows. */
static pixman_box32_t bound_cell(
	const struct dmg_tiles *tiles, int32_t word, int32_t top, int32_t bottom, uint64_t bits) {
	while ((row_at(tiles, top)[word] & bits) == 0) {
		top++;
	}
	while ((row_at(tiles, bottom - 1)[word] & bits) == 0) {
		bottom--;
	}
	return to_pixels(tiles,
		(pixman_box32_t){word * WORD_BITS + __builtin_ctzll(bits), top,
			(word + 1) * WORD_BITS - __builtin_clzll(bits), bottom});
}

enum {
	MAX_CELLS = 1024
};

/* A grid of cells, each one word wide and `height` rows tall, stored as the OR of its rows. */
struct cells {
	uint64_t bits[MAX_CELLS];
	int32_t height, rows, row_words;
};

static size_t count_cells(const struct cells *cells) {
	size_t count = 0;
	for (int32_t row = 0; row < cells->rows; row++) {
		for (int32_t word = 0; word < cells->row_words; word++) {
			count += cells->bits[row * cells->row_words + word] != 0;
		}
	}
	return count;
}

/* ORs `count` rows of words into `out`, which may be the first of them. */
static void or_rows(uint64_t *out, const uint64_t *words, ptrdiff_t row_words, int32_t count) {
	for (ptrdiff_t word = 0; word < row_words; word++) {
		uint64_t bits = 0;
		for (ptrdiff_t row = 0; row < count; row++) {
			bits |= words[row * row_words + word];
		}
		out[word] = bits;
	}
}

static void coarsen_cells(
	struct cells *cells, const uint64_t *words, int32_t rows, int32_t factor) {
	cells->height *= factor;
	cells->rows = (rows + factor - 1) / factor;
	for (int32_t row = 0; row < cells->rows; row++) {
		or_rows(cells->bits + row * cells->row_words, words + row * factor * cells->row_words,
			cells->row_words, dmg_min(factor, rows - row * factor));
	}
}

bool dmg_tiles_to_wide_cells(const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit,
	struct dmg_box_array *out) {
	const pixman_box32_t span = to_tiles(tiles->shift, extents);
	const int32_t rows = span.y2 - span.y1;
	struct cells cells;
	cells.height = 1;
	cells.row_words = tiles->row_words;
	const int32_t rows_that_fit = MAX_CELLS / cells.row_words;
	coarsen_cells(&cells, row_at(tiles, span.y1), rows, dmg_max(rows / rows_that_fit + 1, 4));
	size_t count = count_cells(&cells);
	while (count > limit && cells.rows > 1) {
		coarsen_cells(&cells, cells.bits, cells.rows, 2);
		count = count_cells(&cells);
	}

	if (!DMG_RESERVE(out, count > limit ? count : limit)) {
		return false;
	}
	out->count = 0;
	for (int32_t row = 0; row < cells.rows; row++) {
		const int32_t top = span.y1 + row * cells.height;
		const int32_t bottom = dmg_min(top + cells.height, span.y2);
		for (int32_t word = 0; word < cells.row_words; word++) {
			const uint64_t bits = cells.bits[row * cells.row_words + word];
			if (bits != 0) {
				out->items[out->count++] = bound_cell(tiles, word, top, bottom, bits);
			}
		}
	}
	return true;
}

/* In tiles. */
struct cell_size {
	int32_t width, height;
};

static int32_t count_columns(pixman_box32_t span, int32_t width) {
	return (span.x2 - 1) / width - span.x1 / width + 1;
}

/* The shortest cells of this width of which there are at most `limit`. Too many give height 0. */
static struct cell_size fit_cells(pixman_box32_t span, size_t limit, int32_t width) {
	const int32_t height = span.y2 - span.y1;
	const size_t fit = limit / (size_t)count_columns(span, width);
	const int32_t rows = fit < (size_t)height ? (int32_t)fit : height;
	return (struct cell_size){width, rows > 0 ? (height - 1) / rows + 1 : 0};
}

/* The narrowest cells within the limit that are at most `aspect` times as tall as wide. */
static struct cell_size choose_cells(pixman_box32_t span, size_t limit, int32_t aspect) {
	for (int32_t width = 1; width < WORD_BITS; width *= 2) {
		const struct cell_size size = fit_cells(span, limit, width);
		if (size.height > 0 && size.height <= aspect * width) {
			return size;
		}
	}
	return fit_cells(span, limit, WORD_BITS);
}

static void append_or_join(struct dmg_box_array *out, pixman_box32_t box) {
	pixman_box32_t *const last = out->count > 0 ? &out->items[out->count - 1] : NULL;
	if (last != NULL && last->x2 == box.x1 && last->y1 == box.y1 && last->y2 == box.y2) {
		last->x2 = box.x2;
	} else {
		out->items[out->count++] = box;
	}
}

static void bound_cells(const struct dmg_tiles *tiles, pixman_box32_t span, struct cell_size size,
	struct dmg_box_array *out) {
	out->count = 0;
	const uint64_t first_cell = UINT64_MAX >> (WORD_BITS - size.width);
	for (int32_t top = span.y1; top < span.y2; top += size.height) {
		const int32_t bottom = dmg_min(top + size.height, span.y2);
		for (int32_t word = span.x1 / WORD_BITS; word * WORD_BITS < span.x2; word++) {
			uint64_t bits = 0;
			for (int32_t row = top; row < bottom; row++) {
				bits |= row_at(tiles, row)[word];
			}
			while (bits != 0) {
				const uint64_t cell = first_cell << (__builtin_ctzll(bits) & -size.width);
				append_or_join(out, bound_cell(tiles, word, top, bottom, bits & cell));
				bits &= ~cell;
			}
		}
	}
}

bool dmg_tiles_to_fine_cells(const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit,
	struct dmg_box_array *out) {
	if (!DMG_RESERVE_BOUND(out, limit)) {
		return false;
	}
	const pixman_box32_t span = to_tiles(tiles->shift, extents);
	const pixman_box32_t all = to_pixels(tiles, span);
	// Stripes fill square cells, but not cells that lie along them.
	const int32_t aspects[] = {2, DMG_MAX_SIDE, 0};
	for (size_t i = 0; i < sizeof(aspects) / sizeof(*aspects); i++) {
		bound_cells(tiles, span, choose_cells(span, limit, aspects[i]), out);
		if (dmg_boxes_area(dmg_box_array_view(out)) < dmg_box_area(all) / 8 * 7) {
			return true;
		}
	}
	out->items[0] = all;
	out->count = 1;
	return true;
}

/* Boolean operations on box lists, by coordinate compression. */
#include "shape.h"

#include <stdlib.h>

/* The distinct coordinates along one axis, rising. */
struct edges {
	int32_t *at;
	size_t count;
};

/* One bit for each cell between the edges. The last row and column stay empty. */
struct grid {
	struct edges xs, ys;
	size_t row_words;
};

/* The index of the first edge at or past a coordinate. */
static size_t find_edge(struct edges edges, int32_t coordinate) {
	size_t low = 0, high = edges.count;
	while (low < high) {
		const size_t middle = (low + high) / 2;
		const bool is_before = edges.at[middle] < coordinate;
		low = is_before ? middle + 1 : low;
		high = is_before ? high : middle;
	}
	return low;
}

static void add_edge(struct edges *edges, int32_t coordinate) {
	const size_t index = find_edge(*edges, coordinate);
	if (index < edges->count && edges->at[index] == coordinate) {
		return;
	}
	for (size_t i = edges->count++; i > index; i--) {
		edges->at[i] = edges->at[i - 1];
	}
	edges->at[index] = coordinate;
}

static bool has_pixels(pixman_box32_t box) {
	return box.x1 < box.x2 && box.y1 < box.y2;
}

static void add_edges(struct grid *grid, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		if (has_pixels(boxes.items[i])) {
			add_edge(&grid->xs, boxes.items[i].x1);
			add_edge(&grid->xs, boxes.items[i].x2);
			add_edge(&grid->ys, boxes.items[i].y1);
			add_edge(&grid->ys, boxes.items[i].y2);
		}
	}
}

/* The bits of a word whose cells come before `column`. */
static uint64_t bits_before(size_t column, size_t word) {
	return column / 64 == word ? (UINT64_C(1) << column % 64) - 1
							   : (column / 64 > word ? UINT64_MAX : 0);
}

static void fill_cells(uint64_t *cells, const struct grid *grid, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		if (!has_pixels(box)) {
			continue;
		}
		const size_t left = find_edge(grid->xs, box.x1), right = find_edge(grid->xs, box.x2);
		const size_t top = find_edge(grid->ys, box.y1), bottom = find_edge(grid->ys, box.y2);
		for (size_t word = left / 64; word <= right / 64; word++) {
			const uint64_t bits = bits_before(right, word) & ~bits_before(left, word);
			for (size_t row = top; row < bottom; row++) {
				cells[row * grid->row_words + word] |= bits;
			}
		}
	}
}

static bool same_words(const uint64_t *a, const uint64_t *b, size_t count) {
	uint64_t differing = 0;
	for (size_t i = 0; i < count; i++) {
		differing |= a[i] ^ b[i];
	}
	return differing == 0;
}

/* Counts the runs of cells, with equal rows taken as one, and writes them unless `out` is NULL. */
static size_t read_cells(pixman_box32_t *out, const struct grid *grid, const uint64_t *cells) {
	const size_t words = grid->row_words;
	size_t count = 0;
	for (size_t top = 0, bottom = 1; bottom < grid->ys.count; bottom++) {
		const uint64_t *row = cells + top * words;
		if (same_words(row, cells + bottom * words, words)) {
			continue;
		}
		int32_t left = 0;
		for (size_t word = 0; word < words; word++) {
			const uint64_t before = row[word] << 1 | (word > 0 ? row[word - 1] >> 63 : 0);
			for (uint64_t changes = row[word] ^ before; changes != 0; changes &= changes - 1) {
				const size_t bit = (size_t)__builtin_ctzll(changes);
				const int32_t x = grid->xs.at[word * 64 + bit];
				const bool ends_run = before >> bit & 1;
				if (ends_run && out != NULL) {
					out[count] = BOX(left, grid->ys.at[top], x, grid->ys.at[bottom]);
				}
				count += ends_run;
				left = x;
			}
		}
		top = bottom;
	}
	return count;
}

struct shape shape_create(size_t count) {
	const struct shape shape = {calloc(count + 1, sizeof(pixman_box32_t)), count};
	require(shape.items != NULL, "no memory");
	return shape;
}

struct shape shape_combine(struct dmg_boxes a, struct dmg_boxes b, enum shape_operation operation) {
	const size_t most_edges = 2 * (a.count + b.count);
	int32_t *edges = malloc((2 * most_edges + 1) * sizeof(*edges));
	require(edges != NULL, "no memory");
	struct grid grid = {{edges, 0}, {edges + most_edges, 0}, 0};
	add_edges(&grid, a);
	add_edges(&grid, b);
	grid.row_words = (grid.xs.count + 63) / 64;
	const size_t words = grid.row_words * grid.ys.count;
	uint64_t *in_a = calloc(2 * words + 1, sizeof(*in_a));
	require(in_a != NULL, "no memory");
	uint64_t *in_b = in_a + words;
	fill_cells(in_a, &grid, a);
	fill_cells(in_b, &grid, b);
	for (size_t i = 0; i < words; i++) {
		in_a[i] = (operation & 2 ? in_a[i] & ~in_b[i] : 0) |
			(operation & 4 ? in_b[i] & ~in_a[i] : 0) | (operation & 8 ? in_a[i] & in_b[i] : 0);
	}
	const struct shape shape = shape_create(read_cells(NULL, &grid, in_a));
	read_cells(shape.items, &grid, in_a);
	free(in_a);
	free(edges);
	return shape;
}

bool shape_equal(struct dmg_boxes a, struct dmg_boxes b) {
	const struct shape difference = shape_combine(a, b, SHAPE_DIFFER);
	free(difference.items);
	return difference.count == 0;
}

/* A 2D difference array: each box updates its four corners, and a prefix sum gives the counts. */
#include "heat.h"

/* A corner on the far edge writes to two cells beyond the grid. */
enum {
	MARGIN = 2
};

static int32_t at_least_one(int32_t value) {
	return value > 1 ? value : 1;
}

static int32_t divide_up(int32_t value, int32_t divisor) {
	return (value + divisor - 1) / divisor;
}

static int64_t *cell_at(const struct heat *heat, int32_t column, int32_t row) {
	return &heat->cells[row * (heat->columns + MARGIN) + column];
}

bool heat_init(struct heat *heat, struct size size, struct size max) {
	size = (struct size){at_least_one(size.width), at_least_one(size.height)};
	const int32_t across = divide_up(size.width, max.width);
	const int32_t down = divide_up(size.height, max.height);
	const int32_t side = across > down ? across : down;
	*heat =
		(struct heat){size, side, divide_up(size.width, side), divide_up(size.height, side), NULL};
	heat->cells = calloc(
		(size_t)(heat->columns + MARGIN) * (size_t)(heat->rows + MARGIN), sizeof(*heat->cells));
	return heat->cells != NULL;
}

void heat_finish(struct heat *heat) {
	free(heat->cells);
}

/* Adds `sign` to every pixel below and to the right of (x, y). */
static void add_corner(struct heat *heat, int32_t x, int32_t y, int64_t sign) {
	const int32_t side = heat->cell_side, left = x % side, above = y % side;
	int64_t *upper = cell_at(heat, x / side, y / side);
	int64_t *lower = cell_at(heat, x / side, y / side + 1);
	upper[0] += sign * (side - left) * (side - above);
	upper[1] += sign * left * (side - above);
	lower[0] += sign * (side - left) * above;
	lower[1] += sign * left * above;
}

void heat_add(struct heat *heat, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		add_corner(heat, box.x1, box.y1, 1);
		add_corner(heat, box.x2, box.y1, -1);
		add_corner(heat, box.x1, box.y2, -1);
		add_corner(heat, box.x2, box.y2, 1);
	}
}

void heat_integrate(struct heat *heat) {
	for (int32_t row = 0; row < heat->rows; row++) {
		int64_t row_sum = 0;
		for (int32_t column = 0; column < heat->columns; column++) {
			int64_t *cell = cell_at(heat, column, row);
			row_sum += *cell;
			*cell = row_sum + (row > 0 ? *cell_at(heat, column, row - 1) : 0);
		}
	}
}

/* The last cell of a row or column may be partial. */
static int32_t cell_length(const struct heat *heat, int32_t index, int32_t whole) {
	const int32_t rest = whole - index * heat->cell_side;
	return rest < heat->cell_side ? rest : heat->cell_side;
}

double heat_at(const struct heat *heat, int32_t column, int32_t row) {
	const int32_t pixels =
		cell_length(heat, column, heat->size.width) * cell_length(heat, row, heat->size.height);
	return (double)*cell_at(heat, column, row) / pixels;
}

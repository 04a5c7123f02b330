/* Misses are counted for each cell of a grid, so that a scroll beside a video is found at once. */
#include "backoff.h"

enum {
	CELL = 64,
	/* A cell backs off after this many misses, and starts afresh after as many quiet frames. */
	PATIENCE = 8,
	/* It is then searched once in this many frames: a prime, so that no rhythm hides from it. */
	RETRY_PERIOD = 5,
	/* And less often after this many misses. */
	LONG_PATIENCE = 64,
	LONG_RETRY_PERIOD = 11,
};

static bool resize(struct dmg_backoff *backoff, pixman_box32_t bounds) {
	const int32_t columns = dmg_divide_up(bounds.x2, CELL);
	const size_t count = (size_t)columns * (size_t)dmg_divide_up(bounds.y2, CELL);
	if (!DMG_RESERVE_BOUND(&backoff->cells, count)) {
		return false;
	}
	memset(backoff->cells.items, 0, count * sizeof(*backoff->cells.items));
	backoff->cells.count = count;
	backoff->bounds = bounds;
	backoff->columns = columns;
	return true;
}

bool dmg_backoff_select(struct dmg_backoff *backoff, pixman_box32_t bounds, struct dmg_boxes tiles,
	struct dmg_box_array *due) {
	if ((!dmg_box_equal(bounds, backoff->bounds) && !resize(backoff, bounds)) ||
		!DMG_RESERVE(due, tiles.count)) {
		return false;
	}
	const uint32_t frame = backoff->frame, selections = ++backoff->selections;
	const bool is_retry = selections % RETRY_PERIOD == 0;
	const bool is_long_retry = selections % LONG_RETRY_PERIOD == 0;
	due->count = 0;
	for (size_t i = 0; i < tiles.count; i++) {
		const pixman_box32_t tile = tiles.items[i];
		struct dmg_backoff_cell *cell =
			&backoff->cells.items[tile.y1 / CELL * backoff->columns + tile.x1 / CELL];
		if (cell->last_frame != frame) {
			cell->misses = frame - cell->last_frame > PATIENCE ? 1 : cell->misses + 1;
			cell->last_frame = frame;
		}
		if (cell->misses <= PATIENCE ||
			(cell->misses <= LONG_PATIENCE ? is_retry : is_long_retry)) {
			due->items[due->count++] = tile;
		}
	}
	return true;
}

void dmg_backoff_reset(struct dmg_backoff *backoff, pixman_box32_t box) {
	for (int32_t row = box.y1 / CELL; row * CELL < box.y2; row++) {
		for (int32_t column = box.x1 / CELL; column * CELL < box.x2; column++) {
			backoff->cells.items[row * backoff->columns + column].misses = 0;
		}
	}
}

/*
 * Sampled rows are cut into cells, and each cell scores what the copy would do to it: mend it,
 * spoil it, or neither. The box with the greatest sum steps over a cursor, which costs less than
 * cutting the copy, and stops at a header or scrollbar. Its edges are then placed to the pixel.
 */
#include "fit.h"

enum {
	CELL = 16,
	/* One row in this many is sampled, or fewer if that would make more than MAX_CELLS. */
	MIN_PERIOD = 4,
	MAX_CELLS = 1 << 14,
	MAX_BOXES = 4,
	/* In pixels, and more than a cursor spoils. */
	MIN_HOLE = 4096,
	/* Flat pixels compress to nearly nothing, and match at many distances. */
	SCORE_MENDS_DETAIL = 32,
	SCORE_MENDS_FLAT = 8,
	SCORE_SPOILS = -32,
	SCORE_STAYS_WRONG = -4,
	/* Keeps a box from cutting into an earlier move for nothing. */
	SCORE_MOVED_ALREADY = -1,
	SCORE_TAKEN = -128,
};

struct grid {
	struct dmg_move candidate;
	int32_t columns, rows, period;
	int8_t *scores;
	/* One for each column or row. */
	int32_t *sums;
};

struct range {
	int32_t first, end, sum;
};

static int32_t sampled_row(const struct grid *grid, int32_t row) {
	const pixman_box32_t area = grid->candidate.target;
	const int32_t offset = (int32_t)dmg_spread((uint32_t)row, (uint32_t)grid->period);
	return dmg_min(area.y1 + row * grid->period + offset, area.y2 - 1);
}

static void score_run(
	const struct dmg_frames *frames, struct dmg_move move, struct dmg_run run, int8_t *scores) {
	const uint64_t before = dmg_frames_wrong(frames, run);
	const uint64_t after = dmg_frames_mismatch(frames, run, move.dx, move.dy);
	const struct dmg_run inner = {run.x, run.y, dmg_min(run.width, frames->bounds.x2 - 1 - run.x)};
	const uint64_t edges =
		(before & ~after) != 0 ? dmg_frames_edges(frames, &frames->pair.after, inner) : 0;
	const int8_t idle =
		dmg_move_set_covers(&frames->moves, dmg_run_box(run)) ? SCORE_MOVED_ALREADY : 0;
	// By whether the cell is wrong before, whether it is wrong after, and whether it has detail.
	const int8_t by_case[2][2][2] = {
		{{idle, idle}, {SCORE_SPOILS, SCORE_SPOILS}},
		{{SCORE_MENDS_FLAT, SCORE_MENDS_DETAIL}, {SCORE_STAYS_WRONG, SCORE_STAYS_WRONG}},
	};
	for (int32_t x = 0; x < run.width; x += CELL) {
		*scores++ = by_case[(uint16_t)(before >> x) != 0][(uint16_t)(after >> x) != 0]
						   [(uint16_t)(edges >> x) != 0];
	}
}

static void score_grid(const struct dmg_frames *frames, const struct grid *grid) {
	const struct dmg_move move = grid->candidate;
	const pixman_box32_t area = move.target;
	for (int32_t row = 0; row < grid->rows; row++) {
		const int32_t y = sampled_row(grid, row), next_y = sampled_row(grid, row + 1);
		for (int32_t x = area.x1; x < area.x2; x += DMG_RUN) {
			const int32_t width = dmg_min(DMG_RUN, area.x2 - x);
			dmg_frames_prefetch(frames, (struct dmg_run){x, next_y, width}, move.dx, move.dy);
			score_run(frames, move, (struct dmg_run){x, y, width},
				&grid->scores[row * grid->columns + (x - area.x1) / CELL]);
		}
	}
}

/* Kadane's maximum subarray. A tie goes to the longer range, since large copies combine best. */
static struct range best_range(const int32_t *values, int32_t count) {
	struct range best = {0, 0, 0}, current = {0, 0, 0};
	for (int32_t i = 0; i < count; i++) {
		if (current.sum < 0) {
			current = (struct range){i, i, 0};
		}
		current.sum += values[i];
		current.end = i + 1;
		if (current.sum >= best.sum) {
			best = current;
		}
	}
	return best;
}

static struct range best_columns(const struct grid *grid, struct range rows) {
	int32_t *restrict sums = grid->sums;
	const int32_t columns = grid->columns;
	memset(sums, 0, (size_t)columns * sizeof(*sums));
	for (int32_t row = rows.first; row < rows.end; row++) {
		const int8_t *restrict scores = grid->scores + (ptrdiff_t)row * columns;
		for (int32_t column = 0; column < columns; column++) {
			sums[column] += scores[column];
		}
	}
	return best_range(sums, columns);
}

static struct range best_rows(const struct grid *grid, struct range columns) {
	for (int32_t row = 0; row < grid->rows; row++) {
		const int8_t *scores = grid->scores + (ptrdiff_t)row * grid->columns;
		int32_t sum = 0;
		for (int32_t column = columns.first; column < columns.end; column++) {
			sum += scores[column];
		}
		grid->sums[row] = sum;
	}
	return best_range(grid->sums, grid->rows);
}

/* Starts from the best few rows and improves each axis in turn, which is linear, not exhaustive. */
static int32_t best_cells(const struct grid *grid, pixman_box32_t *cells) {
	enum {
		START_ROWS = 4,
		MAX_PASSES = 3,
	};
	struct range columns = {0, 0, 0}, rows = {0, 0, 0};
	for (int32_t row = 0; row < grid->rows; row += START_ROWS) {
		const struct range found =
			best_columns(grid, (struct range){row, dmg_min(row + START_ROWS, grid->rows), 0});
		columns = found.sum > columns.sum ? found : columns;
	}
	for (int32_t pass = 0; pass < MAX_PASSES && columns.sum > 0; pass++) {
		const struct range tried = columns;
		rows = best_rows(grid, columns);
		columns = best_columns(grid, rows);
		if (columns.first == tried.first && columns.end == tried.end) {
			break;
		}
	}
	*cells = (pixman_box32_t){columns.first, rows.first, columns.end, rows.end};
	return columns.sum;
}

/*
 * Where an edge should be, given what each line near it gains. Line 0 is at `first`, and `inward`
 * is 1 for a top or left edge and -1 for the others. A tie leaves the edge nearest where it was.
 */
static int32_t best_edge(
	const int32_t *gains, int32_t first, int32_t end, int32_t edge, int32_t inward) {
	int32_t best = first, best_sum = 0, sum = 0;
	for (int32_t line = first + 1; line <= end; line++) {
		sum -= inward * gains[line - 1 - first];
		if (sum > best_sum || (sum == best_sum && abs(line - edge) < abs(best - edge))) {
			best = line;
			best_sum = sum;
		}
	}
	return best;
}

static int32_t place_side(const struct dmg_frames *frames, const struct grid *grid,
	pixman_box32_t cells, int32_t edge, int32_t inward) {
	const struct dmg_move move = grid->candidate;
	const int32_t first = dmg_max(edge - CELL, move.target.x1);
	const int32_t end = dmg_min(edge + CELL, move.target.x2);
	int32_t gains[2 * CELL] = {0};
	for (int32_t row = cells.y1; row < cells.y2; row++) {
		const struct dmg_run run = {first, sampled_row(grid, row), end - first};
		const uint64_t before = dmg_frames_wrong(frames, run);
		const uint64_t after = dmg_frames_mismatch(frames, run, move.dx, move.dy);
		for (uint64_t bits = before ^ after; bits != 0; bits &= bits - 1) {
			const int x = __builtin_ctzll(bits);
			gains[x] += (int32_t)(before >> x & 1) * 2 - 1;
		}
	}
	return best_edge(gains, first, end, edge, inward);
}

static int32_t place_top_or_bottom(const struct dmg_frames *frames, const struct grid *grid,
	pixman_box32_t box, int32_t edge, int32_t inward) {
	const struct dmg_move move = grid->candidate;
	const int32_t first = dmg_max(edge - 2 * grid->period, move.target.y1);
	const int32_t end = dmg_min(edge + 2 * grid->period, move.target.y2);
	for (int32_t y = first; y < end; y++) {
		int32_t gain = 0;
		for (int32_t x = box.x1; x < box.x2; x += DMG_RUN) {
			const struct dmg_run run = {x, y, dmg_min(DMG_RUN, box.x2 - x)};
			gain += __builtin_popcountll(dmg_frames_wrong(frames, run)) -
				__builtin_popcountll(dmg_frames_mismatch(frames, run, move.dx, move.dy));
		}
		grid->sums[y - first] = gain;
	}
	return best_edge(grid->sums, first, end, edge, inward);
}

static pixman_box32_t place_edges(
	const struct dmg_frames *frames, const struct grid *grid, pixman_box32_t cells) {
	const pixman_box32_t area = grid->candidate.target;
	pixman_box32_t box = dmg_box_intersect(area,
		(pixman_box32_t){area.x1 + cells.x1 * CELL, area.y1 + cells.y1 * grid->period,
			area.x1 + cells.x2 * CELL, area.y1 + cells.y2 * grid->period});
	box.x1 = place_side(frames, grid, cells, box.x1, 1);
	box.x2 = place_side(frames, grid, cells, box.x2, -1);
	box.y1 = place_top_or_bottom(frames, grid, box, box.y1, 1);
	box.y2 = place_top_or_bottom(frames, grid, box, box.y2, -1);
	return box;
}

static bool init_grid(struct grid *grid, struct dmg_fit *fit, struct dmg_move candidate) {
	const int32_t height = candidate.target.y2 - candidate.target.y1;
	const int32_t columns = dmg_divide_up(candidate.target.x2 - candidate.target.x1, CELL);
	const int32_t period = dmg_max(MIN_PERIOD, dmg_divide_up(columns * height, MAX_CELLS));
	const int32_t rows = dmg_divide_up(height, period);
	if (!DMG_RESERVE(&fit->scores, (size_t)columns * (size_t)rows) ||
		!DMG_RESERVE(&fit->sums, (size_t)dmg_max(dmg_max(columns, rows), 4 * period))) {
		return false;
	}
	*grid = (struct grid){candidate, columns, rows, period, fit->scores.items, fit->sums.items};
	return true;
}

/* Marks the cells as taken, and returns how many pixels the copy spoils in them. */
static uint64_t take_cells(const struct grid *grid, pixman_box32_t cells) {
	uint32_t spoiled = 0;
	for (int32_t row = cells.y1; row < cells.y2; row++) {
		int8_t *scores = grid->scores + (ptrdiff_t)row * grid->columns;
		for (int32_t column = cells.x1; column < cells.x2; column++) {
			spoiled += scores[column] == SCORE_SPOILS;
			scores[column] = SCORE_TAKEN;
		}
	}
	return (uint64_t)spoiled * (uint64_t)grid->period * CELL;
}

/* `spoiled` gets the bounding box of the copies that spoil much, if there are any. */
static bool put_boxes(struct dmg_fit *fit, struct dmg_frames *frames, struct dmg_move candidate,
	uint64_t min_saving, pixman_box32_t *spoiled) {
	struct grid grid;
	candidate.target = dmg_move_apply(candidate, frames->bounds);
	if (dmg_box_is_empty(candidate.target) || !init_grid(&grid, fit, candidate)) {
		return false;
	}
	score_grid(frames, &grid);
	int32_t count = 0;
	for (; count < MAX_BOXES; count++) {
		pixman_box32_t cells;
		const uint64_t score = (uint64_t)best_cells(&grid, &cells);
		if (score * (uint64_t)grid.period * CELL / SCORE_MENDS_DETAIL < min_saving) {
			break;
		}
		candidate.target = place_edges(frames, &grid, cells);
		dmg_move_set_put(&frames->moves, candidate, (struct dmg_move_fallback){0});
		if (take_cells(&grid, cells) >= min_saving + MIN_HOLE) {
			*spoiled = dmg_box_union(*spoiled, candidate.target);
		}
	}
	return count > 0;
}

bool dmg_fit_move(struct dmg_fit *fit, struct dmg_frames *frames, struct dmg_move candidate,
	uint64_t min_saving) {
	pixman_box32_t spoiled = DMG_BOX_EMPTY;
	const bool is_found = put_boxes(fit, frames, candidate, min_saving, &spoiled);
	if (!dmg_box_is_empty(spoiled)) {
		// Something large stands still in the copy. A move of no distance cuts it out.
		put_boxes(
			fit, frames, (struct dmg_move){spoiled, 0, 0}, min_saving / 2 + MIN_HOLE / 2, &spoiled);
	}
	return is_found;
}

#include "accumulator/sweep.h"

enum {
	MAX_INSERTION_SORT = 24,
	/* The sweep needs the sorted boxes, the active ones and two rows of runs. */
	WORK_ARRAYS = 4,
	/* A line with more boxes than this is searched for one that makes a new box needless. */
	CROWDED_LINE = 32,
	/* A list of twice the limit is given up once pixman would need this many boxes for each. */
	MAX_BANDING = 4,
};

static void sort_by_byte(
	pixman_box32_t *out, const pixman_box32_t *boxes, size_t count, int32_t shift) {
	uint32_t starts[257] = {0};
	for (size_t i = 0; i < count; i++) {
		starts[((boxes[i].y1 >> shift) & 0xff) + 1]++;
	}
	for (size_t i = 1; i < 256; i++) {
		starts[i] += starts[i - 1];
	}
	for (size_t i = 0; i < count; i++) {
		out[starts[(boxes[i].y1 >> shift) & 0xff]++] = boxes[i];
	}
}

static void sort_by_top(
	pixman_box32_t *out, pixman_box32_t *spare, const pixman_box32_t *boxes, size_t count) {
	if (count > MAX_INSERTION_SORT) {
		sort_by_byte(spare, boxes, count, 0);
		sort_by_byte(out, spare, count, 8);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		size_t at = i;
		for (; at > 0 && out[at - 1].y1 > boxes[i].y1; at--) {
			out[at] = out[at - 1];
		}
		out[at] = boxes[i];
	}
}

/*
 * Whether the boxes, sorted by top, clearly form more than `limit` separate groups. Each pair that
 * touches joins two groups at most. This spares scattered damage a sweep that is bound to fail.
 */
static bool is_too_scattered(const pixman_box32_t *sorted, size_t count, size_t limit) {
	if (count <= limit) {
		return false;
	}
	size_t joins = 0;
	for (size_t i = 0; i < count && joins < count - limit; i++) {
		for (size_t j = i + 1; j < count && sorted[j].y1 <= sorted[i].y2; j++) {
			joins += (sorted[j].x1 <= sorted[i].x2) & (sorted[i].x1 <= sorted[j].x2);
		}
	}
	return joins < count - limit;
}

struct scanline {
	int32_t y;
	/* The input boxes that cross the line, sorted by x1. */
	pixman_box32_t *active;
	size_t active_count;
	/* Results whose bottom is not known yet, sorted by x1. */
	pixman_box32_t *open, *next_open;
	size_t open_count;
	pixman_box32_t *closed;
	size_t closed_count;
};

static bool absorb(struct scanline *line, pixman_box32_t box) {
	for (size_t i = 0; i < line->active_count && line->active[i].x1 <= box.x1; i++) {
		pixman_box32_t *other = &line->active[i];
		if (other->x1 == box.x1 && other->x2 == box.x2) {
			other->y2 = dmg_max(other->y2, box.y2);
		}
		if (other->x2 >= box.x2 && other->y2 >= box.y2) {
			return true;
		}
	}
	return false;
}

static void activate(struct scanline *line, pixman_box32_t box) {
	if (line->active_count > CROWDED_LINE && absorb(line, box)) {
		return;
	}
	size_t at = line->active_count++;
	for (; at > 0 && line->active[at - 1].x1 > box.x1; at--) {
		line->active[at] = line->active[at - 1];
	}
	line->active[at] = box;
}

/* Drops the boxes that end at the line, and returns where the next one does. */
static int32_t retire(struct scanline *line) {
	int32_t next_end = INT32_MAX;
	size_t kept = 0;
	for (size_t i = 0; i < line->active_count; i++) {
		const pixman_box32_t box = line->active[i];
		const bool lives = box.y2 > line->y;
		line->active[kept] = box;
		kept += lives;
		next_end = dmg_min(next_end, lives ? box.y2 : INT32_MAX);
	}
	line->active_count = kept;
	return next_end;
}

static void close_run(struct scanline *line, const pixman_box32_t *run) {
	line->closed[line->closed_count++] = (pixman_box32_t){run->x1, run->y1, run->x2, line->y};
}

/* Keeps the open runs that the line repeats, closes the others and opens the new ones. */
static void update_runs(struct scanline *line) {
	const pixman_box32_t *old = line->open;
	const pixman_box32_t *const old_end = old + line->open_count;
	size_t count = 0;
	for (size_t i = 0; i < line->active_count;) {
		pixman_box32_t run = {line->active[i].x1, line->y, line->active[i].x2, 0};
		for (i++; i < line->active_count && line->active[i].x1 <= run.x2; i++) {
			run.x2 = dmg_max(run.x2, line->active[i].x2);
		}
		for (; old < old_end && old->x1 <= run.x1; old++) {
			if (old->x1 == run.x1 && old->x2 == run.x2) {
				run.y1 = old->y1;
			} else {
				close_run(line, old);
			}
		}
		line->next_open[count++] = run;
	}
	for (; old < old_end; old++) {
		close_run(line, old);
	}
	pixman_box32_t *const swap = line->open;
	line->open = line->next_open;
	line->next_open = swap;
	line->open_count = count;
}

/* Leaves the disjoint boxes in sweep->result. */
static bool sweep_boxes(
	struct dmg_sweep *sweep, const pixman_box32_t *boxes, size_t count, size_t limit) {
	pixman_box32_t *const sorted = sweep->work.items;
	struct scanline line = {
		.active = sorted + count,
		.open = sorted + 2 * count,
		.next_open = sorted + 3 * count,
	};
	sort_by_top(sorted, line.active, boxes, count);
	if (is_too_scattered(sorted, count, limit)) {
		return false;
	}

	size_t next = 0;
	uint64_t banded = 0;
	for (line.y = sorted[0].y1; line.y != INT32_MAX;) {
		if (!DMG_RESERVE(&sweep->result, line.closed_count + count)) {
			return false;
		}
		line.closed = sweep->result.items;
		for (; next < count && sorted[next].y1 == line.y; next++) {
			activate(&line, sorted[next]);
		}
		const int32_t next_end = retire(&line);
		const size_t closed = line.closed_count, open = line.open_count;
		update_runs(&line);
		banded += line.closed_count != closed || line.open_count != open ? line.open_count : 0;
		if (line.closed_count + line.open_count > limit ||
			(count > 2 * limit && banded > (uint64_t)MAX_BANDING * count)) {
			return false;
		}
		line.y = next < count ? dmg_min(next_end, sorted[next].y1) : next_end;
	}
	sweep->result.count = line.closed_count;
	return true;
}

static bool touch(const pixman_box32_t *a, const pixman_box32_t *b) {
	return a->x1 <= b->x2 && b->x1 <= a->x2 && a->y1 <= b->y2 && b->y1 <= a->y2;
}

/* Puts a band under the `count` bands before it, and returns how many there are then. */
static size_t stack_band(pixman_box32_t *bands, size_t count, pixman_box32_t band) {
	if (band.y1 == band.y2) {
		return count;
	}
	if (count > 0 && bands[count - 1].x1 == band.x1 && bands[count - 1].x2 == band.x2) {
		bands[count - 1].y2 = band.y2;
		return count;
	}
	bands[count] = band;
	return count + 1;
}

/* Rewrites two boxes that touch as three at most, which needs no sweep, and counts them. */
static size_t disjoin_pair(pixman_box32_t *boxes) {
	const pixman_box32_t upper = boxes[boxes[1].y1 < boxes[0].y1];
	const pixman_box32_t lower = boxes[boxes[1].y2 > boxes[0].y2];
	const pixman_box32_t shared = {dmg_min(boxes[0].x1, boxes[1].x1),
		dmg_max(boxes[0].y1, boxes[1].y1), dmg_max(boxes[0].x2, boxes[1].x2),
		dmg_min(boxes[0].y2, boxes[1].y2)};
	size_t count = stack_band(boxes, 0, (pixman_box32_t){upper.x1, upper.y1, upper.x2, shared.y1});
	count = stack_band(boxes, count, shared);
	return stack_band(boxes, count, (pixman_box32_t){lower.x1, shared.y2, lower.x2, lower.y2});
}

/* Boxes that touch no other are already final. */
static size_t set_loners_aside(struct dmg_box_array *boxes) {
	if (boxes->count == 2) {
		return touch(&boxes->items[0], &boxes->items[1]) ? 0 : 2;
	}
	return boxes->count <= DMG_MAX_PAIRWISE ? dmg_set_loners_aside(boxes->items, boxes->count) : 0;
}

bool dmg_sweep_reserve(struct dmg_sweep *sweep, const struct dmg_box_array *boxes) {
	return DMG_RESERVE_BOUND(&sweep->work, WORK_ARRAYS * boxes->capacity) &&
		DMG_RESERVE_BOUND(&sweep->result, 2 * boxes->capacity);
}

bool dmg_sweep_disjoin(struct dmg_sweep *sweep, struct dmg_box_array *boxes, size_t limit) {
	if (!dmg_sweep_reserve(sweep, boxes)) {
		return false;
	}
	const size_t loners = set_loners_aside(boxes);
	if (loners > limit) {
		return false;
	}
	if (loners == boxes->count) {
		return true;
	}
	if (loners + 2 == boxes->count && loners + 3 <= limit && loners + 3 <= boxes->capacity) {
		boxes->count = loners + disjoin_pair(boxes->items + loners);
		return true;
	}
	if (!sweep_boxes(sweep, boxes->items + loners, boxes->count - loners, limit - loners) ||
		!DMG_RESERVE(boxes, loners + sweep->result.count)) {
		return false;
	}
	memcpy(boxes->items + loners, sweep->result.items, sweep->result.count * sizeof(*boxes->items));
	boxes->count = loners + sweep->result.count;
	return true;
}

void dmg_sweep_finish(struct dmg_sweep *sweep) {
	free(sweep->work.items);
	free(sweep->result.items);
}

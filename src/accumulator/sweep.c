/* Sweeps from top to bottom, merging the boxes on each scanline into horizontal runs. */
#include "accumulator/sweep.h"

#include "base/sort.h"

enum {
	/* Up to here, testing every pair is faster than sweeping. */
	MAX_PAIRWISE = 256,
	/* The sweep needs the sorted boxes, the active ones and two rows of runs. */
	WORK_ARRAYS = 4,
	/* With more active boxes than this, a new one is first checked for being redundant. */
	MANY_ACTIVE = 32,
	/* A long list is abandoned once y-x bands would take this many boxes for each input. */
	MAX_BANDING = 4,
};

_Static_assert(sizeof(struct dmg_sort_item) <= sizeof(pixman_box32_t), "keys fit the work arrays");

/* `temporary` has the capacity for twice the count. */
static void sort_by_top(
	pixman_box32_t *out, void *temporary, const pixman_box32_t *boxes, size_t count) {
	struct dmg_sort_item *const keys = temporary;
	for (size_t i = 0; i < count; i++) {
		keys[i] = (struct dmg_sort_item){(uint64_t)boxes[i].y1, (uint32_t)i};
	}
	dmg_sort(keys, count);
	for (size_t i = 0; i < count; i++) {
		out[i] = boxes[keys[i].value];
	}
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

/* Whether an active box contains this one, or could be extended down to contain it. */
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
	if (line->active_count > MANY_ACTIVE && absorb(line, box)) {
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
		const bool is_active = box.y2 > line->y;
		line->active[kept] = box;
		kept += is_active;
		next_end = dmg_min(next_end, is_active ? box.y2 : INT32_MAX);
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

/*
 * Moves the boxes that touch no other to the front, and counts them. They skip the sweep, so
 * separate rectangles read back in the order in which they were added.
 */
static size_t partition_isolated_boxes(pixman_box32_t *boxes, size_t count) {
	if (count > MAX_PAIRWISE) {
		return 0;
	}
	// Separate 16-bit arrays let the compiler vectorise the inner loop.
	int16_t x1[MAX_PAIRWISE], y1[MAX_PAIRWISE], x2[MAX_PAIRWISE], y2[MAX_PAIRWISE];
	for (size_t i = 0; i < count; i++) {
		x1[i] = (int16_t)boxes[i].x1;
		y1[i] = (int16_t)boxes[i].y1;
		x2[i] = (int16_t)boxes[i].x2;
		y2[i] = (int16_t)boxes[i].y2;
	}
	size_t isolated = 0;
	for (size_t i = 0; i < count; i++) {
		int16_t touched = 0;
		for (size_t j = 0; j < count; j++) {
			touched = (int16_t)(touched +
				((x1[i] <= x2[j]) & (x1[j] <= x2[i]) & (y1[i] <= y2[j]) & (y1[j] <= y2[i])));
		}
		// Every box touches itself.
		if (touched == 1) {
			const pixman_box32_t box = boxes[i];
			boxes[i] = boxes[isolated];
			boxes[isolated++] = box;
		}
	}
	return isolated;
}

bool dmg_sweep_reserve(struct dmg_sweep *sweep, const struct dmg_box_array *boxes) {
	return DMG_RESERVE_BOUND(&sweep->work, WORK_ARRAYS * boxes->capacity) &&
		DMG_RESERVE_BOUND(&sweep->result, 2 * boxes->capacity);
}

bool dmg_sweep_make_disjoint(struct dmg_sweep *sweep, struct dmg_box_array *boxes, size_t limit) {
	if (!dmg_sweep_reserve(sweep, boxes)) {
		return false;
	}
	const size_t isolated = partition_isolated_boxes(boxes->items, boxes->count);
	if (isolated > limit) {
		return false;
	}
	if (isolated == boxes->count) {
		return true;
	}
	if (!sweep_boxes(sweep, boxes->items + isolated, boxes->count - isolated, limit - isolated) ||
		!DMG_RESERVE(boxes, isolated + sweep->result.count)) {
		return false;
	}
	memcpy(
		boxes->items + isolated, sweep->result.items, sweep->result.count * sizeof(*boxes->items));
	boxes->count = isolated + sweep->result.count;
	return true;
}

void dmg_sweep_finish(struct dmg_sweep *sweep) {
	free(sweep->work.items);
	free(sweep->result.items);
	*sweep = (struct dmg_sweep){0};
}

void dmg_sweep_trim(struct dmg_sweep *sweep) {
	DMG_TRIM_SCRATCH(&sweep->work);
	DMG_TRIM_SCRATCH(&sweep->result);
}

/*
 * Sweeps from top to bottom, merging the boxes on each scanline into horizontal runs. Holes are
 * swept in the same way, and cut out of the runs.
 */
#include "accumulator/sweep.h"

#include "base/sort.h"

enum {
	/* Up to here, testing every pair is faster than sweeping. */
	MAX_PAIRWISE = 256,
	/* The sweep needs the sorted boxes, the active ones and two rows of runs. */
	WORK_ARRAYS = 4,
	/* A longer list is sorted by x1 too, so that each line's new boxes are inserted in order. */
	MAX_UNSORTED = 64,
	/* A new box is checked for being redundant against this many active ones. */
	NEIGHBOURS = 4,
	/* Past both of these, inserting a line's new boxes one by one would be quadratic. */
	MAX_ACTIVE_TO_INSERT = 1024,
	MAX_NEW_TO_INSERT = 8,
	/* A long list is abandoned once y-x bands would take this many boxes for each input. */
	MAX_BANDING = 4,
};

_Static_assert(sizeof(struct dmg_sort_item) <= sizeof(pixman_box32_t), "keys fit the work arrays");

/* One list of boxes, as the scanline passes over it. */
struct input {
	/* Those still below the line. Sorted by y1, and then by x1 if there are many. */
	const pixman_box32_t *next, *end;
	/* Those that cross the line, sorted by x1. */
	pixman_box32_t *active;
	size_t active_count;
};

/* `work` has the capacity for three times the count. The input keeps two thirds of it. */
static struct input start_input(struct dmg_boxes boxes, pixman_box32_t *work) {
	struct dmg_sort_item *const keys = (void *)(work + boxes.count);
	const bool by_x = boxes.count > MAX_UNSORTED;
	for (size_t i = 0; i < boxes.count; i++) {
		const uint64_t x = by_x ? (uint64_t)boxes.items[i].x1 : 0;
		keys[i] = (struct dmg_sort_item){(uint64_t)boxes.items[i].y1 << 16 | x, (uint32_t)i};
	}
	dmg_sort(keys, boxes.count);
	for (size_t i = 0; i < boxes.count; i++) {
		work[i] = boxes.items[keys[i].value];
	}
	return (struct input){work, work + boxes.count, work + boxes.count, 0};
}

/* Whether an active box that starts no further right could be extended to hold this one. */
static bool absorb(pixman_box32_t *other, pixman_box32_t box) {
	if (other->x1 == box.x1 && other->x2 == box.x2) {
		other->y2 = dmg_max(other->y2, box.y2);
	} else if (other->y2 == box.y2 && other->x2 >= box.x1) {
		other->x2 = dmg_max(other->x2, box.x2);
	}
	return other->x2 >= box.x2 && other->y2 >= box.y2;
}

static void activate(struct input *input, pixman_box32_t box) {
	size_t at = input->active_count;
	while (at > 0 && input->active[at - 1].x1 > box.x1) {
		at--;
	}
	for (size_t i = at; i > 0 && at - i < NEIGHBOURS; i--) {
		if (absorb(&input->active[i - 1], box)) {
			return;
		}
	}
	memmove(input->active + at + 1, input->active + at, (input->active_count++ - at) * sizeof(box));
	input->active[at] = box;
}

/* Merges in every box that starts at `y`, in one pass. */
static void activate_all(struct input *input, int32_t y) {
	const pixman_box32_t *const first = input->next;
	while (input->next < input->end && input->next->y1 == y) {
		input->next++;
	}
	size_t old = input->active_count, added = (size_t)(input->next - first);
	input->active_count += added;
	while (added > 0) {
		pixman_box32_t *const last = &input->active[old + added - 1];
		*last = old > 0 && input->active[old - 1].x1 > first[added - 1].x1 ? input->active[--old]
																		   : first[--added];
	}
}

/* Drops the boxes that end at `y`, and returns where the next one does. */
static int32_t retire(struct input *input, int32_t y) {
	int32_t next_end = INT32_MAX;
	size_t kept = 0;
	for (size_t i = 0; i < input->active_count; i++) {
		const pixman_box32_t box = input->active[i];
		const bool is_active = box.y2 > y;
		input->active[kept] = box;
		kept += is_active;
		next_end = dmg_min(next_end, is_active ? box.y2 : INT32_MAX);
	}
	input->active_count = kept;
	return next_end;
}

/* Moves the line to `y`, and returns where the input next changes. */
static inline int32_t advance(struct input *input, int32_t y) {
	while (input->next < input->end && input->next->y1 == y) {
		if (input->active_count > MAX_ACTIVE_TO_INSERT &&
			input->end - input->next > MAX_NEW_TO_INSERT &&
			input->next[MAX_NEW_TO_INSERT].y1 == y) {
			activate_all(input, y);
		} else {
			activate(input, *input->next++);
		}
	}
	const int32_t next_end = retire(input, y);
	return input->next < input->end ? dmg_min(next_end, input->next->y1) : next_end;
}

/* Writes the spans of the line that are in a box and in no hole, and counts them. */
static size_t cut_holes(pixman_box32_t *out, const struct input *boxes, const struct input *holes) {
	const pixman_box32_t *hole = holes->active;
	const pixman_box32_t *const last_hole = hole + holes->active_count;
	size_t count = 0;
	int32_t x = 0;
	for (size_t i = 0; i < boxes->active_count; i++) {
		const int32_t end = boxes->active[i].x2;
		x = dmg_max(x, boxes->active[i].x1);
		for (; hole < last_hole && hole->x1 < end; hole++) {
			if (x < hole->x1) {
				out[count++] = (pixman_box32_t){.x1 = x, .x2 = hole->x1};
			}
			x = dmg_max(x, hole->x2);
		}
		if (x < end) {
			out[count++] = (pixman_box32_t){.x1 = x, .x2 = end};
			x = end;
		}
	}
	return count;
}

struct scanline {
	int32_t y;
	/* Results whose bottom is not known yet, sorted by x1. */
	pixman_box32_t *open, *next_open;
	size_t open_count;
	pixman_box32_t *closed;
	size_t closed_count;
};

static void close_run(struct scanline *line, const pixman_box32_t *run) {
	line->closed[line->closed_count++] = (pixman_box32_t){run->x1, run->y1, run->x2, line->y};
}

/* Keeps the open runs that the line repeats, closes the others and opens the new ones. */
static void update_runs(struct scanline *line, struct dmg_boxes spans) {
	const pixman_box32_t *old = line->open;
	const pixman_box32_t *const old_end = old + line->open_count;
	size_t count = 0;
	for (size_t i = 0; i < spans.count;) {
		pixman_box32_t run = {spans.items[i].x1, line->y, spans.items[i].x2, 0};
		for (i++; i < spans.count && spans.items[i].x1 <= run.x2; i++) {
			run.x2 = dmg_max(run.x2, spans.items[i].x2);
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

/* One sweep's arguments and memory. */
struct pass {
	struct dmg_boxes boxes, holes;
	size_t limit;
	/* WORK_ARRAYS for each box and hole, and one more if there are holes. */
	pixman_box32_t *work;
	/* The result goes to an array that grows, or else to one that holds `limit` boxes. */
	struct dmg_box_array *growing;
	pixman_box32_t *fixed;
};

static bool sweep_boxes(struct pass pass, struct dmg_boxes *out) {
	const size_t count = pass.boxes.count + pass.holes.count;
	struct input boxes = start_input(pass.boxes, pass.work);
	struct input holes = start_input(pass.holes, pass.work + 2 * pass.boxes.count);
	struct scanline line = {
		.open = pass.work + 2 * count, .next_open = pass.work + 3 * count, .closed = pass.fixed};
	pixman_box32_t *const cut = pass.work + WORK_ARRAYS * count;
	// A list that is swept on the stack is full sooner.
	const bool is_long = 2 * count > (pass.fixed != NULL ? 3 : 4) * pass.limit;
	uint64_t banded = 0;
	while (line.y != INT32_MAX) {
		if (pass.growing != NULL) {
			if (!DMG_RESERVE(pass.growing, line.closed_count + line.open_count + 1)) {
				return false;
			}
			line.closed = pass.growing->items;
		}
		int32_t next_y = advance(&boxes, line.y);
		struct dmg_boxes spans = {boxes.active, boxes.active_count};
		if (pass.holes.count > 0) {
			next_y = dmg_min(next_y, advance(&holes, line.y));
			spans = (struct dmg_boxes){cut, cut_holes(cut, &boxes, &holes)};
		}
		const size_t closed = line.closed_count, open = line.open_count;
		update_runs(&line, spans);
		banded += line.closed_count != closed || line.open_count != open ? line.open_count : 0;
		if (line.closed_count + line.open_count > pass.limit ||
			(is_long && banded > (uint64_t)MAX_BANDING * count)) {
			return false;
		}
		line.y = next_y;
	}
	*out = (struct dmg_boxes){line.closed, line.closed_count};
	return true;
}

/* Replaces the boxes from index `first` on by their sweep. */
static bool sweep_tail(struct dmg_box_array *boxes, size_t first, struct pass pass) {
	pass.boxes = (struct dmg_boxes){boxes->items + first, boxes->count - first};
	struct dmg_boxes result;
	if (!sweep_boxes(pass, &result) || !DMG_RESERVE(boxes, first + result.count)) {
		return false;
	}
	memcpy(boxes->items + first, result.items, result.count * sizeof(*boxes->items));
	boxes->count = first + result.count;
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

static bool make_disjoint(struct dmg_box_array *boxes, struct pass pass) {
	const size_t isolated = partition_isolated_boxes(boxes->items, boxes->count);
	if (isolated > pass.limit) {
		return false;
	}
	pass.limit -= isolated;
	return isolated == boxes->count || sweep_tail(boxes, isolated, pass);
}

bool dmg_sweep_make_disjoint(struct dmg_sweep *sweep, struct dmg_box_array *boxes, size_t limit) {
	return dmg_sweep_reserve(sweep, boxes) &&
		make_disjoint(boxes,
			(struct pass){.limit = limit, .work = sweep->work.items, .growing = &sweep->result});
}

bool dmg_sweep_make_disjoint_on_stack(struct dmg_box_array *boxes, size_t limit) {
	pixman_box32_t work[WORK_ARRAYS * DMG_STACK_SWEEP_BOXES], result[DMG_STACK_SWEEP_LIMIT];
	return make_disjoint(boxes, (struct pass){.limit = limit, .work = work, .fixed = result});
}

bool dmg_sweep_subtract(
	struct dmg_sweep *sweep, struct dmg_box_array *boxes, struct dmg_boxes holes, size_t limit) {
	return DMG_RESERVE(&sweep->work, (WORK_ARRAYS + 1) * (boxes->count + holes.count)) &&
		sweep_tail(boxes, 0,
			(struct pass){.holes = holes,
				.limit = limit,
				.work = sweep->work.items,
				.growing = &sweep->result});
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

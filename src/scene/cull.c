/*
 * The first opaque piece cuts the box into what it hides and up to four parts around it. Each part
 * goes on with only the pieces that touch it, so the work follows what is near.
 */
#include "scene/cull.h"

enum {
	/* After a few passes over a box's stack and this much more work, long stacks are halved. */
	PLAIN_WORK = 20000,
	SHORT_STACK = 32,
};

/* A box, and the pieces in cull->stack that may lie in it. */
struct dmg_cull_task {
	pixman_box32_t box;
	size_t first, end;
};

void dmg_cull_finish(struct dmg_cull *cull) {
	free(cull->stack.items);
	free(cull->tasks.items);
}

/* Appends the task's pieces, clipped to its box, down to one that hides all of it. Returns the work
 * done. */
static int64_t narrow(struct dmg_cull *cull, struct dmg_cull_task task) {
	struct dmg_piece *const pieces = cull->stack.items;
	size_t count = task.end;
	size_t i = task.first;
	for (; i < task.end; i++) {
		const pixman_box32_t part = dmg_box_intersect(pieces[i].box, task.box);
		if (!dmg_box_is_empty(part)) {
			pieces[count++] = (struct dmg_piece){part, pieces[i].leaf, pieces[i].is_opaque};
			if (pieces[i].is_opaque && dmg_box_equal(part, task.box)) {
				break;
			}
		}
	}
	cull->stack.count = count;
	return (int64_t)(i - task.first);
}

static void push_parts_around(
	struct dmg_cull *cull, pixman_box32_t box, pixman_box32_t hole, size_t first) {
	pixman_box32_t parts[4];
	const size_t count = dmg_box_subtract(parts, box, hole);
	for (size_t i = 0; i < count; i++) {
		cull->tasks.items[cull->tasks.count++] =
			(struct dmg_cull_task){parts[i], first, cull->stack.count};
	}
}

/*
 * Taking pieces off the top can leave all the others each time, as in a staircase. So this parts
 * the box along the edges of a piece from the middle of the narrowed stack, if it has any there.
 */
static bool push_halves(struct dmg_cull *cull, pixman_box32_t box, size_t first) {
	const size_t end = cull->stack.count;
	size_t middle = first + (end - first) / 2;
	while (middle < end && !cull->stack.items[middle].is_opaque) {
		middle++;
	}
	if (end - first <= SHORT_STACK || middle == end ||
		dmg_box_equal(cull->stack.items[middle].box, box)) {
		return false;
	}
	const pixman_box32_t piece = cull->stack.items[middle].box;
	push_parts_around(cull, box, piece, first);
	cull->tasks.items[cull->tasks.count++] = (struct dmg_cull_task){piece, first, end};
	return true;
}

static bool run_task(struct dmg_cull *cull, struct dmg_cull_task task, bool may_halve,
	struct dmg_piece_array *shown, struct dmg_box_array *uncovered) {
	const size_t most = task.end - task.first;
	if (!DMG_RESERVE(&cull->stack, task.end + most) ||
		!DMG_RESERVE(&cull->tasks, cull->tasks.count + 5) ||
		(shown != NULL && !DMG_RESERVE(shown, shown->count + most))) {
		return false;
	}
	cull->work_left -= narrow(cull, task);
	if (may_halve && cull->work_left > 0 && push_halves(cull, task.box, task.end)) {
		return true;
	}
	for (size_t i = task.end; i < cull->stack.count; i++) {
		const struct dmg_piece *piece = &cull->stack.items[i];
		if (shown != NULL) {
			shown->items[shown->count++] = *piece;
		}
		const bool has_more = i + 1 < cull->stack.count && piece[1].leaf == piece->leaf;
		if (piece->is_opaque &&
			(cull->work_left > 0 || has_more || dmg_box_equal(piece->box, task.box))) {
			push_parts_around(cull, task.box, piece->box, i + 1);
			return true;
		}
	}
	return dmg_box_array_push(uncovered, task.box);
}

/* Culls with the stack from `first` on. */
static bool cull_box(struct dmg_cull *cull, pixman_box32_t box, size_t first,
	struct dmg_piece_array *shown, struct dmg_box_array *uncovered) {
	const size_t count = cull->stack.count;
	const int64_t halve_below = cull->work_left - PLAIN_WORK - 4 * (int64_t)(count - first);
	cull->tasks.count = 0;
	bool fits = run_task(cull, (struct dmg_cull_task){box, first, count}, false, shown, uncovered);
	while (fits && cull->tasks.count > 0) {
		fits = run_task(cull, cull->tasks.items[--cull->tasks.count], cull->work_left < halve_below,
			shown, uncovered);
	}
	cull->stack.count = count;
	return fits;
}

bool dmg_cull_box(struct dmg_cull *cull, pixman_box32_t box, struct dmg_piece_array *shown,
	struct dmg_box_array *uncovered) {
	return cull_box(cull, box, 0, shown, uncovered);
}

/* Neighbours in a list of boxes mostly lie close, so each half needs less of the stack. */
static bool cull_halves(struct dmg_cull *cull, struct dmg_boxes boxes, pixman_box32_t bounds,
	size_t first, struct dmg_piece_array *shown, struct dmg_box_array *uncovered) {
	const size_t end = cull->stack.count, half = boxes.count / 2;
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), bounds);
	if (dmg_box_is_empty(extents)) {
		return true;
	}
	if (!DMG_RESERVE(&cull->stack, 2 * end - first)) {
		return false;
	}
	narrow(cull, (struct dmg_cull_task){extents, first, end});
	const struct dmg_boxes front = {boxes.items, half};
	const struct dmg_boxes back = {boxes.items + half, boxes.count - half};
	const bool fits = half == 0 ? cull_box(cull, extents, end, shown, uncovered)
								: cull_halves(cull, front, bounds, end, shown, uncovered) &&
			cull_halves(cull, back, bounds, end, shown, uncovered);
	cull->stack.count = end;
	return fits;
}

bool dmg_cull_boxes(struct dmg_cull *cull, struct dmg_boxes boxes, pixman_box32_t bounds,
	struct dmg_piece_array *shown, struct dmg_box_array *uncovered) {
	return cull_halves(cull, boxes, bounds, 0, shown, uncovered);
}

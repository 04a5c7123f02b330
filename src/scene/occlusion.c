/*
 * Occlusion culling by recursive subdivision.
 *
 * A task is a box and the pieces that may overlap it, from the top down. Pieces are visible down to
 * the first opaque one. That piece is subtracted from the box, and each of the up to four remaining
 * parts becomes a task with the pieces below. A task with no opaque piece is uncovered.
 *
 * For example, take a box of 100x60 with two opaque windows, A above B:
 *
 *        0    20        60   80   100
 *      0 +--------------+---------+
 *        | B            |         |
 *     20 |    +---------+----+    |       A = (20,20)-(80,60)
 *        |    | A            |    |       B = (0,0)-(60,40)
 *     40 +----+              |    |
 *        |    |              |    |
 *     60 +----+--------------+----+
 *
 *     task                           pieces   result
 *     (0,0)-(100,60)                 A, B     A visible in (20,20)-(80,60)
 *       above A: (0,0)-(100,20)      B        B visible in (0,0)-(60,20)
 *         (60,0)-(100,20)            none     uncovered
 *       left of A: (0,20)-(20,60)    B        B visible in (0,20)-(20,40)
 *         (0,40)-(20,60)             none     uncovered
 *       right of A: (80,20)-(100,60) none     uncovered
 *
 * Each of the 6,000 pixels is then painted once, where painting the background, B and A in turn
 * would write 10,800. A task first drops the pieces that miss its box, so its subtasks look only at
 * pieces nearby.
 */
#include "scene/occlusion.h"

enum {
	/* Bisection starts after four passes over a box's stack plus this many steps. */
	STEPS_BEFORE_BISECTING = 20000,
	MIN_BISECT_PIECES = 32,
};

/* A box, and the range of the stack that may overlap it. */
struct dmg_occlusion_task {
	pixman_box32_t box;
	size_t first, end;
};

void dmg_occlusion_finish(struct dmg_occlusion *occlusion) {
	free(occlusion->stack.items);
	free(occlusion->tasks.items);
}

/*
 * Appends the task's pieces to the stack, clipped to its box, and stops at an opaque one that
 * covers the box. Returns the number of steps taken.
 */
static int64_t clip_pieces(struct dmg_occlusion *occlusion, struct dmg_occlusion_task task) {
	struct dmg_piece *const pieces = occlusion->stack.items;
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
	occlusion->stack.count = count;
	return (int64_t)(i - task.first);
}

static void push_remainder(
	struct dmg_occlusion *occlusion, pixman_box32_t box, pixman_box32_t hole, size_t first) {
	pixman_box32_t parts[4];
	const size_t count = dmg_box_subtract(parts, box, hole);
	for (size_t i = 0; i < count; i++) {
		occlusion->tasks.items[occlusion->tasks.count++] =
			(struct dmg_occlusion_task){parts[i], first, occlusion->stack.count};
	}
}

/*
 * Splitting at the top piece is quadratic when all others stay in one part, as in a staircase. This
 * splits at an opaque piece from the middle of the clipped stack. False if none is worth it.
 */
static bool bisect(struct dmg_occlusion *occlusion, pixman_box32_t box, size_t first) {
	const size_t end = occlusion->stack.count;
	size_t middle = first + (end - first) / 2;
	while (middle < end && !occlusion->stack.items[middle].is_opaque) {
		middle++;
	}
	if (end - first <= MIN_BISECT_PIECES || middle == end ||
		dmg_box_equal(occlusion->stack.items[middle].box, box)) {
		return false;
	}
	const pixman_box32_t piece = occlusion->stack.items[middle].box;
	push_remainder(occlusion, box, piece, first);
	occlusion->tasks.items[occlusion->tasks.count++] =
		(struct dmg_occlusion_task){piece, first, end};
	return true;
}

static bool run_task(struct dmg_occlusion *occlusion, struct dmg_occlusion_task task,
	bool may_bisect, struct dmg_piece_array *visible, struct dmg_box_array *uncovered) {
	const size_t max_pieces = task.end - task.first;
	if (!DMG_RESERVE(&occlusion->stack, task.end + max_pieces) ||
		!DMG_RESERVE(&occlusion->tasks, occlusion->tasks.count + 5) ||
		(visible != NULL && !DMG_RESERVE(visible, visible->count + max_pieces))) {
		return false;
	}
	occlusion->budget -= clip_pieces(occlusion, task);
	if (may_bisect && occlusion->budget > 0 && bisect(occlusion, task.box, task.end)) {
		return true;
	}
	for (size_t i = task.end; i < occlusion->stack.count; i++) {
		const struct dmg_piece *piece = &occlusion->stack.items[i];
		if (visible != NULL) {
			visible->items[visible->count++] = *piece;
		}
		// Even over budget a leaf must occlude itself, or its clips would overlap.
		const bool leaf_continues = i + 1 < occlusion->stack.count && piece[1].leaf == piece->leaf;
		if (piece->is_opaque &&
			(occlusion->budget > 0 || leaf_continues || dmg_box_equal(piece->box, task.box))) {
			push_remainder(occlusion, task.box, piece->box, i + 1);
			return true;
		}
	}
	return dmg_box_array_push(uncovered, task.box);
}

/* Uses only the pieces from index `first` on. */
static bool cull_box(struct dmg_occlusion *occlusion, pixman_box32_t box, size_t first,
	struct dmg_piece_array *visible, struct dmg_box_array *uncovered) {
	const size_t count = occlusion->stack.count;
	const int64_t bisect_below =
		occlusion->budget - STEPS_BEFORE_BISECTING - 4 * (int64_t)(count - first);
	occlusion->tasks.count = 0;
	bool ok = run_task(
		occlusion, (struct dmg_occlusion_task){box, first, count}, false, visible, uncovered);
	while (ok && occlusion->tasks.count > 0) {
		ok = run_task(occlusion, occlusion->tasks.items[--occlusion->tasks.count],
			occlusion->budget < bisect_below, visible, uncovered);
	}
	occlusion->stack.count = count;
	return ok;
}

bool dmg_occlusion_cull_box(struct dmg_occlusion *occlusion, pixman_box32_t box,
	struct dmg_piece_array *visible, struct dmg_box_array *uncovered) {
	return cull_box(occlusion, box, 0, visible, uncovered);
}

/* Halves the list recursively: consecutive boxes are often close, so a half has fewer pieces. */
static bool cull_box_range(struct dmg_occlusion *occlusion, struct dmg_boxes boxes,
	pixman_box32_t bounds, size_t first, struct dmg_piece_array *visible,
	struct dmg_box_array *uncovered) {
	const size_t end = occlusion->stack.count, half = boxes.count / 2;
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), bounds);
	if (dmg_box_is_empty(extents)) {
		return true;
	}
	if (!DMG_RESERVE(&occlusion->stack, 2 * end - first)) {
		return false;
	}
	clip_pieces(occlusion, (struct dmg_occlusion_task){extents, first, end});
	const struct dmg_boxes front = {boxes.items, half};
	const struct dmg_boxes back = {boxes.items + half, boxes.count - half};
	const bool ok = half == 0 ? cull_box(occlusion, extents, end, visible, uncovered)
							  : cull_box_range(occlusion, front, bounds, end, visible, uncovered) &&
			cull_box_range(occlusion, back, bounds, end, visible, uncovered);
	occlusion->stack.count = end;
	return ok;
}

bool dmg_occlusion_cull_boxes(struct dmg_occlusion *occlusion, struct dmg_boxes boxes,
	pixman_box32_t bounds, struct dmg_piece_array *visible, struct dmg_box_array *uncovered) {
	return cull_box_range(occlusion, boxes, bounds, 0, visible, uncovered);
}

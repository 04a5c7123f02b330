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
 *
 * Cutting can cost more than it saves: crossing bars would cut every piece beneath them into
 * thousands. So each cut is charged its steps and what the parts cost to paint, less what the uncut
 * pieces would have. Once the budget is spent, an opaque piece is simply painted over the pieces
 * beneath it. Culling and painting together therefore never cost much more than painting it all.
 */
#include "scene/occlusion.h"

enum {
	/* Bisection starts after four passes over a box's stack plus this many steps. */
	STEPS_BEFORE_BISECTING = 2000,
	MIN_BISECT_PIECES = 32,
	/* Large occluders may lose this fraction of what painting everything would cost. */
	CREDIT_DIVISOR = 16,
	LARGE_SIDE = 64,
	SPARE_PIECES_PER_PIECE = 4,
};

/* A box and its pieces, which are clipped to it. Tasks and their ranges form matching stacks. */
struct dmg_occlusion_task {
	pixman_box32_t box;
	struct dmg_stack_range range;
	/* Of painting its pieces and the background, with no further culling. */
	int64_t cost;
};

void dmg_occlusion_finish(struct dmg_occlusion *occlusion) {
	free(occlusion->stack.items);
	free(occlusion->tasks.items);
}

void dmg_occlusion_trim(struct dmg_occlusion *occlusion) {
	DMG_TRIM_SCRATCH(&occlusion->stack);
	DMG_TRIM_SCRATCH(&occlusion->tasks);
}

void dmg_occlusion_start(struct dmg_occlusion *occlusion, int64_t budget, int64_t max_pieces) {
	occlusion->budget = budget;
	occlusion->spare_pieces = occlusion->max_pieces = max_pieces;
	occlusion->credit = occlusion->steps = 0;
}

static size_t range_length(struct dmg_stack_range range) {
	return range.end - range.first;
}

/* Appends the range's pieces to the stack, clipped to the box, down to one that covers it. */
static bool make_task(struct dmg_occlusion *occlusion, pixman_box32_t box,
	struct dmg_stack_range range, struct dmg_occlusion_task *task) {
	const size_t first = occlusion->stack.count;
	if (!DMG_RESERVE(&occlusion->stack, first + range_length(range))) {
		return false;
	}
	struct dmg_piece *const pieces = occlusion->stack.items;
	size_t end = first, i = range.first;
	int64_t cost = 0;
	bool is_covered = false;
	for (; i < range.end && !is_covered; i++) {
		const pixman_box32_t part = dmg_box_intersect(pieces[i].box, box);
		if (!dmg_box_is_empty(part)) {
			pieces[end] = pieces[i];
			pieces[end++].box = part;
			cost += dmg_box_cost(part, pieces[i].weight);
			is_covered = pieces[i].is_opaque && dmg_box_equal(part, box);
		}
	}
	occlusion->stack.count = end;
	occlusion->steps += (int64_t)(i - range.first);
	cost += is_covered ? 0 : dmg_box_cost(box, DMG_WEIGHT_COPY);
	*task = (struct dmg_occlusion_task){box, {first, end}, cost};
	return true;
}

bool dmg_occlusion_narrow(
	struct dmg_occlusion *occlusion, pixman_box32_t box, struct dmg_stack_range *range) {
	struct dmg_occlusion_task task;
	if (!make_task(occlusion, box, *range, &task)) {
		return false;
	}
	*range = task.range;
	return true;
}

/* Replaces what is left of a task with a task for each part. Theirs take its place on the stack. */
static bool cut(struct dmg_occlusion *occlusion, const struct dmg_occlusion_task *rest,
	size_t stack_base, struct dmg_boxes parts) {
	if (!DMG_RESERVE(&occlusion->tasks, occlusion->tasks.count + parts.count)) {
		return false;
	}
	const int64_t steps = occlusion->steps;
	int64_t saved = rest->cost;
	const size_t shift = rest->range.end - stack_base;
	for (size_t i = 0; i < parts.count; i++) {
		struct dmg_occlusion_task *task = &occlusion->tasks.items[occlusion->tasks.count++];
		if (!make_task(occlusion, parts.items[i], rest->range, task)) {
			return false;
		}
		task->range = (struct dmg_stack_range){task->range.first - shift, task->range.end - shift};
		saved -= task->cost;
	}
	const size_t count = occlusion->stack.count - rest->range.end;
	struct dmg_piece *const pieces = occlusion->stack.items;
	memmove(pieces + stack_base, pieces + rest->range.end, count * sizeof(*pieces));
	// Overdraw often hits the cache, so it costs less than the model says.
	occlusion->budget +=
		(saved > 0 ? saved / 4 : saved) - (occlusion->steps - steps) * DMG_STEP_COST;
	occlusion->spare_pieces +=
		(int64_t)(range_length(rest->range) + 1) - (int64_t)(count + parts.count);
	return true;
}

static bool has_credit(const struct dmg_occlusion *occlusion) {
	return occlusion->budget + occlusion->credit > 0 &&
		occlusion->spare_pieces + occlusion->max_pieces > 0;
}

static bool should_cut(const struct dmg_occlusion *occlusion, const struct dmg_occlusion_task *rest,
	pixman_box32_t occluder) {
	if (occlusion->budget > 0 && occlusion->spare_pieces > 0) {
		return true;
	}
	// A cut adds at most three boxes for each piece. Some hide enough background to pay for that.
	const int64_t area = (int64_t)dmg_box_area(occluder);
	const int64_t cut_cost =
		(int64_t)(range_length(rest->range) + 1) * (3 * DMG_BOX_COST + 4 * DMG_STEP_COST);
	if (area - dmg_box_overhead(occluder, DMG_WEIGHT_COPY) >= cut_cost) {
		return true;
	}
	const bool is_large = 4 * area >= (int64_t)dmg_box_area(rest->box) ||
		(occluder.x2 - occluder.x1 >= LARGE_SIDE && area >= LARGE_SIDE * LARGE_SIDE);
	return is_large && has_credit(occlusion);
}

/*
 * Cutting at the top piece is quadratic when all others stay in one part, as in a staircase. This
 * finds the median opaque piece to cut around instead, or NULL if there are few.
 */
static const struct dmg_piece *median_occluder(
	const struct dmg_occlusion *occlusion, struct dmg_stack_range range) {
	const struct dmg_piece *const pieces = occlusion->stack.items;
	size_t count = 0, median = range.first;
	for (size_t i = range.first; i < range.end; i++) {
		count += pieces[i].is_opaque;
	}
	if (count <= MIN_BISECT_PIECES) {
		return NULL;
	}
	for (count /= 2; count > 0 || !pieces[median].is_opaque; median++) {
		count -= pieces[median].is_opaque;
	}
	return &pieces[median];
}

static bool run_task(struct dmg_occlusion *occlusion, struct dmg_occlusion_task task,
	bool may_bisect, struct dmg_piece_array *visible, struct dmg_box_array *uncovered) {
	const size_t stack_base = task.range.first;
	occlusion->stack.count = task.range.end;
	pixman_box32_t parts[5];
	const struct dmg_piece *median = may_bisect ? median_occluder(occlusion, task.range) : NULL;
	if (median != NULL && should_cut(occlusion, &task, median->box)) {
		const size_t count = dmg_box_subtract(parts, task.box, median->box);
		parts[count] = median->box;
		return cut(occlusion, &task, stack_base, (struct dmg_boxes){parts, count + 1});
	}
	if (visible != NULL && !DMG_RESERVE(visible, visible->count + range_length(task.range))) {
		return false;
	}
	while (task.range.first < task.range.end) {
		const struct dmg_piece *piece = &occlusion->stack.items[task.range.first++];
		if (visible != NULL) {
			visible->items[visible->count++] = *piece;
		}
		task.cost -= dmg_box_cost(piece->box, piece->weight);
		if (piece->is_opaque && dmg_box_equal(piece->box, task.box)) {
			return true;
		}
		if (piece->is_opaque && should_cut(occlusion, &task, piece->box)) {
			const size_t count = dmg_box_subtract(parts, task.box, piece->box);
			return cut(occlusion, &task, stack_base, (struct dmg_boxes){parts, count});
		}
	}
	return dmg_box_array_push(uncovered, task.box);
}

bool dmg_occlusion_cull_box(struct dmg_occlusion *occlusion, pixman_box32_t box,
	struct dmg_stack_range range, struct dmg_piece_array *visible,
	struct dmg_box_array *uncovered) {
	const size_t count = occlusion->stack.count;
	struct dmg_occlusion_task root;
	if (!make_task(occlusion, box, range, &root)) {
		return false;
	}
	const int64_t pieces = (int64_t)range_length(root.range);
	occlusion->credit += root.cost / CREDIT_DIVISOR;
	occlusion->spare_pieces += SPARE_PIECES_PER_PIECE * pieces;
	const int64_t bisect_after = occlusion->steps + STEPS_BEFORE_BISECTING + 4 * pieces;
	occlusion->tasks.count = 0;
	bool ok = run_task(occlusion, root, false, visible, uncovered);
	while (ok && occlusion->tasks.count > 0) {
		ok = run_task(occlusion, occlusion->tasks.items[--occlusion->tasks.count],
			occlusion->steps > bisect_after, visible, uncovered);
	}
	occlusion->stack.count = count;
	return ok;
}

/*
 * The first opaque piece cuts the box into what it hides and up to four parts around it. Each part
 * goes on with only the pieces that touch it, so the work follows what is near.
 */
#include "scene/cull.h"

/* A box, and the pieces in cull->stack that may lie in it. */
struct dmg_cull_task {
	pixman_box32_t box;
	size_t first, end;
};

void dmg_cull_finish(struct dmg_cull *cull) {
	free(cull->stack.items);
	free(cull->tasks.items);
}

/* Appends the task's pieces, clipped to its box, down to one that hides all of it. */
static void narrow(struct dmg_cull *cull, struct dmg_cull_task task) {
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
	cull->work_left -= (int64_t)(i - task.first);
	cull->stack.count = count;
}

static void push_parts_around(struct dmg_cull *cull, pixman_box32_t box, size_t hiding) {
	pixman_box32_t parts[4];
	const size_t count = dmg_box_cut(parts, box, cull->stack.items[hiding].box);
	for (size_t i = 0; i < count; i++) {
		cull->tasks.items[cull->tasks.count++] =
			(struct dmg_cull_task){parts[i], hiding + 1, cull->stack.count};
	}
}

static bool run_task(struct dmg_cull *cull, struct dmg_cull_task task,
	struct dmg_piece_array *shown, struct dmg_box_array *uncovered) {
	const size_t most = task.end - task.first;
	if (!DMG_RESERVE(&cull->stack, task.end + most) ||
		!DMG_RESERVE(&cull->tasks, cull->tasks.count + 4) ||
		(shown != NULL && !DMG_RESERVE(shown, shown->count + most))) {
		return false;
	}
	narrow(cull, task);
	for (size_t i = task.end; i < cull->stack.count; i++) {
		const struct dmg_piece *piece = &cull->stack.items[i];
		if (shown != NULL) {
			shown->items[shown->count++] = *piece;
		}
		const bool has_more = i + 1 < cull->stack.count && piece[1].leaf == piece->leaf;
		if (piece->is_opaque &&
			(cull->work_left > 0 || has_more || dmg_box_equal(piece->box, task.box))) {
			push_parts_around(cull, task.box, i);
			return true;
		}
	}
	return dmg_box_array_push(uncovered, task.box);
}

bool dmg_cull_box(struct dmg_cull *cull, pixman_box32_t box, struct dmg_piece_array *shown,
	struct dmg_box_array *uncovered) {
	const size_t count = cull->stack.count;
	cull->tasks.count = 0;
	bool fits = run_task(cull, (struct dmg_cull_task){box, 0, count}, shown, uncovered);
	while (fits && cull->tasks.count > 0) {
		fits = run_task(cull, cull->tasks.items[--cull->tasks.count], shown, uncovered);
	}
	cull->stack.count = count;
	return fits;
}

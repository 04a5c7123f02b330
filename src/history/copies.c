/* Stores a frame's plan, and combines the plans of successive frames. */
#include "history/copies.h"

enum {
	/* Combining leaves slivers. One that saves fewer pixels than this is drawn. */
	MIN_COMBINED_SAVING = 256,
	/* A plan may take one box operation for this many pixels of the frame, and MIN_WORK more. */
	PIXELS_PER_WORK = 4,
	MIN_WORK = 1 << 16,
};

struct dmg_copies *dmg_copies_create(const struct dmg_accumulator *model) {
	struct dmg_copies *copies = calloc(1, sizeof(*copies));
	if (copies != NULL) {
		copies->draw = dmg_accumulator_create_like(model);
		if (copies->draw == NULL) {
			free(copies);
			return NULL;
		}
	}
	return copies;
}

void dmg_copies_destroy(struct dmg_copies *copies) {
	if (copies != NULL) {
		dmg_accumulator_destroy(copies->draw);
		free(copies);
	}
}

static void draw_box(void *accumulator, pixman_box32_t box) {
	dmg_accumulator_add_box(accumulator, box);
}

static struct dmg_move_fallback drawing(const struct dmg_copies *copies) {
	return (struct dmg_move_fallback){draw_box, copies->draw};
}

static void draw_around(struct dmg_copies *copies, pixman_box32_t box, pixman_box32_t hole) {
	pixman_box32_t parts[4];
	dmg_accumulator_add_boxes(
		copies->draw, (struct dmg_boxes){parts, dmg_box_subtract(parts, box, hole)});
}

void dmg_copies_set_plan(struct dmg_copies *copies, struct dmg_copy_plan plan) {
	const pixman_box32_t bounds = dmg_accumulator_bounds(copies->draw);
	copies->moves.count = 0;
	dmg_accumulator_clear(copies->draw);
	dmg_accumulator_add_boxes(copies->draw, plan.draw);
	for (size_t i = 0; i < plan.copy_count; i++) {
		const struct dmg_copy copy = plan.copies[i];
		for (size_t j = 0; j < copy.boxes.count; j++) {
			const pixman_box32_t box = dmg_box_intersect(copy.boxes.items[j], bounds);
			struct dmg_move move = {box, copy.dx, copy.dy};
			move.target = dmg_move_apply(move, bounds);
			draw_around(copies, box, move.target);
			dmg_move_set_put(&copies->moves, move, drawing(copies));
		}
	}
}

bool dmg_viewer_plan_init(struct dmg_viewer_plan *plan, const struct dmg_accumulator *model) {
	plan->combined.draw = dmg_accumulator_create_like(model);
	plan->scratch = dmg_accumulator_create_like(model);
	return plan->combined.draw != NULL && plan->scratch != NULL;
}

void dmg_viewer_plan_finish(struct dmg_viewer_plan *plan) {
	dmg_accumulator_destroy(plan->combined.draw);
	dmg_accumulator_destroy(plan->scratch);
}

void dmg_viewer_plan_trim(struct dmg_viewer_plan *plan) {
	dmg_accumulator_clear(plan->combined.draw);
	dmg_accumulator_trim(plan->combined.draw);
	dmg_accumulator_trim(plan->scratch);
}

void dmg_viewer_plan_begin(struct dmg_viewer_plan *plan, pixman_box32_t bounds) {
	dmg_accumulator_clear(plan->combined.draw);
	dmg_accumulator_resize(plan->combined.draw, bounds.x2, bounds.y2);
	dmg_accumulator_resize(plan->scratch, bounds.x2, bounds.y2);
	plan->combined.moves.count = 0;
	plan->moving_frames = 0;
	plan->work_left = dmg_box_area(bounds) / PIXELS_PER_WORK + MIN_WORK;
}

/* Once the work is spent, the moves so far are drawn and earlier frames count as plain damage. */
static bool spend(struct dmg_viewer_plan *plan, uint64_t work) {
	if (work < plan->work_left) {
		plan->work_left -= work;
		return true;
	}
	struct dmg_move_set *moves = &plan->combined.moves;
	for (; moves->count > 0; moves->count--) {
		dmg_accumulator_add_box(plan->combined.draw, moves->items[moves->count - 1].target);
	}
	plan->work_left = 0;
	return false;
}

/* Draws an earlier frame's damage where the later moves have taken it. */
static void draw_moved(struct dmg_viewer_plan *plan, struct dmg_accumulator *damage) {
	const struct dmg_move_set *moves = &plan->combined.moves;
	const struct dmg_boxes boxes =
		moves->count > 0 ? dmg_accumulator_overlapping_boxes(damage) : (struct dmg_boxes){0};
	if (boxes.count == 0 || !spend(plan, (uint64_t)boxes.count * moves->count)) {
		dmg_accumulator_add_accumulator(plan->combined.draw, damage, 0, 0);
		return;
	}
	pixman_box32_t targets[DMG_MAX_MOVES];
	for (size_t i = 0; i < moves->count; i++) {
		targets[i] = moves->items[i].target;
		for (size_t j = 0; j < boxes.count; j++) {
			const pixman_box32_t moved = dmg_move_apply(moves->items[i], boxes.items[j]);
			if (!dmg_box_is_empty(moved)) {
				dmg_accumulator_add_box(plan->combined.draw, moved);
			}
		}
	}
	dmg_accumulator_add_accumulator(plan->scratch, damage, 0, 0);
	dmg_accumulator_subtract(plan->scratch, (struct dmg_boxes){targets, moves->count});
	dmg_accumulator_add_accumulator(plan->combined.draw, plan->scratch, 0, 0);
	dmg_accumulator_clear(plan->scratch);
}

/* Draws the moves that are drawn over anyway, or nearly so. */
static void drop_useless_moves(struct dmg_viewer_plan *plan) {
	struct dmg_move_set *moves = &plan->combined.moves;
	const uint64_t min_saving = plan->moving_frames > 1 ? MIN_COMBINED_SAVING : 1;
	const struct dmg_boxes drawn = dmg_accumulator_boxes(plan->combined.draw);
	pixman_box32_t useless[DMG_MAX_MOVES];
	size_t useless_count = 0;
	for (size_t i = moves->count; i-- > 0;) {
		const pixman_box32_t target = moves->items[i].target;
		uint64_t saving = dmg_box_area(target);
		for (size_t j = 0; j < drawn.count; j++) {
			const pixman_box32_t shared = dmg_box_intersect(target, drawn.items[j]);
			saving -= dmg_box_is_empty(shared) ? 0 : dmg_box_area(shared);
		}
		if (saving < min_saving) {
			useless[useless_count++] = target;
			moves->items[i] = moves->items[--moves->count];
		}
	}
	dmg_accumulator_add_boxes(plan->combined.draw, (struct dmg_boxes){useless, useless_count});
}

void dmg_viewer_plan_add_earlier(
	struct dmg_viewer_plan *plan, struct dmg_accumulator *damage, const struct dmg_copies *copies) {
	struct dmg_copies *combined = &plan->combined;
	if (dmg_accumulator_is_full(combined->draw)) {
		return;
	}
	if (copies == NULL || copies->moves.count == 0 ||
		!spend(plan, (combined->moves.count + 1) * copies->moves.count * DMG_MAX_MOVES)) {
		draw_moved(plan, damage);
		return;
	}
	draw_moved(plan, copies->draw);
	dmg_move_set_combine(&combined->moves, &copies->moves, drawing(combined));
	plan->moving_frames++;
	if (combined->moves.count > DMG_MAX_MOVES / 2 &&
		spend(plan, dmg_accumulator_boxes(combined->draw).count * combined->moves.count)) {
		drop_useless_moves(plan);
	}
}

/* Shrinking a target keeps the order valid. */
static void align_moves(struct dmg_copies *copies) {
	struct dmg_move_set *moves = &copies->moves;
	size_t kept = 0;
	for (size_t i = 0; i < moves->count; i++) {
		const struct dmg_move move = moves->items[i];
		const pixman_box32_t aligned = dmg_accumulator_align_inward(copies->draw, move.target);
		draw_around(copies, move.target, aligned);
		moves->items[kept] = (struct dmg_move){aligned, move.dx, move.dy};
		kept += !dmg_box_is_empty(aligned);
	}
	moves->count = kept;
}

struct dmg_copy_plan dmg_viewer_plan_end(struct dmg_viewer_plan *plan) {
	struct dmg_copies *combined = &plan->combined;
	drop_useless_moves(plan);
	dmg_move_set_order(&combined->moves, drawing(combined));
	align_moves(combined);
	return dmg_move_set_plan(&combined->moves, plan->copies, dmg_accumulator_boxes(combined->draw));
}

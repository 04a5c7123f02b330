/*
 * Stacks the leaves once, and culls each run of them that lies between two blurs, from the top
 * down. The area that needs painting starts as the clip. Opaque regions subtract from it, and each
 * blur adds the backdrop that it samples.
 */
#include "scene/backdrop.h"

enum {
	/* The cost of a box in a union. */
	SWEEP_COST = 32 * DMG_STEP_COST,
	FEW_BOXES = 32,
	SHORT_RUN = 4,
	/* A long run is judged by at most this many of its pieces, and one in four. */
	LONG_RUN = 16,
	RUN_SAMPLES = 16,
	MAX_BACKDROP_BOXES = 4096,
	/* Past this many tests of a box against a blur, all of a clip is taken to be blurred. */
	MAX_BLUR_TESTS = 4096,
};

/* What a blur samples for the pixels of `box`, or an empty box. */
static pixman_box32_t sampled_by(
	const struct dmg_view *view, const struct dmg_blur *blur, pixman_box32_t box) {
	box = dmg_box_intersect(box, blur->area);
	return dmg_box_is_empty(box) ? box
								 : dmg_box_intersect(dmg_box_grow(box, blur->radius), view->bounds);
}

static pixman_box32_t blurred_extents(const struct dmg_view *view, struct dmg_boxes clip) {
	struct dmg_list *const blurs = &view->scene->blurs;
	const pixman_box32_t extents = dmg_boxes_extents(clip);
	pixman_box32_t blurred = DMG_BOX_EMPTY;
	size_t tests = 0;
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const pixman_box32_t area = dmg_view_blur(view, link).area;
		if (!dmg_box_overlaps(area, extents)) {
			continue;
		}
		if ((tests += clip.count) > MAX_BLUR_TESTS || clip.count == 1) {
			return extents;
		}
		for (size_t i = 0; i < clip.count; i++) {
			blurred = dmg_box_overlaps(area, clip.items[i]) ? dmg_box_union(blurred, clip.items[i])
															: blurred;
		}
	}
	return blurred;
}

pixman_box32_t dmg_blur_reach(const struct dmg_view *view, struct dmg_boxes clip) {
	struct dmg_list *const blurs = &view->scene->blurs;
	pixman_box32_t reach = dmg_box_intersect(blurred_extents(view, clip), view->bounds);
	for (struct dmg_list *link = blurs->previous; link != blurs && !dmg_box_is_empty(reach);
		 link = link->previous) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		const pixman_box32_t sampled = sampled_by(view, &blur, reach);
		reach = dmg_box_is_empty(sampled) ? reach : dmg_box_union(reach, sampled);
	}
	return reach;
}

static bool reset_accumulator(struct dmg_accumulator **accumulator, pixman_box32_t bounds) {
	if (*accumulator != NULL) {
		dmg_accumulator_clear(*accumulator);
		return dmg_accumulator_resize(*accumulator, bounds.x2, bounds.y2) == DMG_OK;
	}
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = MAX_BACKDROP_BOXES, .tile_size = 32};
	return dmg_accumulator_create_owned(bounds.x2, bounds.y2, &options, accumulator) == DMG_OK;
}

/* Whether cutting every layer beneath into these boxes would cost more than their bounding box. */
static bool is_too_fragmented(struct dmg_boxes boxes) {
	return boxes.count > FEW_BOXES &&
		dmg_one_layer_cost(boxes) > dmg_box_cost(dmg_boxes_extents(boxes), DMG_WEIGHT_COPY);
}

/* Replaces `needed`, which is not empty, with a box that holds it. */
static void need_box(struct dmg_culler *culler, pixman_box32_t box) {
	dmg_accumulator_add_box(culler->sampled, box);
	culler->needed.items[0] = box;
	culler->needed.count = 1;
}

/*
 * Occluders above a blur cut `needed` without knowing how many pieces lie beneath. This takes its
 * bounding box if cutting the run along those edges would cost more than it saves.
 */
static void merge_if_run_is_deep(struct dmg_culler *culler, struct dmg_stack_range run) {
	const struct dmg_occlusion *occlusion = &culler->view->occlusion;
	const struct dmg_boxes needed = dmg_box_array_view(&culler->needed);
	const size_t count = run.end - run.first;
	if (needed.count <= 1 || count < LONG_RUN) {
		return;
	}
	const pixman_box32_t extents = dmg_boxes_extents(needed);
	const size_t step = count / RUN_SAMPLES < 4 ? 4 : count / RUN_SAMPLES + 1;
	int64_t loss = 0;
	for (size_t i = run.first; i < run.end; i += step) {
		const struct dmg_piece *piece = &occlusion->stack.items[i];
		const pixman_box32_t whole = dmg_box_intersect(piece->box, extents);
		if (dmg_box_is_empty(whole)) {
			continue;
		}
		loss -= dmg_box_cost(whole, piece->weight) + DMG_LEAF_COST;
		for (size_t j = 0; j < needed.count; j++) {
			const pixman_box32_t part = dmg_box_intersect(whole, needed.items[j]);
			loss += dmg_box_is_empty(part) ? 0 : dmg_box_cost(part, piece->weight) + DMG_LEAF_COST;
		}
		culler->work += DMG_STEP_COST * (int64_t)needed.count;
	}
	const int64_t saved = dmg_box_cost(extents, DMG_WEIGHT_COPY) - dmg_one_layer_cost(needed);
	if (loss * (int64_t)step > saved + (occlusion->budget > 0 ? occlusion->budget : 0)) {
		need_box(culler, extents);
	}
}

/*
 * Sets `needed` to the uncovered area plus what the blur's pieces from index `first` on sample, or
 * to their bounding box if that is cheaper. Whatever it adds is noted in `sampled`.
 */
static bool add_backdrop(
	struct dmg_culler *culler, const struct dmg_blur *blur, size_t first, bool is_over_budget) {
	const struct dmg_box_array uncovered = culler->background;
	culler->background = culler->needed;
	culler->background.count = 0;
	culler->needed = uncovered;
	struct dmg_box_array *needed = &culler->needed;

	dmg_accumulator_clear(culler->backdrop);
	pixman_box32_t extents = DMG_BOX_EMPTY;
	int64_t cost = 4 * DMG_STEP_COST * (int64_t)needed->count;
	for (size_t i = first; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		const pixman_box32_t sampled = piece->leaf == blur->leaf->id && dmg_piece_blends(piece)
			? sampled_by(culler->view, blur, piece->box)
			: DMG_BOX_EMPTY;
		if (!dmg_box_is_empty(sampled)) {
			dmg_accumulator_add_box(culler->backdrop, sampled);
			dmg_accumulator_add_box(culler->sampled, sampled);
			extents = dmg_box_union(extents, sampled);
			cost += SWEEP_COST;
		}
	}
	if ((is_over_budget && needed->count > 0) || is_too_fragmented(dmg_box_array_view(needed))) {
		need_box(culler, dmg_box_union(extents, dmg_boxes_extents(dmg_box_array_view(needed))));
		return true;
	}
	if (dmg_box_is_empty(extents)) {
		culler->work += cost;
		return true;
	}
	// Only the boxes near the blur go through the union.
	size_t kept = 0;
	for (size_t i = 0; i < needed->count; i++) {
		if (dmg_box_overlaps(needed->items[i], extents)) {
			dmg_accumulator_add_box(culler->backdrop, needed->items[i]);
			cost += SWEEP_COST;
		} else {
			needed->items[kept++] = needed->items[i];
		}
	}
	if (!dmg_accumulator_is_exact(culler->backdrop)) {
		// Rounded boxes may overlap those that were kept, and paint pixels that nothing sampled.
		dmg_accumulator_add_boxes(culler->backdrop, (struct dmg_boxes){needed->items, kept});
		dmg_accumulator_add_boxes(culler->sampled, dmg_accumulator_boxes(culler->backdrop));
		kept = 0;
	}
	const struct dmg_boxes backdrop = dmg_accumulator_boxes(culler->backdrop);
	if (!DMG_RESERVE(needed, kept + backdrop.count)) {
		return false;
	}
	for (size_t i = 0; i < backdrop.count; i++) {
		needed->items[kept + i] = backdrop.items[i];
	}
	needed->count = kept + backdrop.count;
	cost += DMG_BOX_COST * (int64_t)backdrop.count;
	culler->work += cost;
	return true;
}

/* Borrows what the range does not cover of the boxes, halving them to keep the range short. */
static bool borrow_uncovered(
	struct dmg_culler *culler, struct dmg_boxes boxes, struct dmg_stack_range range) {
	struct dmg_occlusion *occlusion = &culler->view->occlusion;
	if (boxes.count <= 1) {
		return boxes.count == 0 ||
			dmg_occlusion_cull_box(occlusion, boxes.items[0], range, NULL, &culler->borrowed);
	}
	const size_t count = occlusion->stack.count, half = boxes.count / 2;
	const bool ok = dmg_occlusion_narrow(occlusion, dmg_boxes_extents(boxes), &range) &&
		borrow_uncovered(culler, (struct dmg_boxes){boxes.items, half}, range) &&
		borrow_uncovered(culler, (struct dmg_boxes){boxes.items + half, boxes.count - half}, range);
	occlusion->stack.count = count;
	return ok;
}

bool dmg_find_borrowed(struct dmg_culler *culler, struct dmg_boxes clip, bool in_few_boxes) {
	const struct dmg_damage_estimate estimate = dmg_accumulator_estimate(culler->sampled);
	if (clip.count == 1 && dmg_box_contains(clip.items[0], estimate.extents)) {
		return true;
	}
	struct dmg_occlusion *occlusion = &culler->view->occlusion;
	culler->work += SWEEP_COST * (int64_t)clip.count;
	if (!dmg_culler_may_go_on(culler) || !DMG_RESERVE(&occlusion->stack, clip.count)) {
		return false;
	}
	for (size_t i = 0; i < clip.count; i++) {
		occlusion->stack.items[i] = (struct dmg_piece){.box = clip.items[i], .is_opaque = true};
	}
	occlusion->stack.count = clip.count;
	// This must be exact, or restoring would undo the paint. Disjoint boxes make few pieces.
	dmg_occlusion_start(occlusion, INT64_MAX / 2, INT64_MAX / 4);
	const struct dmg_budget few = {16, DMG_BOX_COST};
	const struct dmg_boxes sampled = in_few_boxes || estimate.boxes > MAX_BACKDROP_BOXES / 2
		? dmg_accumulator_cover(culler->sampled, few).boxes
		: dmg_accumulator_boxes(culler->sampled);
	if (!borrow_uncovered(culler, sampled, dmg_occlusion_whole_stack(occlusion))) {
		return false;
	}
	int64_t cost = 0;
	for (size_t i = 0; i < culler->borrowed.count; i++) {
		cost += 2 * dmg_box_cost(culler->borrowed.items[i], DMG_WEIGHT_COPY);
	}
	return dmg_culler_charge(culler, cost);
}

/* Every box passes through every blur's run. This foresees when that alone would be too costly. */
static bool is_hopeless(
	const struct dmg_culler *culler, struct dmg_boxes boxes, pixman_box32_t reach) {
	struct dmg_list *const blurs = &culler->view->scene->blurs;
	int64_t per_box = 0;
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		per_box +=
			dmg_box_overlaps(dmg_view_blur(culler->view, link).area, reach) ? 8 * DMG_STEP_COST : 0;
	}
	return (2 * per_box - culler->allowance_per_box) * (int64_t)boxes.count > culler->allowance;
}

/* Culls a run in the clip or in `needed`. Most boxes miss a short one, and take a single test. */
static bool cull_run(
	struct dmg_culler *culler, struct dmg_boxes boxes, struct dmg_stack_range run) {
	if (boxes.items == culler->needed.items) {
		merge_if_run_is_deep(culler, run);
		boxes = dmg_box_array_view(&culler->needed);
	}
	if (run.end - run.first > SHORT_RUN) {
		return dmg_culler_cull_boxes(culler, boxes, run);
	}
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = run.first; i < run.end; i++) {
		extents = dmg_box_union(extents, culler->view->occlusion.stack.items[i].box);
	}
	culler->work += DMG_STEP_COST * (int64_t)boxes.count;
	for (size_t i = 0; i < boxes.count; i++) {
		const bool misses = !dmg_box_overlaps(boxes.items[i], extents);
		culler->allowance += misses ? culler->allowance_per_box : 0;
		if (misses ? !dmg_box_array_push(&culler->background, boxes.items[i])
				   : !dmg_culler_cull_boxes(culler, (struct dmg_boxes){&boxes.items[i], 1}, run)) {
			return false;
		}
	}
	return dmg_culler_may_go_on(culler);
}

bool dmg_cull_with_blurs(struct dmg_culler *culler, struct dmg_boxes boxes, pixman_box32_t reach) {
	struct dmg_view *view = culler->view;
	struct dmg_list *const blurs = &view->scene->blurs;
	if ((culler->may_give_up && is_hopeless(culler, boxes, reach)) ||
		!reset_accumulator(&culler->backdrop, view->bounds) ||
		!reset_accumulator(&culler->sampled, view->bounds) ||
		!dmg_culler_stack_leaves(culler, reach)) {
		return false;
	}
	const struct dmg_piece_array *stack = &view->occlusion.stack;
	// The fallback paints, saves and restores up to all that the blurs can reach.
	const uint64_t area = dmg_boxes_area(boxes), reach_area = dmg_box_area(reach);
	const int64_t budget = view->occlusion.budget + dmg_view_pixels(view) / 8 +
		(reach_area > area ? 2 * (int64_t)(reach_area - area) : 0);
	const int64_t allowance_per_box = culler->allowance_per_box;
	int64_t spent = 0;
	struct dmg_boxes needed = boxes;
	pixman_box32_t extents = dmg_boxes_extents(needed);
	struct dmg_stack_range run = {0, 0};
	for (struct dmg_list *link = blurs->previous; link != blurs; link = link->previous) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		if (!dmg_box_overlaps(extents, blur.area)) {
			continue;
		}
		while (run.end < stack->count &&
			view->scene->leaves.items[stack->items[run.end].leaf]->z_last >= blur.leaf->z_first) {
			run.end++;
		}
		const size_t first = culler->visible.count;
		if (!cull_run(culler, needed, run)) {
			return false;
		}
		const int64_t work = culler->work;
		if (!add_backdrop(culler, &blur, first, spent > budget)) {
			return false;
		}
		spent += culler->work - work;
		needed = dmg_box_array_view(&culler->needed);
		extents = dmg_boxes_extents(needed);
		run.first = run.end;
		culler->allowance_per_box = 0;
	}
	run.end = stack->count;
	const bool ok = cull_run(culler, needed, run);
	culler->allowance_per_box = allowance_per_box;
	return ok;
}

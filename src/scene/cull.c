/*
 * Culls the scene from the top down. The area that needs painting starts as the clip; opaque
 * regions subtract from it, and each blur adds the backdrop that it samples.
 *
 * A clip of many boxes saves pixels, but repeats work that painting everything does once: searches,
 * and a box for each leaf in each of them. The repeated work is charged to an allowance made of the
 * pixels saved, so that a caller can give up on the clip early.
 */
#include "scene/cull.h"

enum {
	/* Occlusion may cost this many frames of pixels when the result should be exact. */
	EXACT_BUDGET_FRAMES = 4,
	/* Small outputs get the exact budget of one with this many pixels. */
	MIN_EXACT_PIXELS = 1 << 20,
	/* Culling may make a piece for this many pixels of the output. */
	PIXELS_PER_PIECE = 16,
	/* The cost of a box in a union. */
	SWEEP_COST = 32 * DMG_STEP_COST,
	MAX_BACKDROP_BOXES = 4096,
};

void dmg_culler_finish(struct dmg_culler *culler) {
	free(culler->visible.items);
	free(culler->background.items);
	free(culler->borrowed.items);
	free(culler->sorted.items);
	free(culler->needed.items);
	dmg_accumulator_destroy(culler->backdrop);
	dmg_accumulator_destroy(culler->sampled);
}

void dmg_culler_trim(struct dmg_culler *culler) {
	DMG_TRIM_SCRATCH(&culler->visible);
	DMG_TRIM_SCRATCH(&culler->background);
	DMG_TRIM_SCRATCH(&culler->borrowed);
	DMG_TRIM_SCRATCH(&culler->sorted);
	DMG_TRIM_SCRATCH(&culler->needed);
	struct dmg_accumulator *const accumulators[] = {culler->backdrop, culler->sampled};
	for (size_t i = 0; i < 2; i++) {
		if (accumulators[i] != NULL) {
			dmg_accumulator_clear(accumulators[i]);
			dmg_accumulator_trim(accumulators[i]);
		}
	}
}

/* For what painting will cost. False if it is time to give up. */
static bool charge(struct dmg_culler *culler, int64_t cost) {
	culler->allowance -= cost;
	return culler->allowance >= 0 || !culler->may_give_up;
}

/* Work that is done cannot be saved by giving up, so it only decides whether more is begun. */
static bool may_go_on(const struct dmg_culler *culler) {
	return culler->allowance >= culler->work || !culler->may_give_up;
}

static bool stack_leaf(struct dmg_culler *culler, const struct dmg_node *leaf, pixman_box32_t box) {
	struct dmg_view *view = culler->view;
	struct dmg_piece_array *stack = &view->occlusion.stack;
	struct dmg_leaf_boxes boxes;
	dmg_view_leaf_boxes(view, leaf, box, &boxes);
	if (!DMG_RESERVE(stack, stack->count + boxes.count)) {
		return false;
	}
	const uint8_t weight = view->leaves.items[leaf->id].weight;
	const uint8_t blend_weight = (uint8_t)(weight + DMG_WEIGHT_BLEND - DMG_WEIGHT_COPY +
		(leaf->current.backdrop_radius > 0 ? DMG_WEIGHT_BLUR : 0));
	for (size_t i = 0; i < boxes.count; i++) {
		const bool is_opaque = i < boxes.opaque_count;
		stack->items[stack->count++] = (struct dmg_piece){
			boxes.items[i], leaf->id, is_opaque, is_opaque ? weight : blend_weight};
	}
	return true;
}

/* Fills the occlusion stack with the leaves in the box. */
static bool stack_leaves(struct dmg_culler *culler, pixman_box32_t box) {
	struct dmg_view *view = culler->view;
	const struct dmg_scene *scene = view->scene;
	culler->work += dmg_view_search(view, box);
	const size_t count = scene->grid.found.count;
	if (!DMG_RESERVE(&culler->sorted, 2 * count)) {
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		const uint32_t id = scene->grid.found.items[i];
		culler->sorted.items[i] = (struct dmg_sort_item){scene->leaves.items[id]->z_first, id};
		// Painting everything would stack each leaf once.
		struct dmg_view_leaf *entry = &view->leaves.items[id];
		const bool is_new = entry->stacked_serial != culler->serial;
		culler->allowance += is_new ? DMG_LEAF_COST + 2 * DMG_STEP_COST : 0;
		culler->leaves_stacked += is_new;
		entry->stacked_serial = culler->serial;
	}
	dmg_sort(culler->sorted.items, count);
	culler->work += DMG_LEAF_COST * (int64_t)count;
	struct dmg_piece_array *stack = &view->occlusion.stack;
	stack->count = 0;
	for (size_t i = count; i-- > 0;) {
		const size_t first = stack->count;
		if (!stack_leaf(culler, scene->leaves.items[culler->sorted.items[i].value], box)) {
			return false;
		}
		// Nothing is visible below a leaf that covers the box.
		if (stack->count > first && stack->items[first].is_opaque &&
			dmg_box_equal(stack->items[first].box, box)) {
			break;
		}
	}
	return true;
}

/* What the pieces from index `first` on cost beyond their share of painting everything. */
static int64_t repeated_paint_cost(struct dmg_culler *culler, size_t first) {
	int64_t cost = 0;
	for (size_t i = first; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		struct dmg_view_leaf *entry = &culler->view->leaves.items[piece->leaf];
		cost += entry->visible_serial == culler->serial
			? dmg_box_overhead(piece->box, piece->weight)
			: 0;
		entry->visible_serial = culler->serial;
		// The margin over a full repaint grows with the pixels painted.
		cost -= piece->weight * (int64_t)dmg_box_area(piece->box) / 8;
	}
	return cost;
}

static bool cull_box(struct dmg_culler *culler, pixman_box32_t box, struct dmg_stack_range range) {
	struct dmg_occlusion *occlusion = &culler->view->occlusion;
	const size_t first = culler->visible.count, first_uncovered = culler->background.count;
	const int64_t steps = occlusion->steps;
	if (!may_go_on(culler) ||
		!dmg_occlusion_cull_box(occlusion, box, range, &culler->visible, &culler->background)) {
		return false;
	}
	if (!culler->may_give_up) {
		return true;
	}
	culler->work += DMG_STEP_COST * (occlusion->steps - steps);
	int64_t cost = repeated_paint_cost(culler, first);
	for (size_t i = first_uncovered; i < culler->background.count; i++) {
		cost += dmg_box_overhead(culler->background.items[i], DMG_WEIGHT_COPY);
	}
	return charge(culler, cost - culler->allowance_per_box);
}

/* Halves the list recursively: consecutive boxes are often close, so a half has fewer pieces. */
static bool cull_boxes(
	struct dmg_culler *culler, struct dmg_boxes boxes, struct dmg_stack_range range) {
	struct dmg_view *view = culler->view;
	struct dmg_occlusion *occlusion = &view->occlusion;
	if (boxes.count <= 4 || range.end - range.first <= 4) {
		for (size_t i = 0; i < boxes.count; i++) {
			const pixman_box32_t box = dmg_box_intersect(boxes.items[i], view->bounds);
			if (!dmg_box_is_empty(box) && !cull_box(culler, box, range)) {
				return false;
			}
		}
		return true;
	}
	const size_t count = occlusion->stack.count, half = boxes.count / 2;
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), view->bounds);
	culler->work += DMG_STEP_COST * (int64_t)(range.end - range.first);
	const bool ok = dmg_box_is_empty(extents) ||
		(dmg_occlusion_narrow(occlusion, extents, &range) &&
			cull_boxes(culler, (struct dmg_boxes){boxes.items, half}, range) &&
			cull_boxes(culler, (struct dmg_boxes){boxes.items + half, boxes.count - half}, range));
	occlusion->stack.count = count;
	return ok;
}

/* Searches the grid for each box, until it would be cheaper for the rest to share one search. */
static bool cull_without_blurs(struct dmg_culler *culler, struct dmg_boxes clip) {
	struct dmg_view *view = culler->view;
	const int64_t shared_cost = 2 * DMG_LEAF_COST * (int64_t)view->leaves.count;
	int64_t spent = 0;
	while (clip.count > 0) {
		const bool is_shared = spent > shared_cost ||
			(int64_t)clip.count * (DMG_SEARCH_COST - 8 * DMG_STEP_COST) > shared_cost;
		const struct dmg_boxes boxes = {clip.items, is_shared ? clip.count : 1};
		const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), view->bounds);
		if (!dmg_box_is_empty(extents)) {
			const int64_t work = culler->work;
			if (!may_go_on(culler) || !stack_leaves(culler, extents)) {
				return false;
			}
			const int64_t cost = culler->work - work;
			spent += cost > 2 * DMG_SEARCH_COST ? cost - 2 * DMG_SEARCH_COST : 0;
			if (!cull_boxes(culler, boxes, dmg_occlusion_whole_stack(&view->occlusion))) {
				return false;
			}
		}
		clip = (struct dmg_boxes){clip.items + boxes.count, clip.count - boxes.count};
	}
	return true;
}

/* What a blur samples for the pixels of `box`, or an empty box. */
static pixman_box32_t sampled_by(
	const struct dmg_view *view, const struct dmg_blur *blur, pixman_box32_t box) {
	box = dmg_box_intersect(box, blur->area);
	return dmg_box_is_empty(box) ? box
								 : dmg_box_intersect(dmg_box_grow(box, blur->radius), view->bounds);
}

/* A box that holds `box` and all that blurs may sample for it, or an empty one if none does. */
static pixman_box32_t blur_reach(const struct dmg_view *view, pixman_box32_t box) {
	struct dmg_list *const blurs = &view->scene->blurs;
	bool is_blurred = false;
	for (struct dmg_list *link = blurs->previous; link != blurs; link = link->previous) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		const pixman_box32_t sampled = sampled_by(view, &blur, box);
		if (!dmg_box_is_empty(sampled)) {
			box = dmg_box_union(box, sampled);
			is_blurred = true;
		}
	}
	return is_blurred ? box : DMG_BOX_EMPTY;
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

/*
 * Sets `needed` to the uncovered area plus what the blur's pieces from index `first` on sample, or
 * to their bounding box once the budget is spent. Whatever it adds is noted in `sampled`.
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
		const pixman_box32_t sampled = piece->leaf == blur->leaf->id && !piece->is_opaque
			? sampled_by(culler->view, blur, piece->box)
			: DMG_BOX_EMPTY;
		if (!dmg_box_is_empty(sampled)) {
			dmg_accumulator_add_box(culler->backdrop, sampled);
			dmg_accumulator_add_box(culler->sampled, sampled);
			extents = dmg_box_union(extents, sampled);
			cost += SWEEP_COST;
		}
	}
	if (is_over_budget && needed->count > 0) {
		extents = dmg_box_union(extents, dmg_boxes_extents(dmg_box_array_view(needed)));
		dmg_accumulator_add_box(culler->sampled, extents);
		needed->items[0] = extents;
		needed->count = 1;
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

/* Finds the pixels outside the clip that blurs sample. They are saved, painted and restored. */
static bool find_borrowed(struct dmg_culler *culler, struct dmg_boxes clip) {
	struct dmg_occlusion *occlusion = &culler->view->occlusion;
	culler->work += SWEEP_COST * (int64_t)clip.count;
	if (!may_go_on(culler) || !DMG_RESERVE(&occlusion->stack, clip.count)) {
		return false;
	}
	for (size_t i = 0; i < clip.count; i++) {
		occlusion->stack.items[i] = (struct dmg_piece){clip.items[i], 0, true, DMG_WEIGHT_NONE};
	}
	occlusion->stack.count = clip.count;
	// This must be exact, or restoring would undo the paint. Disjoint boxes make few pieces.
	dmg_occlusion_start(occlusion, INT64_MAX / 2, INT64_MAX / 4);
	// Each box is tested against the whole clip, so keep them few.
	const struct dmg_budget budget = {16, DMG_BOX_COST};
	const struct dmg_boxes sampled = dmg_accumulator_cover(culler->sampled, budget).boxes;
	for (size_t i = 0; i < sampled.count; i++) {
		if (!dmg_occlusion_cull_box(occlusion, sampled.items[i],
				dmg_occlusion_whole_stack(occlusion), NULL, &culler->borrowed)) {
			return false;
		}
	}
	int64_t cost = 0;
	for (size_t i = 0; i < culler->borrowed.count; i++) {
		cost += 2 * dmg_box_cost(culler->borrowed.items[i], DMG_WEIGHT_COPY);
	}
	return charge(culler, cost);
}

/* Stacks the leaves once, and culls each run of them that lies between two blurs. */
static bool cull_with_blurs(
	struct dmg_culler *culler, struct dmg_boxes clip, pixman_box32_t reach) {
	struct dmg_view *view = culler->view;
	struct dmg_list *const blurs = &view->scene->blurs;
	if (!reset_accumulator(&culler->backdrop, view->bounds) ||
		!reset_accumulator(&culler->sampled, view->bounds) || !stack_leaves(culler, reach)) {
		return false;
	}
	const struct dmg_piece_array *stack = &view->occlusion.stack;
	// The fallback paints, saves and restores up to all that the blurs can reach.
	const uint64_t clip_area = dmg_boxes_area(clip), reach_area = dmg_box_area(reach);
	const int64_t budget = view->occlusion.budget + dmg_view_pixels(view) / 8 +
		(reach_area > clip_area ? 2 * (int64_t)(reach_area - clip_area) : 0);
	int64_t spent = 0;
	struct dmg_boxes needed = clip;
	pixman_box32_t extents = dmg_boxes_extents(needed);
	struct dmg_stack_range run = {0, 0};
	for (struct dmg_list *link = blurs->previous; link != blurs; link = link->previous) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		if (!dmg_box_overlaps(extents, blur.area)) {
			continue;
		}
		while (run.end < stack->count &&
			view->scene->leaves.items[stack->items[run.end].leaf]->z_first >= blur.leaf->z_first) {
			run.end++;
		}
		const size_t first = culler->visible.count;
		if (!cull_boxes(culler, needed, run)) {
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
	return cull_boxes(culler, needed, run) &&
		((clip.count == 1 &&
			 dmg_box_contains(clip.items[0], dmg_accumulator_estimate(culler->sampled).extents)) ||
			find_borrowed(culler, clip));
}

bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose) {
	struct dmg_view *view = culler->view;
	const int64_t pixels = dmg_view_pixels(view);
	const int64_t exact_pixels = pixels > MIN_EXACT_PIXELS ? pixels : MIN_EXACT_PIXELS;
	dmg_occlusion_start(&view->occlusion,
		purpose == DMG_CULL_EXACTLY ? EXACT_BUDGET_FRAMES * exact_pixels : DMG_MIN_BUDGET,
		exact_pixels / PIXELS_PER_PIECE);
	culler->visible.count = culler->background.count = culler->borrowed.count = 0;
	culler->leaves_stacked = 0;
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(clip), view->bounds);
	if (dmg_box_is_empty(extents)) {
		return true;
	}
	culler->serial++;
	culler->work = 0;
	culler->may_give_up = purpose == DMG_CULL_IF_CHEAPER;
	culler->allowance = DMG_MIN_BUDGET / 4 + pixels / 8;
	culler->allowance_per_box =
		culler->may_give_up ? (pixels - (int64_t)dmg_boxes_area(clip)) / (int64_t)clip.count : 0;
	const pixman_box32_t reach = blur_reach(view, extents);
	return dmg_box_is_empty(reach) ? cull_without_blurs(culler, clip)
								   : cull_with_blurs(culler, clip, reach);
}

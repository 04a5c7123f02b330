/*
 * Stacks leaves and culls them in the boxes of a clip.
 *
 * A clip of many boxes saves pixels, but repeats work that painting everything does once: searches,
 * and a box for each leaf in each of them. The repeated work is charged to an allowance made of the
 * pixels saved, so that a caller can give up on the clip early.
 */
#include "scene/culler.h"

void dmg_culler_finish(struct dmg_culler *culler) {
	free(culler->visible.items);
	free(culler->background.items);
	free(culler->borrowed.items);
	free(culler->sorted.items);
	free(culler->near_blurs.items);
	free(culler->far_from_blurs.items);
	free(culler->needed.items);
	dmg_accumulator_destroy(culler->backdrop);
	dmg_accumulator_destroy(culler->sampled);
}

void dmg_culler_trim(struct dmg_culler *culler) {
	DMG_TRIM_SCRATCH(&culler->visible);
	DMG_TRIM_SCRATCH(&culler->background);
	DMG_TRIM_SCRATCH(&culler->borrowed);
	DMG_TRIM_SCRATCH(&culler->sorted);
	DMG_TRIM_SCRATCH(&culler->near_blurs);
	DMG_TRIM_SCRATCH(&culler->far_from_blurs);
	DMG_TRIM_SCRATCH(&culler->needed);
	struct dmg_accumulator *const accumulators[] = {culler->backdrop, culler->sampled};
	for (size_t i = 0; i < 2; i++) {
		if (accumulators[i] != NULL) {
			dmg_accumulator_clear(accumulators[i]);
			dmg_accumulator_trim(accumulators[i]);
		}
	}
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

bool dmg_culler_stack_leaves(struct dmg_culler *culler, pixman_box32_t box) {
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

int64_t dmg_culler_paint_cost(
	const struct dmg_culler *culler, size_t first, size_t first_uncovered) {
	int64_t cost = 0;
	for (size_t i = first; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		const int32_t radius = piece->is_opaque
			? 0
			: culler->view->leaves.items[piece->leaf].projection.backdrop_radius;
		cost +=
			dmg_box_cost(dmg_box_intersect(dmg_box_grow(piece->box, radius), culler->view->bounds),
				piece->weight);
	}
	for (size_t i = first_uncovered; i < culler->background.count; i++) {
		cost += dmg_box_cost(culler->background.items[i], DMG_WEIGHT_COPY);
	}
	return cost;
}

/* What they cost beyond their share of painting everything. */
static int64_t repeated_paint_cost(
	struct dmg_culler *culler, size_t first, size_t first_uncovered) {
	int64_t cost = 0;
	for (size_t i = first_uncovered; i < culler->background.count; i++) {
		cost += dmg_box_overhead(culler->background.items[i], DMG_WEIGHT_COPY);
	}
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
	if (!dmg_culler_may_go_on(culler) ||
		!dmg_occlusion_cull_box(occlusion, box, range, &culler->visible, &culler->background)) {
		return false;
	}
	culler->work += DMG_STEP_COST * (occlusion->steps - steps);
	if (!culler->may_give_up) {
		return true;
	}
	const int64_t cost = culler->charges_pixels
		? dmg_culler_paint_cost(culler, first, first_uncovered)
		: repeated_paint_cost(culler, first, first_uncovered);
	return dmg_culler_charge(culler, cost - culler->allowance_per_box);
}

/* Halves the list recursively: consecutive boxes are often close, so a half has fewer pieces. */
bool dmg_culler_cull_boxes(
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
			dmg_culler_cull_boxes(culler, (struct dmg_boxes){boxes.items, half}, range) &&
			dmg_culler_cull_boxes(
				culler, (struct dmg_boxes){boxes.items + half, boxes.count - half}, range));
	occlusion->stack.count = count;
	return ok;
}

/*
 * Stacks leaves and culls them in the boxes of a clip.
 *
 * A clip of many boxes saves pixels, but repeats work that painting everything does once: searches,
 * and a box for each leaf in each of them. The repeated work is charged to an allowance made of the
 * pixels saved, so that a caller can give up on the clip early.
 */
#include "scene/culler.h"

#include "scene/mask.h"
#include "scene/projection.h"

void dmg_culler_finish(struct dmg_culler *culler) {
	free(culler->visible.items);
	free(culler->background.items);
	free(culler->borrowed.items);
	free(culler->sorted.items);
	free(culler->faded.items);
	free(culler->beside_faded.items);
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
	DMG_TRIM_SCRATCH(&culler->faded);
	DMG_TRIM_SCRATCH(&culler->beside_faded);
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
	const struct dmg_view_leaf *entry = &view->leaves.items[leaf->id];
	const uint8_t weight = entry->weight;
	const uint8_t blend_weight = entry->projection.is_on_plane
		? DMG_WEIGHT_NONE
		: (uint8_t)(weight + DMG_WEIGHT_BLEND - DMG_WEIGHT_COPY +
			  (entry->projection.backdrop_radius > 0 ? DMG_WEIGHT_BLUR : 0));
	for (size_t i = 0; i < boxes.count; i++) {
		const bool is_opaque = i < boxes.opaque_count;
		stack->items[stack->count++] = (struct dmg_piece){
			boxes.items[i], leaf->id, is_opaque, is_opaque ? weight : blend_weight, false};
	}
	return true;
}

/* Culls the pieces from `first` on among themselves, unless a blur samples what that would drop. */
static bool cull_faded(struct dmg_culler *culler, size_t first, pixman_box32_t extents) {
	struct dmg_occlusion *occlusion = &culler->view->occlusion;
	struct dmg_piece_array *stack = &occlusion->stack;
	bool may_hide = false;
	for (size_t i = first; i < stack->count; i++) {
		if (culler->view->leaves.items[stack->items[i].leaf].projection.backdrop_radius > 0) {
			return true;
		}
		may_hide |= stack->items[i].is_opaque && i + 1 < stack->count;
	}
	if (!may_hide) {
		return true;
	}
	const int64_t steps = occlusion->steps;
	culler->faded.count = culler->beside_faded.count = 0;
	if (!dmg_occlusion_cull_box(occlusion, extents, (struct dmg_stack_range){first, stack->count},
			&culler->faded, &culler->beside_faded) ||
		!DMG_RESERVE(stack, first + culler->faded.count)) {
		return false;
	}
	culler->work += DMG_STEP_COST * (occlusion->steps - steps);
	memcpy(stack->items + first, culler->faded.items, culler->faded.count * sizeof(*stack->items));
	stack->count = first + culler->faded.count;
	return true;
}

/* The bounding box of what the pieces from `first` on have inside `area`. */
static pixman_box32_t extents_in(
	const struct dmg_piece_array *stack, size_t first, pixman_box32_t area) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = first; i < stack->count; i++) {
		const pixman_box32_t part = dmg_box_intersect(stack->items[i].box, area);
		extents = dmg_box_is_empty(part) ? extents : dmg_box_union(extents, part);
	}
	return extents;
}

/* When all the pieces under a mask are stacked: masks them, and puts its own above them. */
static bool close_mask(struct dmg_culler *culler, const struct dmg_node *mask) {
	struct dmg_view *view = culler->view;
	struct dmg_piece_array *stack = &view->occlusion.stack;
	const size_t first = view->leaves.items[mask->id].first_piece;
	pixman_box32_t areas[4] = {view->bounds};
	const size_t area_count = dmg_mask_is_faded(mask) ? 1 : dmg_mask_corners(view, mask, areas);
	size_t count = 0;
	for (size_t i = 0; i < area_count; i++) {
		areas[count] = extents_in(stack, first, areas[i]);
		count += !dmg_box_is_empty(areas[count]);
	}
	culler->work += DMG_STEP_COST * (int64_t)((1 + area_count) * (stack->count - first));
	if (count == 0) {
		return true;
	}
	if ((dmg_mask_is_faded(mask) && !cull_faded(culler, first, areas[0])) ||
		!dmg_mask_pieces(view, mask, first) || !DMG_RESERVE(stack, stack->count + count)) {
		return false;
	}
	struct dmg_piece *pieces = stack->items + first;
	memmove(pieces + count, pieces, (stack->count - first) * sizeof(*pieces));
	for (size_t i = 0; i < count; i++) {
		pieces[i] =
			(struct dmg_piece){.box = areas[i], .leaf = mask->id, .weight = DMG_WEIGHT_MASK};
	}
	stack->count += count;
	return true;
}

bool dmg_culler_stack_sorted(
	struct dmg_culler *culler, struct dmg_z_list leaves, pixman_box32_t box) {
	struct dmg_view *view = culler->view;
	struct dmg_piece_array *stack = &view->occlusion.stack;
	stack->count = 0;
	// The innermost mask that the next leaf may be under.
	const struct dmg_node *open = NULL;
	for (size_t checked = 0, count = leaves.count; count-- > 0;) {
		const struct dmg_node *leaf = view->scene->leaves.items[leaves.items[count].value];
		for (const struct dmg_node *mask = leaf->current_mask; mask != open;
			 mask = mask->current_mask) {
			view->leaves.items[mask->id].first_piece = (uint32_t)stack->count;
		}
		open = leaf->current_mask;
		if (!stack_leaf(culler, leaf, box)) {
			return false;
		}
		for (; open != NULL && (count == 0 || leaves.items[count - 1].key < open->z_first);
			 open = open->current_mask) {
			if (!close_mask(culler, open)) {
				return false;
			}
		}
		for (; open == NULL && checked < stack->count; checked++) {
			if (stack->items[checked].is_opaque && dmg_box_equal(stack->items[checked].box, box)) {
				return true;
			}
		}
	}
	return true;
}

bool dmg_culler_sort_found(struct dmg_culler *culler) {
	struct dmg_view *view = culler->view;
	const struct dmg_scene *scene = view->scene;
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
	return true;
}

bool dmg_culler_stack_leaves(struct dmg_culler *culler, pixman_box32_t box) {
	culler->work += dmg_view_search(culler->view, box);
	const size_t count = culler->view->scene->grid.found.count;
	return dmg_culler_sort_found(culler) &&
		dmg_culler_stack_sorted(culler, (struct dmg_z_list){culler->sorted.items, count}, box);
}

int64_t dmg_culler_paint_cost(
	const struct dmg_culler *culler, size_t first, size_t first_uncovered) {
	int64_t cost = 0;
	for (size_t i = first; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		const int32_t radius = !dmg_piece_blends(piece)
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

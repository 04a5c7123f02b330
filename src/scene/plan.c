/*
 * Plans a paint from the top down. What is needed at first is the clip; opaque areas take from it,
 * and each blur adds what it samples.
 */
#include "scene/output.h"

/* Once this many boxes have each met a crowd of leaves, the other boxes share one search. */
enum {
	MAX_CROWDS = 32,
	CROWD = 512
};

void dmg_planner_finish(struct dmg_planner *planner) {
	free(planner->shown.items);
	free(planner->background.items);
	free(planner->borrowed.items);
	free(planner->clips.items);
	free(planner->draws.items);
	free(planner->draw_pointers.items);
	dmg_accumulator_destroy(planner->needed);
	dmg_accumulator_destroy(planner->sampled);
}

/* Stacks the leaves near the box whose labels are from `lowest` up to but not at `below`. */
static bool stack_leaves(
	struct dmg_output *output, pixman_box32_t box, uint64_t lowest, uint64_t below) {
	const struct dmg_scene *scene = output->scene;
	dmg_output_search(output, box);
	if (!DMG_RESERVE(&output->sorted, 2 * scene->grid.found.count)) {
		return false;
	}
	size_t count = 0;
	for (size_t i = 0; i < scene->grid.found.count; i++) {
		const uint32_t id = scene->grid.found.items[i];
		const uint64_t label = scene->leaves.items[id]->first_label;
		if (label >= lowest && label < below) {
			output->sorted.items[count++] = (struct dmg_sort_item){label, id};
		}
	}
	dmg_sort(output->sorted.items, count);
	struct dmg_piece_array *stack = &output->cull.stack;
	stack->count = 0;
	while (count-- > 0) {
		const size_t first = stack->count;
		if (!dmg_output_stack_leaf(
				output, scene->leaves.items[output->sorted.items[count].value], false)) {
			return false;
		}
		if (stack->count > first && stack->items[first].is_opaque &&
			dmg_box_contains(stack->items[first].box, box)) {
			break;
		}
	}
	return true;
}

/* Adds to planner->shown, and leaves in planner->background what is needed from further down. */
static bool cull_between(
	struct dmg_output *output, struct dmg_boxes needed, uint64_t lowest, uint64_t below) {
	struct dmg_planner *planner = &output->planner;
	planner->background.count = 0;
	const pixman_box32_t bounds = dmg_accumulator_bounds(output->damage);
	size_t crowds = 0;
	for (; needed.count > 0 && crowds < MAX_CROWDS; needed.items++, needed.count--) {
		const pixman_box32_t box = dmg_box_intersect(needed.items[0], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (!stack_leaves(output, box, lowest, below) ||
			!dmg_cull_box(&output->cull, box, &planner->shown, &planner->background)) {
			return false;
		}
		crowds += output->scene->grid.visited > CROWD;
	}
	const pixman_box32_t rest = dmg_box_intersect(dmg_boxes_extents(needed), bounds);
	return dmg_box_is_empty(rest) ||
		(stack_leaves(output, rest, lowest, below) &&
			dmg_cull_boxes(&output->cull, needed, rest, &planner->shown, &planner->background));
}

/* The highest blur below the label that lies in any of what is needed. */
static struct dmg_blur next_blur_down(
	const struct dmg_output *output, struct dmg_boxes needed, uint64_t below) {
	struct dmg_list *const blurs = &output->scene->blurs;
	struct dmg_blur highest = {.label = 0};
	const pixman_box32_t extents =
		dmg_list_empty(blurs) ? DMG_BOX_EMPTY : dmg_boxes_extents(needed);
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const struct dmg_blur blur = dmg_output_blur(output, link);
		if (blur.label < below && blur.label > highest.label &&
			dmg_box_overlaps(extents, blur.area)) {
			highest = blur;
		}
	}
	return highest;
}

static bool reset_accumulator(struct dmg_accumulator **accumulator, pixman_box32_t bounds) {
	if (*accumulator != NULL) {
		dmg_accumulator_clear(*accumulator);
		return dmg_accumulator_resize(*accumulator, bounds.x2, bounds.y2) == DMG_OK;
	}
	const struct dmg_accumulator_options exact = {.size = sizeof(exact), .exact_boxes = UINT32_MAX};
	return dmg_accumulator_create(bounds.x2, bounds.y2, &exact, accumulator) == DMG_OK;
}

/* Makes planner->needed the background so far and what the blur samples, from piece `first` on. */
static bool need_backdrop(struct dmg_output *output, const struct dmg_blur *blur, size_t first) {
	struct dmg_planner *planner = &output->planner;
	if (!reset_accumulator(&planner->needed, dmg_accumulator_bounds(output->damage))) {
		return false;
	}
	dmg_accumulator_add_boxes(
		planner->needed, (struct dmg_boxes){planner->background.items, planner->background.count});
	for (size_t i = first; i < planner->shown.count; i++) {
		const struct dmg_piece *piece = &planner->shown.items[i];
		const pixman_box32_t blurred = dmg_box_intersect(piece->box, blur->area);
		if (piece->leaf == blur->leaf->id && !piece->is_opaque && !dmg_box_is_empty(blurred)) {
			const pixman_box32_t sampled = dmg_box_grow(blurred, blur->radius);
			dmg_accumulator_add_box(planner->needed, sampled);
			dmg_accumulator_add_box(planner->sampled, sampled);
		}
	}
	// Rounded for want of memory, it would reach pixels that are not borrowed.
	return dmg_accumulator_is_exact(planner->needed);
}

/* A cover of what blurs sample, less exactly the clip, whose pixels would be put back stale. */
static bool find_borrowed(struct dmg_output *output, struct dmg_boxes clip) {
	struct dmg_cull *cull = &output->cull;
	if (!DMG_RESERVE(&cull->stack, clip.count)) {
		return false;
	}
	for (size_t i = 0; i < clip.count; i++) {
		cull->stack.items[i] = (struct dmg_piece){clip.items[i], 0, true};
	}
	cull->stack.count = clip.count;
	cull->work_left = INT64_MAX;
	// Each box is held against the whole clip, so there must be few.
	const struct dmg_budget few = {16, 0};
	const struct dmg_boxes sampled = dmg_accumulator_cover(output->planner.sampled, few).boxes;
	for (size_t i = 0; i < sampled.count; i++) {
		if (!dmg_cull_box(cull, sampled.items[i], NULL, &output->planner.borrowed)) {
			return false;
		}
	}
	return true;
}

static bool find_pieces(struct dmg_output *output, struct dmg_boxes clip) {
	struct dmg_planner *planner = &output->planner;
	planner->shown.count = planner->borrowed.count = 0;
	// Painting what is hidden costs far more than finding that it is.
	output->cull.work_left = 16 * (int64_t)DMG_CULL_WORK;
	struct dmg_blur blur = next_blur_down(output, clip, UINT64_MAX);
	if (blur.leaf == NULL) {
		return cull_between(output, clip, 0, UINT64_MAX);
	}
	if (!reset_accumulator(&planner->sampled, dmg_accumulator_bounds(output->damage))) {
		return false;
	}
	struct dmg_boxes needed = clip;
	uint64_t below = UINT64_MAX;
	for (; blur.leaf != NULL; blur = next_blur_down(output, needed, below)) {
		const size_t first = planner->shown.count;
		if (!cull_between(output, needed, blur.label, below) ||
			!need_backdrop(output, &blur, first)) {
			return false;
		}
		needed = dmg_accumulator_boxes(planner->needed);
		below = blur.label;
	}
	return cull_between(output, needed, 0, below) && find_borrowed(output, clip);
}

static void describe_leaf(
	struct dmg_planned_draw *planned, const struct dmg_output *output, struct dmg_node *leaf) {
	const struct dmg_view view = dmg_view_of(output, &leaf->shown);
	planned->leaf = leaf;
	planned->mapping = dmg_view_mapping(output, &leaf->shown, &view);
	planned->draw = (struct dmg_draw){
		.kind = leaf->kind == DMG_NODE_CONTENT ? DMG_DRAW_SURFACE
			: leaf->kind == DMG_NODE_COLOR	   ? DMG_DRAW_COLOR
											   : DMG_DRAW_CALLER,
		.node = dmg_leaf_owner(leaf),
		.box = view.box,
		.opacity = (uint8_t)leaf->shown.setting.opacity,
		.outset = view.outset,
		.backdrop_radius = view.backdrop_radius,
		.color = leaf->shown.color,
		.surface = leaf->parent->surface,
		.mapping = &planned->mapping,
	};
}

/* Sorts the pieces from the bottom up and gathers each leaf's into one draw. */
static bool gather_draws(struct dmg_output *output) {
	struct dmg_planner *planner = &output->planner;
	struct dmg_node *const *leaves = output->scene->leaves.items;
	const struct dmg_piece *pieces = planner->shown.items;
	const size_t count = planner->shown.count;
	const size_t most_draws =
		count < output->scene->leaves.count ? count : output->scene->leaves.count;
	if (count > UINT32_MAX || !DMG_RESERVE(&output->sorted, 2 * count) ||
		!DMG_RESERVE(&planner->clips, count) || !DMG_RESERVE(&planner->draws, most_draws) ||
		!DMG_RESERVE(&planner->draw_pointers, most_draws)) {
		return false;
	}
	for (uint32_t i = 0; i < count; i++) {
		const uint64_t key = 2 * leaves[pieces[i].leaf]->first_label + pieces[i].is_opaque;
		output->sorted.items[i] = (struct dmg_sort_item){key, i};
	}
	dmg_sort(output->sorted.items, count);

	planner->draws.count = 0;
	struct dmg_planned_draw *planned = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct dmg_piece *piece = &pieces[output->sorted.items[i].value];
		if (planned == NULL || planned->leaf != leaves[piece->leaf]) {
			planned = &planner->draws.items[planner->draws.count];
			planner->draw_pointers.items[planner->draws.count++] = &planned->draw;
			describe_leaf(planned, output, leaves[piece->leaf]);
		}
		struct dmg_boxes *clip =
			piece->is_opaque ? &planned->draw.opaque_clip : &planned->draw.blend_clip;
		planner->clips.items[i] = piece->box;
		if (clip->count++ == 0) {
			clip->items = &planner->clips.items[i];
		}
	}
	return true;
}

enum dmg_status dmg_output_plan(
	struct dmg_output *output, struct dmg_boxes clip, const struct dmg_plan **out) {
	if (out == NULL || (clip.items == NULL && clip.count > 0)) {
		return DMG_ERROR_INVALID;
	}
	dmg_scene_update(output->scene);
	output->question_work = 0;
	if (!find_pieces(output, clip) || !gather_draws(output)) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_planner *planner = &output->planner;
	planner->plan = (struct dmg_plan){
		.borrowed = dmg_box_array_view(&planner->borrowed),
		.background = dmg_box_array_view(&planner->background),
		.background_color = output->scene->background,
		.draws = planner->draw_pointers.items,
		.draw_count = planner->draws.count,
	};
	*out = &planner->plan;
	return DMG_OK;
}

/*
 * Builds a plan from the top down. The area that needs painting starts as the clip; opaque regions
 * subtract from it, and each blur adds the backdrop that it samples.
 */
#include "scene/plan.h"

#include "accumulator/accumulator.h"
#include "scene/spread.h"
#include "scene/surface_node.h"

enum {
	/* A grid search is expensive if it visits more leaves than this. */
	EXPENSIVE_SEARCH = 512,
	/* After this many expensive searches, the remaining boxes share one search. */
	MAX_EXPENSIVE_SEARCHES = 32,
};

void dmg_planner_finish(struct dmg_planner *planner) {
	free(planner->visible.items);
	free(planner->background.items);
	free(planner->borrowed.items);
	free(planner->clips.items);
	free(planner->sorted.items);
	free(planner->draws.items);
	free(planner->draw_pointers.items);
	dmg_accumulator_destroy(planner->needed);
	dmg_accumulator_destroy(planner->sampled);
}

/* Fills the occlusion stack with the leaves near the box that have lowest <= z < below. */
static bool stack_leaves(
	struct dmg_planner *planner, pixman_box32_t box, uint64_t lowest, uint64_t below) {
	struct dmg_view *view = planner->view;
	const struct dmg_scene *scene = view->scene;
	dmg_view_search(view, box);
	if (!DMG_RESERVE(&planner->sorted, 2 * scene->grid.found.count)) {
		return false;
	}
	size_t count = 0;
	for (size_t i = 0; i < scene->grid.found.count; i++) {
		const uint32_t id = scene->grid.found.items[i];
		const uint64_t z = scene->leaves.items[id]->z_first;
		if (z >= lowest && z < below) {
			planner->sorted.items[count++] = (struct dmg_sort_item){z, id};
		}
	}
	dmg_sort(planner->sorted.items, count);
	struct dmg_piece_array *stack = &view->occlusion.stack;
	stack->count = 0;
	while (count-- > 0) {
		const size_t first = stack->count;
		if (!dmg_view_push_leaf(
				view, scene->leaves.items[planner->sorted.items[count].value], false)) {
			return false;
		}
		// Nothing is visible below a leaf that covers the box.
		if (stack->count > first && stack->items[first].is_opaque &&
			dmg_box_contains(stack->items[first].box, box)) {
			break;
		}
	}
	return true;
}

/* Culls a range of z values. Appends to `visible`, and sets `background` to the uncovered area. */
static bool cull_between(
	struct dmg_planner *planner, struct dmg_boxes needed, uint64_t lowest, uint64_t below) {
	struct dmg_view *view = planner->view;
	planner->background.count = 0;
	const pixman_box32_t bounds = dmg_accumulator_bounds(view->damage);
	size_t expensive_searches = 0;
	for (; needed.count > 0 && expensive_searches < MAX_EXPENSIVE_SEARCHES;
		 needed.items++, needed.count--) {
		const pixman_box32_t box = dmg_box_intersect(needed.items[0], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (!stack_leaves(planner, box, lowest, below) ||
			!dmg_occlusion_cull_box(
				&view->occlusion, box, &planner->visible, &planner->background)) {
			return false;
		}
		expensive_searches += view->scene->grid.visited > EXPENSIVE_SEARCH;
	}
	const pixman_box32_t rest = dmg_box_intersect(dmg_boxes_extents(needed), bounds);
	return dmg_box_is_empty(rest) ||
		(stack_leaves(planner, rest, lowest, below) &&
			dmg_occlusion_cull_boxes(
				&view->occlusion, needed, rest, &planner->visible, &planner->background));
}

/* The highest blur below a z value that may overlap `needed`. */
static struct dmg_blur next_blur_below(
	const struct dmg_view *view, struct dmg_boxes needed, uint64_t below) {
	struct dmg_list *const blurs = &view->scene->blurs;
	struct dmg_blur highest = {.z = 0};
	const pixman_box32_t extents =
		dmg_list_empty(blurs) ? DMG_BOX_EMPTY : dmg_boxes_extents(needed);
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const struct dmg_blur blur = dmg_blur_from_link(view, link);
		if (blur.z < below && blur.z > highest.z && dmg_box_overlaps(extents, blur.area)) {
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

/* Sets `needed` to the uncovered area plus what the blur's pieces from index `first` on sample. */
static bool add_backdrop(struct dmg_planner *planner, const struct dmg_blur *blur, size_t first) {
	if (!reset_accumulator(&planner->needed, dmg_accumulator_bounds(planner->view->damage))) {
		return false;
	}
	dmg_accumulator_add_boxes(
		planner->needed, (struct dmg_boxes){planner->background.items, planner->background.count});
	for (size_t i = first; i < planner->visible.count; i++) {
		const struct dmg_piece *piece = &planner->visible.items[i];
		const pixman_box32_t blurred = dmg_box_intersect(piece->box, blur->area);
		if (piece->leaf == blur->leaf->id && !piece->is_opaque && !dmg_box_is_empty(blurred)) {
			const pixman_box32_t sampled = dmg_box_grow(blurred, blur->radius);
			dmg_accumulator_add_box(planner->needed, sampled);
			dmg_accumulator_add_box(planner->sampled, sampled);
		}
	}
	// Inexact means out of memory: rounded damage would paint pixels that are not borrowed.
	return dmg_accumulator_is_exact(planner->needed);
}

/* Finds the pixels outside the clip that blurs sample. They are saved, painted and restored. */
static bool find_borrowed(struct dmg_planner *planner, struct dmg_boxes clip) {
	struct dmg_occlusion *occlusion = &planner->view->occlusion;
	if (!DMG_RESERVE(&occlusion->stack, clip.count)) {
		return false;
	}
	for (size_t i = 0; i < clip.count; i++) {
		occlusion->stack.items[i] = (struct dmg_piece){clip.items[i], 0, true};
	}
	occlusion->stack.count = clip.count;
	occlusion->budget = INT64_MAX;
	// Each box is tested against the whole clip, so keep them few.
	const struct dmg_budget budget = {16, 0};
	const struct dmg_boxes sampled = dmg_accumulator_cover(planner->sampled, budget).boxes;
	for (size_t i = 0; i < sampled.count; i++) {
		if (!dmg_occlusion_cull_box(occlusion, sampled.items[i], NULL, &planner->borrowed)) {
			return false;
		}
	}
	return true;
}

static bool find_visible_pieces(struct dmg_planner *planner, struct dmg_boxes clip) {
	struct dmg_view *view = planner->view;
	planner->visible.count = planner->borrowed.count = 0;
	// A larger budget than for an update, as overdraw costs far more than culling.
	view->occlusion.budget = 16 * (int64_t)DMG_OCCLUSION_BUDGET;
	struct dmg_blur blur = next_blur_below(view, clip, UINT64_MAX);
	if (blur.leaf == NULL) {
		return cull_between(planner, clip, 0, UINT64_MAX);
	}
	if (!reset_accumulator(&planner->sampled, dmg_accumulator_bounds(view->damage))) {
		return false;
	}
	struct dmg_boxes needed = clip;
	uint64_t below = UINT64_MAX;
	for (; blur.leaf != NULL; blur = next_blur_below(view, needed, below)) {
		const size_t first = planner->visible.count;
		if (!cull_between(planner, needed, blur.z, below) || !add_backdrop(planner, &blur, first)) {
			return false;
		}
		needed = dmg_accumulator_boxes(planner->needed);
		below = blur.z;
	}
	return cull_between(planner, needed, 0, below) && find_borrowed(planner, clip);
}

static void init_draw(
	struct dmg_planned_draw *planned, const struct dmg_view *view, struct dmg_node *leaf) {
	const struct dmg_projection projection = dmg_view_project(view, &leaf->current);
	planned->leaf = leaf;
	planned->mapping = dmg_view_mapping(view, &leaf->current, &projection);
	planned->draw = (struct dmg_draw){
		.kind = leaf->kind == DMG_NODE_CONTENT ? DMG_DRAW_SURFACE
			: leaf->kind == DMG_NODE_COLOR	   ? DMG_DRAW_COLOR
											   : DMG_DRAW_CALLER,
		.node = dmg_leaf_owner(leaf),
		.box = projection.box,
		.opacity = (uint8_t)leaf->current.inherited.opacity,
		.outset = projection.outset,
		.backdrop_radius = projection.backdrop_radius,
		.color = leaf->current.color,
		.surface = leaf->parent->surface,
		.mapping = &planned->mapping,
	};
}

/* Sorts the visible pieces from the bottom up, and groups them into one draw for each leaf. */
static bool build_draws(struct dmg_planner *planner) {
	const struct dmg_scene *scene = planner->view->scene;
	struct dmg_node *const *leaves = scene->leaves.items;
	const struct dmg_piece *pieces = planner->visible.items;
	const size_t count = planner->visible.count;
	const size_t max_draws = count < scene->leaves.count ? count : scene->leaves.count;
	if (count > UINT32_MAX || !DMG_RESERVE(&planner->sorted, 2 * count) ||
		!DMG_RESERVE(&planner->clips, count) || !DMG_RESERVE(&planner->draws, max_draws) ||
		!DMG_RESERVE(&planner->draw_pointers, max_draws)) {
		return false;
	}
	for (uint32_t i = 0; i < count; i++) {
		const uint64_t key = 2 * leaves[pieces[i].leaf]->z_first + pieces[i].is_opaque;
		planner->sorted.items[i] = (struct dmg_sort_item){key, i};
	}
	dmg_sort(planner->sorted.items, count);

	planner->draws.count = 0;
	struct dmg_planned_draw *planned = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct dmg_piece *piece = &pieces[planner->sorted.items[i].value];
		if (planned == NULL || planned->leaf != leaves[piece->leaf]) {
			planned = &planner->draws.items[planner->draws.count];
			planner->draw_pointers.items[planner->draws.count++] = &planned->draw;
			init_draw(planned, planner->view, leaves[piece->leaf]);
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

bool dmg_planner_build(struct dmg_planner *planner, struct dmg_boxes clip) {
	if (!find_visible_pieces(planner, clip) || !build_draws(planner)) {
		return false;
	}
	planner->plan = (struct dmg_plan){
		.borrowed = dmg_box_array_view(&planner->borrowed),
		.background = dmg_box_array_view(&planner->background),
		.background_color = planner->view->scene->background,
		.draws = planner->draw_pointers.items,
		.draw_count = planner->draws.count,
	};
	return true;
}

const struct dmg_draw *dmg_planner_last_damaged(const struct dmg_planner *planner) {
	const struct dmg_planned_draw *latest = NULL;
	for (size_t i = 0; i < planner->draws.count; i++) {
		const struct dmg_planned_draw *planned = &planner->draws.items[i];
		if (planned->draw.kind != DMG_DRAW_COLOR &&
			(latest == NULL || planned->leaf->damage_serial >= latest->leaf->damage_serial)) {
			latest = planned;
		}
	}
	return latest != NULL ? &latest->draw : NULL;
}

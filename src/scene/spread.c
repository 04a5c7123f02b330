/*
 * Follows damage up the z-order: opaque regions occlude it, and blurs that sample it spread it.
 *
 * This can save at most a full repaint, so a pass may cost only a fraction of one. Past that, boxes
 * are added whether hidden or not, and their bounding box is spread through the blurs at the end.
 */
#include "scene/spread.h"

#include "scene/mask.h"
#include "scene/projection.h"

enum {
	/* Above this count, the boxes under a blur are replaced by their bounding box. */
	MAX_SPREAD_BOXES = 128,
	/* Content with up to this many boxes of damage never loses its detail for their cost. */
	FEW_BOXES = 512,
	FEW_LEAVES = 64,
	/* An occluder is large if it hides this fraction of the box. */
	LARGE_DIVISOR = 16,
	MAX_BOXES_FOR_LARGE = 16,
	BATCH = 64,
	BLUR_TEST_COST = 2 * DMG_STEP_COST,
	/* Enough to find that a leaf is hidden, if few others lie near it. */
	BUDGET_PER_CHANGE = 2 * DMG_SEARCH_COST,
};

struct dmg_spreader dmg_spreader_begin(struct dmg_view *view, size_t changed_leaves) {
	const int64_t pixels = dmg_view_pixels(view);
	const int64_t waste_budget = DMG_MIN_BUDGET + pixels / 32;
	const int64_t budget = DMG_MIN_BUDGET + pixels / 8 +
		DMG_LEAF_COST / 2 * (int64_t)view->leaves.count +
		BUDGET_PER_CHANGE * (int64_t)changed_leaves;
	// Each change is tested against each blur. There is no point in starting if that alone is too
	// much.
	int64_t blur_tests = 0;
	for (const struct dmg_list *link = view->scene->blurs.next; link != &view->scene->blurs;
		 link = link->next) {
		blur_tests += (int64_t)changed_leaves;
	}
	return (struct dmg_spreader){
		.view = view,
		.budget = blur_tests * BLUR_TEST_COST > 2 * budget ? 0 : budget,
		// With more changes than it could look at, it looks at a few to see whether that pays.
		.waste_budget = (int64_t)changed_leaves * DMG_SEARCH_COST > waste_budget ? waste_budget / 8
																				 : waste_budget,
		.unspread = DMG_BOX_EMPTY,
		.unspread_z = UINT64_MAX,
	};
}

static bool may_cull(const struct dmg_spreader *spreader) {
	return spreader->budget > 0 && spreader->waste_budget > 0;
}

/* Spreading each box through the blurs is cheap, so it goes on when culling has stopped paying. */
static bool may_follow(const struct dmg_spreader *spreader) {
	return may_cull(spreader) ||
		(spreader->budget > 0 && !dmg_list_empty(&spreader->view->scene->blurs));
}

/* Stacks a leaf's opaque boxes, as the masks over it that the change is not under leave them. */
static bool push_occluder(
	struct dmg_spreader *spreader, const struct dmg_node *leaf, struct dmg_boxes opaque) {
	struct dmg_piece_array *stack = &spreader->view->occlusion.stack;
	const size_t first = stack->count;
	if (!DMG_RESERVE(stack, first + opaque.count)) {
		return false;
	}
	for (size_t i = 0; i < opaque.count; i++) {
		stack->items[stack->count++] =
			(struct dmg_piece){.box = opaque.items[i], .is_opaque = true};
	}
	for (const struct dmg_node *mask = leaf->current_mask;
		 opaque.count > 0 && mask != NULL && mask->z_first > spreader->z;
		 mask = mask->current_mask) {
		if (!dmg_mask_pieces(spreader->view, mask, first)) {
			return false;
		}
		spreader->budget -= 4 * DMG_STEP_COST * (int64_t)(stack->count - first);
	}
	return true;
}

/* Lists in grid.found at least the leaves in `box` that are above a z value. */
static void find_leaves_above(struct dmg_spreader *spreader, pixman_box32_t box, uint64_t z) {
	struct dmg_scene *scene = spreader->view->scene;
	const struct dmg_sort_item *const by_z = scene->by_z.items;
	const size_t count = scene->by_z.count;
	// What changes is often near the top, where the leaves above are fewer than a search looks at.
	if (count == 0 || (count > FEW_LEAVES && by_z[count - FEW_LEAVES].key > z)) {
		spreader->budget -= dmg_view_search(spreader->view, box);
		return;
	}
	size_t found = 0, i = count;
	for (; i > 0 && by_z[i - 1].key > z; i--) {
		const uint32_t id = by_z[i - 1].value;
		scene->grid.found.items[found] = id;
		found += dmg_box_overlaps(spreader->view->leaves.items[id].projection.footprint, box);
	}
	scene->grid.found.count = found;
	spreader->budget -= DMG_STEP_COST * (int64_t)(count - i + 1);
}

/* Stacks the opaque pieces in `box` of the leaves with above < z < below, in no order. */
static bool stack_occluders(
	struct dmg_spreader *spreader, pixman_box32_t box, uint64_t above, uint64_t below) {
	struct dmg_view *view = spreader->view;
	const struct dmg_scene *scene = view->scene;
	struct dmg_piece_array *stack = &view->occlusion.stack;
	find_leaves_above(spreader, box, above);
	stack->count = 0;
	for (size_t i = 0; i < scene->grid.found.count; i++) {
		const struct dmg_node *leaf = scene->leaves.items[scene->grid.found.items[i]];
		if (leaf->z_first <= above || leaf->z_first >= below ||
			!dmg_box_overlaps(dmg_view_projection(view, leaf)->footprint, box)) {
			continue;
		}
		pixman_box32_t opaque[DMG_MAX_OPAQUE_BOXES];
		const size_t count = dmg_view_opaque(opaque, view, leaf, &leaf->current_opaque);
		spreader->budget -= count > 0 ? DMG_LEAF_COST / 2 * (int64_t)count : 3 * DMG_STEP_COST;
		const size_t first = stack->count;
		if (!push_occluder(spreader, leaf, (struct dmg_boxes){opaque, count})) {
			return false;
		}
		for (size_t j = first; j < stack->count; j++) {
			if (stack->items[j].is_opaque && dmg_box_contains(stack->items[j].box, box)) {
				stack->items[0] = stack->items[j];
				stack->count = 1;
				spreader->cover = stack->items[0].box;
				spreader->cover_z = leaf->z_first;
				spreader->cover_floor = leaf->current_mask != NULL ? spreader->z : 0;
				return true;
			}
		}
	}
	return true;
}

/* The stack is in no order, and borders would cut up what one window beside them hides. */
static void subtract_large_occluders(struct dmg_view *view, pixman_box32_t extents) {
	struct dmg_occlusion *occlusion = &view->occlusion;
	const uint64_t large = dmg_box_area(extents) / LARGE_DIVISOR;
	for (size_t i = 0; i < occlusion->stack.count && view->spread.count <= MAX_BOXES_FOR_LARGE;
		 i++) {
		const struct dmg_piece *piece = &occlusion->stack.items[i];
		const pixman_box32_t part = dmg_box_intersect(piece->box, extents);
		if (piece->is_opaque && !dmg_box_is_empty(part) && dmg_box_area(part) > large) {
			occlusion->steps += (int64_t)view->spread.count;
			dmg_box_array_subtract(&view->spread, part);
		}
	}
}

/* Subtracts from view->spread the opaque regions of the leaves with above < z < below. */
static bool subtract_occluded(struct dmg_spreader *spreader, uint64_t above, uint64_t below) {
	struct dmg_view *view = spreader->view;
	struct dmg_occlusion *occlusion = &view->occlusion;
	const pixman_box32_t extents = dmg_boxes_extents(dmg_box_array_view(&view->spread));
	if (spreader->cover_z > above && spreader->cover_z < below &&
		spreader->z >= spreader->cover_floor && dmg_box_contains(spreader->cover, extents)) {
		view->spread.count = 0;
		return true;
	}
	if (!may_cull(spreader)) {
		return true;
	}
	if (!stack_occluders(spreader, extents, above, below)) {
		return false;
	}
	if (occlusion->stack.count == 0) {
		return true;
	}
	dmg_occlusion_start(occlusion, spreader->budget, dmg_view_pixels(view) / 64 + 1024);
	if (occlusion->stack.count > MAX_BOXES_FOR_LARGE) {
		subtract_large_occluders(view, extents);
	}
	view->spread_scratch.count = 0;
	for (size_t i = 0; i < view->spread.count; i++) {
		const bool is_over_budget = occlusion->steps * DMG_STEP_COST > spreader->budget;
		const struct dmg_stack_range range = {0, is_over_budget ? 0 : occlusion->stack.count};
		if (!dmg_occlusion_cull_box(
				occlusion, view->spread.items[i], range, NULL, &view->spread_scratch)) {
			return false;
		}
	}
	spreader->budget -=
		DMG_STEP_COST * (occlusion->steps + 4 * (int64_t)view->spread_scratch.count);
	const struct dmg_box_array previous = view->spread;
	view->spread = view->spread_scratch;
	view->spread_scratch = previous;
	return true;
}

/* The pixels of a blur that sample the box. */
static pixman_box32_t blurred_by(const struct dmg_blur *blur, pixman_box32_t box) {
	return dmg_box_intersect(dmg_box_grow(box, blur->radius), blur->area);
}

/* Adds what each box of the blur's region samples, where its extents would add more. */
static bool spread_through_region(struct dmg_spreader *spreader, struct dmg_blur blur) {
	struct dmg_box_array *spread = &spreader->view->spread;
	const struct dmg_backdrop_region *region = blur.leaf->backdrop_region;
	const pixman_box32_t area = blur.area;
	const size_t count = spread->count;
	// Most of the work is in mapping the boxes.
	spreader->budget -= DMG_STEP_COST * (int64_t)(region->count * (48 + count));
	for (size_t i = 0; i < region->count; i++) {
		blur.area = dmg_box_intersect(
			area, dmg_view_box_of_leaf(spreader->view, blur.leaf, region->boxes[i]));
		for (size_t j = 0; j < count; j++) {
			const pixman_box32_t blurred = blurred_by(&blur, spread->items[j]);
			if (!dmg_box_is_empty(blurred) && !dmg_box_array_push(spread, blurred)) {
				return false;
			}
		}
	}
	return true;
}

static bool spread_through(struct dmg_spreader *spreader, const struct dmg_blur *blur) {
	struct dmg_box_array *spread = &spreader->view->spread;
	if (spread->count > MAX_SPREAD_BOXES || spreader->budget <= 0) {
		spread->items[0] = dmg_boxes_extents(dmg_box_array_view(spread));
		spread->count = 1;
	}
	const struct dmg_backdrop_region *region = blur->leaf->backdrop_region;
	if (region != NULL && region->count > 1 && spreader->budget > 0 &&
		region->count * spread->count <= 4 * MAX_SPREAD_BOXES) {
		return spread_through_region(spreader, *blur);
	}
	spreader->budget -= DMG_STEP_COST * (8 + 4 * (int64_t)spread->count);
	for (size_t i = spread->count; i-- > 0;) {
		const pixman_box32_t blurred = blurred_by(blur, spread->items[i]);
		if (dmg_box_contains(blurred, spread->items[i])) {
			spread->items[i] = blurred;
		} else if (!dmg_box_is_empty(blurred) && !dmg_box_array_push(spread, blurred)) {
			return false;
		}
	}
	return true;
}

/*
 * Sets view->spread to the pixels that a change in `box` at height `z` can affect. Its boxes
 * overlap only if a blur was met. False if out of memory.
 */
static bool follow_up(
	struct dmg_spreader *spreader, pixman_box32_t box, uint64_t z, bool *met_blur) {
	struct dmg_view *view = spreader->view;
	struct dmg_list *const blurs = &view->scene->blurs;
	spreader->z = z;
	view->spread.count = 0;
	*met_blur = false;
	if (!dmg_box_array_push(&view->spread, box)) {
		return false;
	}
	uint64_t occluded_up_to = z;
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		spreader->budget -= BLUR_TEST_COST;
		if (blur.leaf->z_first <= z || dmg_box_is_empty(blurred_by(&blur, box))) {
			continue;
		}
		if (!subtract_occluded(spreader, occluded_up_to, blur.leaf->z_first)) {
			return false;
		}
		if (view->spread.count == 0) {
			return true;
		}
		if (!spread_through(spreader, &blur)) {
			return false;
		}
		*met_blur = true;
		box = dmg_boxes_extents(dmg_box_array_view(&view->spread));
		// The blur's own opaque region occludes what it has spread.
		occluded_up_to = blur.leaf->z_first - 1;
	}
	return subtract_occluded(spreader, occluded_up_to, UINT64_MAX);
}

/* Weighs the work since the budget was `budget` against what view->spread lacks of `box`. */
static void charge_waste(struct dmg_spreader *spreader, pixman_box32_t box, int64_t budget) {
	const struct dmg_boxes affected = dmg_box_array_view(&spreader->view->spread);
	const int64_t hidden = (int64_t)(dmg_box_area(box) - dmg_boxes_area(affected));
	spreader->waste_budget += hidden - (affected.count > 0 ? budget - spreader->budget : 0);
}

/* As follow_up(), and charges the work that hid nothing. Out of memory, it gives everything. */
static struct dmg_boxes affected_boxes(
	struct dmg_spreader *spreader, pixman_box32_t box, uint64_t z, bool *met_blur) {
	struct dmg_view *view = spreader->view;
	const int64_t budget = spreader->budget;
	if (!follow_up(spreader, box, z, met_blur)) {
		*met_blur = true;
		return (struct dmg_boxes){&view->bounds, 1};
	}
	// Under a blur the work keeps damage small, whether or not it hides any.
	if (!*met_blur) {
		charge_waste(spreader, box, budget);
	}
	return dmg_box_array_view(&view->spread);
}

void dmg_spread_box(
	struct dmg_spreader *spreader, const struct dmg_node *leaf, pixman_box32_t box) {
	struct dmg_accumulator *damage = spreader->view->damage;
	if (dmg_box_is_empty(box) || dmg_accumulator_is_full(damage)) {
		return;
	}
	if (may_follow(spreader)) {
		bool met_blur;
		dmg_accumulator_add_boxes(damage, affected_boxes(spreader, box, leaf->z_last, &met_blur));
		return;
	}
	dmg_accumulator_add_box(damage, box);
	spreader->unspread = dmg_box_union(spreader->unspread, box);
	spreader->unspread_z =
		leaf->z_last < spreader->unspread_z ? leaf->z_last : spreader->unspread_z;
}

/* The footprints of a run. */
struct run {
	pixman_box32_t extents;
	uint64_t area, lowest_z, highest_z;
	size_t count;
};

static bool has_footprint(const struct dmg_view *view, const struct dmg_node *leaf) {
	return leaf->kind != DMG_NODE_MASK &&
		!dmg_box_is_empty(dmg_view_projection(view, leaf)->footprint);
}

/* It is empty if a leaf hides others of the run where it is not damaged itself. */
static struct run measure_run(const struct dmg_view *view, const struct dmg_node *leaf) {
	struct run run = {.extents = DMG_BOX_EMPTY, .lowest_z = UINT64_MAX};
	for (uint32_t left = leaf->run_length; left > 0; left--, leaf = leaf->next_changed) {
		const struct dmg_view_leaf *entry = &view->leaves.items[leaf->id];
		if (!has_footprint(view, leaf)) {
			continue;
		}
		if (!entry->is_changed || entry->projection.is_on_plane) {
			return (struct run){0};
		}
		run.extents = dmg_box_union(run.extents, entry->projection.footprint);
		run.area += dmg_box_area(entry->projection.footprint);
		run.lowest_z = leaf->z_first < run.lowest_z ? leaf->z_first : run.lowest_z;
		run.highest_z = leaf->z_first > run.highest_z ? leaf->z_first : run.highest_z;
		run.count++;
	}
	return run;
}

static void add_parts(
	struct dmg_accumulator *damage, pixman_box32_t box, struct dmg_boxes visible) {
	for (size_t i = 0; i < visible.count; i++) {
		const pixman_box32_t part = dmg_box_intersect(box, visible.items[i]);
		if (!dmg_box_is_empty(part)) {
			dmg_accumulator_add_box(damage, part);
		}
	}
}

bool dmg_spread_run(struct dmg_spreader *spreader, const struct dmg_node *first) {
	struct dmg_view *view = spreader->view;
	if (!dmg_list_empty(&view->scene->blurs) || !may_cull(spreader) ||
		dmg_accumulator_is_full(view->damage)) {
		return false;
	}
	// The extents of a few scattered leaves may hold many others.
	const struct run run = measure_run(view, first);
	if (run.count < 2 ||
		(run.area < dmg_box_area(run.extents) / 2 && 8 * run.count < view->leaves.count)) {
		return false;
	}
	const int64_t budget = spreader->budget;
	spreader->z = run.lowest_z;
	view->spread.count = 0;
	if (!dmg_box_array_push(&view->spread, run.extents) ||
		!subtract_occluded(spreader, run.highest_z, UINT64_MAX)) {
		return false;
	}
	const struct dmg_boxes visible = dmg_box_array_view(&view->spread);
	const int64_t cutting = DMG_STEP_COST / 4 * (int64_t)run.count * (int64_t)visible.count;
	if (visible.count > 1 && cutting > spreader->budget) {
		return false;
	}
	spreader->budget -= cutting;
	charge_waste(spreader, run.extents, budget);
	const struct dmg_node *leaf = first;
	for (uint32_t left = first->run_length; left > 0; left--, leaf = leaf->next_changed) {
		if (has_footprint(view, leaf)) {
			add_parts(view->damage, dmg_view_projection(view, leaf)->footprint, visible);
		}
	}
	return true;
}

void dmg_spreader_end(struct dmg_spreader *spreader) {
	struct dmg_view *view = spreader->view;
	struct dmg_list *const blurs = &view->scene->blurs;
	pixman_box32_t reach = spreader->unspread;
	for (struct dmg_list *link = blurs->next; link != blurs && !dmg_box_is_empty(reach);
		 link = link->next) {
		const struct dmg_blur blur = dmg_view_blur(view, link);
		const pixman_box32_t blurred = blurred_by(&blur, reach);
		if (blur.leaf->z_first > spreader->unspread_z && !dmg_box_is_empty(blurred)) {
			dmg_accumulator_add_box(view->damage, blurred);
			reach = dmg_box_union(reach, blurred);
		}
	}
}

/* Where a box of a leaf's content lies in output space. It may be empty. */
static pixman_box32_t unclipped(const struct dmg_projection *projection,
	const struct dmg_mapping *mapping, pixman_box32_t content) {
	pixman_box32_t box = projection->box;
	dmg_box_to_surface(&box, content, mapping, DMG_ROUND_OUTWARD);
	return box;
}

/* The pixels of the output that depend on it. */
static pixman_box32_t map_content(const struct dmg_projection *projection,
	const struct dmg_mapping *mapping, pixman_box32_t content) {
	const pixman_box32_t box = unclipped(projection, mapping, content);
	return dmg_box_is_empty(box)
		? box
		: dmg_box_intersect(dmg_box_grow(box, projection->outset), projection->footprint);
}

/* Whether painting the boxes would cost nearly as much as painting their extents. */
static bool is_too_dense(struct dmg_boxes boxes, pixman_box32_t extents,
	pixman_box32_t mapped_extents, uint32_t weight) {
	if (boxes.count <= FEW_BOXES) {
		return false;
	}
	double rows = 0, area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		rows += boxes.items[i].y2 - boxes.items[i].y1;
		area += (double)dmg_box_area(boxes.items[i]);
	}
	// Each box is also mapped, added and read out again.
	const double overhead = (double)boxes.count * 2 * DMG_BOX_COST + rows * DMG_ROW_COST;
	const double whole = (double)dmg_box_cost(mapped_extents, weight);
	return overhead > whole * (0.75 - area / (double)dmg_box_area(extents));
}

static void add_visible_parts(struct dmg_view *view, const struct dmg_node *leaf,
	struct dmg_boxes content, const struct dmg_mapping *mapping, struct dmg_boxes visible) {
	if (leaf->damage.is_disjoint) {
		dmg_accumulator_hint_count(view->damage, content.count / 2);
	}
	pixman_box32_t batch[BATCH];
	size_t count = 0;
	for (size_t i = 0; i < content.count; i++) {
		const pixman_box32_t box =
			map_content(dmg_view_projection(view, leaf), mapping, content.items[i]);
		for (size_t j = 0; j < visible.count; j++) {
			batch[count] = dmg_box_intersect(box, visible.items[j]);
			count += !dmg_box_is_empty(batch[count]);
			if (count == BATCH) {
				dmg_accumulator_add_boxes(view->damage, (struct dmg_boxes){batch, count});
				count = 0;
			}
		}
	}
	dmg_accumulator_add_boxes(view->damage, (struct dmg_boxes){batch, count});
}

void dmg_spread_content(struct dmg_spreader *spreader, struct dmg_node *leaf) {
	struct dmg_view *view = spreader->view;
	const struct dmg_boxes boxes = dmg_accumulator_is_full(view->damage)
		? (struct dmg_boxes){0}
		: dmg_leaf_damage_boxes(&leaf->damage);
	if (boxes.count == 0) {
		return;
	}
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	const struct dmg_mapping mapping = dmg_view_mapping(view, leaf);
	const pixman_box32_t content_extents = dmg_boxes_extents(boxes);
	const pixman_box32_t extents = map_content(projection, &mapping, content_extents);
	if (boxes.count == 1 || dmg_box_is_empty(extents) ||
		((leaf->damage.is_disjoint || leaf->damage.has_overflowed) &&
			is_too_dense(boxes, content_extents, unclipped(projection, &mapping, content_extents),
				view->leaves.items[leaf->id].weight))) {
		dmg_spread_box(spreader, leaf, extents);
		return;
	}
	// Cull once for all the boxes, unless they are few and their extents may hold many leaves. If
	// no blur is met, each is then cut to what is visible.
	if (may_cull(spreader) && 8 * boxes.count > view->leaves.count) {
		bool met_blur;
		const struct dmg_boxes visible =
			affected_boxes(spreader, extents, leaf->z_first, &met_blur);
		const int64_t cutting = DMG_STEP_COST / 4 * (int64_t)boxes.count * (int64_t)visible.count;
		if (visible.count == 0) {
			return;
		}
		if (!met_blur && (visible.count == 1 || cutting <= spreader->budget)) {
			spreader->budget -= cutting;
			add_visible_parts(view, leaf, boxes, &mapping, visible);
			return;
		}
	}
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_spread_box(spreader, leaf, map_content(projection, &mapping, boxes.items[i]));
	}
}

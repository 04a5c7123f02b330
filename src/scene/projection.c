/* From layout space to output space: translate, scale, round, then rotate and flip. */
#include "scene/projection.h"

#include "region/transform.h"
#include "scene/record.h"

enum {
	/* A step of a search costs about as much as this many leaves in a plain loop. */
	LEAVES_PER_SEARCH_STEP = 8,
	/* The painter's limit, which is far more than any output. */
	MAX_BACKDROP_RADIUS = (1 << 20) - 1,
};

/* Coordinates are clamped to this: far off any output, yet sums of them fit int32. */
static const int64_t max_coordinate = 1 << 29;

static int64_t floor_divide(int64_t value, int64_t divisor) {
	return value / divisor - (value % divisor < 0);
}

static int32_t clamp_coordinate(int64_t value) {
	return (int32_t)(value < -max_coordinate ? -max_coordinate
			: value > max_coordinate		 ? max_coordinate
											 : value);
}

/* From fixed point to the nearest pixel. It goes in two parts, as the product could overflow. */
static int64_t scale_unclamped(const struct dmg_view *view, int64_t value) {
	if (view->scale == DMG_SCALE_ONE) {
		return (value + DMG_FIXED_ONE / 2) >> DMG_FIXED_SHIFT;
	}
	const int64_t fraction = ((value & (DMG_FIXED_ONE - 1)) * view->scale) >> DMG_FIXED_SHIFT;
	return floor_divide(
		(value >> DMG_FIXED_SHIFT) * view->scale + fraction + DMG_SCALE_ONE / 2, DMG_SCALE_ONE);
}

/* Rounds as a size is rounded, so a subsurface meets its parent on any side. */
static int64_t scale_offset(const struct dmg_view *view, int64_t offset) {
	return offset < 0 ? -scale_unclamped(view, -offset) : scale_unclamped(view, offset);
}

static int32_t scale_up(
	const struct dmg_view *view, const struct dmg_inherited_state *at, int32_t distance) {
	return distance == 0
		? 0
		: (dmg_distance_to_layout(at, distance) * view->scale + DMG_SCALE_ONE - 1) / DMG_SCALE_ONE;
}

static int64_t scale_x(const struct dmg_view *view, int64_t x) {
	return scale_unclamped(view, x - (int64_t)view->x * DMG_FIXED_ONE);
}

static int64_t scale_y(const struct dmg_view *view, int64_t y) {
	return scale_unclamped(view, y - (int64_t)view->y * DMG_FIXED_ONE);
}

static pixman_box32_t scale_edges(const struct dmg_view *view, struct dmg_fixed_box box) {
	return (pixman_box32_t){clamp_coordinate(scale_x(view, box.x1)),
		clamp_coordinate(scale_y(view, box.y1)), clamp_coordinate(scale_x(view, box.x2)),
		clamp_coordinate(scale_y(view, box.y2))};
}

/* Applies the flips of the output's transform to an upright box, but not its swap of axes. */
static pixman_box32_t flip_axes(const struct dmg_view *view, pixman_box32_t box) {
	const struct dmg_orientation orientation = dmg_orientation_from_transform(view->transform);
	const pixman_box32_t upright = dmg_box_transpose_if(orientation.swaps_axes, view->bounds);
	if (orientation.reverses_x) {
		box = (pixman_box32_t){upright.x2 - box.x2, box.y1, upright.x2 - box.x1, box.y2};
	}
	if (orientation.reverses_y) {
		box = (pixman_box32_t){box.x1, upright.y2 - box.y2, box.x2, upright.y2 - box.y1};
	}
	return box;
}

static pixman_box32_t transform_to_output(const struct dmg_view *view, pixman_box32_t upright) {
	if (view->transform == DMG_TRANSFORM_NORMAL) {
		return upright;
	}
	return dmg_box_transpose_if(
		dmg_orientation_from_transform(view->transform).swaps_axes, flip_axes(view, upright));
}

/* Whether rounding from a parent's corner applies here, and can differ from rounding the edge. */
static bool may_round_from_parent(
	const struct dmg_view *view, const struct dmg_inherited_state *at) {
	return view->scale % DMG_SCALE_ONE != 0 && at->scale == DMG_FIXED_ONE;
}

static bool is_in_subsurface(const struct dmg_node *leaf) {
	return leaf->kind == DMG_NODE_CONTENT && leaf->parent->parent->kind == DMG_NODE_SURFACE;
}

/* A destroyed leaf has no parent. */
static bool rounds_from_parent(const struct dmg_view *view, const struct dmg_node *leaf,
	const struct dmg_inherited_state *at) {
	return may_round_from_parent(view, at) && leaf->parent != NULL &&
		(at->placement == DMG_PLACE_IN_GROUP ||
			(at->placement == DMG_PLACE_SIZE && is_in_subsurface(leaf)));
}

struct point {
	int64_t x, y;
};

/* A node's corner, rounded from those of its ancestors as far up as their placements say. */
static struct point rounded_corner(const struct dmg_view *view, const struct dmg_node *node) {
	struct point corner = {0, 0};
	for (; node->parent != NULL &&
		 (node->parent->kind == DMG_NODE_SURFACE || node->placement == DMG_PLACE_IN_GROUP);
		 node = node->parent) {
		const struct dmg_inherited_state *from = &node->parent->pending.inherited;
		corner.x += scale_offset(view, node->pending.inherited.x - from->x);
		corner.y += scale_offset(view, node->pending.inherited.y - from->y);
	}
	return (struct point){corner.x + scale_x(view, node->pending.inherited.x),
		corner.y + scale_y(view, node->pending.inherited.y)};
}

static pixman_box32_t edges_in_group(
	const struct dmg_view *view, const struct dmg_node *group, struct dmg_fixed_box box) {
	const struct point corner = rounded_corner(view, group);
	const struct dmg_inherited_state *from = &group->pending.inherited;
	return (pixman_box32_t){clamp_coordinate(corner.x + scale_offset(view, box.x1 - from->x)),
		clamp_coordinate(corner.y + scale_offset(view, box.y1 - from->y)),
		clamp_coordinate(corner.x + scale_offset(view, box.x2 - from->x)),
		clamp_coordinate(corner.y + scale_offset(view, box.y2 - from->y))};
}

static struct dmg_fixed_box layout_box(const struct dmg_node_state *state) {
	return dmg_box_to_layout(
		&state->inherited, (pixman_box32_t){0, 0, state->width, state->height});
}

/* The leaf's box in output pixels, before the output's transform. */
static pixman_box32_t upright_box(
	const struct dmg_view *view, const struct dmg_node *leaf, const struct dmg_node_state *state) {
	const struct dmg_inherited_state *at = &state->inherited;
	const struct dmg_fixed_box box = layout_box(state);
	const bool from_parent = rounds_from_parent(view, leaf, at);
	if (!from_parent && (at->placement != DMG_PLACE_SIZE || at->scale != DMG_FIXED_ONE)) {
		return scale_edges(view, box);
	}
	if (from_parent && !is_in_subsurface(leaf)) {
		const struct dmg_node *node = leaf->kind == DMG_NODE_CONTENT ? leaf->parent : leaf;
		return edges_in_group(view, node->parent, box);
	}
	const struct point corner = from_parent
		? rounded_corner(view, leaf->parent)
		: (struct point){scale_x(view, at->x), scale_y(view, at->y)};
	const int32_t x1 = clamp_coordinate(corner.x), y1 = clamp_coordinate(corner.y);
	return (pixman_box32_t){x1, y1, x1 + (int32_t)scale_unclamped(view, box.x2 - box.x1),
		y1 + (int32_t)scale_unclamped(view, box.y2 - box.y1)};
}

static int64_t saturate(int64_t edge) {
	return edge < DMG_FIXED_MIN ? DMG_FIXED_MIN : edge > DMG_FIXED_MAX ? DMG_FIXED_MAX : edge;
}

/* The node's own clip, likewise. */
static pixman_box32_t upright_clip(const struct dmg_view *view, const struct dmg_node *node) {
	const struct dmg_inherited_state *at = &node->pending.inherited;
	const struct dmg_fixed_box edges = dmg_box_to_layout(at, node->clip);
	const struct dmg_fixed_box clip = {
		saturate(edges.x1), saturate(edges.y1), saturate(edges.x2), saturate(edges.y2)};
	return node->placement == DMG_PLACE_IN_GROUP && node->parent != NULL &&
			may_round_from_parent(view, at)
		? edges_in_group(view, node->parent, clip)
		: scale_edges(view, clip);
}

/* Whether the clips above a leaf must be rounded one by one. */
static bool rounds_each_clip(const struct dmg_view *view, const struct dmg_inherited_state *at) {
	return at->is_placed_in_group && view->scale % DMG_SCALE_ONE != 0;
}

/* Cuts a box of output space to the leaf's clips and to the output. */
static pixman_box32_t clip_box(const struct dmg_view *view, const struct dmg_node *leaf,
	const struct dmg_inherited_state *at, pixman_box32_t box) {
	box = dmg_box_intersect(box, view->bounds);
	const struct dmg_fixed_box clip = at->clip;
	if (clip.x1 == DMG_FIXED_MIN && clip.y1 == DMG_FIXED_MIN && clip.x2 == DMG_FIXED_MAX &&
		clip.y2 == DMG_FIXED_MAX) {
		return box;
	}
	if (!rounds_each_clip(view, at)) {
		return dmg_box_intersect(box, transform_to_output(view, scale_edges(view, clip)));
	}
	for (const struct dmg_node *node = leaf; node != NULL; node = node->parent) {
		if (dmg_node_has_clip(node)) {
			box = dmg_box_intersect(box, transform_to_output(view, upright_clip(view, node)));
		}
	}
	return box;
}

static const struct dmg_node_state *state_of(const struct dmg_node *leaf, bool is_pending) {
	return is_pending ? &leaf->pending : &leaf->current;
}

static struct dmg_projection project_mask(
	const struct dmg_view *view, const struct dmg_node *mask, bool is_pending) {
	const struct dmg_node *owner = mask->parent;
	if (owner == NULL || owner->corner_radius == 0 ||
		(owner->kind == DMG_NODE_GROUP && !dmg_node_has_clip(owner))) {
		return (struct dmg_projection){0};
	}
	const struct dmg_node *leaf = dmg_node_leaf(mask->parent);
	const pixman_box32_t box = dmg_node_has_clip(owner)
		? upright_clip(view, owner)
		: upright_box(view, leaf, state_of(leaf, is_pending));
	const struct dmg_inherited_state *at = &state_of(mask, is_pending)->inherited;
	const int32_t radius =
		dmg_min((int32_t)scale_unclamped(view, (int64_t)owner->corner_radius * at->scale),
			dmg_min(box.x2 - box.x1, box.y2 - box.y1) / 2);
	if (radius <= 0) {
		return (struct dmg_projection){0};
	}
	const pixman_box32_t shape = transform_to_output(view, box);
	return (struct dmg_projection){
		.box = shape, .footprint = clip_box(view, mask, at, shape), .corner_radius = radius};
}

static struct dmg_projection project(
	const struct dmg_view *view, const struct dmg_node *leaf, bool is_pending) {
	const struct dmg_node_state *state = state_of(leaf, is_pending);
	const struct dmg_inherited_state *at = &state->inherited;
	const enum dmg_presentation presentation = at->opacity == 0 ? DMG_PRESENT_LEFT_OUT
		: view->presented_count > 0								? dmg_leaf_presentation(view, leaf)
																: DMG_PRESENT_COMPOSITED;
	if (presentation == DMG_PRESENT_LEFT_OUT) {
		return (struct dmg_projection){0};
	}
	if (leaf->kind == DMG_NODE_MASK) {
		return project_mask(view, leaf, is_pending);
	}
	struct dmg_projection projection = {
		.box = transform_to_output(view, upright_box(view, leaf, state)),
		.is_on_plane = presentation == DMG_PRESENT_ON_PLANE,
	};
	if (!projection.is_on_plane) {
		projection.outset = scale_up(view, at, state->outset);
		projection.backdrop_radius =
			dmg_min(scale_up(view, at, state->backdrop_radius), MAX_BACKDROP_RADIUS);
	}
	if (!dmg_box_is_empty(projection.box)) {
		projection.footprint =
			clip_box(view, leaf, at, dmg_box_grow(projection.box, projection.outset));
	}
	return projection;
}

static int32_t content_weight(
	const struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t box) {
	const struct dmg_node_state *state = &leaf->current;
	if (!dmg_leaf_has_buffer(leaf) || (state->buffer_width == 1 && state->buffer_height == 1)) {
		return DMG_WEIGHT_COPY;
	}
	const pixman_box32_t upright =
		dmg_box_transpose_if(dmg_orientation_from_transform(view->transform).swaps_axes, box);
	const int32_t shown_width = state->crop.width != 0 ? state->crop.width / DMG_SUBPIXELS
		: dmg_orientation_from_transform(state->transform).swaps_axes ? state->buffer_height
																	  : state->buffer_width;
	if (state->filter == DMG_FILTER_AVERAGE && !dmg_box_is_empty(box) &&
		shown_width > upright.x2 - upright.x1) {
		// It reads every pixel of the buffer, which is taken to shrink alike along both axes.
		const int32_t ratio = shown_width / (upright.x2 - upright.x1);
		return dmg_min(DMG_WEIGHT_RESAMPLE + ratio * ratio, DMG_WEIGHT_MAX);
	}
	return shown_width == upright.x2 - upright.x1 && state->transform == view->transform
		? DMG_WEIGHT_COPY
		: DMG_WEIGHT_RESAMPLE;
}

/* How far the box is from where rounding each edge would put it. */
static int32_t drift(const struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t box) {
	const pixman_box32_t plain =
		transform_to_output(view, scale_edges(view, layout_box(&leaf->current)));
	return dmg_max(dmg_max(abs(box.x1 - plain.x1), abs(box.y1 - plain.y1)),
		dmg_max(abs(box.x2 - plain.x2), abs(box.y2 - plain.y2)));
}

static pixman_box32_t blur_area(const struct dmg_view *view, const struct dmg_node *leaf) {
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	const pixman_box32_t area = dmg_box_intersect(projection->box, projection->footprint);
	return leaf->backdrop_region == NULL || dmg_box_is_empty(area)
		? area
		: dmg_box_intersect(area, dmg_view_box_of_leaf(view, leaf, leaf->backdrop_region->extents));
}

void dmg_view_project(struct dmg_view *view, const struct dmg_node *leaf) {
	struct dmg_view_leaf *entry = &view->leaves.items[leaf->id];
	const struct dmg_projection projection = project(view, leaf, false);
	*entry = (struct dmg_view_leaf){
		.projection = projection,
		.weight = (uint8_t)(projection.is_on_plane ? DMG_WEIGHT_COPY
												   : content_weight(view, leaf, projection.box)),
		.is_changed = entry->is_changed,
		.is_reported = entry->is_reported,
	};
	if (leaf->current.backdrop_radius > 0) {
		entry->blur_area = blur_area(view, leaf);
	}
	if (leaf->kind != DMG_NODE_MASK && !dmg_box_is_empty(projection.footprint) &&
		rounds_from_parent(view, leaf, &leaf->current.inherited)) {
		view->max_drift = dmg_max(view->max_drift, drift(view, leaf, projection.box));
	}
}

void dmg_view_refresh(struct dmg_view *view) {
	const pixman_box32_t bounds = dmg_accumulator_bounds(view->damage);
	if (dmg_box_equal(view->bounds, bounds)) {
		return;
	}
	// A destroyed leaf has no parent left to be rounded from.
	if (!dmg_list_empty(&view->scene->destroyed)) {
		dmg_accumulator_add_all(view->damage);
	}
	view->bounds = bounds;
	view->max_drift = 0;
	view->changed_count = DMG_MAX_CHANGED_BOXES + 1;
	for (size_t id = 0; id < view->leaves.count; id++) {
		if (view->scene->leaves.items[id] != NULL) {
			dmg_view_project(view, view->scene->leaves.items[id]);
		}
	}
}

bool dmg_view_projection_changes(const struct dmg_view *view, const struct dmg_node *leaf) {
	const struct dmg_inherited_state *at = &leaf->pending.inherited;
	const struct dmg_projection *old = dmg_view_projection(view, leaf);
	// Its drift may have grown, even if its box stays.
	if (leaf->is_nudged && rounds_from_parent(view, leaf, at)) {
		return true;
	}
	if (leaf->kind != DMG_NODE_MASK && !leaf->is_nudged && view->presented_count == 0 &&
		!rounds_from_parent(view, leaf, at) && !rounds_each_clip(view, at) && !old->is_on_plane &&
		!dmg_box_is_empty(old->box)) {
		return false;
	}
	const struct dmg_projection next = project(view, leaf, true);
	return !dmg_box_equal(next.box, old->box) || !dmg_box_equal(next.footprint, old->footprint) ||
		next.outset != old->outset || next.backdrop_radius != old->backdrop_radius ||
		next.corner_radius != old->corner_radius || next.is_on_plane != old->is_on_plane;
}

/* Where to search the grid for the leaves in a box of the output. */
static pixman_box32_t grid_box(const struct dmg_view *view, pixman_box32_t box) {
	box = flip_axes(view,
		dmg_box_transpose_if(dmg_orientation_from_transform(view->transform).swaps_axes, box));
	if (view->scale != DMG_SCALE_ONE) {
		// Rounding its corner, size and outset can move the edge of a leaf by up to two pixels.
		box = dmg_box_grow(box, 2 + view->max_drift);
		box = (pixman_box32_t){(int32_t)floor_divide(box.x1 * DMG_SCALE_ONE, view->scale),
			(int32_t)floor_divide(box.y1 * DMG_SCALE_ONE, view->scale),
			box.x2 * DMG_SCALE_ONE / view->scale + 1, box.y2 * DMG_SCALE_ONE / view->scale + 1};
	}
	return dmg_layout_box_for_grid(box, view->x, view->y);
}

int64_t dmg_view_search(const struct dmg_view *view, pixman_box32_t box) {
	dmg_grid_search(&view->scene->grid, grid_box(view, box));
	return DMG_SEARCH_COST + DMG_STEP_COST * (int64_t)view->scene->grid.visited;
}

bool dmg_view_search_if_few(const struct dmg_view *view, pixman_box32_t box) {
	struct dmg_grid *grid = &view->scene->grid;
	const size_t limit = view->leaves.count / LEAVES_PER_SEARCH_STEP;
	box = grid_box(view, box);
	grid->visited = 0;
	return dmg_grid_search_cells(grid, box) <= limit && dmg_grid_search_up_to(grid, box, limit);
}

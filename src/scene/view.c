/* Projection from layout space to output space: translate, scale, round, then rotate and flip. */
#include "scene/view.h"

#include "base/box_list.h"
#include "region/transform.h"

enum {
	SUBPIXELS = 256
};

/* Coordinates are clamped to this: far off any output, yet sums of them fit int32. */
static const int64_t max_coordinate = 1 << 29;

bool dmg_view_init(struct dmg_view *view, struct dmg_scene *scene, struct dmg_accumulator *damage) {
	*view = (struct dmg_view){.scene = scene, .damage = damage, .scale = DMG_SCALE_ONE};
	if (!DMG_RESERVE(&view->leaves, scene->leaves.count)) {
		return false;
	}
	while (view->leaves.count < scene->leaves.count) {
		view->leaves.items[view->leaves.count++] = (struct dmg_view_leaf){0};
	}
	dmg_list_insert(&scene->views, &view->link);
	dmg_view_invalidate(view);
	return true;
}

void dmg_view_finish(struct dmg_view *view) {
	dmg_list_remove(&view->link);
	dmg_occlusion_finish(&view->occlusion);
	free(view->leaves.items);
	free(view->spread.items);
	free(view->spread_scratch.items);
}

void dmg_view_trim(struct dmg_view *view) {
	view->frames = 0;
	dmg_occlusion_trim(&view->occlusion);
	DMG_TRIM_SCRATCH(&view->spread);
	DMG_TRIM_SCRATCH(&view->spread_scratch);
}

void dmg_view_invalidate(struct dmg_view *view) {
	view->bounds = DMG_BOX_EMPTY;
	dmg_accumulator_add_all(view->damage);
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
	return value / divisor - (value % divisor < 0);
}

static int32_t clamp_coordinate(int64_t value) {
	return (int32_t)(value < -max_coordinate ? -max_coordinate
			: value > max_coordinate		 ? max_coordinate
											 : value);
}

static int64_t scale_unclamped(const struct dmg_view *view, int64_t value) {
	return view->scale == DMG_SCALE_ONE
		? value
		: floor_divide(value * view->scale + DMG_SCALE_ONE / 2, DMG_SCALE_ONE);
}

static int32_t scale_nearest(const struct dmg_view *view, int64_t value) {
	return clamp_coordinate(scale_unclamped(view, value));
}

/* Rounds as a size is rounded, so a subsurface meets its parent on any side. */
static int64_t scale_offset(const struct dmg_view *view, int64_t offset) {
	return offset < 0 ? -scale_unclamped(view, -offset) : scale_unclamped(view, offset);
}

static int32_t scale_up(const struct dmg_view *view, int32_t distance) {
	return (distance * view->scale + DMG_SCALE_ONE - 1) / DMG_SCALE_ONE;
}

static pixman_box32_t scale_edges(
	const struct dmg_view *view, int64_t x1, int64_t y1, int64_t x2, int64_t y2) {
	return (pixman_box32_t){scale_nearest(view, x1 - view->x), scale_nearest(view, y1 - view->y),
		scale_nearest(view, x2 - view->x), scale_nearest(view, y2 - view->y)};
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

static bool is_in_subsurface(const struct dmg_node *leaf) {
	return leaf->kind == DMG_NODE_CONTENT && leaf->parent != NULL &&
		leaf->parent->parent->kind == DMG_NODE_SURFACE;
}

/* Whether the leaf's corner is rounded from its parent's, which differs only at some scales. */
static bool rounds_from_parent(const struct dmg_view *view, const struct dmg_node *leaf) {
	return view->scale % DMG_SCALE_ONE != 0 &&
		leaf->current.inherited.placement == DMG_PLACE_SIZE && is_in_subsurface(leaf);
}

/* The leaf's box in output pixels, before the output's transform. */
static pixman_box32_t upright_box(const struct dmg_view *view, const struct dmg_node *leaf) {
	const struct dmg_node_state *state = &leaf->current;
	const struct dmg_inherited_state *at = &state->inherited;
	if (at->placement == DMG_PLACE_EDGES) {
		return scale_edges(view, at->x, at->y, at->x + state->width, at->y + state->height);
	}
	int64_t x = 0, y = 0;
	if (rounds_from_parent(view, leaf)) {
		for (const struct dmg_node *node = leaf->parent; node->parent->kind == DMG_NODE_SURFACE;
			 node = node->parent) {
			at = &node->parent->pending.inherited;
			x += scale_offset(view, node->pending.inherited.x - at->x);
			y += scale_offset(view, node->pending.inherited.y - at->y);
		}
	}
	const int32_t x1 = clamp_coordinate(x + scale_unclamped(view, at->x - view->x));
	const int32_t y1 = clamp_coordinate(y + scale_unclamped(view, at->y - view->y));
	return (pixman_box32_t){
		x1, y1, x1 + scale_nearest(view, state->width), y1 + scale_nearest(view, state->height)};
}

static enum dmg_weight content_weight(
	const struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t upright) {
	const struct dmg_node_state *state = &leaf->current;
	if (leaf->kind != DMG_NODE_CONTENT || (state->buffer_width == 1 && state->buffer_height == 1)) {
		return DMG_WEIGHT_COPY;
	}
	const int32_t shown_width = state->crop.width != 0 ? state->crop.width / SUBPIXELS
		: dmg_orientation_from_transform(state->transform).swaps_axes ? state->buffer_height
																	  : state->buffer_width;
	return shown_width == upright.x2 - upright.x1 && state->transform == view->transform
		? DMG_WEIGHT_COPY
		: DMG_WEIGHT_RESAMPLE;
}

void dmg_view_project(struct dmg_view *view, const struct dmg_node *leaf) {
	const struct dmg_node_state *state = &leaf->current;
	const struct dmg_inherited_state *inherited = &state->inherited;
	struct dmg_view_leaf *entry = &view->leaves.items[leaf->id];
	struct dmg_projection *projection = &entry->projection;
	*entry = (struct dmg_view_leaf){0};
	if (inherited->opacity == 0) {
		return;
	}
	const pixman_box32_t box = upright_box(view, leaf);
	if (rounds_from_parent(view, leaf)) {
		const int32_t drift = dmg_max(abs(box.x1 - scale_nearest(view, inherited->x - view->x)),
			abs(box.y1 - scale_nearest(view, inherited->y - view->y)));
		view->max_drift = dmg_max(view->max_drift, drift);
	}
	entry->weight = (uint8_t)content_weight(view, leaf, box);
	projection->box = transform_to_output(view, box);
	projection->outset = scale_up(view, state->outset);
	projection->backdrop_radius = scale_up(view, state->backdrop_radius);
	if (dmg_box_is_empty(box)) {
		return;
	}
	projection->footprint =
		dmg_box_intersect(dmg_box_grow(projection->box, projection->outset), view->bounds);
	const pixman_box32_t clip = inherited->clip;
	if (!dmg_box_equal(clip, DMG_BOX_EVERYWHERE)) {
		projection->footprint = dmg_box_intersect(projection->footprint,
			transform_to_output(view, scale_edges(view, clip.x1, clip.y1, clip.x2, clip.y2)));
	}
}

void dmg_view_refresh(struct dmg_view *view) {
	const pixman_box32_t bounds = dmg_accumulator_bounds(view->damage);
	if (dmg_box_equal(view->bounds, bounds)) {
		return;
	}
	// A destroyed subsurface has no parent left to be rounded from.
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

bool dmg_view_rounding_changed(const struct dmg_view *view, const struct dmg_node *leaf) {
	return rounds_from_parent(view, leaf) && leaf->current.inherited.opacity != 0 &&
		!dmg_box_equal(transform_to_output(view, upright_box(view, leaf)),
			dmg_view_projection(view, leaf)->box);
}

void dmg_view_note_change(struct dmg_view *view, const struct dmg_node *leaf) {
	const pixman_box32_t box = dmg_view_projection(view, leaf)->footprint;
	if (view->changed_count > DMG_MAX_CHANGED_BOXES || dmg_box_is_empty(box)) {
		return;
	}
	// A blur shows leaves that lie elsewhere.
	if (!dmg_list_empty(&view->scene->blurs)) {
		view->changed_count = DMG_MAX_CHANGED_BOXES + 1;
		return;
	}
	for (size_t i = 0; i < view->changed_count; i++) {
		if (dmg_box_overlaps(view->changed[i], box)) {
			view->changed[i] = dmg_box_union(view->changed[i], box);
			return;
		}
	}
	if (view->changed_count++ < DMG_MAX_CHANGED_BOXES) {
		view->changed[view->changed_count - 1] = box;
	}
}

struct dmg_mapping dmg_view_mapping(const struct dmg_view *view, const struct dmg_node *leaf) {
	const struct dmg_node_state *state = &leaf->current;
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	// Compose the buffer's transform with the inverse of the output's.
	struct dmg_orientation orientation = dmg_orientation_from_transform(state->transform);
	const struct dmg_orientation output_orientation =
		dmg_orientation_from_transform(view->transform);
	const int32_t width =
		(orientation.swaps_axes ? state->buffer_height : state->buffer_width) * SUBPIXELS;
	const int32_t height =
		(orientation.swaps_axes ? state->buffer_width : state->buffer_height) * SUBPIXELS;
	struct dmg_fixed_rect crop =
		state->crop.width != 0 ? state->crop : (struct dmg_fixed_rect){0, 0, width, height};
	crop.x = output_orientation.reverses_x ? width - crop.x - crop.width : crop.x;
	crop.y = output_orientation.reverses_y ? height - crop.y - crop.height : crop.y;
	orientation.reverses_x ^= output_orientation.reverses_x;
	orientation.reverses_y ^= output_orientation.reverses_y;
	if (output_orientation.swaps_axes) {
		orientation = (struct dmg_orientation){
			!orientation.swaps_axes, orientation.reverses_y, orientation.reverses_x};
		crop = (struct dmg_fixed_rect){crop.y, crop.x, crop.height, crop.width};
	}
	return (struct dmg_mapping){
		.size = sizeof(struct dmg_mapping),
		.buffer_width = state->buffer_width,
		.buffer_height = state->buffer_height,
		.transform = dmg_orientation_to_transform(orientation),
		.crop = crop,
		.scale_x = {(projection->box.x2 - projection->box.x1) * SUBPIXELS, crop.width},
		.scale_y = {(projection->box.y2 - projection->box.y1) * SUBPIXELS, crop.height},
		.x = projection->box.x1,
		.y = projection->box.y1,
		.filter = state->filter,
	};
}

size_t dmg_view_opaque(pixman_box32_t out[DMG_MAX_OPAQUE_BOXES], const struct dmg_view *view,
	const struct dmg_node *leaf, const struct dmg_opaque_region *opaque) {
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	if (leaf->current.inherited.opacity != UINT8_MAX || (!opaque->is_whole && opaque->count == 0)) {
		return 0;
	}
	if (opaque->is_whole) {
		out[0] = dmg_box_intersect(projection->box, projection->footprint);
		return !dmg_box_is_empty(out[0]);
	}
	const struct dmg_mapping mapping = dmg_view_mapping(view, leaf);
	size_t count = 0;
	for (size_t i = 0; i < opaque->count; i++) {
		if (dmg_box_to_surface(&out[count], opaque->boxes[i], &mapping, DMG_ROUND_INWARD) ==
			DMG_OK) {
			out[count] = dmg_box_intersect(out[count], projection->footprint);
			count += !dmg_box_is_empty(out[count]);
		}
	}
	return count;
}

static void append_leaf_box(void *data, pixman_box32_t box) {
	struct dmg_leaf_boxes *boxes = data;
	boxes->items[boxes->count++] = box;
}

void dmg_view_leaf_boxes(const struct dmg_view *view, const struct dmg_node *leaf,
	pixman_box32_t clip, struct dmg_leaf_boxes *out) {
	out->opaque_count = out->count = 0;
	clip = dmg_box_intersect(clip, dmg_view_projection(view, leaf)->footprint);
	if (dmg_box_is_empty(clip)) {
		return;
	}
	const size_t count = dmg_view_opaque(out->items, view, leaf, &leaf->current_opaque);
	for (size_t i = 0; i < count; i++) {
		out->items[out->count] = dmg_box_intersect(out->items[i], clip);
		out->count += !dmg_box_is_empty(out->items[out->count]);
	}
	out->opaque_count = out->count;
	if (out->count != 1 || !dmg_box_equal(out->items[0], clip)) {
		dmg_box_visit_difference(
			clip, (struct dmg_boxes){out->items, out->opaque_count}, append_leaf_box, out);
	}
}

int64_t dmg_view_search(const struct dmg_view *view, pixman_box32_t box) {
	box = flip_axes(view,
		dmg_box_transpose_if(dmg_orientation_from_transform(view->transform).swaps_axes, box));
	if (view->scale != DMG_SCALE_ONE) {
		// Rounding its corner, size and outset can move the edge of a leaf by up to two pixels.
		box = dmg_box_grow(box, 2 + view->max_drift);
		box = (pixman_box32_t){(int32_t)floor_divide(box.x1 * DMG_SCALE_ONE, view->scale),
			(int32_t)floor_divide(box.y1 * DMG_SCALE_ONE, view->scale),
			box.x2 * DMG_SCALE_ONE / view->scale + 1, box.y2 * DMG_SCALE_ONE / view->scale + 1};
	}
	dmg_grid_search(&view->scene->grid, dmg_layout_box_for_grid(box, view->x, view->y));
	return DMG_SEARCH_COST + DMG_STEP_COST * (int64_t)view->scene->grid.visited;
}

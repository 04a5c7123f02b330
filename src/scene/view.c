/* Projection from layout space to output space: translate, scale, round, then rotate and flip. */
#include "scene/view.h"

#include "accumulator/accumulator.h"
#include "region/transform.h"

enum {
	SUBPIXELS = 256
};

/* Coordinates are clamped to this: far off any output, yet sums of them fit int32. */
static const int64_t max_coordinate = 1 << 29;

void dmg_view_init(struct dmg_view *view, struct dmg_scene *scene, struct dmg_accumulator *damage) {
	*view = (struct dmg_view){.scene = scene, .damage = damage, .scale = DMG_SCALE_ONE};
	dmg_list_insert(&scene->views, &view->link);
}

void dmg_view_finish(struct dmg_view *view) {
	dmg_list_remove(&view->link);
	dmg_occlusion_finish(&view->occlusion);
	free(view->spread.items);
	free(view->spread_scratch.items);
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
	return value / divisor - (value % divisor < 0);
}

static int32_t scale_nearest(const struct dmg_view *view, int64_t value) {
	const int64_t scaled = view->scale == DMG_SCALE_ONE
		? value
		: floor_divide(value * view->scale + DMG_SCALE_ONE / 2, DMG_SCALE_ONE);
	return (int32_t)(scaled < -max_coordinate ? -max_coordinate
			: scaled > max_coordinate		  ? max_coordinate
											  : scaled);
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
	const pixman_box32_t upright =
		dmg_box_transpose_if(orientation.swaps_axes, dmg_accumulator_bounds(view->damage));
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

struct dmg_projection dmg_view_project(
	const struct dmg_view *view, const struct dmg_node_state *state) {
	const struct dmg_inherited_state *inherited = &state->inherited;
	pixman_box32_t box = scale_edges(view, inherited->x, inherited->y, inherited->x + state->width,
		inherited->y + state->height);
	if (inherited->placement == DMG_PLACE_SIZE) {
		box.x2 = box.x1 + scale_nearest(view, state->width);
		box.y2 = box.y1 + scale_nearest(view, state->height);
	}
	struct dmg_projection projection = {
		.box = transform_to_output(view, box),
		.outset = scale_up(view, state->outset),
		.backdrop_radius = scale_up(view, state->backdrop_radius),
	};
	if (inherited->opacity == 0 || dmg_box_is_empty(box)) {
		return projection;
	}
	projection.footprint = dmg_box_intersect(
		dmg_box_grow(projection.box, projection.outset), dmg_accumulator_bounds(view->damage));
	const pixman_box32_t clip = inherited->clip;
	if (!dmg_box_equal(clip, DMG_BOX_EVERYWHERE)) {
		projection.footprint = dmg_box_intersect(projection.footprint,
			transform_to_output(view, scale_edges(view, clip.x1, clip.y1, clip.x2, clip.y2)));
	}
	return projection;
}

struct dmg_mapping dmg_view_mapping(const struct dmg_view *view, const struct dmg_node_state *state,
	const struct dmg_projection *projection) {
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
	const struct dmg_node_state *state, const struct dmg_projection *projection,
	const struct dmg_opaque_region *opaque) {
	if (state->inherited.opacity != UINT8_MAX || (!opaque->is_whole && opaque->count == 0)) {
		return 0;
	}
	if (opaque->is_whole) {
		out[0] = dmg_box_intersect(projection->box, projection->footprint);
		return !dmg_box_is_empty(out[0]);
	}
	const struct dmg_mapping mapping = dmg_view_mapping(view, state, projection);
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

void dmg_view_search(const struct dmg_view *view, pixman_box32_t box) {
	box = flip_axes(view,
		dmg_box_transpose_if(dmg_orientation_from_transform(view->transform).swaps_axes, box));
	if (view->scale != DMG_SCALE_ONE) {
		// Rounding its corner, size and outset can move the edge of a leaf by up to two pixels.
		box = dmg_box_grow(box, 2);
		box = (pixman_box32_t){(int32_t)floor_divide(box.x1 * DMG_SCALE_ONE, view->scale),
			(int32_t)floor_divide(box.y1 * DMG_SCALE_ONE, view->scale),
			box.x2 * DMG_SCALE_ONE / view->scale + 1, box.y2 * DMG_SCALE_ONE / view->scale + 1};
	}
	dmg_grid_search(&view->scene->grid, dmg_layout_box_for_grid(box, view->x, view->y));
}

bool dmg_view_push_leaf(struct dmg_view *view, const struct dmg_node *leaf, bool opaque_only) {
	struct dmg_piece_array *stack = &view->occlusion.stack;
	const struct dmg_projection projection = dmg_view_project(view, &leaf->current);
	if (dmg_box_is_empty(projection.footprint)) {
		return true;
	}
	if (!DMG_RESERVE(stack, stack->count + DMG_MAX_OPAQUE_BOXES + 1)) {
		return false;
	}
	pixman_box32_t opaque[DMG_MAX_OPAQUE_BOXES];
	const size_t count =
		dmg_view_opaque(opaque, view, &leaf->current, &projection, &leaf->current_opaque);
	for (size_t i = 0; i < count; i++) {
		stack->items[stack->count++] = (struct dmg_piece){opaque[i], leaf->id, true};
	}
	if (!opaque_only && (count != 1 || !dmg_box_equal(opaque[0], projection.footprint))) {
		stack->items[stack->count++] = (struct dmg_piece){projection.footprint, leaf->id, false};
	}
	return true;
}

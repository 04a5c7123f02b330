/* From layout space to output space: scale about the output's corner, round, then turn. */
#include "region/transform.h"
#include "scene/output.h"

enum {
	SUBPIXELS = 256
};

/* Anything further is off the output, and sums of such positions still fit int32. */
static const int64_t furthest = 1 << 29;

static int64_t divide_down(int64_t value, int64_t divisor) {
	return value / divisor - (value % divisor < 0);
}

static int32_t scale_nearest(const struct dmg_output *output, int64_t value) {
	const int64_t scaled = output->scale == DMG_SCALE_ONE
		? value
		: divide_down(value * output->scale + DMG_SCALE_ONE / 2, DMG_SCALE_ONE);
	return (int32_t)(scaled < -furthest ? -furthest : scaled > furthest ? furthest : scaled);
}

static int32_t scale_up(const struct dmg_output *output, int32_t distance) {
	return (distance * output->scale + DMG_SCALE_ONE - 1) / DMG_SCALE_ONE;
}

static pixman_box32_t scale_edges(
	const struct dmg_output *output, int64_t x1, int64_t y1, int64_t x2, int64_t y2) {
	return (pixman_box32_t){scale_nearest(output, x1 - output->x),
		scale_nearest(output, y1 - output->y), scale_nearest(output, x2 - output->x),
		scale_nearest(output, y2 - output->y)};
}

/* Reverses the axes of an upright box that the output's transform does. */
static pixman_box32_t reverse(const struct dmg_output *output, pixman_box32_t box) {
	const struct dmg_orientation turn = dmg_orientation_from_transform(output->transform);
	const pixman_box32_t upright =
		dmg_box_transpose_if(turn.swaps_axes, dmg_accumulator_bounds(output->damage));
	if (turn.reverses_x) {
		box = (pixman_box32_t){upright.x2 - box.x2, box.y1, upright.x2 - box.x1, box.y2};
	}
	if (turn.reverses_y) {
		box = (pixman_box32_t){box.x1, upright.y2 - box.y2, box.x2, upright.y2 - box.y1};
	}
	return box;
}

static pixman_box32_t turn_onto_buffer(const struct dmg_output *output, pixman_box32_t upright) {
	if (output->transform == DMG_TRANSFORM_NORMAL) {
		return upright;
	}
	return dmg_box_transpose_if(
		dmg_orientation_from_transform(output->transform).swaps_axes, reverse(output, upright));
}

struct dmg_view dmg_view_of(const struct dmg_output *output, const struct dmg_look *look) {
	const struct dmg_setting *setting = &look->setting;
	pixman_box32_t box = scale_edges(
		output, setting->x, setting->y, setting->x + look->width, setting->y + look->height);
	if (setting->placement == DMG_PLACE_SIZE) {
		box.x2 = box.x1 + scale_nearest(output, look->width);
		box.y2 = box.y1 + scale_nearest(output, look->height);
	}
	struct dmg_view view = {
		.box = turn_onto_buffer(output, box),
		.outset = scale_up(output, look->outset),
		.backdrop_radius = scale_up(output, look->backdrop_radius),
	};
	if (setting->opacity == 0 || dmg_box_is_empty(box)) {
		return view;
	}
	view.footprint = dmg_box_intersect(
		dmg_box_grow(view.box, view.outset), dmg_accumulator_bounds(output->damage));
	const pixman_box32_t clip = setting->clip;
	if (!dmg_box_equal(clip, DMG_BOX_EVERYWHERE)) {
		view.footprint = dmg_box_intersect(view.footprint,
			turn_onto_buffer(output, scale_edges(output, clip.x1, clip.y1, clip.x2, clip.y2)));
	}
	return view;
}

struct dmg_mapping dmg_view_mapping(
	const struct dmg_output *output, const struct dmg_look *look, const struct dmg_view *view) {
	// First upright, then with the output's reversals and its swap undone.
	struct dmg_orientation turn = dmg_orientation_from_transform(look->transform);
	const struct dmg_orientation undo = dmg_orientation_from_transform(output->transform);
	const int32_t width = (turn.swaps_axes ? look->buffer_height : look->buffer_width) * SUBPIXELS;
	const int32_t height = (turn.swaps_axes ? look->buffer_width : look->buffer_height) * SUBPIXELS;
	struct dmg_fixed_rect crop =
		look->crop.width != 0 ? look->crop : (struct dmg_fixed_rect){0, 0, width, height};
	crop.x = undo.reverses_x ? width - crop.x - crop.width : crop.x;
	crop.y = undo.reverses_y ? height - crop.y - crop.height : crop.y;
	turn.reverses_x ^= undo.reverses_x;
	turn.reverses_y ^= undo.reverses_y;
	if (undo.swaps_axes) {
		turn = (struct dmg_orientation){!turn.swaps_axes, turn.reverses_y, turn.reverses_x};
		crop = (struct dmg_fixed_rect){crop.y, crop.x, crop.height, crop.width};
	}
	return (struct dmg_mapping){
		.size = sizeof(struct dmg_mapping),
		.buffer_width = look->buffer_width,
		.buffer_height = look->buffer_height,
		.transform = dmg_orientation_to_transform(turn),
		.crop = crop,
		.scale_x = {(view->box.x2 - view->box.x1) * SUBPIXELS, crop.width},
		.scale_y = {(view->box.y2 - view->box.y1) * SUBPIXELS, crop.height},
		.x = view->box.x1,
		.y = view->box.y1,
		.filter = look->filter,
	};
}

size_t dmg_view_opaque(pixman_box32_t out[DMG_MAX_OPAQUE_BOXES], const struct dmg_output *output,
	const struct dmg_look *look, const struct dmg_view *view, const struct dmg_opaque *opaque) {
	if (look->setting.opacity != UINT8_MAX || (!opaque->is_whole && opaque->count == 0)) {
		return 0;
	}
	if (opaque->is_whole) {
		out[0] = dmg_box_intersect(view->box, view->footprint);
		return !dmg_box_is_empty(out[0]);
	}
	const struct dmg_mapping mapping = dmg_view_mapping(output, look, view);
	size_t count = 0;
	for (size_t i = 0; i < opaque->count; i++) {
		if (dmg_box_to_surface(&out[count], opaque->boxes[i], &mapping, DMG_ROUND_INWARD) ==
			DMG_OK) {
			out[count] = dmg_box_intersect(out[count], view->footprint);
			count += !dmg_box_is_empty(out[count]);
		}
	}
	return count;
}

void dmg_output_search(const struct dmg_output *output, pixman_box32_t box) {
	box = reverse(output,
		dmg_box_transpose_if(dmg_orientation_from_transform(output->transform).swaps_axes, box));
	if (output->scale != DMG_SCALE_ONE) {
		// Rounding a corner, a size and an outset can carry a leaf this far from its exact place.
		box = dmg_box_grow(box, 2);
		box = (pixman_box32_t){(int32_t)divide_down(box.x1 * DMG_SCALE_ONE, output->scale),
			(int32_t)divide_down(box.y1 * DMG_SCALE_ONE, output->scale),
			box.x2 * DMG_SCALE_ONE / output->scale + 1, box.y2 * DMG_SCALE_ONE / output->scale + 1};
	}
	dmg_grid_search(&output->scene->grid, dmg_layout_box_for_grid(box, output->x, output->y));
}

bool dmg_output_stack_leaf(
	struct dmg_output *output, const struct dmg_node *leaf, bool opaque_only) {
	struct dmg_piece_array *stack = &output->cull.stack;
	const struct dmg_view view = dmg_view_of(output, &leaf->shown);
	if (dmg_box_is_empty(view.footprint)) {
		return true;
	}
	if (!DMG_RESERVE(stack, stack->count + DMG_MAX_OPAQUE_BOXES + 1)) {
		return false;
	}
	pixman_box32_t opaque[DMG_MAX_OPAQUE_BOXES];
	const size_t count = dmg_view_opaque(opaque, output, &leaf->shown, &view, &leaf->shown_opaque);
	for (size_t i = 0; i < count; i++) {
		stack->items[stack->count++] = (struct dmg_piece){opaque[i], leaf->id, true};
	}
	if (!opaque_only && (count != 1 || !dmg_box_equal(opaque[0], view.footprint))) {
		stack->items[stack->count++] = (struct dmg_piece){view.footprint, leaf->id, false};
	}
	return true;
}

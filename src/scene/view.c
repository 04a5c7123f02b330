/* The life of a view, and what follows from where a leaf lies on it. */
#include "scene/view.h"

#include "base/box_list.h"
#include "region/transform.h"

bool dmg_view_init(struct dmg_view *view, struct dmg_scene *scene, struct dmg_accumulator *damage) {
	*view = (struct dmg_view){.scene = scene, .damage = damage, .scale = DMG_SCALE_ONE};
	dmg_list_init(&view->records);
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

void dmg_view_notify_damage(const struct dmg_view *view, bool had_damage) {
	if (view->listener.needs_frame != NULL && !had_damage &&
		!dmg_accumulator_is_empty(view->damage)) {
		view->listener.needs_frame(view->listener.data);
	}
}

void dmg_view_damage_all(struct dmg_view *view) {
	const bool had_damage = !dmg_accumulator_is_empty(view->damage);
	dmg_accumulator_add_all(view->damage);
	dmg_view_notify_damage(view, had_damage);
}

void dmg_view_invalidate(struct dmg_view *view) {
	view->bounds = DMG_BOX_EMPTY;
	dmg_view_damage_all(view);
}

void dmg_view_note_change(struct dmg_view *view, const struct dmg_node *leaf) {
	pixman_box32_t box = dmg_view_projection(view, leaf)->footprint;
	if (view->changed_count > DMG_MAX_CHANGED_BOXES || dmg_box_is_empty(box)) {
		return;
	}
	// A blur shows leaves that lie elsewhere.
	if (!dmg_list_empty(&view->scene->blurs)) {
		view->changed_count = DMG_MAX_CHANGED_BOXES + 1;
		return;
	}
	// Boxes that touch are joined, so a window and its borders become one.
	for (size_t i = view->changed_count; i-- > 0;) {
		if (dmg_box_overlaps(view->changed[i], dmg_box_grow(box, 1))) {
			box = dmg_box_union(view->changed[i], box);
			view->changed[i] = view->changed[--view->changed_count];
		}
	}
	if (view->changed_count++ < DMG_MAX_CHANGED_BOXES) {
		view->changed[view->changed_count - 1] = box;
	}
}

static struct dmg_mapping map_onto(const struct dmg_view *view, const struct dmg_node_state *state,
	const struct dmg_projection *projection) {
	// Compose the buffer's transform with the inverse of the output's.
	struct dmg_orientation orientation = dmg_orientation_from_transform(state->transform);
	const struct dmg_orientation output_orientation =
		dmg_orientation_from_transform(view->transform);
	const int32_t width =
		(orientation.swaps_axes ? state->buffer_height : state->buffer_width) * DMG_SUBPIXELS;
	const int32_t height =
		(orientation.swaps_axes ? state->buffer_width : state->buffer_height) * DMG_SUBPIXELS;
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
		.scale_x = {(projection->box.x2 - projection->box.x1) * DMG_SUBPIXELS, crop.width},
		.scale_y = {(projection->box.y2 - projection->box.y1) * DMG_SUBPIXELS, crop.height},
		.x = projection->box.x1,
		.y = projection->box.y1,
		.filter = state->filter,
	};
}

struct dmg_mapping dmg_view_mapping(const struct dmg_view *view, const struct dmg_node *leaf) {
	return map_onto(view, &leaf->current, dmg_view_projection(view, leaf));
}

pixman_box32_t dmg_view_box_of_leaf(
	const struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t box) {
	const struct dmg_node_state own_space = {
		.buffer_width = leaf->current.width, .buffer_height = leaf->current.height};
	const struct dmg_mapping mapping = map_onto(view, &own_space, dmg_view_projection(view, leaf));
	return dmg_box_to_surface(&box, box, &mapping, DMG_ROUND_NEAREST) == DMG_OK
		? box
		: (pixman_box32_t){0};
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

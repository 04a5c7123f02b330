/* Culls sprites and builds the draw lists. */
#include "backend/egl/painter/draw_list.h"

#include "base/box.h"

enum {
	/* Float vertices are too imprecise for a larger sprite, so its clipped bounds are drawn. */
	MAX_PRECISE_SIZE = 2048,
	/* With fewer than one sprite in this many visible, a spatial search beats a scan of all. */
	SPARSE_RATIO = 16,
};

void dmg_gl_lists_finish(struct dmg_gl_lists *lists) {
	for (size_t kind = 0; kind < DMG_GL_LIST_KINDS; kind++) {
		free(lists->by_kind[kind].array.items);
	}
	free(lists->sprites.items);
}

void dmg_gl_lists_trim(struct dmg_gl_lists *lists) {
	while (lists->sprites.count > 0 && !lists->sprites.items[lists->sprites.count - 1].is_visible) {
		lists->sprites.count--;
	}
	DMG_TRIM(&lists->sprites);
	if (!lists->is_whole_list_valid) {
		lists->by_kind[DMG_GL_WHOLE].array.count = 0;
	}
	DMG_TRIM(&lists->by_kind[DMG_GL_WHOLE].array);
	DMG_TRIM_SCRATCH(&lists->by_kind[DMG_GL_PARTIAL].array);
}

void dmg_gl_lists_invalidate(struct dmg_gl_lists *lists) {
	lists->screen = (pixman_box32_t){0};
}

/* The pixels whose centres lie in a quad's bounding box, or within the shader's error of it. */
static pixman_box32_t bounds_of(const struct dmg_quad *quad) {
	const int32_t slack = 2;
	const int32_t to_centre = 127;
	const int32_t left = quad->x + dmg_min(quad->across_x, 0) + dmg_min(quad->down_x, 0);
	const int32_t top = quad->y + dmg_min(quad->across_y, 0) + dmg_min(quad->down_y, 0);
	const int32_t right = quad->x + dmg_max(quad->across_x, 0) + dmg_max(quad->down_x, 0);
	const int32_t bottom = quad->y + dmg_max(quad->across_y, 0) + dmg_max(quad->down_y, 0);
	return (pixman_box32_t){(left + to_centre - slack) >> 8, (top + to_centre - slack) >> 8,
		(right + to_centre + slack) >> 8, (bottom + to_centre + slack) >> 8};
}

/* Whether a coordinate, in 1/256 pixel, is at least a pixel inside both edges of the screen. */
static bool is_interior(int32_t coordinate, int32_t size) {
	return coordinate >= 256 && coordinate < (size - 1) * 256;
}

/* Whether each component of both edges is within a quarter of MAX_PRECISE_SIZE. */
static bool has_short_edges(const struct dmg_quad *quad) {
	const uint32_t limit = MAX_PRECISE_SIZE / 4 * 256;
	return (((uint32_t)quad->across_x + limit) | ((uint32_t)quad->across_y + limit) |
			   ((uint32_t)quad->down_x + limit) | ((uint32_t)quad->down_y + limit)) < 2 * limit;
}

/*
 * Visibility must agree with the layer's spatial search, which builds the cached list. A sprite too
 * small to cover a pixel centre stays visible while on screen, so moving it keeps the list valid.
 */
static struct dmg_gl_sprite cull(const struct dmg_quad *quad, pixman_box32_t screen) {
	if ((quad->across_x | quad->across_y) == 0) {
		return (struct dmg_gl_sprite){0};
	}
	const bool is_inside = is_interior(quad->x, screen.x2) && is_interior(quad->y, screen.y2);
	bool is_oversize = false;
	// Most sprites need no bounds.
	if (!is_inside || !has_short_edges(quad)) {
		const pixman_box32_t bounds = bounds_of(quad);
		if (!is_inside && !dmg_box_overlaps(bounds, screen)) {
			return (struct dmg_gl_sprite){0};
		}
		is_oversize = dmg_max(bounds.x2 - bounds.x1, bounds.y2 - bounds.y1) > MAX_PRECISE_SIZE;
	}
	return (struct dmg_gl_sprite){
		.image = quad->image,
		.is_visible = true,
		.is_bilinear = quad->filter == DMG_FILTER_BILINEAR,
		.is_oversize = is_oversize,
	};
}

/* An oversize sprite's item holds its bounds, so any change to one invalidates it. */
static bool item_stays_valid(struct dmg_gl_sprite before, struct dmg_gl_sprite after) {
	return before.is_visible == after.is_visible && before.image == after.image &&
		before.is_bilinear == after.is_bilinear && !before.is_oversize && !after.is_oversize;
}

/* Adds culled sprites until there are `count`. */
static bool extend_sprites(struct dmg_gl_lists *lists, size_t count) {
	if (!DMG_RESERVE(&lists->sprites, count)) {
		return false;
	}
	while (lists->sprites.count < count) {
		lists->sprites.items[lists->sprites.count++] = (struct dmg_gl_sprite){0};
	}
	return true;
}

bool dmg_gl_lists_update(struct dmg_gl_lists *lists, const struct dmg_gl_frame *frame) {
	const struct dmg_layer_reading *reading = frame->reading;
	// The layer may have dropped its last slots.
	while (lists->sprites.count > reading->quad_count) {
		if (lists->sprites.items[--lists->sprites.count].is_visible) {
			lists->visible_count--;
			lists->is_whole_list_valid = false;
		}
	}
	const bool is_new_screen = !dmg_box_equal(frame->screen, lists->screen);
	lists->screen = frame->screen;
	const size_t count = is_new_screen ? reading->quad_count : reading->changed.count;
	bool is_valid = !is_new_screen && !reading->order_changed;
	for (size_t i = 0; i < count; i++) {
		const size_t slot = is_new_screen ? i : reading->changed.items[i];
		const struct dmg_gl_sprite sprite = cull(&reading->quads[slot], frame->screen);
		if (slot >= lists->sprites.count) {
			if (!sprite.is_visible) {
				continue;
			}
			if (!extend_sprites(lists, slot + 1)) {
				return false;
			}
		}
		struct dmg_gl_sprite *const known = &lists->sprites.items[slot];
		is_valid = is_valid && item_stays_valid(*known, sprite);
		lists->visible_count += (size_t)sprite.is_visible - (size_t)known->is_visible;
		*known = sprite;
	}
	lists->is_whole_list_valid &= is_valid;
	return true;
}

/* Appends the parts of these sprites that are inside `box`. */
static enum dmg_status add_items(const struct dmg_gl_lists *lists, struct dmg_gl_list *list,
	const struct dmg_quad *quads, struct dmg_slots slots, pixman_box32_t box) {
	if (!DMG_RESERVE(&list->array, list->array.count + slots.count)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const bool is_screen = dmg_box_equal(box, lists->screen);
	for (size_t i = 0; i < slots.count; i++) {
		const uint32_t slot = slots.items[i];
		if (slot >= lists->sprites.count || !lists->sprites.items[slot].is_visible) {
			continue;
		}
		const struct dmg_gl_sprite sprite = lists->sprites.items[slot];
		struct dmg_gl_item item = {.slot = slot};
		if (!is_screen || sprite.is_oversize) {
			const pixman_box32_t bounds = bounds_of(&quads[slot]);
			const pixman_box32_t part = dmg_box_intersect(bounds, box);
			if (dmg_box_is_empty(part)) {
				continue;
			}
			if (!dmg_box_equal(part, bounds) || sprite.is_oversize) {
				item.box_start = dmg_gl_pair(part.x1, part.y1);
				item.box_end = dmg_gl_pair(part.x2, part.y2);
			}
		}
		list->array.items[list->array.count++] = item;
		list->has_bilinear |= sprite.is_bilinear;
	}
	return DMG_OK;
}

/* The boxes are disjoint, so z-order only matters within each. */
static enum dmg_status add_boxes(const struct dmg_gl_lists *lists, struct dmg_gl_list *list,
	struct dmg_layer_reader *reader, const struct dmg_quad *quads, struct dmg_boxes boxes) {
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		struct dmg_slots slots;
		status = dmg_layer_reader_search(reader, (struct dmg_boxes){&boxes.items[i], 1}, &slots);
		status = status == DMG_OK ? add_items(lists, list, quads, slots, boxes.items[i]) : status;
	}
	return status;
}

enum dmg_status dmg_gl_lists_build(struct dmg_gl_lists *lists, struct dmg_layer_reader *reader,
	const struct dmg_gl_frame *frame, struct dmg_gl_list **out) {
	const bool is_whole = dmg_boxes_area(frame->clip) == dmg_box_area(frame->screen);
	const enum dmg_gl_list_kind kind = is_whole ? DMG_GL_WHOLE : DMG_GL_PARTIAL;
	struct dmg_gl_list *list = *out = &lists->by_kind[kind];
	if (is_whole && lists->is_whole_list_valid) {
		return DMG_OK;
	}
	list->kind = kind;
	list->array.count = 0;
	list->has_bilinear = false;
	const struct dmg_layer_reading *reading = frame->reading;
	if (!is_whole) {
		return add_boxes(lists, list, reader, reading->quads, frame->clip);
	}
	const enum dmg_status status = lists->visible_count * SPARSE_RATIO < reading->order.count
		? add_boxes(lists, list, reader, reading->quads, (struct dmg_boxes){&frame->screen, 1})
		: add_items(lists, list, reading->quads, reading->order, frame->screen);
	lists->is_whole_list_valid = status == DMG_OK;
	return status;
}

/* Node properties. Setters only record the value and mark the node dirty; update.c adds damage. */
#include "scene/node.h"

#include <math.h>

#include "base/box_list.h"
#include "region/transform.h"
#include "scene/tree.h"

enum dmg_status dmg_leaf_create(struct dmg_node *parent, enum dmg_node_kind kind, int32_t width,
	int32_t height, struct dmg_node **out) {
	enum dmg_status status = dmg_node_check_parent(parent, out);
	if (status == DMG_OK) {
		status = dmg_size_check(width, height);
	}
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_node *node = dmg_node_add(parent, kind);
	if (node == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = node;
	return dmg_node_resize(node, width, height);
}

enum dmg_status dmg_node_create_color(struct dmg_node *parent, int32_t width, int32_t height,
	pixman_color_t color, struct dmg_node **out) {
	const enum dmg_status status = dmg_leaf_create(parent, DMG_NODE_COLOR, width, height, out);
	return status == DMG_OK ? dmg_node_set_color(*out, color) : status;
}

enum dmg_status dmg_node_create_drawn(struct dmg_node *parent, int32_t width, int32_t height,
	dmg_draw_function draw, struct dmg_node **out) {
	const enum dmg_status status = dmg_leaf_create(parent, DMG_NODE_DRAWN, width, height, out);
	if (status == DMG_OK) {
		(*out)->draw = draw;
	}
	return status;
}

void dmg_node_set_data(struct dmg_node *node, void *data) {
	node->data = data;
}

void *dmg_node_data(const struct dmg_node *node) {
	return node->data;
}

static void move(struct dmg_node *node, int64_t x, int64_t y) {
	const int32_t whole_x = (int32_t)(x >> DMG_FIXED_SHIFT),
				  whole_y = (int32_t)(y >> DMG_FIXED_SHIFT);
	if (node->x != whole_x || node->y != whole_y || node->fraction_x != (uint16_t)x ||
		node->fraction_y != (uint16_t)y) {
		node->x = whole_x;
		node->y = whole_y;
		node->fraction_x = (uint16_t)x;
		node->fraction_y = (uint16_t)y;
		dmg_node_mark_dirty(node);
	}
}

void dmg_node_move(struct dmg_node *node, int32_t x, int32_t y) {
	move(node, (int64_t)x * DMG_FIXED_ONE, (int64_t)y * DMG_FIXED_ONE);
}

enum dmg_status dmg_node_move_fractional(struct dmg_node *node, double x, double y) {
	if (!(x >= INT32_MIN && x <= INT32_MAX && y >= INT32_MIN && y <= INT32_MAX)) {
		return DMG_ERROR_INVALID;
	}
	move(node, llround(x * DMG_FIXED_ONE), llround(y * DMG_FIXED_ONE));
	return DMG_OK;
}

enum dmg_status dmg_node_resize(struct dmg_node *node, int32_t width, int32_t height) {
	const enum dmg_status status =
		dmg_node_is_leaf(node) ? dmg_size_check(width, height) : DMG_ERROR_INVALID;
	if (status != DMG_OK || (node->pending.width == width && node->pending.height == height)) {
		return status;
	}
	node->pending.width = width;
	node->pending.height = height;
	if (node->kind == DMG_NODE_BUFFER) {
		node->is_source_changed = true;
	} else {
		node->pending.buffer_width = width;
		node->pending.buffer_height = height;
	}
	dmg_node_mark_dirty(node);
	return DMG_OK;
}

void dmg_node_set_visible(struct dmg_node *node, bool visible) {
	if (node->is_visible != visible) {
		node->is_visible = visible;
		dmg_node_mark_dirty(node);
	}
}

void dmg_node_set_clip(struct dmg_node *node, const pixman_box32_t *clip) {
	const pixman_box32_t box = clip != NULL ? *clip : DMG_BOX_EVERYWHERE;
	if (!dmg_box_equal(node->clip, box)) {
		node->clip = box;
		dmg_node_mark_dirty(node);
	}
}

void dmg_node_set_opacity(struct dmg_node *node, uint8_t opacity) {
	if (node->opacity != opacity) {
		node->opacity = opacity;
		dmg_node_mark_dirty(node);
	}
}

static void mark_content_changed(struct dmg_node *leaf) {
	leaf->is_content_changed = true;
	dmg_node_mark_dirty(leaf);
}

enum dmg_status dmg_node_set_color(struct dmg_node *node, pixman_color_t color) {
	if (node->kind != DMG_NODE_COLOR) {
		return DMG_ERROR_INVALID;
	}
	if (memcmp(&node->pending.color, &color, sizeof(color)) == 0) {
		return DMG_OK;
	}
	node->pending.color = color;
	node->pending_opaque.is_whole = color.alpha == UINT16_MAX;
	mark_content_changed(node);
	return DMG_OK;
}

enum dmg_status dmg_node_set_placement(struct dmg_node *node, enum dmg_placement placement) {
	if ((node->kind == DMG_NODE_GROUP && placement == DMG_PLACE_SIZE) ||
		(unsigned)placement > DMG_PLACE_IN_GROUP) {
		return DMG_ERROR_INVALID;
	}
	if (node->placement != placement) {
		node->placement = placement;
		dmg_node_mark_dirty(node);
	}
	return DMG_OK;
}

enum dmg_status dmg_node_set_filter(struct dmg_node *node, enum dmg_filter filter) {
	if ((node->kind != DMG_NODE_SURFACE && node->kind != DMG_NODE_BUFFER) ||
		!dmg_filter_is_valid(filter)) {
		return DMG_ERROR_INVALID;
	}
	if (node->filter != filter) {
		node->filter = filter;
		dmg_node_mark_dirty(node);
	}
	return DMG_OK;
}

enum dmg_status dmg_node_set_opaque_region(struct dmg_node *node, const pixman_region32_t *region) {
	if (node->kind != DMG_NODE_DRAWN && node->kind != DMG_NODE_BUFFER) {
		return DMG_ERROR_INVALID;
	}
	node->is_source_changed = node->kind == DMG_NODE_BUFFER;
	struct dmg_opaque_region *opaque =
		node->kind == DMG_NODE_BUFFER ? &node->source->opaque : &node->pending_opaque;
	opaque->count = (uint32_t)dmg_keep_largest_boxes(opaque->boxes, DMG_MAX_OPAQUE_BOXES, region);
	mark_content_changed(node);
	return DMG_OK;
}

size_t dmg_keep_largest_boxes(
	pixman_box32_t *out, size_t capacity, const pixman_region32_t *region) {
	struct dmg_largest_boxes largest = {.items = out, .capacity = capacity};
	const struct dmg_boxes boxes =
		region != NULL ? dmg_boxes_from_region(region) : (struct dmg_boxes){0};
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_largest_boxes_add(&largest,
			dmg_box_intersect(boxes.items[i], (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE}));
	}
	return largest.count;
}

void dmg_leaf_set_opaque(
	struct dmg_node *leaf, bool is_whole, struct dmg_boxes boxes, struct dmg_mapping mapping) {
	leaf->is_source_changed = false;
	leaf->is_content_changed = true;
	// The filter margin depends on the output, so dmg_view_opaque() subtracts it.
	mapping.filter = DMG_FILTER_NEAREST;
	struct dmg_largest_boxes largest = {
		.items = leaf->pending_opaque.boxes, .capacity = DMG_MAX_OPAQUE_BOXES};
	for (size_t i = 0; !is_whole && i < boxes.count; i++) {
		pixman_box32_t box;
		if (dmg_box_to_buffer(&box, boxes.items[i], &mapping, DMG_ROUND_INWARD) == DMG_OK) {
			dmg_largest_boxes_add(&largest, box);
		}
	}
	leaf->pending_opaque.is_whole = is_whole;
	leaf->pending_opaque.count = (uint32_t)largest.count;
}

void dmg_leaf_damage(struct dmg_node *leaf, int32_t width, int32_t height, struct dmg_boxes boxes) {
	leaf->damage_serial = ++leaf->scene->damage_serial;
	if (dmg_list_empty(&leaf->damaged_link)) {
		dmg_list_insert(&leaf->scene->damaged, &leaf->damaged_link);
	}
	mark_content_changed(leaf);
	// Damage recorded at another size may have been clipped away.
	leaf->damage.is_whole |= boxes.count > 0 &&
		(width != leaf->current.buffer_width || height != leaf->current.buffer_height);
	dmg_leaf_damage_add(&leaf->damage, width, height, boxes);
}

enum dmg_status dmg_node_damage(struct dmg_node *node, const pixman_box32_t *box) {
	if (node->kind != DMG_NODE_DRAWN) {
		return DMG_ERROR_INVALID;
	}
	if (box != NULL && dmg_box_is_empty(*box)) {
		return DMG_OK;
	}
	const pixman_box32_t whole = {0, 0, node->pending.width, node->pending.height};
	// Content space excludes the outset. Damage all content, which the update grows by the outset.
	const bool is_in_outset =
		box != NULL && node->pending.outset > 0 && !dmg_box_contains(whole, *box);
	dmg_leaf_damage(node, whole.x2, whole.y2,
		(struct dmg_boxes){box == NULL || is_in_outset ? &whole : box, 1});
	return DMG_OK;
}

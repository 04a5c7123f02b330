/* Node properties. Setters only record the value and mark the node dirty; update.c adds damage. */
#include "scene/node.h"
#include "region/transform.h"

#include "base/box_list.h"
#include "scene/tree.h"

static enum dmg_status create_leaf(struct dmg_node *parent, enum dmg_node_kind kind, int32_t width,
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
	const enum dmg_status status = create_leaf(parent, DMG_NODE_COLOR, width, height, out);
	return status == DMG_OK ? dmg_node_set_color(*out, color) : status;
}

enum dmg_status dmg_node_create_drawn(struct dmg_node *parent, int32_t width, int32_t height,
	dmg_draw_function draw, struct dmg_node **out) {
	const enum dmg_status status = create_leaf(parent, DMG_NODE_DRAWN, width, height, out);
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

void dmg_node_move(struct dmg_node *node, int32_t x, int32_t y) {
	if (node->x != x || node->y != y) {
		node->x = x;
		node->y = y;
		dmg_node_mark_dirty(node);
	}
}

enum dmg_status dmg_node_resize(struct dmg_node *node, int32_t width, int32_t height) {
	const enum dmg_status status =
		dmg_node_is_leaf(node) ? dmg_size_check(width, height) : DMG_ERROR_INVALID;
	if (status == DMG_OK) {
		node->pending.width = node->pending.buffer_width = width;
		node->pending.height = node->pending.buffer_height = height;
		dmg_node_mark_dirty(node);
	}
	return status;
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
	node->pending.color = color;
	node->pending_opaque.is_whole = color.alpha == UINT16_MAX;
	mark_content_changed(node);
	return DMG_OK;
}

enum dmg_status dmg_node_set_placement(struct dmg_node *node, enum dmg_placement placement) {
	if (node->kind == DMG_NODE_GROUP || (unsigned)placement > DMG_PLACE_SIZE) {
		return DMG_ERROR_INVALID;
	}
	node->placement = placement;
	dmg_node_mark_dirty(node);
	return DMG_OK;
}

enum dmg_status dmg_node_set_filter(struct dmg_node *node, enum dmg_filter filter) {
	if (node->kind != DMG_NODE_SURFACE || !dmg_filter_is_valid(filter)) {
		return DMG_ERROR_INVALID;
	}
	node->filter = filter;
	dmg_node_mark_dirty(node);
	return DMG_OK;
}

enum dmg_status dmg_node_set_opaque_region(struct dmg_node *node, const pixman_region32_t *region) {
	if (node->kind != DMG_NODE_DRAWN) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_largest_boxes largest = {
		.items = node->pending_opaque.boxes, .capacity = DMG_MAX_OPAQUE_BOXES};
	const struct dmg_boxes boxes =
		region != NULL ? dmg_boxes_from_region(region) : (struct dmg_boxes){0};
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_largest_boxes_add(&largest,
			dmg_box_intersect(boxes.items[i], (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE}));
	}
	node->pending_opaque.count = (uint32_t)largest.count;
	mark_content_changed(node);
	return DMG_OK;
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

/* Returns the pending state that holds a node's effects and marks it dirty, or NULL on error. */
static struct dmg_node_state *edit_effects(
	struct dmg_node *node, int32_t distance, enum dmg_status *status) {
	*status = node->kind == DMG_NODE_GROUP ? DMG_ERROR_INVALID : dmg_size_check(distance, distance);
	if (*status != DMG_OK) {
		return NULL;
	}
	struct dmg_node *leaf = node->kind == DMG_NODE_SURFACE ? node->content : node;
	dmg_node_mark_dirty(leaf);
	return &leaf->pending;
}

enum dmg_status dmg_node_set_outset(struct dmg_node *node, int32_t outset) {
	enum dmg_status status;
	struct dmg_node_state *state = edit_effects(node, outset, &status);
	if (state != NULL) {
		state->outset = outset;
	}
	return status;
}

enum dmg_status dmg_node_set_backdrop_radius(struct dmg_node *node, int32_t radius) {
	enum dmg_status status;
	struct dmg_node_state *state = edit_effects(node, radius, &status);
	if (state != NULL) {
		state->backdrop_radius = radius;
	}
	return status;
}

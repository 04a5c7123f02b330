/* The setters of a node's effects. Like the others, they only record the value. */
#include <math.h>

#include "base/box_list.h"
#include "region/transform.h"
#include "scene/node.h"
#include "scene/tree.h"

enum {
	/* Two backdrop regions with more boxes together are taken to differ all over. */
	MAX_COMPARED_BOXES = 8
};

enum dmg_status dmg_node_set_scale(struct dmg_node *node, double scale, enum dmg_filter filter) {
	if (!(scale >= 0 && scale <= DMG_MAX_NODE_SCALE) || !dmg_filter_is_valid(filter)) {
		return DMG_ERROR_INVALID;
	}
	const uint32_t fixed = (uint32_t)lround(scale * DMG_FIXED_ONE);
	if (node->scale != fixed || node->scale_filter != filter) {
		node->scale = fixed;
		node->scale_filter = filter;
		dmg_node_mark_dirty(node);
	}
	return DMG_OK;
}

enum dmg_status dmg_node_set_group_opacity(struct dmg_node *node, uint8_t opacity) {
	if (node->group_opacity == opacity) {
		return DMG_OK;
	}
	if (!dmg_node_add_mask(node)) {
		return DMG_ERROR_NO_MEMORY;
	}
	node->group_opacity = opacity;
	dmg_node_mark_dirty(node);
	return DMG_OK;
}

enum dmg_status dmg_node_set_corner_radius(struct dmg_node *node, int32_t radius) {
	const enum dmg_status status = dmg_size_check(radius, radius);
	if (status != DMG_OK || node->corner_radius == radius) {
		return status;
	}
	if (!dmg_node_add_mask(node)) {
		return DMG_ERROR_NO_MEMORY;
	}
	node->corner_radius = radius;
	dmg_node_mark_dirty(node);
	return DMG_OK;
}

/* Sets a member of the leaf's pending state. */
static enum dmg_status set_distance(struct dmg_node *leaf, int32_t *member, int32_t distance) {
	const enum dmg_status status =
		leaf->kind == DMG_NODE_GROUP ? DMG_ERROR_INVALID : dmg_size_check(distance, distance);
	if (status == DMG_OK && *member != distance) {
		*member = distance;
		dmg_node_mark_dirty(leaf);
	}
	return status;
}

enum dmg_status dmg_node_set_outset(struct dmg_node *node, int32_t outset) {
	struct dmg_node *leaf = dmg_node_leaf(node);
	return set_distance(leaf, &leaf->pending.outset, outset);
}

enum dmg_status dmg_node_set_backdrop_radius(struct dmg_node *node, int32_t radius) {
	struct dmg_node *leaf = dmg_node_leaf(node);
	return set_distance(leaf, &leaf->pending.backdrop_radius, radius);
}

static void add_backdrop_change(void *data, pixman_box32_t box) {
	struct dmg_node *leaf = data;
	leaf->backdrop_change =
		dmg_box_is_empty(leaf->backdrop_change) ? box : dmg_box_union(leaf->backdrop_change, box);
	leaf->is_content_changed = true;
	dmg_node_mark_dirty(leaf);
}

static void note_backdrop_change(
	struct dmg_node *leaf, struct dmg_boxes old, struct dmg_boxes new) {
	if (old.count + new.count <= MAX_COMPARED_BOXES) {
		dmg_boxes_visit_xor(old, new, add_backdrop_change, leaf);
	} else if (old.count != new.count ||
		memcmp(old.items, new.items, old.count * sizeof(*old.items)) != 0) {
		add_backdrop_change(leaf, dmg_box_union(dmg_boxes_extents(old), dmg_boxes_extents(new)));
	}
}

enum dmg_status dmg_node_set_backdrop_region(
	struct dmg_node *node, const pixman_region32_t *region) {
	if (node->kind == DMG_NODE_GROUP) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_node *leaf = dmg_node_leaf(node);
	struct dmg_backdrop_region *kept = leaf->backdrop_region;
	const pixman_box32_t whole = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE};
	const struct dmg_boxes old =
		kept != NULL ? (struct dmg_boxes){kept->boxes, kept->count} : (struct dmg_boxes){&whole, 1};
	if (region == NULL) {
		note_backdrop_change(leaf, old, (struct dmg_boxes){&whole, 1});
		free(kept);
		leaf->backdrop_region = NULL;
		return DMG_OK;
	}
	if (kept == NULL && (kept = malloc(sizeof(*kept))) == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	pixman_box32_t boxes[DMG_MAX_BACKDROP_BOXES];
	const struct dmg_boxes new = {
		boxes, dmg_keep_largest_boxes(boxes, DMG_MAX_BACKDROP_BOXES, region)};
	note_backdrop_change(leaf, old, new);
	kept->count = new.count;
	kept->extents = dmg_boxes_extents(new);
	memcpy(kept->boxes, boxes, new.count * sizeof(*boxes));
	leaf->backdrop_region = kept;
	return DMG_OK;
}

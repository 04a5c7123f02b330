/*
 * Turns pending state into damage, in two passes. A changed leaf's old area is spread through the
 * scene before the changes are applied, and its new area afterwards. A pixel that neither pass
 * reaches has not changed.
 */
#include "scene/update.h"

#include "base/box_list.h"
#include "scene/leaf_table.h"
#include "scene/spread.h"
#include "scene/surface_node.h"
#include "scene/tree.h"
#include "scene/z_order.h"

static const struct dmg_inherited_state root_defaults = {
	.clip = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, .opacity = UINT8_MAX};

static void update_inherited_state(struct dmg_node *node) {
	const struct dmg_node *parent = node->parent;
	struct dmg_inherited_state inherited =
		parent != NULL ? parent->pending.inherited : root_defaults;
	const bool is_part_of_surface = parent != NULL && parent->kind == DMG_NODE_SURFACE;
	if (node->kind == DMG_NODE_SURFACE && node->is_surface_changed) {
		dmg_surface_node_read(node);
	}
	const bool is_visible =
		node->is_visible && (node->kind != DMG_NODE_SURFACE || node->has_buffer);
	inherited.x += node->x;
	inherited.y += node->y;
	inherited.opacity = is_visible ? (inherited.opacity * node->opacity + 127) / UINT8_MAX : 0;
	inherited.placement = is_part_of_surface ? inherited.placement : node->placement;
	if (!dmg_box_equal(node->clip, DMG_BOX_EVERYWHERE)) {
		inherited.clip = dmg_box_intersect(
			inherited.clip, dmg_box_translate(node->clip, inherited.x, inherited.y));
	}
	node->pending.inherited = inherited;
	node->pending.filter = is_part_of_surface ? parent->pending.filter : node->filter;
}

/* The leaves that an update looks at, linked by next_changed. */
struct changes {
	struct dmg_node *first;
	size_t count;
};

static bool is_rounding_changed(const struct dmg_node *leaf) {
	struct dmg_list *const views = &leaf->scene->views;
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		if (dmg_view_rounding_changed(dmg_view_from_link(link), leaf)) {
			return true;
		}
	}
	return false;
}

/* Recomputes the pending state of a subtree, and adds its leaves to the changes. */
static void collect_subtree(struct dmg_node *node, bool is_restacked, struct changes *changes) {
	node->visit_serial = node->scene->update_serial;
	is_restacked |= node->is_restacked;
	update_inherited_state(node);
	if (!dmg_node_is_leaf(node)) {
		for (struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
			collect_subtree(child, is_restacked, changes);
		}
		return;
	}
	if (node->is_surface_changed && node->pending.inherited.opacity != 0) {
		dmg_content_read_surface(node);
	}
	node->is_state_changed = is_restacked ||
		memcmp(&node->pending, &node->current, sizeof(node->pending)) != 0 ||
		is_rounding_changed(node);
	node->scene->blurs_are_unsorted |= is_restacked && node->pending.backdrop_radius > 0;
	node->next_changed = changes->first;
	changes->first = node;
	changes->count++;
}

static struct dmg_node *dirty_node(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_node, dirty_link);
}

static struct changes collect_changes(struct dmg_scene *scene) {
	struct changes changes = {0};
	scene->update_serial++;
	for (struct dmg_list *link = scene->dirty.next; link != &scene->dirty; link = link->next) {
		struct dmg_node *top = dirty_node(link);
		if (top->visit_serial == scene->update_serial) {
			continue;
		}
		for (struct dmg_node *ancestor = top->parent; ancestor != NULL;
			 ancestor = ancestor->parent) {
			top = dmg_list_empty(&ancestor->dirty_link) ? top : ancestor;
		}
		collect_subtree(top, false, &changes);
	}
	return changes;
}

struct damage_target {
	struct dmg_spreader *spreader;
	const struct dmg_node *leaf;
};

static void damage_switched_box(void *data, pixman_box32_t box) {
	const struct damage_target *target = data;
	dmg_view_note_change(target->spreader->view, target->leaf);
	dmg_spread_box(target->spreader, target->leaf, box);
}

/* Opaque pixels are copied and others blended, so a pixel that switches may change colour. */
static void damage_opaque_change(struct dmg_spreader *spreader, const struct dmg_node *leaf) {
	pixman_box32_t before[DMG_MAX_OPAQUE_BOXES], after[DMG_MAX_OPAQUE_BOXES];
	const size_t before_count =
		dmg_view_opaque(before, spreader->view, leaf, &leaf->current_opaque);
	const size_t after_count = dmg_view_opaque(after, spreader->view, leaf, &leaf->pending_opaque);
	struct damage_target target = {spreader, leaf};
	dmg_boxes_visit_xor((struct dmg_boxes){before, before_count},
		(struct dmg_boxes){after, after_count}, damage_switched_box, &target);
}

static void damage_footprint(struct dmg_spreader *spreader, const struct dmg_node *leaf) {
	dmg_spread_box(spreader, leaf, dmg_view_projection(spreader->view, leaf)->footprint);
}

/* For a leaf that appears, disappears or changes state. */
static void damage_state_change(struct dmg_spreader *spreader, const struct dmg_node *leaf) {
	dmg_view_note_change(spreader->view, leaf);
	damage_footprint(spreader, leaf);
}

static void damage_leaf_before(struct dmg_spreader *spreader, struct dmg_node *leaf) {
	if (dmg_box_is_empty(dmg_view_projection(spreader->view, leaf)->footprint)) {
		return;
	}
	if (leaf->is_state_changed) {
		damage_state_change(spreader, leaf);
	} else if (leaf->is_content_changed) {
		if (leaf->damage.is_whole) {
			damage_footprint(spreader, leaf);
		} else {
			dmg_spread_content(spreader, leaf);
		}
		damage_opaque_change(spreader, leaf);
	}
}

/* The first pass, while the old state is still current. */
static void damage_before(struct dmg_view *view, const struct changes *changes) {
	struct dmg_list *const destroyed = &view->scene->destroyed;
	struct dmg_spreader spreader = dmg_spreader_begin(view, changes->count);
	for (struct dmg_list *link = destroyed->next; link != destroyed; link = link->next) {
		damage_state_change(&spreader, dmg_node_from_sibling_link(link));
	}
	for (struct dmg_node *leaf = changes->first; leaf != NULL; leaf = leaf->next_changed) {
		damage_leaf_before(&spreader, leaf);
	}
	dmg_spreader_end(&spreader);
}

/* The second pass. */
static void damage_after(struct dmg_view *view, const struct changes *changes) {
	for (const struct dmg_node *leaf = changes->first; leaf != NULL; leaf = leaf->next_changed) {
		if (leaf->is_state_changed) {
			dmg_view_project(view, leaf);
		}
	}
	struct dmg_spreader spreader = dmg_spreader_begin(view, changes->count);
	for (const struct dmg_node *leaf = changes->first; leaf != NULL; leaf = leaf->next_changed) {
		if (leaf->is_state_changed) {
			damage_state_change(&spreader, leaf);
		}
	}
	dmg_spreader_end(&spreader);
}

/* Makes a leaf's pending state current. */
static void apply_leaf_state(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	if (leaf->is_content_changed) {
		leaf->is_content_changed = false;
		leaf->current_opaque = leaf->pending_opaque;
		dmg_leaf_damage_clear(&leaf->damage);
	}
	if (!leaf->is_state_changed) {
		return;
	}
	leaf->current = leaf->pending;
	const struct dmg_node_state *state = &leaf->current;
	dmg_leaf_table_place(leaf);
	if (state->inherited.opacity != 0 && state->backdrop_radius > 0) {
		scene->blurs_are_unsorted |= dmg_list_empty(&leaf->blur_link);
	} else {
		dmg_list_remove(&leaf->blur_link);
	}
}

/* Moves the subtree's blurs to the end of the scene's list, from the bottom up. */
static void list_blurs(struct dmg_node *node) {
	if (node->current.inherited.opacity != 0 && node->current.backdrop_radius > 0) {
		dmg_list_remove(&node->blur_link);
		dmg_list_insert(node->scene->blurs.previous, &node->blur_link);
	}
	for (struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		list_blurs(child);
	}
}

static void apply_changes(struct dmg_scene *scene, struct dmg_node *changed) {
	for (struct dmg_list *link = scene->destroyed.next; link != &scene->destroyed;) {
		struct dmg_node *leaf = dmg_node_from_sibling_link(link);
		link = link->next;
		dmg_grid_put(&scene->grid, leaf->id, (pixman_box32_t){0});
		dmg_list_remove(&leaf->blur_link);
		dmg_node_free(leaf);
	}
	dmg_list_init(&scene->destroyed);
	while (!dmg_list_empty(&scene->dirty)) {
		struct dmg_node *node = dirty_node(scene->dirty.next);
		dmg_list_remove(&node->dirty_link);
		if (node->is_restacked) {
			dmg_z_order_update(node);
		}
	}
	for (struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
		apply_leaf_state(leaf);
	}
	if (scene->blurs_are_unsorted) {
		scene->blurs_are_unsorted = false;
		list_blurs(scene->root);
	}
}

static void damage_changes(struct dmg_scene *scene) {
	struct dmg_list *const views = &scene->views;
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		dmg_view_refresh(dmg_view_from_link(link));
	}
	const struct changes changes = collect_changes(scene);
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		damage_before(dmg_view_from_link(link), &changes);
	}
	apply_changes(scene, changes.first);
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		damage_after(dmg_view_from_link(link), &changes);
	}
}

enum dmg_status dmg_view_update(struct dmg_view *view) {
	struct dmg_scene *scene = view->scene;
	const enum dmg_status status = dmg_scene_sync_subsurfaces(scene);
	if (!dmg_list_empty(&scene->dirty) || !dmg_list_empty(&scene->destroyed)) {
		damage_changes(scene);
	} else {
		dmg_view_refresh(view);
	}
	return status;
}

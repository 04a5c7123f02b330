/*
 * Turns pending state into damage, in two passes. A changed leaf's old area is spread through the
 * scene before the changes are applied, and its new area afterwards. A pixel that neither pass
 * reaches has not changed.
 */
#include "scene/update.h"

#include "base/box_list.h"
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
	bool is_visible = node->is_visible;
	if (node->kind == DMG_NODE_SURFACE) {
		const struct dmg_surface_state *state =
			node->surface != NULL ? dmg_surface_current(node->surface) : NULL;
		is_visible = is_visible && state != NULL && state->has_buffer;
		if (is_visible && is_part_of_surface) {
			node->x = state->x;
			node->y = state->y;
		}
	}
	inherited.x += node->x;
	inherited.y += node->y;
	inherited.opacity = is_visible ? (inherited.opacity * node->opacity + 127) / UINT8_MAX : 0;
	inherited.placement = is_part_of_surface ? inherited.placement : node->placement;
	if (!dmg_box_equal(node->clip, DMG_BOX_EVERYWHERE)) {
		inherited.clip = dmg_box_intersect(
			inherited.clip, dmg_box_translate(node->clip, inherited.x, inherited.y));
	}
	node->pending.inherited = inherited;
}

/* Recomputes the pending state of a subtree, and prepends its leaves to the list `changed`. */
static void collect_subtree(struct dmg_node *node, bool is_restacked, struct dmg_node **changed) {
	node->visit_serial = node->scene->update_serial;
	is_restacked |= node->is_restacked;
	update_inherited_state(node);
	if (!dmg_node_is_leaf(node)) {
		for (struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
			collect_subtree(child, is_restacked, changed);
		}
		return;
	}
	if (node->kind == DMG_NODE_CONTENT && node->pending.inherited.opacity != 0) {
		dmg_content_read_surface(node);
	}
	node->is_state_changed =
		is_restacked || memcmp(&node->pending, &node->current, sizeof(node->pending)) != 0;
	node->next_changed = *changed;
	*changed = node;
}

static struct dmg_node *dirty_node(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_node, dirty_link);
}

static struct dmg_node *collect_changed_leaves(struct dmg_scene *scene) {
	struct dmg_node *changed = NULL;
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
		collect_subtree(top, false, &changed);
	}
	return changed;
}

static void damage_box(struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t box) {
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (dmg_spread_damage(view, box, leaf->z_first)) {
		dmg_accumulator_add_boxes(
			view->damage, (struct dmg_boxes){view->spread.items, view->spread.count});
	} else {
		dmg_accumulator_add_all(view->damage);
	}
}

static void damage_footprint(struct dmg_view *view, const struct dmg_node *leaf) {
	damage_box(view, leaf, dmg_view_project(view, &leaf->current).footprint);
}

static void damage_content(
	struct dmg_view *view, const struct dmg_node *leaf, const struct dmg_projection *projection) {
	const struct dmg_mapping mapping = dmg_view_mapping(view, &leaf->current, projection);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(leaf->damage);
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box = projection->box;
		dmg_box_to_surface(&box, boxes.items[i], &mapping, DMG_ROUND_OUTWARD);
		if (!dmg_box_is_empty(box)) {
			damage_box(view, leaf,
				dmg_box_intersect(dmg_box_grow(box, projection->outset), projection->footprint));
		}
	}
}

struct damage_target {
	struct dmg_view *view;
	const struct dmg_node *leaf;
};

static void damage_visited_box(void *data, pixman_box32_t box) {
	const struct damage_target *target = data;
	damage_box(target->view, target->leaf, box);
}

/* Opaque pixels are copied and others blended, so a pixel that switches may change colour. */
static void damage_opaque_change(
	struct dmg_view *view, const struct dmg_node *leaf, const struct dmg_projection *projection) {
	pixman_box32_t before[DMG_MAX_OPAQUE_BOXES], after[DMG_MAX_OPAQUE_BOXES];
	const size_t before_count =
		dmg_view_opaque(before, view, &leaf->current, projection, &leaf->current_opaque);
	const size_t after_count =
		dmg_view_opaque(after, view, &leaf->current, projection, &leaf->pending_opaque);
	struct damage_target target = {view, leaf};
	dmg_boxes_visit_xor((struct dmg_boxes){before, before_count},
		(struct dmg_boxes){after, after_count}, damage_visited_box, &target);
}

/* The first pass, while the old state is still current. */
static void damage_before(struct dmg_view *view, const struct dmg_node *leaf) {
	if (leaf->is_state_changed || leaf->is_all_damaged) {
		damage_footprint(view, leaf);
		return;
	}
	const struct dmg_projection projection = dmg_view_project(view, &leaf->current);
	if (dmg_box_is_empty(projection.footprint)) {
		return;
	}
	if (leaf->damage != NULL) {
		damage_content(view, leaf, &projection);
	}
	damage_opaque_change(view, leaf, &projection);
}

/* Makes a leaf's pending state current. */
static void apply_leaf_state(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	leaf->current_opaque = leaf->pending_opaque;
	leaf->is_all_damaged = false;
	if (leaf->damage != NULL) {
		dmg_accumulator_clear(leaf->damage);
	}
	if (!leaf->is_state_changed) {
		return;
	}
	leaf->current = leaf->pending;
	const struct dmg_node_state *state = &leaf->current;
	const bool is_visible = state->inherited.opacity != 0;
	const pixman_box32_t extents =
		dmg_box_grow((pixman_box32_t){0, 0, state->width, state->height}, state->outset);
	dmg_grid_put(&scene->grid, leaf->id,
		is_visible ? dmg_layout_box_for_grid(extents, state->inherited.x, state->inherited.y)
				   : (pixman_box32_t){0});
	dmg_list_remove(&leaf->blur_link);
	if (is_visible && state->backdrop_radius > 0) {
		dmg_list_insert(&scene->blurs, &leaf->blur_link);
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
}

enum dmg_status dmg_scene_update(struct dmg_scene *scene) {
	const enum dmg_status status = dmg_scene_sync_subsurfaces(scene);
	if (dmg_list_empty(&scene->dirty) && dmg_list_empty(&scene->destroyed)) {
		return status;
	}
	struct dmg_node *const changed = collect_changed_leaves(scene);
	struct dmg_list *const views = &scene->views;
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		struct dmg_view *view = dmg_view_from_link(link);
		view->occlusion.budget = DMG_OCCLUSION_BUDGET;
		for (struct dmg_list *destroyed = scene->destroyed.next; destroyed != &scene->destroyed;
			 destroyed = destroyed->next) {
			damage_footprint(view, dmg_node_from_sibling_link(destroyed));
		}
		for (const struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
			damage_before(view, leaf);
		}
	}
	apply_changes(scene, changed);
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		for (const struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
			if (leaf->is_state_changed) {
				damage_footprint(dmg_view_from_link(link), leaf);
			}
		}
	}
	return status;
}

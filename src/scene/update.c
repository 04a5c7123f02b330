/*
 * Turns pending state into damage, in two passes. A changed leaf's old area is spread through the
 * scene before the changes are applied, and its new area afterwards. A pixel that neither pass
 * reaches has not changed.
 */
#include "scene/update.h"

#include "base/box_list.h"
#include "scene/buffer_node.h"
#include "scene/leaf_table.h"
#include "scene/mask.h"
#include "scene/projection.h"
#include "scene/spread.h"
#include "scene/surface_node.h"
#include "scene/tree.h"
#include "scene/z_order.h"

static const struct dmg_inherited_state root_defaults = {
	.clip = {DMG_FIXED_MIN, DMG_FIXED_MIN, DMG_FIXED_MAX, DMG_FIXED_MAX},
	.scale = DMG_FIXED_ONE,
	.opacity = UINT8_MAX,
};

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
	return value < low ? low : value > high ? high : value;
}

static void inherit_geometry(struct dmg_inherited_state *at, const struct dmg_node *node) {
	const int64_t scale = at->scale;
	at->x += node->x * scale + (node->fraction_x * scale >> DMG_FIXED_SHIFT);
	at->y += node->y * scale + (node->fraction_y * scale >> DMG_FIXED_SHIFT);
	at->scale = (uint32_t)clamp((scale * node->scale + DMG_FIXED_ONE / 2) >> DMG_FIXED_SHIFT, 0,
		DMG_MAX_NODE_SCALE * DMG_FIXED_ONE);
	if (dmg_node_has_clip(node)) {
		const struct dmg_fixed_box clip = dmg_box_to_layout(at, node->clip);
		at->clip = (struct dmg_fixed_box){clamp(clip.x1, at->clip.x1, DMG_FIXED_MAX),
			clamp(clip.y1, at->clip.y1, DMG_FIXED_MAX), clamp(clip.x2, DMG_FIXED_MIN, at->clip.x2),
			clamp(clip.y2, DMG_FIXED_MIN, at->clip.y2)};
	}
}

static void inherit_filter(struct dmg_node *node, bool is_part_of_surface) {
	const struct dmg_node *parent = node->parent;
	const bool is_in_scaled = node->scale == DMG_FIXED_ONE && parent != NULL && parent->is_scaled;
	node->is_scaled = is_in_scaled || node->scale != DMG_FIXED_ONE;
	node->inherited_scale_filter =
		is_in_scaled ? parent->inherited_scale_filter : node->scale_filter;
	node->pending.filter = node->is_scaled && dmg_leaf_has_buffer(node)
		? node->inherited_scale_filter
		: parent != NULL && is_part_of_surface ? parent->pending.filter
											   : node->filter;
}

static void update_inherited_state(struct dmg_node *node) {
	const struct dmg_node *parent = node->parent;
	struct dmg_inherited_state *at = &node->pending.inherited;
	*at = parent != NULL ? parent->pending.inherited : root_defaults;
	const bool is_part_of_surface = parent != NULL && parent->kind == DMG_NODE_SURFACE;
	if (node->kind == DMG_NODE_SURFACE && node->is_source_changed) {
		dmg_surface_node_read(node);
	}
	const bool needs_buffer = node->kind == DMG_NODE_SURFACE || node->kind == DMG_NODE_BUFFER;
	const bool is_visible =
		node->is_visible && node->group_opacity != 0 && (!needs_buffer || node->has_buffer);
	at->opacity = (uint16_t)(is_visible ? (at->opacity * node->opacity + 127) / UINT8_MAX : 0);
	at->placement = is_part_of_surface ? at->placement : (uint8_t)node->placement;
	at->is_placed_in_group |= node->placement == DMG_PLACE_IN_GROUP;
	inherit_geometry(at, node);
	inherit_filter(node, is_part_of_surface);
	node->pending_mask = parent != NULL ? parent->pending_mask : NULL;
}

/* The leaves that an update looks at, linked by next_changed. */
struct changes {
	struct dmg_node *first;
	size_t count;
	/* Whether the subtree that is being collected has a restacked node inside. */
	bool is_reordered;
};

static void add_change(struct changes *changes, struct dmg_node *leaf) {
	leaf->next_changed = changes->first;
	leaf->run_length = 1;
	changes->first = leaf;
	changes->count++;
}

/* Puts the owner's subtree under its mask. Returns whether the group opacity has changed. */
static bool collect_mask(struct dmg_node *owner, struct changes *changes) {
	struct dmg_node *mask = owner->mask;
	mask->pending.inherited = owner->pending.inherited;
	mask->pending_mask = owner->pending_mask;
	owner->pending_mask = mask;
	add_change(changes, mask);
	return mask->opacity != owner->group_opacity;
}

/* Why all the leaves of a subtree are damaged, whatever their own state. */
struct subtree_change {
	bool is_restacked, is_faded;
};

/* Whether a leaf has moved by less than one unit or been scaled, and at most its clip besides. */
static bool is_only_nudged(const struct dmg_node *leaf) {
	const struct dmg_inherited_state *from = &leaf->current.inherited;
	const int64_t dx = llabs(leaf->pending.inherited.x - from->x);
	const int64_t dy = llabs(leaf->pending.inherited.y - from->y);
	if (dx >= DMG_FIXED_ONE || dy >= DMG_FIXED_ONE ||
		(dx + dy == 0 && leaf->pending.inherited.scale == from->scale)) {
		return false;
	}
	struct dmg_node_state rest = leaf->pending;
	rest.inherited.x = from->x;
	rest.inherited.y = from->y;
	rest.inherited.clip = from->clip;
	rest.inherited.scale = from->scale;
	return memcmp(&rest, &leaf->current, sizeof(rest)) == 0;
}

/* Recomputes the pending state of a subtree, and adds its leaves to the changes. */
static void collect_subtree(
	struct dmg_node *node, struct subtree_change change, struct changes *changes) {
	node->visit_serial = node->scene->update_serial;
	change.is_restacked |= node->is_restacked;
	update_inherited_state(node);
	change.is_faded |= node->mask != NULL && collect_mask(node, changes);
	if (!dmg_node_is_leaf(node)) {
		for (struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
			changes->is_reordered |= child->is_restacked;
			collect_subtree(child, change, changes);
		}
		return;
	}
	// A surface at opacity 0 still has a size, whose corners are cut from its subsurfaces.
	const struct dmg_node *shown = node->kind == DMG_NODE_CONTENT ? node->parent : node;
	if (node->is_source_changed && shown->pending.inherited.opacity != 0) {
		(node->kind == DMG_NODE_BUFFER ? dmg_buffer_node_read : dmg_content_read_surface)(node);
	}
	node->is_state_changed = change.is_restacked || change.is_faded ||
		memcmp(&node->pending, &node->current, sizeof(node->pending)) != 0;
	node->is_nudged =
		node->is_state_changed && !change.is_restacked && !change.is_faded && is_only_nudged(node);
	node->scene->blurs_are_unsorted |= change.is_restacked && node->pending.backdrop_radius > 0;
	add_change(changes, node);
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
		const size_t count = changes.count;
		changes.is_reordered = false;
		collect_subtree(top, (struct subtree_change){0}, &changes);
		if (changes.count > count && !changes.is_reordered) {
			changes.first->run_length = (uint32_t)(changes.count - count);
		}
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

/* For a leaf that appears, disappears or changes state. Its run may have been spread as one. */
static void damage_state_change(
	struct dmg_spreader *spreader, const struct dmg_node *leaf, bool is_spread) {
	const struct dmg_view *view = spreader->view;
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	if (dmg_box_is_empty(projection->footprint)) {
		return;
	}
	dmg_view_note_change(spreader->view, leaf);
	if (leaf->kind != DMG_NODE_MASK && !projection->is_on_plane) {
		if (!is_spread) {
			damage_footprint(spreader, leaf);
		}
		return;
	}
	pixman_box32_t boxes[DMG_MAX_OPAQUE_BOXES];
	const size_t count = projection->is_on_plane
		? dmg_view_opaque(boxes, view, leaf, &leaf->current_opaque)
		: dmg_mask_corners(view, leaf, boxes);
	for (size_t i = 0; i < count; i++) {
		dmg_spread_box(spreader, leaf, boxes[i]);
	}
}

static void damage_content(struct dmg_spreader *spreader, struct dmg_node *leaf) {
	const struct dmg_projection *projection = dmg_view_projection(spreader->view, leaf);
	if (dmg_box_is_empty(projection->footprint)) {
		return;
	}
	if (!projection->is_on_plane && leaf->damage.is_whole) {
		damage_footprint(spreader, leaf);
	} else if (!projection->is_on_plane) {
		dmg_spread_content(spreader, leaf);
	}
	damage_opaque_change(spreader, leaf);
	if (projection->backdrop_radius > 0 && !dmg_box_is_empty(leaf->backdrop_change)) {
		const pixman_box32_t box =
			dmg_view_box_of_leaf(spreader->view, leaf, leaf->backdrop_change);
		dmg_view_project(spreader->view, leaf);
		dmg_view_note_change(spreader->view, leaf);
		dmg_spread_box(spreader, leaf, dmg_box_intersect(box, projection->footprint));
	}
}

/* These two take the first leaf of a run, and return that of the next. */

static struct dmg_node *damage_run_before(struct dmg_spreader *spreader, struct dmg_node *first) {
	struct dmg_view *view = spreader->view;
	struct dmg_node *end = first;
	for (uint32_t i = 0; i < first->run_length; i++, end = end->next_changed) {
		view->leaves.items[end->id].is_changed =
			(end->is_state_changed && !end->is_nudged) || dmg_view_projection_changes(view, end);
	}
	const bool is_spread = first->run_length > 1 && dmg_spread_run(spreader, first);
	for (struct dmg_node *leaf = first; leaf != end; leaf = leaf->next_changed) {
		if (view->leaves.items[leaf->id].is_changed) {
			damage_state_change(spreader, leaf, is_spread);
		} else if (leaf->is_content_changed) {
			damage_content(spreader, leaf);
		}
	}
	return end;
}

static struct dmg_node *damage_run_after(struct dmg_spreader *spreader, struct dmg_node *leaf) {
	const bool is_spread = leaf->run_length > 1 && dmg_spread_run(spreader, leaf);
	for (uint32_t left = leaf->run_length; left > 0; left--, leaf = leaf->next_changed) {
		if (spreader->view->leaves.items[leaf->id].is_changed) {
			damage_state_change(spreader, leaf, is_spread);
		}
	}
	return leaf;
}

/* The first pass, while the old state is still current. */
static void damage_before(struct dmg_view *view, const struct changes *changes) {
	struct dmg_list *const destroyed = &view->scene->destroyed;
	struct dmg_spreader spreader = dmg_spreader_begin(view, changes->count);
	for (struct dmg_list *link = destroyed->next; link != destroyed; link = link->next) {
		damage_state_change(&spreader, dmg_node_from_sibling_link(link), false);
	}
	for (struct dmg_node *leaf = changes->first; leaf != NULL;) {
		leaf = damage_run_before(&spreader, leaf);
	}
	dmg_spreader_end(&spreader);
}

/* The second pass. */
static void damage_after(struct dmg_view *view, const struct changes *changes) {
	for (const struct dmg_node *leaf = changes->first; leaf != NULL; leaf = leaf->next_changed) {
		if (view->leaves.items[leaf->id].is_changed) {
			dmg_view_project(view, leaf);
		}
	}
	struct dmg_spreader spreader = dmg_spreader_begin(view, changes->count);
	for (struct dmg_node *leaf = changes->first; leaf != NULL;) {
		leaf = damage_run_after(&spreader, leaf);
	}
	dmg_spreader_end(&spreader);
}

/* Makes a leaf's pending state current. */
static void apply_leaf_state(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	if (leaf->is_content_changed) {
		leaf->is_content_changed = false;
		leaf->current_opaque = leaf->pending_opaque;
		leaf->backdrop_change = (pixman_box32_t){0};
		dmg_leaf_damage_clear(&leaf->damage);
	}
	leaf->current_mask = leaf->pending_mask;
	if (leaf->kind == DMG_NODE_MASK) {
		leaf->current = leaf->pending;
		leaf->opacity = leaf->parent->group_opacity;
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
	for (struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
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
		struct dmg_view *view = dmg_view_from_link(link);
		view->had_damage = !dmg_accumulator_is_empty(view->damage);
		dmg_view_refresh(view);
	}
	const struct changes changes = collect_changes(scene);
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		damage_before(dmg_view_from_link(link), &changes);
	}
	apply_changes(scene, changes.first);
	for (struct dmg_list *link = views->next; link != views; link = link->next) {
		struct dmg_view *view = dmg_view_from_link(link);
		damage_after(view, &changes);
		dmg_view_notify_damage(view, view->had_damage);
	}
}

enum dmg_status dmg_view_update(struct dmg_view *view) {
	struct dmg_scene *scene = view->scene;
	// What the update itself changes needs no notice to the outputs.
	scene->needs_update = true;
	const enum dmg_status status = dmg_scene_sync_subsurfaces(scene);
	if (!dmg_list_empty(&scene->dirty) || !dmg_list_empty(&scene->destroyed)) {
		damage_changes(scene);
	} else {
		dmg_view_refresh(view);
	}
	scene->needs_update = false;
	return status;
}

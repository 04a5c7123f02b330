/*
 * Works visibility out on the first question after a change, and only where the scene changed.
 *
 * Each shown leaf remembers one pixel that it affects. While that pixel lies outside the changed
 * boxes, the leaf is still shown. A hidden leaf can only appear inside them. That leaves the few
 * leaves that lost their pixel and have no other in the changed boxes: they are culled once more.
 */
#include "scene/visibility.h"

#include "scene/projection.h"
#include "scene/record.h"
#include "scene/tree.h"

enum {
	MAX_LOST_LEAVES = 64
};

/* The leaves whose remembered pixel has changed. */
struct lost_leaves {
	uint32_t ids[MAX_LOST_LEAVES];
	size_t count;
};

static bool mark_shown(struct dmg_culler *culler, struct dmg_boxes boxes) {
	if (!dmg_cull(culler, boxes, DMG_CULL_EXACTLY)) {
		return false;
	}
	for (size_t i = 0; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		struct dmg_view_leaf *entry = &culler->view->leaves.items[piece->leaf];
		if (!entry->is_shown) {
			entry->is_shown = true;
			entry->shown_x = piece->box.x1;
			entry->shown_y = piece->box.y1;
		}
	}
	return true;
}

static bool is_in_changed_box(const struct dmg_view *view, pixman_box32_t box) {
	for (size_t i = 0; i < view->changed_count; i++) {
		if (dmg_box_contains(view->changed[i], box)) {
			return true;
		}
	}
	return false;
}

/* False if so many leaves are lost that starting afresh is cheaper. */
static bool check_pixel(struct dmg_view *view, uint32_t id, struct lost_leaves *lost) {
	struct dmg_view_leaf *entry = &view->leaves.items[id];
	if (!entry->is_shown ||
		!is_in_changed_box(view,
			(pixman_box32_t){
				entry->shown_x, entry->shown_y, entry->shown_x + 1, entry->shown_y + 1})) {
		return true;
	}
	if (lost->count == MAX_LOST_LEAVES) {
		return false;
	}
	entry->is_shown = false;
	lost->ids[lost->count++] = id;
	return true;
}

static bool find_lost_leaves(struct dmg_view *view, struct lost_leaves *lost) {
	const struct dmg_grid *grid = &view->scene->grid;
	bool ok = true;
	size_t searched = 0;
	for (; searched < view->changed_count && dmg_view_search_if_few(view, view->changed[searched]);
		 searched++) {
		for (size_t i = 0; ok && i < grid->found.count; i++) {
			ok = check_pixel(view, grid->found.items[i], lost);
		}
	}
	for (uint32_t id = 0; ok && searched < view->changed_count && id < view->leaves.count; id++) {
		ok = check_pixel(view, id, lost);
	}
	return ok;
}

static bool update_changed_boxes(struct dmg_culler *culler) {
	struct dmg_view *view = culler->view;
	struct lost_leaves lost = {.count = 0};
	if (view->changed_count > DMG_MAX_CHANGED_BOXES || !find_lost_leaves(view, &lost) ||
		!mark_shown(culler, (struct dmg_boxes){view->changed, view->changed_count})) {
		return false;
	}
	// Each is culled alone, until that has cost as much as stacking every leaf.
	int64_t budget = DMG_LEAF_COST * (int64_t)view->leaves.count;
	pixman_box32_t unsure = DMG_BOX_EMPTY;
	for (size_t i = 0; i < lost.count; i++) {
		const struct dmg_view_leaf *entry = &view->leaves.items[lost.ids[i]];
		const pixman_box32_t footprint = entry->projection.footprint;
		if (entry->is_shown || is_in_changed_box(view, footprint)) {
			continue;
		}
		if (budget <= 0) {
			unsure = dmg_box_union(unsure, footprint);
		} else if (mark_shown(culler, (struct dmg_boxes){&footprint, 1})) {
			budget -= culler->work;
		} else {
			return false;
		}
	}
	return dmg_box_is_empty(unsure) || mark_shown(culler, (struct dmg_boxes){&unsure, 1});
}

bool dmg_visibility_update(struct dmg_culler *culler) {
	struct dmg_view *view = culler->view;
	if (view->changed_count > 0 && !update_changed_boxes(culler)) {
		view->changed_count = DMG_MAX_CHANGED_BOXES + 1;
		for (size_t id = 0; id < view->leaves.count; id++) {
			view->leaves.items[id].is_shown = false;
		}
		if (!mark_shown(culler, (struct dmg_boxes){&view->bounds, 1})) {
			return false;
		}
	}
	view->has_unlisted_changes |= view->changed_count > 0;
	view->changed_count = 0;
	return true;
}

bool dmg_visibility_shows(const struct dmg_view *view, const struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		return view->leaves.items[node->id].is_shown;
	}
	for (const struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
		if (dmg_visibility_shows(view, child)) {
			return true;
		}
	}
	return false;
}

/* Notes on its record whether each surface is shown, and counts the old records. False if out of
 * memory. */
static bool mark_surfaces(struct dmg_view *view, size_t *records) {
	for (struct dmg_list *link = view->records.next; link != &view->records; link = link->next) {
		dmg_container_of(link, struct dmg_record, view_link)->is_shown = false;
		++*records;
	}
	for (size_t id = 0; id < view->leaves.count; id++) {
		const struct dmg_node *leaf = view->scene->leaves.items[id];
		if (view->leaves.items[id].is_shown && leaf != NULL && leaf->kind == DMG_NODE_CONTENT) {
			struct dmg_record *record = dmg_record_for_surface(view, leaf->parent->surface);
			if (record == NULL) {
				return false;
			}
			record->is_shown = true;
		}
	}
	return true;
}

bool dmg_visibility_list_changes(struct dmg_view *view, struct dmg_visibility_array *changes) {
	changes->count = 0;
	if (!view->has_unlisted_changes) {
		return true;
	}
	size_t records = 0;
	if (!mark_surfaces(view, &records) || !DMG_RESERVE(changes, records + view->leaves.count)) {
		return false;
	}
	for (size_t id = 0; id < view->leaves.count; id++) {
		struct dmg_view_leaf *entry = &view->leaves.items[id];
		if (entry->is_shown == entry->is_reported) {
			continue;
		}
		entry->is_reported = entry->is_shown;
		struct dmg_node *leaf = view->scene->leaves.items[id];
		if (leaf != NULL && leaf->kind != DMG_NODE_CONTENT && leaf->kind != DMG_NODE_MASK) {
			changes->items[changes->count++] =
				(struct dmg_visibility_change){leaf, NULL, entry->is_shown};
		}
	}
	for (struct dmg_list *link = view->records.next; link != &view->records; link = link->next) {
		struct dmg_record *record = dmg_container_of(link, struct dmg_record, view_link);
		if (record->is_shown != record->is_reported) {
			record->is_reported = record->is_shown;
			changes->items[changes->count++] =
				(struct dmg_visibility_change){NULL, record->surface, record->is_shown};
		}
	}
	view->has_unlisted_changes = false;
	return true;
}

static pixman_box32_t shown_extents(const struct dmg_view *view, const struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		const struct dmg_view_leaf *entry = &view->leaves.items[node->id];
		return entry->is_shown ? entry->projection.footprint : DMG_BOX_EMPTY;
	}
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (const struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
		extents = dmg_box_union(extents, shown_extents(view, child));
	}
	return extents;
}

double dmg_visibility_area(struct dmg_culler *culler, const struct dmg_node *node) {
	const struct dmg_view *view = culler->view;
	const pixman_box32_t extents = shown_extents(view, node);
	if (dmg_box_is_empty(extents) ||
		!dmg_cull(culler, (struct dmg_boxes){&extents, 1}, DMG_CULL_EXACTLY)) {
		return 0;
	}
	uint64_t pixels = 0;
	for (size_t i = 0; i < culler->visible.count; i++) {
		const struct dmg_piece *piece = &culler->visible.items[i];
		const struct dmg_node *leaf = view->scene->leaves.items[piece->leaf];
		if (leaf->kind != DMG_NODE_MASK && leaf->z_first >= node->z_first &&
			leaf->z_first <= node->z_last) {
			pixels += dmg_box_area(piece->box);
		}
	}
	return (double)pixels * DMG_SCALE_ONE * DMG_SCALE_ONE / view->scale / view->scale;
}

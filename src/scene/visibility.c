/*
 * Works visibility out on the first question after a change, and only where the scene changed.
 *
 * Each shown leaf remembers one pixel that it affects. While that pixel lies outside the changed
 * boxes, the leaf is still shown. A hidden leaf can only appear inside them. That leaves the few
 * leaves that lost their pixel and have no other in the changed boxes: they are culled once more.
 */
#include "scene/visibility.h"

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

/* False if so many leaves are concerned that starting afresh is cheaper. */
static bool find_lost_leaves(struct dmg_view *view, struct lost_leaves *lost) {
	const struct dmg_grid *grid = &view->scene->grid;
	size_t visited = 0;
	for (size_t i = 0; i < view->changed_count; i++) {
		dmg_view_search(view, view->changed[i]);
		visited += grid->visited;
		if (visited > view->leaves.count / 2 + MAX_LOST_LEAVES) {
			return false;
		}
		for (size_t j = 0; j < grid->found.count; j++) {
			struct dmg_view_leaf *entry = &view->leaves.items[grid->found.items[j]];
			const pixman_box32_t pixel = dmg_box_from_rect(entry->shown_x, entry->shown_y, 1, 1);
			if (entry->is_shown && dmg_box_contains(view->changed[i], pixel)) {
				if (lost->count == MAX_LOST_LEAVES) {
					return false;
				}
				entry->is_shown = false;
				lost->ids[lost->count++] = grid->found.items[j];
			}
		}
	}
	return true;
}

static bool update_changed_boxes(struct dmg_culler *culler) {
	struct dmg_view *view = culler->view;
	struct lost_leaves lost = {.count = 0};
	if (view->changed_count > DMG_MAX_CHANGED_BOXES || !find_lost_leaves(view, &lost) ||
		!mark_shown(culler, (struct dmg_boxes){view->changed, view->changed_count})) {
		return false;
	}
	pixman_box32_t unsure = DMG_BOX_EMPTY;
	for (size_t i = 0; i < lost.count; i++) {
		const struct dmg_view_leaf *entry = &view->leaves.items[lost.ids[i]];
		unsure = entry->is_shown ? unsure : dmg_box_union(unsure, entry->projection.footprint);
	}
	return mark_shown(culler, (struct dmg_boxes){&unsure, 1});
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
	view->changed_count = 0;
	return true;
}

bool dmg_visibility_shows(const struct dmg_view *view, const struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		return view->leaves.items[node->id].is_shown;
	}
	for (const struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		if (dmg_visibility_shows(view, child)) {
			return true;
		}
	}
	return false;
}

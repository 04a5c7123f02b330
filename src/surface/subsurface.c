/* The subsurface tree, and the requests that change a parent's pending state. */
#include "surface/subsurface.h"

#include "surface/placement.h"
#include "surface/stack.h"

void dmg_subsurface_tree_init(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	dmg_list_init(&tree->waiting);
	dmg_list_init(&tree->waiting_link);
	dmg_list_init(&tree->cached);
	dmg_list_init(&tree->cached_link);
	dmg_placement_init(surface);
	dmg_stack_init(surface);
}

void dmg_subsurface_detach(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	struct dmg_surface *parent = tree->parent;
	const bool was_in_stack = !dmg_list_empty(&tree->entry_in_parent.current_link);
	dmg_list_remove(&tree->entry_in_parent.pending_link);
	dmg_list_remove(&tree->entry_in_parent.current_link);
	dmg_list_remove(&tree->waiting_link);
	dmg_list_remove(&tree->cached_link);
	tree->parent = NULL;
	dmg_placement_reset(surface);
	if (was_in_stack) {
		dmg_surface_notify(parent, DMG_SURFACE_RESTACKED, NULL);
	}
}

bool dmg_subsurface_is_synchronized(const struct dmg_surface *surface) {
	for (; surface->tree.parent != NULL; surface = surface->tree.parent) {
		if (surface->tree.is_synchronized) {
			return true;
		}
	}
	return false;
}

void dmg_subsurface_mark_cached(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	for (; tree->parent != NULL && !tree->is_synchronized; tree = &tree->parent->tree) {
		if (dmg_list_empty(&tree->cached_link)) {
			dmg_list_insert(tree->parent->tree.cached.previous, &tree->cached_link);
		}
	}
}

/* Whether the subtree, counting its root, is at most `levels` deep. */
static bool fits_in_depth(struct dmg_surface *surface, int32_t levels) {
	if (surface->tree.height < levels || levels <= 0) {
		return levels > 0;
	}
	// The height is only an upper bound, as descendants may have been unlinked. Recompute it.
	int32_t below = 0;
	for (struct dmg_surface *child = NULL;
		 (child = dmg_stack_next_child(surface, child)) != NULL;) {
		if (!fits_in_depth(child, levels - 1)) {
			return false;
		}
		below = dmg_max(below, child->tree.height + 1);
	}
	surface->tree.height = below;
	return true;
}

enum dmg_status dmg_subsurface_link(struct dmg_surface *surface, struct dmg_surface *parent) {
	if (surface == NULL || parent == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (surface->tree.has_role) {
		return DMG_ERROR_SUBSURFACE_ROLE;
	}
	int32_t depth = 0;
	for (const struct dmg_surface *above = parent; above != NULL; above = above->tree.parent) {
		if (above == surface) {
			return DMG_ERROR_SUBSURFACE_PARENT;
		}
		depth++;
	}
	if (!fits_in_depth(surface, DMG_MAX_DEPTH - depth + 1)) {
		return DMG_ERROR_TOO_DEEP;
	}
	int32_t levels = surface->tree.height;
	for (struct dmg_surface *above = parent; above != NULL; above = above->tree.parent) {
		above->tree.height = dmg_max(above->tree.height, ++levels);
	}
	surface->tree.has_role = true;
	surface->tree.is_synchronized = true;
	surface->tree.parent = parent;
	dmg_stack_place_above(surface, parent->tree.pending_stack.previous);
	return DMG_OK;
}

void dmg_subsurface_set_position(struct dmg_surface *surface, int32_t x, int32_t y) {
	if (surface->tree.parent != NULL) {
		surface->tree.pending_x = x;
		surface->tree.pending_y = y;
		dmg_placement_mark_changed(surface);
	}
}

static enum dmg_status place(struct dmg_surface *surface, struct dmg_surface *sibling, bool above) {
	if (surface == NULL || sibling == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_surface *parent = surface->tree.parent;
	if (parent == NULL || sibling == surface ||
		(sibling != parent && sibling->tree.parent != parent)) {
		return DMG_ERROR_SUBSURFACE_SIBLING;
	}
	struct dmg_list *link = sibling == parent ? &parent->tree.self_entry.pending_link
											  : &sibling->tree.entry_in_parent.pending_link;
	dmg_stack_place_above(surface, above ? link : link->previous);
	return DMG_OK;
}

enum dmg_status dmg_subsurface_place_above(
	struct dmg_surface *surface, struct dmg_surface *sibling) {
	return place(surface, sibling, true);
}

enum dmg_status dmg_subsurface_place_below(
	struct dmg_surface *surface, struct dmg_surface *sibling) {
	return place(surface, sibling, false);
}

struct dmg_surface *dmg_surface_parent(const struct dmg_surface *surface) {
	return surface->tree.parent;
}

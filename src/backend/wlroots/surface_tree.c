/*
 * A surface's group holds its buffer node and a group for each subsurface, in stack order. It keeps
 * no pointers to them, so any may be destroyed. Each is rounded from the group's corner.
 */
#include "surface_tree.h"

#include <stdlib.h>
#include <wlr/types/wlr_subcompositor.h>

#include "listener.h"
#include "source.h"

struct tree {
	struct dmg_node *node;
	struct wlr_surface *surface;
	/* The destruction of the surface, or for a subsurface of its role, which comes first. */
	struct wl_listener commit, destroy;
};

enum dmg_status dmg_wlr_create_group(
	struct dmg_node *parent, dmg_destroy_function destroy, void *addon, struct dmg_node **out) {
	struct dmg_node *group = NULL;
	enum dmg_status status = dmg_node_create_group(parent, &group);
	if (status == DMG_OK) {
		status = dmg_node_set_addon(group, destroy, addon);
	}
	if (status == DMG_OK) {
		*out = group;
	} else {
		dmg_node_destroy(group);
	}
	return status;
}

static void release_surface(struct tree *tree) {
	dmg_wlr_unlisten(&tree->commit);
	dmg_wlr_unlisten(&tree->destroy);
}

static void destroy_tree(void *data, struct dmg_node *node) {
	(void)node;
	release_surface(data);
	free(data);
}

static void handle_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct tree *tree = wl_container_of(listener, tree, destroy);
	release_surface(tree);
	dmg_node_destroy(tree->node);
}

struct dmg_node *dmg_wlr_find_surface_child(
	const struct dmg_node *parent, const struct dmg_node *previous, struct wlr_surface *surface) {
	struct dmg_node *child = dmg_node_next_child(parent, previous);
	for (; child != NULL; child = dmg_node_next_child(parent, child)) {
		const struct tree *tree = dmg_node_addon(child, destroy_tree);
		if ((tree != NULL ? tree->surface : dmg_wlr_node_surface(child)) == surface) {
			break;
		}
	}
	return child;
}

static enum dmg_status create_tree(struct dmg_node *parent, struct wlr_surface *surface,
	struct wl_signal *destroy, struct dmg_node **out);

/* Puts the node of a subsurface, or for NULL of the surface itself, above `*top` and in its place.
 */
static enum dmg_status stack_next(
	const struct tree *tree, struct wlr_subsurface *subsurface, struct dmg_node **top) {
	struct wlr_surface *surface = subsurface != NULL ? subsurface->surface : tree->surface;
	struct dmg_node *node = dmg_wlr_find_surface_child(tree->node, *top, surface);
	if (node == NULL) {
		const enum dmg_status status = subsurface != NULL
			? create_tree(tree->node, surface, &subsurface->events.destroy, &node)
			: dmg_wlr_source_create_node(tree->node, surface, &node);
		if (status != DMG_OK) {
			// Subsurfaces that nest too deep are not shown.
			return status == DMG_ERROR_TOO_DEEP ? DMG_OK : status;
		}
		dmg_node_set_placement(node, DMG_PLACE_IN_GROUP);
	}
	if (subsurface != NULL) {
		dmg_node_move(node, subsurface->current.x, subsurface->current.y);
	}
	const enum dmg_status status =
		*top != NULL ? dmg_node_place_above(node, *top) : dmg_node_place_below(node, NULL);
	*top = node;
	return status;
}

static enum dmg_status follow_stack(const struct tree *tree) {
	struct wlr_surface_state *state = &tree->surface->current;
	struct dmg_node *top = NULL;
	enum dmg_status status = DMG_OK;
	struct wlr_subsurface *subsurface;
	wl_list_for_each (subsurface, &state->subsurfaces_below, current.link) {
		status = status == DMG_OK ? stack_next(tree, subsurface, &top) : status;
	}
	status = status == DMG_OK ? stack_next(tree, NULL, &top) : status;
	wl_list_for_each (subsurface, &state->subsurfaces_above, current.link) {
		status = status == DMG_OK ? stack_next(tree, subsurface, &top) : status;
	}
	return status;
}

static void handle_commit(struct wl_listener *listener, void *data) {
	(void)data;
	const struct tree *tree = wl_container_of(listener, tree, commit);
	if (follow_stack(tree) != DMG_OK) {
		wl_resource_post_no_memory(tree->surface->resource);
	}
}

static enum dmg_status create_tree(struct dmg_node *parent, struct wlr_surface *surface,
	struct wl_signal *destroy, struct dmg_node **out) {
	struct tree *tree = calloc(1, sizeof(*tree));
	if (tree == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	enum dmg_status status = dmg_wlr_create_group(parent, destroy_tree, tree, &tree->node);
	if (status != DMG_OK) {
		free(tree);
		return status;
	}
	tree->surface = surface;
	dmg_wlr_listen(&tree->commit, &surface->events.commit, handle_commit);
	dmg_wlr_listen(&tree->destroy, destroy, handle_destroy);
	status = follow_stack(tree);
	if (status == DMG_OK) {
		*out = tree->node;
	} else {
		dmg_node_destroy(tree->node);
	}
	return status;
}

enum dmg_status dmg_wlr_node_create_surface(
	struct dmg_node *parent, struct wlr_surface *surface, struct dmg_node **out) {
	return surface != NULL && out != NULL
		? create_tree(parent, surface, &surface->events.destroy, out)
		: DMG_ERROR_INVALID;
}

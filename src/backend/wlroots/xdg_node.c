/*
 * An xdg surface's group holds its content, and above that a group for each popup. The content
 * holds the surface's tree, moved so that the corner of the window geometry is at 0,0.
 */
#include "xdg_node.h"

#include <wlr/types/wlr_xdg_shell.h>

#include "base/box.h"
#include "listener.h"
#include "surface_tree.h"

struct xdg_node {
	struct dmg_node *node;
	/* NULL if the caller has destroyed it. */
	struct dmg_node *content;
	/* NULL once it is being destroyed. */
	struct wlr_xdg_surface *xdg;
	/* The destruction of the xdg surface, or for a popup's own node of its role. */
	struct wl_listener commit, new_popup, destroy;
	bool clips;
};

static void release_surface(struct xdg_node *window) {
	dmg_wlr_unlisten(&window->commit);
	dmg_wlr_unlisten(&window->new_popup);
	dmg_wlr_unlisten(&window->destroy);
	window->xdg = NULL;
}

static void forget_content(void *data, struct dmg_node *node) {
	(void)node;
	struct xdg_node *window = data;
	window->content = NULL;
}

static void destroy_xdg_node(void *data, struct dmg_node *node) {
	(void)node;
	struct xdg_node *window = data;
	release_surface(window);
	// The caller may have moved it to another group.
	if (window->content != NULL) {
		dmg_node_set_addon(window->content, forget_content, NULL);
		dmg_node_destroy(window->content);
	}
	free(window);
}

static void handle_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct xdg_node *window = wl_container_of(listener, window, destroy);
	release_surface(window);
	dmg_node_destroy(window->node);
}

static void follow_geometry(const struct xdg_node *window) {
	struct wlr_xdg_surface *xdg = window->xdg;
	if (xdg->role == WLR_XDG_SURFACE_ROLE_POPUP && xdg->popup != NULL) {
		dmg_node_move(window->node, xdg->popup->current.geometry.x, xdg->popup->current.geometry.y);
	}
	if (window->content == NULL) {
		return;
	}
	struct wlr_box geometry;
	wlr_xdg_surface_get_geometry(xdg, &geometry);
	struct dmg_node *tree = dmg_wlr_find_surface_child(window->content, NULL, xdg->surface);
	if (tree != NULL) {
		dmg_node_move(tree, dmg_saturate(-(int64_t)geometry.x), dmg_saturate(-(int64_t)geometry.y));
	}
	if (window->clips) {
		const pixman_box32_t clip = dmg_box_from_rect(0, 0, geometry.width, geometry.height);
		dmg_node_set_clip(window->content, &clip);
	}
}

static void handle_commit(struct wl_listener *listener, void *data) {
	(void)data;
	const struct xdg_node *window = wl_container_of(listener, window, commit);
	follow_geometry(window);
}

static enum dmg_status create_xdg_node(struct dmg_node *parent, struct wlr_xdg_surface *xdg,
	struct wl_signal *destroy, struct dmg_node **out);

static enum dmg_status add_popup(const struct xdg_node *window, struct wlr_xdg_popup *popup) {
	struct dmg_node *node;
	const enum dmg_status status =
		create_xdg_node(window->node, popup->base, &popup->events.destroy, &node);
	if (status == DMG_OK) {
		return dmg_node_set_placement(node, DMG_PLACE_IN_GROUP);
	}
	// Popups that nest too deep are not shown.
	return status == DMG_ERROR_TOO_DEEP ? DMG_OK : status;
}

static void handle_new_popup(struct wl_listener *listener, void *data) {
	const struct xdg_node *window = wl_container_of(listener, window, new_popup);
	if (add_popup(window, data) != DMG_OK) {
		wl_resource_post_no_memory(window->xdg->resource);
	}
}

static enum dmg_status add_children(struct xdg_node *window) {
	struct dmg_node *tree;
	enum dmg_status status =
		dmg_wlr_create_group(window->node, forget_content, window, &window->content);
	if (status == DMG_OK) {
		dmg_node_set_placement(window->content, DMG_PLACE_IN_GROUP);
		status = dmg_wlr_node_create_surface(window->content, window->xdg->surface, &tree);
	}
	if (status == DMG_OK) {
		dmg_node_set_placement(tree, DMG_PLACE_IN_GROUP);
	}
	// wlroots lists the newest first.
	struct wlr_xdg_popup *popup;
	wl_list_for_each_reverse (popup, &window->xdg->popups, link) {
		status = status == DMG_OK ? add_popup(window, popup) : status;
	}
	return status;
}

static enum dmg_status create_xdg_node(struct dmg_node *parent, struct wlr_xdg_surface *xdg,
	struct wl_signal *destroy, struct dmg_node **out) {
	struct xdg_node *window = calloc(1, sizeof(*window));
	if (window == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	enum dmg_status status = dmg_wlr_create_group(parent, destroy_xdg_node, window, &window->node);
	if (status != DMG_OK) {
		free(window);
		return status;
	}
	window->xdg = xdg;
	status = add_children(window);
	if (status != DMG_OK) {
		dmg_node_destroy(window->node);
		return status;
	}
	dmg_wlr_listen(&window->commit, &xdg->surface->events.commit, handle_commit);
	dmg_wlr_listen(&window->new_popup, &xdg->events.new_popup, handle_new_popup);
	dmg_wlr_listen(&window->destroy, destroy, handle_destroy);
	follow_geometry(window);
	*out = window->node;
	return DMG_OK;
}

enum dmg_status dmg_wlr_node_create_xdg_surface(
	struct dmg_node *parent, struct wlr_xdg_surface *xdg_surface, struct dmg_node **out) {
	return xdg_surface != NULL && out != NULL
		? create_xdg_node(parent, xdg_surface, &xdg_surface->events.destroy, out)
		: DMG_ERROR_INVALID;
}

struct dmg_node *dmg_wlr_find_xdg_node(struct wlr_xdg_surface *xdg) {
	struct wl_listener *listener = wl_signal_get(&xdg->events.new_popup, handle_new_popup);
	if (listener == NULL) {
		return NULL;
	}
	const struct xdg_node *window = wl_container_of(listener, window, new_popup);
	return window->node;
}

struct dmg_node *dmg_wlr_node_content(const struct dmg_node *node) {
	const struct xdg_node *window = node != NULL ? dmg_node_addon(node, destroy_xdg_node) : NULL;
	return window != NULL ? window->content : NULL;
}

enum dmg_status dmg_wlr_node_set_geometry_clip(struct dmg_node *node, bool clips) {
	if (dmg_wlr_node_content(node) == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct xdg_node *window = dmg_node_addon(node, destroy_xdg_node);
	window->clips = clips;
	if (!clips) {
		dmg_node_set_clip(window->content, NULL);
	} else if (window->xdg != NULL) {
		follow_geometry(window);
	}
	return DMG_OK;
}

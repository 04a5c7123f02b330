/* xdg_wm_base and xdg_surface: what toplevels and popups have in common, their nodes above all. */
#include <stdlib.h>

#include "resource.h"
#include "shell.h"
#include "xdg-shell-server-protocol.h"

enum {
	SHELL_VERSION = 4,
	MAX_COORDINATE = 1 << 20,
};

int32_t shell_limit(int64_t coordinate) {
	return coordinate < -MAX_COORDINATE ? -MAX_COORDINATE
		: coordinate > MAX_COORDINATE	? MAX_COORDINATE
										: (int32_t)coordinate;
}

void view_move(struct view *view, int64_t x, int64_t y) {
	view->x = shell_limit(x);
	view->y = shell_limit(y);
	if (view->group) {
		dmg_node_move(view->group, view->x, view->y);
		dmg_node_move(view->node, -view->geometry.x, -view->geometry.y);
	}
}

void view_locate(const struct view *view, int32_t *x, int32_t *y) {
	for (*x = *y = 0; view; view = view->popup ? view->popup->parent : NULL) {
		*x = shell_limit(*x + view->x);
		*y = shell_limit(*y + view->y);
	}
}

bool view_map(struct view *view, struct dmg_node *parent) {
	enum dmg_status status = dmg_node_create_group(parent, &view->group);
	if (status == DMG_OK) {
		status = dmg_node_create_surface(view->group, view->surface->damage, &view->node);
	}
	if (!surface_check(view->surface, view->resource, status)) {
		dmg_node_destroy(view->group);
		view->group = NULL;
	}
	return view->group;
}

void view_unmap(struct view *view) {
	struct popup *popup, *next;
	wl_list_for_each_safe (popup, next, &view->popups, link) {
		popup_dismiss(popup);
	}
	view->configured = view->acknowledged = false;
	if (!view->group) {
		return;
	}
	dmg_node_destroy(view->group);
	view->group = view->node = NULL;
	if (view->toplevel) {
		desktop_remove(view->toplevel);
	}
	desktop_update_focus(view->server);
}

void view_send_configure(struct view *view) {
	xdg_surface_send_configure(view->resource, resource_next_serial(view->resource));
	view->configured = true;
}

bool view_check_unassigned(struct view *view) {
	if (view->toplevel || view->popup || !view->surface) {
		wl_resource_post_error(view->resource, XDG_SURFACE_ERROR_ALREADY_CONSTRUCTED,
			"the xdg_surface already has a role, or has lost its surface");
		return false;
	}
	return true;
}

static void commit_view(struct surface *surface, int32_t dx, int32_t dy) {
	struct view *view = surface->role_object;
	const struct dmg_surface_state *state = dmg_surface_current(surface->damage);
	if (!view->toplevel && !(view->popup && view->popup->parent)) {
		return;
	}
	if (!state->has_buffer) {
		if (view->group) {
			view_unmap(view);
		} else if (view->toplevel && !view->configured) {
			toplevel_configure(view->toplevel);
		} else if (!view->configured) {
			popup_configure(view->popup);
		}
		return;
	}
	if (!view->acknowledged) {
		wl_resource_post_error(view->resource, XDG_SURFACE_ERROR_UNCONFIGURED_BUFFER,
			"a buffer came before a configure was acknowledged");
		return;
	}
	const struct rect before = view->geometry;
	view->geometry = view->declared_geometry.width > 0
		? view->declared_geometry
		: (struct rect){0, 0, state->width, state->height};
	if (view->toplevel) {
		toplevel_commit(view->toplevel, before, dx, dy);
	} else {
		popup_commit(view->popup);
	}
}

/* A client that dies loses its objects in any order, so each end of a link can go first. */
static void orphan_view(struct surface *surface) {
	struct view *view = surface->role_object;
	if (view->popup) {
		popup_dismiss(view->popup);
		view->popup->view = NULL;
	}
	view_unmap(view);
	if (view->toplevel) {
		view->toplevel->view = NULL;
	}
	view->toplevel = NULL;
	view->popup = NULL;
	view->surface = NULL;
	surface->role_object = NULL;
}

static const struct role view_role = {
	.name = "window", .committed = commit_view, .orphaned = orphan_view};

struct view *view_from_surface(struct surface *surface) {
	while (dmg_surface_parent(surface->damage)) {
		surface = dmg_surface_data(dmg_surface_parent(surface->damage));
	}
	return surface->role == &view_role ? surface->role_object : NULL;
}

struct toplevel *view_toplevel(const struct view *view) {
	while (view && view->popup) {
		view = view->popup->parent;
	}
	return view ? view->toplevel : NULL;
}

const char *shell_name_surface(struct surface *surface) {
	const struct toplevel *toplevel = view_toplevel(view_from_surface(surface));
	if (toplevel && toplevel->title && toplevel->title[0]) {
		return toplevel->title;
	}
	if (toplevel && toplevel->app_id) {
		return toplevel->app_id;
	}
	return surface->role ? surface->role->name : "";
}

static void handle_set_window_geometry(struct wl_client *client UNUSED,
	struct wl_resource *resource, int32_t x, int32_t y, int32_t width, int32_t height) {
	struct view *view = wl_resource_get_user_data(resource);
	if (width <= 0 || height <= 0) {
		wl_resource_post_error(resource, XDG_SURFACE_ERROR_INVALID_SIZE, "the geometry is empty");
		return;
	}
	view->declared_geometry =
		(struct rect){shell_limit(x), shell_limit(y), shell_limit(width), shell_limit(height)};
}

static void handle_ack_configure(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t serial UNUSED) {
	struct view *view = wl_resource_get_user_data(resource);
	view->acknowledged = view->configured;
}

static void destroy_view(struct wl_resource *resource) {
	struct view *view = wl_resource_get_user_data(resource);
	if (view->surface) {
		orphan_view(view->surface);
	}
	free(view);
}

static const struct xdg_surface_interface view_requests = {
	.destroy = resource_handle_destroy,
	.get_toplevel = toplevel_create,
	.get_popup = popup_create,
	.set_window_geometry = handle_set_window_geometry,
	.ack_configure = handle_ack_configure,
};

static void handle_get_xdg_surface(struct wl_client *client UNUSED, struct wl_resource *base,
	uint32_t id, struct wl_resource *surface_resource) {
	static const struct resource_type type = {&xdg_surface_interface, &view_requests, destroy_view};
	struct surface *surface = wl_resource_get_user_data(surface_resource);
	if (!surface_claim_role(surface, &view_role, base, XDG_WM_BASE_ERROR_ROLE)) {
		return;
	}
	struct wl_resource *resource = resource_allocate(base, &type, id, sizeof(struct view));
	if (resource) {
		struct view *view = surface->role_object = wl_resource_get_user_data(resource);
		*view = (struct view){.server = surface->server, .resource = resource, .surface = surface};
		wl_list_init(&view->popups);
	}
}

/* No ping is ever sent. */
static void handle_pong(
	struct wl_client *client UNUSED, struct wl_resource *resource UNUSED, uint32_t serial UNUSED) {
}

static void bind_shell(struct wl_client *client, void *data UNUSED, uint32_t version, uint32_t id) {
	static const struct xdg_wm_base_interface requests = {
		.destroy = resource_handle_destroy,
		.create_positioner = positioner_create,
		.get_xdg_surface = handle_get_xdg_surface,
		.pong = handle_pong,
	};
	static const struct resource_type type = {&xdg_wm_base_interface, &requests, NULL};
	resource_bind(client, &type, version, id, NULL);
}

bool shell_offer(struct server *server) {
	return wl_global_create(
		server->display, &xdg_wm_base_interface, SHELL_VERSION, NULL, bind_shell);
}

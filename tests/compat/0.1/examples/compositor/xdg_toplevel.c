/* xdg_toplevel: a window's size and states. */
#include <stdlib.h>
#include <string.h>

#include "resource.h"
#include "seat.h"
#include "shell.h"
#include "xdg-shell-server-protocol.h"

static bool wants_screen(const struct toplevel *toplevel) {
	return toplevel->maximized || toplevel->fullscreen;
}

void toplevel_configure(struct toplevel *toplevel) {
	const struct screen *screen = &toplevel->view->server->screen;
	uint32_t states[4];
	size_t count = 0;
	if (toplevel->activated) {
		states[count++] = XDG_TOPLEVEL_STATE_ACTIVATED;
	}
	if (toplevel->maximized) {
		states[count++] = XDG_TOPLEVEL_STATE_MAXIMIZED;
	}
	if (toplevel->fullscreen) {
		states[count++] = XDG_TOPLEVEL_STATE_FULLSCREEN;
	}
	if (toplevel->resizing_edges) {
		states[count++] = XDG_TOPLEVEL_STATE_RESIZING;
	}
	if (wl_resource_get_version(toplevel->resource) >=
		XDG_TOPLEVEL_CONFIGURE_BOUNDS_SINCE_VERSION) {
		xdg_toplevel_send_configure_bounds(toplevel->resource, screen->width, screen->height);
	}
	const bool fills = wants_screen(toplevel);
	xdg_toplevel_send_configure(toplevel->resource, fills ? screen->width : toplevel->width,
		fills ? screen->height : toplevel->height,
		&(struct wl_array){.size = count * sizeof(*states), .data = states});
	view_send_configure(toplevel->view);
}

void toplevel_commit(struct toplevel *toplevel, struct rect before, int32_t dx, int32_t dy) {
	struct view *view = toplevel->view;
	if (!view->group) {
		if (!view_map(view, view->server->desktop)) {
			return;
		}
		desktop_add(toplevel);
	} else if (toplevel->resized_edges) {
		/* The edges opposite those that are dragged stay where they are. */
		const bool left = toplevel->resized_edges & XDG_TOPLEVEL_RESIZE_EDGE_LEFT;
		const bool top = toplevel->resized_edges & XDG_TOPLEVEL_RESIZE_EDGE_TOP;
		view_move(view, view->x + (left ? before.width - view->geometry.width : 0),
			view->y + (top ? before.height - view->geometry.height : 0));
		toplevel->resized_edges = toplevel->resizing_edges;
	} else {
		view_move(view, (int64_t)view->x + dx, (int64_t)view->y + dy);
	}

	if (wants_screen(toplevel)) {
		if (!toplevel->fills_screen) {
			toplevel->floating.x = view->x;
			toplevel->floating.y = view->y;
		}
		view_move(view, 0, 0);
	} else if (toplevel->fills_screen) {
		view_move(view, toplevel->floating.x, toplevel->floating.y);
	}
	toplevel->fills_screen = wants_screen(toplevel);
}

static int32_t limit_side(int32_t side, int32_t min, int32_t max) {
	side = max > 0 && side > max ? max : side;
	side = side < min ? min : side;
	return side < 1 ? 1 : side;
}

void toplevel_resize(struct toplevel *toplevel, uint32_t edges, int32_t width, int32_t height) {
	toplevel->resizing_edges = edges;
	toplevel->resized_edges = edges ? edges : toplevel->resized_edges;
	toplevel->width = limit_side(width, toplevel->min_width, toplevel->max_width);
	toplevel->height = limit_side(height, toplevel->min_height, toplevel->max_height);
	toplevel_configure(toplevel);
}

static void set_state(struct toplevel *toplevel, bool *state, bool value) {
	const struct view *view = toplevel->view;
	if (view && view->group && !wants_screen(toplevel) && !toplevel->fills_screen) {
		toplevel->width = view->geometry.width;
		toplevel->height = view->geometry.height;
	}
	*state = value;
	if (view && view->configured) {
		toplevel_configure(toplevel);
	}
}

static void handle_set_maximized(struct wl_client *client UNUSED, struct wl_resource *resource) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	set_state(toplevel, &toplevel->maximized, true);
}

static void handle_unset_maximized(struct wl_client *client UNUSED, struct wl_resource *resource) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	set_state(toplevel, &toplevel->maximized, false);
}

static void handle_set_fullscreen(struct wl_client *client UNUSED, struct wl_resource *resource,
	struct wl_resource *output UNUSED) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	set_state(toplevel, &toplevel->fullscreen, true);
}

static void handle_unset_fullscreen(struct wl_client *client UNUSED, struct wl_resource *resource) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	set_state(toplevel, &toplevel->fullscreen, false);
}

static void replace_text(char **text, const char *value) {
	free(*text);
	*text = strdup(value);
}

static void handle_set_title(
	struct wl_client *client UNUSED, struct wl_resource *resource, const char *title) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	replace_text(&toplevel->title, title);
}

static void handle_set_app_id(
	struct wl_client *client UNUSED, struct wl_resource *resource, const char *app_id) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	replace_text(&toplevel->app_id, app_id);
}

static void handle_resize(struct wl_client *client UNUSED, struct wl_resource *resource,
	struct wl_resource *seat, uint32_t serial, uint32_t edges) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	if (!wants_screen(toplevel)) {
		pointer_start_drag(wl_resource_get_user_data(seat), toplevel, serial, edges);
	}
}

static void handle_move(struct wl_client *client, struct wl_resource *resource,
	struct wl_resource *seat, uint32_t serial) {
	handle_resize(client, resource, seat, serial, XDG_TOPLEVEL_RESIZE_EDGE_NONE);
}

static void handle_set_max_size(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t width, int32_t height) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	toplevel->max_width = width;
	toplevel->max_height = height;
}

static void handle_set_min_size(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t width, int32_t height) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	toplevel->min_width = width;
	toplevel->min_height = height;
}

/* The protocol leaves these three to the compositor, and this desktop has no use for them. */
static void handle_set_parent(struct wl_client *client UNUSED, struct wl_resource *resource UNUSED,
	struct wl_resource *parent UNUSED) {
}

static void handle_show_window_menu(struct wl_client *client UNUSED,
	struct wl_resource *resource UNUSED, struct wl_resource *seat UNUSED, uint32_t serial UNUSED,
	int32_t x UNUSED, int32_t y UNUSED) {
}

static void handle_set_minimized(
	struct wl_client *client UNUSED, struct wl_resource *resource UNUSED) {
}

static void destroy_toplevel(struct wl_resource *resource) {
	struct toplevel *toplevel = wl_resource_get_user_data(resource);
	if (toplevel->view) {
		view_unmap(toplevel->view);
		toplevel->view->toplevel = NULL;
	}
	wl_list_remove(&toplevel->link);
	free(toplevel->title);
	free(toplevel->app_id);
	free(toplevel);
}

static const struct xdg_toplevel_interface toplevel_requests = {
	.destroy = resource_handle_destroy,
	.set_parent = handle_set_parent,
	.set_title = handle_set_title,
	.set_app_id = handle_set_app_id,
	.show_window_menu = handle_show_window_menu,
	.move = handle_move,
	.resize = handle_resize,
	.set_max_size = handle_set_max_size,
	.set_min_size = handle_set_min_size,
	.set_maximized = handle_set_maximized,
	.unset_maximized = handle_unset_maximized,
	.set_fullscreen = handle_set_fullscreen,
	.unset_fullscreen = handle_unset_fullscreen,
	.set_minimized = handle_set_minimized,
};

void toplevel_create(
	struct wl_client *client UNUSED, struct wl_resource *xdg_surface, uint32_t id) {
	static const struct resource_type type = {
		&xdg_toplevel_interface, &toplevel_requests, destroy_toplevel};
	struct view *view = wl_resource_get_user_data(xdg_surface);
	struct wl_resource *resource = view_check_unassigned(view)
		? resource_allocate(xdg_surface, &type, id, sizeof(struct toplevel))
		: NULL;
	if (resource) {
		view->toplevel = wl_resource_get_user_data(resource);
		*view->toplevel = (struct toplevel){.resource = resource, .view = view};
		wl_list_insert(&view->server->toplevels, &view->toplevel->link);
	}
}

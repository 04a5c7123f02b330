/* Window management: places, stacking and focus. The scene makes the damage for all of it. */
#include "resource.h"
#include "seat.h"
#include "shell.h"

enum {
	/* How far each new window lies from the one before, and after how many that starts over. */
	CASCADE_STEP = 24,
	CASCADE_LENGTH = 8,
};

static struct toplevel *active_toplevel(const struct server *server) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->stack, stack_link) {
		if (toplevel->activated) {
			return toplevel;
		}
	}
	return NULL;
}

static struct view *topmost_grab(struct view *view) {
	const struct popup *popup;
	wl_list_for_each (popup, &view->popups, link) {
		if (popup->grabs && popup->view->group) {
			return topmost_grab(popup->view);
		}
	}
	return view;
}

void desktop_update_focus(struct server *server) {
	const struct toplevel *active = active_toplevel(server);
	keyboard_focus(server->seat, active ? topmost_grab(active->view)->surface : NULL);
}

static void activate(struct toplevel *toplevel) {
	struct server *server = toplevel->view->server;
	struct toplevel *previous = active_toplevel(server);
	if (previous == toplevel) {
		return;
	}
	if (previous) {
		previous->activated = false;
		toplevel_configure(previous);
	}
	toplevel->activated = true;
	toplevel_configure(toplevel);
	desktop_update_focus(server);
}

void desktop_raise(struct toplevel *toplevel) {
	wl_list_remove(&toplevel->stack_link);
	wl_list_insert(&toplevel->view->server->stack, &toplevel->stack_link);
	dmg_node_place_above(toplevel->view->group, NULL);
}

static int32_t first_position(int32_t room, int32_t length, int32_t cascade) {
	return (length < room ? (room - length) / 2 : 0) + cascade;
}

void desktop_add(struct toplevel *toplevel) {
	struct view *view = toplevel->view;
	struct server *server = view->server;
	const int32_t cascade = wl_list_length(&server->stack) % CASCADE_LENGTH * CASCADE_STEP;
	view_move(view, first_position(server->screen.width, view->geometry.width, cascade),
		first_position(server->screen.height, view->geometry.height, cascade));
	wl_list_insert(&server->stack, &toplevel->stack_link);
	activate(toplevel);
}

void desktop_remove(struct toplevel *toplevel) {
	struct server *server = toplevel->view->server;
	pointer_forget_toplevel(server->seat, toplevel);
	wl_list_remove(&toplevel->stack_link);
	if (toplevel->activated && !wl_list_empty(&server->stack)) {
		struct toplevel *top = wl_container_of(server->stack.next, top, stack_link);
		activate(top);
	}
	toplevel->activated = toplevel->fills_screen = false;
	toplevel->resizing_edges = toplevel->resized_edges = 0;
}

static void dismiss_grabs(struct view *view) {
	struct popup *popup, *next;
	wl_list_for_each_safe (popup, next, &view->popups, link) {
		if (popup->grabs) {
			popup_dismiss(popup);
		}
	}
}

void desktop_press(struct server *server, struct surface *surface) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->stack, stack_link) {
		/* A client sees the presses on its own surfaces, and closes its menus itself. */
		if (!surface || !resource_same_client(surface->resource, toplevel->resource)) {
			dismiss_grabs(toplevel->view);
		}
	}
	toplevel = surface ? view_toplevel(view_from_surface(surface)) : NULL;
	if (toplevel && toplevel->view->group) {
		desktop_raise(toplevel);
		activate(toplevel);
	}
}

void desktop_fit_screen(struct server *server) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->toplevels, link) {
		if (toplevel->view && toplevel->view->configured &&
			(toplevel->maximized || toplevel->fullscreen)) {
			toplevel_configure(toplevel);
		}
	}
}

/* The point is in the space that the view's own position is in. */
static struct surface *view_surface_at(const struct view *view, double x, double y) {
	if (!view->group) {
		return NULL;
	}
	x -= view->x;
	y -= view->y;
	const struct popup *popup;
	wl_list_for_each (popup, &view->popups, link) {
		struct surface *surface = view_surface_at(popup->view, x, y);
		if (surface) {
			return surface;
		}
	}
	return surface_at(view->surface, x + view->geometry.x, y + view->geometry.y);
}

struct surface *desktop_surface_at(struct server *server, double x, double y) {
	const struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->stack, stack_link) {
		struct surface *surface = view_surface_at(toplevel->view, x, y);
		if (surface) {
			return surface;
		}
	}
	return NULL;
}

bool desktop_to_surface(struct surface *surface, double *x, double *y) {
	const struct view *view = view_from_surface(surface);
	if (!view || !view->group) {
		return false;
	}
	int32_t view_x, view_y;
	view_locate(view, &view_x, &view_y);
	*x -= view_x - view->geometry.x;
	*y -= view_y - view->geometry.y;
	for (const struct dmg_surface *child = surface->damage; dmg_surface_parent(child);
		 child = dmg_surface_parent(child)) {
		*x -= dmg_surface_current(child)->x;
		*y -= dmg_surface_current(child)->y;
	}
	return true;
}

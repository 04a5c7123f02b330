/* Window management: placement, z-order and focus. The scene generates the damage. */
#include "layer.h"
#include "resource.h"
#include "seat.h"
#include "xdg-shell-server-protocol.h"

enum {
	/* The offset between successive new windows, and how many there are before it wraps. */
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

struct view *desktop_main_view(const struct server *server) {
	const struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->stack, stack_link) {
		return toplevel->view;
	}
	struct layer_surface *layer;
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		if (layer->view.group) {
			return &layer->view;
		}
	}
	return NULL;
}

void desktop_close_all(struct server *server) {
	const struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->toplevels, link) {
		xdg_toplevel_send_close(toplevel->resource);
	}
	struct layer_surface *layer;
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		layer_close(layer);
	}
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
	struct layer_surface *layer = layer_with_keyboard(server);
	struct view *view = layer ? &layer->view : active ? active->view : NULL;
	keyboard_focus(server->seat, view ? topmost_grab(view)->surface : NULL);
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

/* A client sees the presses on its own surfaces, and closes its menus itself. */
static void dismiss_grabs(struct view *view, const struct surface *pressed) {
	if (pressed && resource_same_client(pressed->resource, view->resource)) {
		return;
	}
	struct popup *popup, *next;
	wl_list_for_each_safe (popup, next, &view->popups, link) {
		if (popup->grabs) {
			popup_dismiss(popup);
		}
	}
}

static void dismiss_all_grabs(struct server *server, const struct surface *pressed) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->stack, stack_link) {
		dismiss_grabs(toplevel->view, pressed);
	}
	struct layer_surface *layer;
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		dismiss_grabs(&layer->view, pressed);
	}
}

static int32_t first_position(int32_t available, int32_t length, int32_t cascade) {
	return (length < available ? (available - length) / 2 : 0) + cascade;
}

void desktop_add(struct toplevel *toplevel) {
	struct view *view = toplevel->view;
	struct server *server = view->server;
	const int32_t cascade = wl_list_length(&server->stack) % CASCADE_LENGTH * CASCADE_STEP;
	const struct rect area = server->work_area;
	if (toplevel->is_placed) {
		view_move(view, view->x, view->y);
	} else {
		view_move(view, area.x + first_position(area.width, view->geometry.width, cascade),
			area.y + first_position(area.height, view->geometry.height, cascade));
	}
	dismiss_all_grabs(server, NULL);
	wl_list_insert(&server->stack, &toplevel->stack_link);
	if (!server->defers_activation) {
		activate(toplevel);
	}
	layer_focus(server, NULL);
}

void desktop_resume_activation(struct server *server) {
	server->defers_activation = false;
	if (!wl_list_empty(&server->stack)) {
		struct toplevel *top = wl_container_of(server->stack.next, top, stack_link);
		activate(top);
	}
}

void desktop_remove(struct toplevel *toplevel) {
	struct server *server = toplevel->view->server;
	pointer_forget_toplevel(server->seat, toplevel);
	wl_list_remove(&toplevel->stack_link);
	if (toplevel->activated && !wl_list_empty(&server->stack)) {
		struct toplevel *top = wl_container_of(server->stack.next, top, stack_link);
		activate(top);
	}
	struct toplevel *child;
	wl_list_for_each (child, &server->toplevels, link) {
		if (child->parent == toplevel) {
			child->parent = toplevel->parent;
		}
	}
	toplevel->parent = NULL;
	toplevel->is_placed = !toplevel->fills_screen;
	toplevel->activated = toplevel->fills_screen = false;
	toplevel->resizing_edges = toplevel->resized_edges = 0;
}

void desktop_handle_press(struct server *server, struct surface *surface) {
	dismiss_all_grabs(server, surface);
	const struct view *root = surface ? view_root(view_from_surface(surface)) : NULL;
	if (!root || !root->group) {
		return;
	}
	if (root->toplevel) {
		desktop_raise(root->toplevel);
		activate(root->toplevel);
	}
	layer_focus(server, root->layer);
}

void desktop_fit_screen(struct server *server) {
	layer_arrange(server);
	struct layer_surface *layer;
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		popup_reconstrain(&layer->view);
	}
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &server->toplevels, link) {
		if (toplevel->view && toplevel->view->configured &&
			(toplevel->maximized || toplevel->fullscreen)) {
			toplevel_configure(toplevel);
		}
		if (toplevel->view) {
			popup_reconstrain(toplevel->view);
		}
	}
}

static bool accepts_input(void *data UNUSED, const struct dmg_hit *hit) {
	struct surface *surface = dmg_surface_data(hit->surface);
	return pixman_region32_contains_point(&surface->current.input, (int)hit->x, (int)hit->y, NULL);
}

struct surface *desktop_surface_at(struct server *server, double x, double y) {
	struct dmg_hit hit;
	return dmg_node_at(server->desktop, x, y, accepts_input, NULL, &hit)
		? dmg_surface_data(hit.surface)
		: NULL;
}

bool desktop_to_surface(struct surface *surface, double *x, double *y) {
	const struct view *view = view_from_surface(surface);
	if (!view || !view->group) {
		return false;
	}
	const struct dmg_node_info node = dmg_node_describe(view->node);
	*x -= node.x;
	*y -= node.y;
	for (const struct dmg_surface *child = surface->dmg_surface; dmg_surface_parent(child);
		 child = dmg_surface_parent(child)) {
		*x -= dmg_surface_current(child)->x;
		*y -= dmg_surface_current(child)->y;
	}
	return true;
}

/* wl_pointer, and dragging windows with it. */
#include <math.h>

#include "resource.h"
#include "screen.h"
#include "seat.h"
#include "xdg-shell-server-protocol.h"

enum {
	/* How far one notch of a wheel scrolls, in surface space. */
	NOTCH_LENGTH = 10
};

static bool has_focus(const struct seat_pointer *pointer, struct wl_resource *resource) {
	return pointer->focus && resource_same_client(resource, pointer->focus->resource);
}

static void send_frame(struct wl_resource *resource) {
	if (wl_resource_get_version(resource) >= WL_POINTER_FRAME_SINCE_VERSION) {
		wl_pointer_send_frame(resource);
	}
}

static void send_enter(const struct seat_pointer *pointer, struct wl_resource *resource) {
	if (has_focus(pointer, resource)) {
		wl_pointer_send_enter(resource, resource_next_serial(resource), pointer->focus->resource,
			pointer->focus_x, pointer->focus_y);
		send_frame(resource);
	}
}

static void leave(struct seat_pointer *pointer) {
	struct wl_resource *resource;
	wl_resource_for_each (resource, &pointer->resources) {
		if (has_focus(pointer, resource)) {
			wl_pointer_send_leave(
				resource, resource_next_serial(resource), pointer->focus->resource);
			send_frame(resource);
		}
	}
	pointer->focus = NULL;
}

void pointer_refresh(struct seat *seat) {
	struct seat_pointer *pointer = &seat->pointer;
	if (pointer->dragged) {
		return;
	}
	/* A surface keeps the pointer while a button is held, except that its menus can take it. */
	struct surface *surface =
		pointer->in_window ? desktop_surface_at(seat->server, pointer->x, pointer->y) : NULL;
	const struct view *view = surface ? view_from_surface(surface) : NULL;
	if (pointer->buttons_held > 0 && !(view && view->popup && view->popup->grabs)) {
		surface = pointer->focus;
	}
	double x = pointer->x, y = pointer->y;
	if (!surface || !desktop_to_surface(surface, &x, &y)) {
		leave(pointer);
		cursor_hide(seat);
		return;
	}

	const bool entered = surface != pointer->focus;
	const wl_fixed_t focus_x = wl_fixed_from_double(x), focus_y = wl_fixed_from_double(y);
	const bool moved = focus_x != pointer->focus_x || focus_y != pointer->focus_y;
	if (entered) {
		if (!has_focus(pointer, surface->resource)) {
			cursor_hide(seat);
		}
		leave(pointer);
	}
	pointer->focus = surface;
	pointer->focus_x = focus_x;
	pointer->focus_y = focus_y;
	struct wl_resource *resource;
	wl_resource_for_each (resource, &pointer->resources) {
		if (entered) {
			send_enter(pointer, resource);
		} else if (moved && has_focus(pointer, resource)) {
			wl_pointer_send_motion(resource, resource_timestamp(), focus_x, focus_y);
			send_frame(resource);
		}
	}
}

void pointer_start_drag(
	struct seat *seat, struct toplevel *toplevel, uint32_t serial, uint32_t edges) {
	struct seat_pointer *pointer = &seat->pointer;
	const struct view *view = toplevel->view;
	if (pointer->buttons_held == 0 || serial != pointer->press_serial ||
		!has_focus(pointer, toplevel->resource) || !view || !view->group) {
		return;
	}
	pointer->dragged = toplevel;
	pointer->drag_edges = edges;
	pointer->drag_window =
		(struct rect){view->x, view->y, view->geometry.width, view->geometry.height};
	leave(pointer);
}

void pointer_forget_toplevel(struct seat *seat, const struct toplevel *toplevel) {
	if (seat->pointer.dragged == toplevel) {
		seat->pointer.dragged = NULL;
	}
}

static int32_t growth(uint32_t edges, uint32_t start_edge, uint32_t end_edge, int32_t distance) {
	return edges & start_edge ? -distance : edges & end_edge ? distance : 0;
}

static void drag(const struct seat_pointer *pointer) {
	const struct rect start = pointer->drag_window;
	const uint32_t edges = pointer->drag_edges;
	const int32_t dx = (int32_t)lround(pointer->x - pointer->drag_x);
	const int32_t dy = (int32_t)lround(pointer->y - pointer->drag_y);
	if (edges == XDG_TOPLEVEL_RESIZE_EDGE_NONE) {
		view_move(pointer->dragged->view, start.x + dx, start.y + dy);
		return;
	}
	toplevel_resize(pointer->dragged, pointer->buttons_held > 0 ? edges : 0,
		start.width +
			growth(edges, XDG_TOPLEVEL_RESIZE_EDGE_LEFT, XDG_TOPLEVEL_RESIZE_EDGE_RIGHT, dx),
		start.height +
			growth(edges, XDG_TOPLEVEL_RESIZE_EDGE_TOP, XDG_TOPLEVEL_RESIZE_EDGE_BOTTOM, dy));
}

static void press_or_release(struct seat *seat, uint32_t button, bool pressed) {
	struct seat_pointer *pointer = &seat->pointer;
	if (!pressed && pointer->buttons_held == 0) {
		return;
	}
	const uint32_t serial = wl_display_next_serial(seat->server->display);
	if (!pressed) {
		pointer->buttons_held--;
	} else if (pointer->buttons_held++ == 0) {
		pointer->press_serial = serial;
		pointer->drag_x = pointer->x;
		pointer->drag_y = pointer->y;
		desktop_press(seat->server, pointer->focus);
	}
	struct wl_resource *resource;
	wl_resource_for_each (resource, &pointer->resources) {
		if (has_focus(pointer, resource)) {
			wl_pointer_send_button(resource, serial, resource_timestamp(), button,
				pressed ? WL_POINTER_BUTTON_STATE_PRESSED : WL_POINTER_BUTTON_STATE_RELEASED);
			send_frame(resource);
		}
	}
}

static void scroll(const struct seat_pointer *pointer, enum wl_pointer_axis axis, double notches) {
	struct wl_resource *resource;
	wl_resource_for_each (resource, &pointer->resources) {
		if (notches == 0 || !has_focus(pointer, resource)) {
			continue;
		}
		if (notches == trunc(notches) &&
			wl_resource_get_version(resource) >= WL_POINTER_AXIS_DISCRETE_SINCE_VERSION) {
			wl_pointer_send_axis_discrete(resource, axis, (int32_t)notches);
		}
		wl_pointer_send_axis(
			resource, resource_timestamp(), axis, wl_fixed_from_double(notches * NOTCH_LENGTH));
		send_frame(resource);
	}
}

void pointer_handle_event(struct seat *seat, const struct window_event *event) {
	struct seat_pointer *pointer = &seat->pointer;
	pointer->in_window = event->type != WINDOW_EVENT_POINTER_LEAVE;
	if (pointer->in_window) {
		pointer->x = event->pointer.x;
		pointer->y = event->pointer.y;
		screen_to_layout(seat->server, &pointer->x, &pointer->y);
		cursor_follow_pointer(seat);
	}
	pointer_refresh(seat);
	if (event->type == WINDOW_EVENT_POINTER_BUTTON) {
		press_or_release(seat, event->pointer.button, event->pointer.pressed);
	} else if (event->type == WINDOW_EVENT_POINTER_SCROLL) {
		scroll(pointer, WL_POINTER_AXIS_HORIZONTAL_SCROLL, event->pointer.scroll_x);
		scroll(pointer, WL_POINTER_AXIS_VERTICAL_SCROLL, event->pointer.scroll_y);
	}
	if (pointer->dragged) {
		drag(pointer);
	}
	if (pointer->buttons_held == 0) {
		pointer->dragged = NULL;
	}
}

void pointer_create(
	struct wl_client *client UNUSED, struct wl_resource *seat_resource, uint32_t id) {
	static const struct wl_pointer_interface requests = {
		.set_cursor = cursor_set, .release = resource_handle_destroy};
	static const struct resource_type type = {&wl_pointer_interface, &requests, resource_unlink};
	struct seat *seat = wl_resource_get_user_data(seat_resource);
	struct wl_resource *resource = resource_create(seat_resource, &type, id, seat);
	if (resource) {
		wl_list_insert(&seat->pointer.resources, wl_resource_get_link(resource));
		send_enter(&seat->pointer, resource);
	}
}

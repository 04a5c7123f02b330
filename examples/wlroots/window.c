/* xdg-shell: windows, their focus and their popups. */
#include "desktop.h"

/* Raises a window and gives it the keyboard. Takes NULL. */
void window_focus(struct window *window) {
	if (window == NULL || window == desktop.focus) {
		return;
	}
	if (desktop.focus != NULL) {
		wlr_xdg_toplevel_set_activated(desktop.focus->toplevel, false);
	}
	desktop.focus = window;
	wlr_seat_keyboard_end_grab(desktop.seat); // Closes any menu.
	dmg_node_place_above(window->frame, NULL);
	wlr_xdg_toplevel_set_activated(window->toplevel, true);
	wlr_seat_keyboard_notify_enter(desktop.seat, window->toplevel->base->surface, NULL, 0,
		&wlr_seat_get_keyboard(desktop.seat)->modifiers);
}

static void on_map(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, map);
	struct dmg_node *node;
	must(dmg_node_create_group(desktop.window_layer, &window->frame));
	dmg_node_set_data(window->frame, window);
	// This node follows the surface, its subsurfaces and its popups, with their damage.
	must(dmg_wlr_node_create_xdg_surface(window->frame, window->toplevel->base, &node));
	wlr_xdg_surface_get_geometry(window->toplevel->base, &window->box);
	if (desktop.has_effects) {
		decorations_add(window, node);
		decorations_resize(window);
	}
	panel_add(window);
	place_new_window(window);
	wl_list_insert(desktop.windows.prev, &window->link);
	arrange(true);
	window_focus(window);
}

static void on_unmap(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, unmap);
	wl_list_remove(&window->link);
	dmg_node_destroy(window->frame);
	dmg_node_destroy(window->tile);
	desktop.dragged = desktop.dragged == window ? NULL : desktop.dragged;
	if (desktop.focus == window) {
		desktop.focus = NULL;
		wlr_seat_keyboard_notify_clear_focus(desktop.seat);
		struct dmg_node *top = NULL, *next;
		while ((next = dmg_node_next_child(desktop.window_layer, top)) != NULL) {
			top = next;
		}
		window_focus(top != NULL ? dmg_node_data(top) : NULL);
	}
	arrange(true);
}

static void on_commit(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, commit);
	struct wlr_xdg_surface *base = window->toplevel->base;
	struct wlr_box now, *box = &window->box;
	wlr_xdg_surface_get_geometry(base, &now);
	if (base->initial_commit) {
		// There is no maximizing, minimizing or full screen. This also sends the first configure.
		wlr_xdg_toplevel_set_wm_capabilities(window->toplevel, 0);
	} else if (base->surface->mapped && (now.width != box->width || now.height != box->height)) {
		*box = (struct wlr_box){box->x, box->y, now.width, now.height};
		if (desktop.has_effects) {
			decorations_resize(window);
		}
		arrange(false);
	}
}

static void on_move(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, move);
	if (desktop.seat->pointer_state.button_count > 0) {
		input_begin_drag(window, false);
	}
}

/* These two requests are refused, but must still get a configure. */
static void on_maximize(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, maximize);
	if (window->toplevel->base->initialized) {
		wlr_xdg_surface_schedule_configure(window->toplevel->base);
	}
}

static void on_fullscreen(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, fullscreen);
	if (window->toplevel->base->initialized) {
		wlr_xdg_surface_schedule_configure(window->toplevel->base);
	}
}

static void on_destroy(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, destroy);
	UNLISTEN(&window->map, &window->unmap, &window->commit, &window->destroy, &window->move,
		&window->maximize, &window->fullscreen);
	free(window);
}

static void on_new_toplevel(UNUSED struct wl_listener *listener, void *data) {
	struct window *window = need(calloc(1, sizeof(*window)));
	struct wlr_xdg_toplevel *toplevel = window->toplevel = data;
	LISTEN(&toplevel->base->surface->events.map, &window->map, on_map);
	LISTEN(&toplevel->base->surface->events.unmap, &window->unmap, on_unmap);
	LISTEN(&toplevel->base->surface->events.commit, &window->commit, on_commit);
	LISTEN(&toplevel->events.destroy, &window->destroy, on_destroy);
	LISTEN(&toplevel->events.request_move, &window->move, on_move);
	LISTEN(&toplevel->events.request_maximize, &window->maximize, on_maximize);
	LISTEN(&toplevel->events.request_fullscreen, &window->fullscreen, on_fullscreen);
}

static void on_new_popup(UNUSED struct wl_listener *listener, void *data) {
	must(dmg_wlr_popup_place(data, desktop.layout));
}

void windows_init(void) {
	wl_list_init(&desktop.windows);
	struct wlr_xdg_shell *shell = need(wlr_xdg_shell_create(desktop.display, 5));
	LISTEN_ALWAYS(&shell->events.new_toplevel, on_new_toplevel);
	LISTEN_ALWAYS(&shell->events.new_popup, on_new_popup);
}

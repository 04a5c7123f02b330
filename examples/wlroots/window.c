/* xdg-shell: windows, their focus and their popups. */
#include "desktop.h"

struct popup {
	struct wlr_xdg_popup *wlr;
	struct wl_listener commit, destroy;
};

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
	arrange(false);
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
		now.x = box->x + (window->resize_edges & WLR_EDGE_LEFT ? box->width - now.width : 0);
		now.y = box->y + (window->resize_edges & WLR_EDGE_TOP ? box->height - now.height : 0);
		*box = now;
		if (desktop.has_effects) {
			decorations_resize(window);
		}
		arrange(false);
	}
}

static void on_move(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, move);
	input_begin_drag(window, WLR_EDGE_NONE);
}

static void on_resize(struct wl_listener *listener, void *data) {
	struct window *window = wl_container_of(listener, window, resize);
	input_begin_drag(window, ((struct wlr_xdg_toplevel_resize_event *)data)->edges);
}

static void on_destroy(struct wl_listener *listener, UNUSED void *data) {
	struct window *window = wl_container_of(listener, window, destroy);
	UNLISTEN(&window->map, &window->unmap, &window->commit, &window->destroy, &window->move,
		&window->resize);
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
	LISTEN(&toplevel->events.request_resize, &window->resize, on_resize);
}

/* Configures a popup so that it stays on the screen. Only the focused window opens any. */
static void on_popup_commit(struct wl_listener *listener, UNUSED void *data) {
	struct popup *popup = wl_container_of(listener, popup, commit);
	if (popup->wlr->base->initial_commit && desktop.focus != NULL) {
		struct wlr_box geometry, box = desktop.screen;
		wlr_xdg_surface_get_geometry(desktop.focus->toplevel->base, &geometry);
		box.x += geometry.x - (int)desktop.focus->to.x;
		box.y += geometry.y - (int)desktop.focus->to.y;
		wlr_xdg_popup_unconstrain_from_box(popup->wlr, &box);
	}
}

static void on_popup_destroy(struct wl_listener *listener, UNUSED void *data) {
	struct popup *popup = wl_container_of(listener, popup, destroy);
	UNLISTEN(&popup->commit, &popup->destroy);
	free(popup);
}

static void on_new_popup(UNUSED struct wl_listener *listener, void *data) {
	struct popup *popup = need(calloc(1, sizeof(*popup)));
	popup->wlr = data;
	LISTEN(&popup->wlr->base->surface->events.commit, &popup->commit, on_popup_commit);
	LISTEN(&popup->wlr->events.destroy, &popup->destroy, on_popup_destroy);
}

void windows_init(void) {
	wl_list_init(&desktop.windows);
	struct wlr_xdg_shell *shell = need(wlr_xdg_shell_create(desktop.display, 5));
	LISTEN_ALWAYS(&shell->events.new_toplevel, on_new_toplevel);
	LISTEN_ALWAYS(&shell->events.new_popup, on_new_popup);
}

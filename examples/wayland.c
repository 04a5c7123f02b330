/*
 * Opens a Wayland window, and repaints only what moves in it. With libdamage installed:
 *
 *   xml=$(pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml
 *   wayland-scanner client-header "$xml" xdg-shell-client-protocol.h
 *   wayland-scanner private-code "$xml" xdg-shell-protocol.c
 *   cc wayland.c xdg-shell-protocol.c $(pkg-config --cflags --libs damage-wayland) -lm -o wayland
 *
 * Then run ./wayland. It has no title bar: resize and close it with your compositor's shortcuts.
 */
#include <damage/damage.h>
#include <damage/wayland.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <wayland-client.h>

#include "xdg-shell-client-protocol.h"

enum {
	WIDTH = 640,
	HEIGHT = 400,
	SQUARES = 40,
	SIDE = 12
};

struct window {
	struct wl_display *display;
	struct wl_registry *registry;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct xdg_wm_base *wm_base;
	struct wl_surface *surface;
	struct xdg_surface *xdg_surface;
	struct xdg_toplevel *toplevel;
	struct wl_callback *frame_callback;
	struct dmg_wayland_presenter *presenter;
	struct dmg_tracker *tracker;
	pixman_box32_t squares[SQUARES];
	int32_t width, height;
	uint32_t milliseconds;
	bool is_frame_due, is_closed;
};

/* Each square swings a little faster than the last. Returns false if nothing more will move. */
static bool advance(struct window *window, double seconds) {
	for (int i = 0; i < SQUARES; i++) {
		const double swing = sin(2 * M_PI * seconds * (SQUARES + i) / 150);
		const int32_t x = window->width * (i + 1) / (SQUARES + 1) - SIDE / 2;
		const int32_t y = (int32_t)((window->height - SIDE) * (0.5 + 0.4 * swing));
		pixman_box32_t *square = &window->squares[i];
		if (x != square->x1 || y != square->y1) {
			// Damage where it was and where it is now.
			dmg_accumulator_add_box(dmg_tracker_damage(window->tracker), *square);
			*square = dmg_box_from_rect(x, y, SIDE, SIDE);
			dmg_accumulator_add_box(dmg_tracker_damage(window->tracker), *square);
		}
	}
	return window->height > SIDE;
}

/* Draws the scene only inside the repaint, which is what is stale in this buffer. */
static enum dmg_status paint(const struct window *window, const struct dmg_canvas *canvas) {
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas->frame);
	const pixman_color_t background = {0x1400, 0x1800, 0x2400, 0xffff};
	enum dmg_status status = dmg_image_fill(canvas->image, repaint, background);
	for (int i = 0; i < SQUARES; i++) {
		const uint16_t blue = (uint16_t)(0xffff * i / SQUARES);
		const pixman_color_t color = {(uint16_t)(0xffff - blue), 0xa000, blue, 0xffff};
		for (size_t j = 0; j < repaint.count && status == DMG_OK; j++) {
			pixman_box32_t part;
			if (dmg_box_intersection(&part, window->squares[i], repaint.items[j])) {
				status = dmg_image_fill(canvas->image, (struct dmg_boxes){&part, 1}, color);
			}
		}
	}
	return status;
}

static void handle_global(void *data, struct wl_registry *registry, uint32_t name,
	const char *interface, uint32_t version) {
	struct window *window = data;
	// Version 4 takes damage in buffer pixels. An older surface would be damaged whole.
	if (strcmp(interface, wl_compositor_interface.name) == 0 && version >= 4) {
		window->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
	} else if (strcmp(interface, wl_shm_interface.name) == 0) {
		window->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(interface, xdg_wm_base_interface.name) == 0) {
		window->wm_base = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
	}
}

static void handle_global_remove(void *data, struct wl_registry *registry, uint32_t name) {
	(void)data, (void)registry, (void)name;
}

static void handle_ping(void *data, struct xdg_wm_base *wm_base, uint32_t serial) {
	(void)data;
	xdg_wm_base_pong(wm_base, serial);
}

/* A side of 0 is ours to choose. */
static void handle_size(void *data, struct xdg_toplevel *toplevel, int32_t width, int32_t height,
	struct wl_array *states) {
	(void)toplevel, (void)states;
	struct window *window = data;
	window->width = width > 0 ? width : WIDTH;
	window->height = height > 0 ? height : HEIGHT;
}

static void handle_close(void *data, struct xdg_toplevel *toplevel) {
	(void)toplevel;
	((struct window *)data)->is_closed = true;
}

static void handle_configure(void *data, struct xdg_surface *xdg_surface, uint32_t serial) {
	xdg_surface_ack_configure(xdg_surface, serial);
	((struct window *)data)->is_frame_due = true;
}

/* This paces the frames. A compositor holds it back while the window is hidden. */
static void handle_frame(void *data, struct wl_callback *callback, uint32_t time) {
	struct window *window = data;
	wl_callback_destroy(callback);
	window->frame_callback = NULL;
	window->milliseconds = time;
	window->is_frame_due = true;
}

static const struct wl_registry_listener registry_listener = {handle_global, handle_global_remove};
static const struct xdg_wm_base_listener wm_base_listener = {handle_ping};
static const struct xdg_surface_listener xdg_surface_listener = {handle_configure};
static const struct xdg_toplevel_listener toplevel_listener = {
	.configure = handle_size, .close = handle_close};
static const struct wl_callback_listener frame_listener = {handle_frame};

static enum dmg_status open_window(struct window *window) {
	window->registry = wl_display_get_registry(window->display);
	wl_registry_add_listener(window->registry, &registry_listener, window);
	if (wl_display_roundtrip(window->display) < 0) {
		return DMG_ERROR_CONNECTION;
	}
	if (window->compositor == NULL || window->shm == NULL || window->wm_base == NULL) {
		return DMG_ERROR_UNSUPPORTED;
	}
	xdg_wm_base_add_listener(window->wm_base, &wm_base_listener, window);
	window->surface = wl_compositor_create_surface(window->compositor);
	window->xdg_surface = xdg_wm_base_get_xdg_surface(window->wm_base, window->surface);
	xdg_surface_add_listener(window->xdg_surface, &xdg_surface_listener, window);
	window->toplevel = xdg_surface_get_toplevel(window->xdg_surface);
	xdg_toplevel_add_listener(window->toplevel, &toplevel_listener, window);
	xdg_toplevel_set_title(window->toplevel, "Pendulum wave");
	// The compositor answers with the first configure event.
	wl_surface_commit(window->surface);
	return dmg_wayland_presenter_create(
		window->display, window->shm, window->surface, window->tracker, NULL, &window->presenter);
}

static enum dmg_status draw_frame(struct window *window) {
	// A new size damages everything, and the presenter's buffers follow it.
	enum dmg_status status = dmg_tracker_resize(window->tracker, window->width, window->height);
	if (status != DMG_OK) {
		return status;
	}
	const bool is_moving = advance(window, window->milliseconds / 1000.0);
	struct dmg_canvas canvas;
	status = dmg_wayland_presenter_begin(window->presenter, &canvas);
	if (status != DMG_OK && status != DMG_IDLE) {
		// After DMG_NO_BUFFER or DMG_SOCKET_FULL, the damage is kept and the frame is still due.
		return status;
	}
	window->is_frame_due = false;
	if (is_moving && window->frame_callback == NULL) {
		window->frame_callback = wl_surface_frame(window->surface);
		wl_callback_add_listener(window->frame_callback, &frame_listener, window);
	}
	if (status == DMG_IDLE) {
		// Nothing has moved by a whole pixel. Commit only the request for the next frame, if any.
		wl_surface_commit(window->surface);
		return DMG_OK;
	}
	status = paint(window, &canvas);
	if (status != DMG_OK) {
		dmg_wayland_presenter_abort(window->presenter);
		return status;
	}
	return dmg_wayland_presenter_commit(window->presenter, NULL);
}

static enum dmg_status run(struct window *window) {
	while (!window->is_closed) {
		const enum dmg_status status = window->is_frame_due ? draw_frame(window) : DMG_OK;
		if (status < DMG_OK) {
			return status;
		}
		if (status == DMG_SOCKET_FULL) {
			struct pollfd socket = {.fd = wl_display_get_fd(window->display), .events = POLLOUT};
			poll(&socket, 1, -1);
		} else if (wl_display_dispatch(window->display) < 0) {
			return DMG_ERROR_CONNECTION;
		}
	}
	return DMG_OK;
}

/* The compositor frees its side of these objects when the connection closes. */
static void close_window(struct window *window) {
	dmg_wayland_presenter_destroy(window->presenter);
	void *const proxies[] = {window->frame_callback, window->toplevel, window->xdg_surface,
		window->surface, window->wm_base, window->shm, window->compositor, window->registry};
	for (size_t i = 0; i < sizeof(proxies) / sizeof(*proxies); i++) {
		if (proxies[i] != NULL) {
			wl_proxy_destroy(proxies[i]);
		}
	}
	wl_display_disconnect(window->display);
}

int main(void) {
	struct window window = {.display = wl_display_connect(NULL)};
	if (window.display == NULL) {
		fprintf(stderr, "wayland: cannot connect to a compositor; check WAYLAND_DISPLAY\n");
		return 1;
	}
	enum dmg_status status = dmg_tracker_create(WIDTH, HEIGHT, NULL, &window.tracker);
	status = status == DMG_OK ? open_window(&window) : status;
	status = status == DMG_OK ? run(&window) : status;
	if (status != DMG_OK) {
		fprintf(stderr, "wayland: %s\n", dmg_status_text(status));
	}
	close_window(&window);
	dmg_tracker_destroy(window.tracker);
	return status != DMG_OK;
}

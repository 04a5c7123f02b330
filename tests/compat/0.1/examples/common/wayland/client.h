/* The state that the parts of the Wayland back end share. */
#ifndef EXAMPLES_COMMON_WAYLAND_CLIENT_H
#define EXAMPLES_COMMON_WAYLAND_CLIENT_H

#include "driver.h"
#include "keyboard.h"

#include <wayland-client.h>

struct wayland_seat {
	uint32_t name;
	struct wl_seat *seat;
	struct wl_keyboard *keyboard;
	struct wl_pointer *pointer;
	struct keyboard keys;

	/* Whether the pointer is over the window's own surface, not its decorations. */
	bool inside;
	double x, y;
	/* Whole notches announced for the next axis event. */
	int32_t notches;
	struct wl_surface *cursor_surface;
	struct wl_cursor_theme *cursor_theme;
	int32_t cursor_scale;
};

/* Either the xdg objects are set, or libdecor's. */
struct wayland_shell {
	struct xdg_surface *surface;
	struct xdg_toplevel *toplevel;
	struct zxdg_toplevel_decoration_v1 *decoration;
	struct libdecor *libdecor;
	struct libdecor_frame *frame;

	/* In surface space. The floating size is used when the compositor leaves the choice open. */
	int32_t pending_width, pending_height, floating_width, floating_height;
	bool pending_floating;
	bool configured;
};

struct wayland_client {
	struct window *window;
	struct wl_display *display;
	struct wl_registry *registry;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct xdg_wm_base *wm_base;
	struct zxdg_decoration_manager_v1 *decoration_manager;
	struct wp_viewporter *viewporter;
	struct wp_fractional_scale_manager_v1 *fractional_manager;
	struct wl_list outputs;

	struct wl_surface *surface;
	struct wp_viewport *viewport;
	struct wp_fractional_scale_v1 *fractional;
	struct dmg_wayland_presenter *presenter;
	struct wl_callback *frame_callback, *sync_callback;
	bool socket_full;

	/* In surface space. */
	int32_t width, height;
	/* The compositor's fractional scale, or 0 while it has named none. */
	int32_t preferred_scale;
	/* The attached buffer no longer fits the size and scale, or there is none. */
	bool geometry_stale;

	struct wayland_shell shell;
	struct wayland_seat seat;
};

/* geometry.c: outputs, scales and sizes. */
void wayland_add_output(struct wayland_client *client, uint32_t name);
void wayland_remove_output(struct wayland_client *client, uint32_t name);
void wayland_geometry_start(struct wayland_client *client);
void wayland_geometry_finish(struct wayland_client *client);
/* Takes a size in surface space. */
void wayland_resize(struct wayland_client *client, int32_t width, int32_t height);
/* Sets the surface's state for a buffer of the window's size, ahead of its commit. */
void wayland_send_geometry(struct wayland_client *client);

/* shell.c: the toplevel and its decorations. */
void wayland_shell_start(struct wayland_client *client, const struct window_options *options);
void wayland_shell_finish(struct wayland_client *client);
void wayland_request_size(struct window *window, int32_t width, int32_t height);

/* seat.c: the keyboard and pointer of the first seat. */
void wayland_add_seat(struct wayland_client *client, uint32_t name, uint32_t version);
void wayland_remove_seat(struct wayland_client *client);

#endif

/* The test client's Wayland objects. */
#ifndef TESTS_LIVE_PRESENTERS_WAYLAND_CLIENT_H
#define TESTS_LIVE_PRESENTERS_WAYLAND_CLIENT_H

#include <damage/wayland.h>
#include <wayland-client.h>

#include "client.h"

struct window {
	struct wl_display *display;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct xdg_wm_base *shell;
	struct wl_surface *surface;
	struct xdg_surface *role;
	struct xdg_toplevel *toplevel;
	bool configured;
	struct dmg_wayland_presenter *presenter;
};

#endif

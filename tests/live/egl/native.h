/* A window for EGL that fills the screen of Weston or Xvfb. */
#ifndef TESTS_LIVE_EGL_NATIVE_H
#define TESTS_LIVE_EGL_NATIVE_H

#include <EGL/egl.h>

#include "live.h"

struct native {
	EGLDisplay display;
	EGLSurface surface;

	struct wl_display *wayland;
	struct wl_compositor *compositor;
	struct xdg_wm_base *shell;
	struct wl_surface *wl_surface;
	struct xdg_surface *role;
	struct xdg_toplevel *toplevel;
	struct wl_egl_window *wl_window;
	bool is_configured;

	struct xcb_connection_t *x11;
	uint32_t x11_window;
};

/* Returns with a GLES 3 context current on it. The window lasts as long as the process. */
void native_open(struct native *native, const struct live_server *server);

/* The top left corner stays where it is. */
void native_resize(struct native *native, int32_t width, int32_t height);

/* Returns once the server has handled everything sent so far. */
void native_sync(struct native *native);

#endif

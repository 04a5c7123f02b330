/* Creates a Wayland or X11 window with an EGL surface and context. */
#include "native.h"

#include <EGL/eglext.h>
#include <check.h>
#include <stdlib.h>
#include <string.h>
#include <wayland-egl.h>
#include <xcb/xcb.h>

#include "xdg-shell-client-protocol.h"

static void bind_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t version) {
	struct native *native = data;
	if (strcmp(type, "xdg_wm_base") == 0) {
		native->shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
	} else if (strcmp(type, "wl_compositor") == 0 && version >= 4) {
		// Mesa sends rectangles only where it has damage_buffer.
		native->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
	}
}

static void on_configure(void *data, struct xdg_surface *role, uint32_t serial) {
	((struct native *)data)->is_configured = true;
	xdg_surface_ack_configure(role, serial);
}

static void *open_wayland(struct native *native, const struct live_server *server) {
	static const struct wl_registry_listener globals = {.global = bind_global};
	static const struct xdg_surface_listener configures = {on_configure};
	unsetenv("WAYLAND_SOCKET");
	// Mesa makes its buffers here.
	setenv("XDG_RUNTIME_DIR", server->folder, 1);
	native->wayland = wl_display_connect(server->display);
	ck_assert_ptr_nonnull(native->wayland);
	struct wl_registry *registry = wl_display_get_registry(native->wayland);
	wl_registry_add_listener(registry, &globals, native);
	native_sync(native);
	wl_registry_destroy(registry);
	ck_assert(native->shell != NULL && native->compositor != NULL);

	const int32_t width = server->options.width, height = server->options.height;
	native->wl_surface = wl_compositor_create_surface(native->compositor);
	native->role = xdg_wm_base_get_xdg_surface(native->shell, native->wl_surface);
	native->toplevel = xdg_surface_get_toplevel(native->role);
	xdg_surface_add_listener(native->role, &configures, native);
	xdg_surface_set_window_geometry(native->role, 0, 0, width, height);
	xdg_toplevel_set_maximized(native->toplevel);
	wl_surface_commit(native->wl_surface);
	while (!native->is_configured) {
		ck_assert_int_ge(wl_display_dispatch(native->wayland), 0);
	}
	native->wl_window = wl_egl_window_create(native->wl_surface, width, height);
	native->display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, native->wayland, NULL);
	return native->wl_window;
}

static void *open_x11(struct native *native, const struct live_server *server) {
	native->x11 = xcb_connect(server->display, NULL);
	ck_assert(!xcb_connection_has_error(native->x11));
	native->x11_window = xcb_generate_id(native->x11);
	xcb_create_window(native->x11, XCB_COPY_FROM_PARENT, native->x11_window,
		xcb_setup_roots_iterator(xcb_get_setup(native->x11)).data->root, 0, 0,
		(uint16_t)server->options.width, (uint16_t)server->options.height, 0,
		XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, NULL);
	xcb_map_window(native->x11, native->x11_window);
	native_sync(native);
	native->display = eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, native->x11, NULL);
	return &native->x11_window;
}

/* Configs with more bits per pixel can sort first. */
static EGLConfig choose_xrgb(EGLDisplay display) {
	const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_NONE};
	EGLConfig configs[512];
	EGLint count = 0;
	ck_assert(eglChooseConfig(display, wanted, configs, 512, &count));
	for (EGLint i = 0; i < count; i++) {
		EGLint bits = 0;
		if (eglGetConfigAttrib(display, configs[i], EGL_BUFFER_SIZE, &bits) && bits == 24) {
			return configs[i];
		}
	}
	ck_abort_msg("EGL has no configuration of 24 bits");
	return NULL;
}

void native_open(struct native *native, const struct live_server *server) {
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	*native = (struct native){0};
	void *window =
		server->options.kind == LIVE_XVFB ? open_x11(native, server) : open_wayland(native, server);
	ck_assert(eglInitialize(native->display, NULL, NULL));
	EGLConfig config = choose_xrgb(native->display);
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
	native->surface = eglCreatePlatformWindowSurface(native->display, config, window, NULL);
	ck_assert_ptr_nonnull(native->surface);
	ck_assert(eglMakeCurrent(native->display, native->surface, native->surface,
		eglCreateContext(native->display, config, NULL, version)));
	eglSwapInterval(native->display, 0);
}

void native_resize(struct native *native, int32_t width, int32_t height) {
	if (native->x11 != NULL) {
		xcb_configure_window(native->x11, native->x11_window,
			XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (const int32_t[]){width, height});
	} else {
		wl_egl_window_resize(native->wl_window, width, height, 0, 0);
	}
	native_sync(native);
}

void native_sync(struct native *native) {
	if (native->x11 != NULL) {
		free(xcb_get_input_focus_reply(native->x11, xcb_get_input_focus(native->x11), NULL));
	} else {
		ck_assert_int_ge(wl_display_roundtrip(native->wayland), 0);
	}
}

/* An in-process Wayland client, which can send valid and invalid requests. */
#ifndef TESTS_LIVE_COMPOSITOR_CLIENT_H
#define TESTS_LIVE_COMPOSITOR_CLIENT_H

#include <wayland-client.h>

#include "fractional-scale-v1-client-protocol.h"
#include "image.h"
#include "run.h"
#include "viewporter-client-protocol.h"
#include "xdg-shell-client-protocol.h"

struct client {
	struct wl_display *display;
	struct wl_compositor *compositor;
	struct wl_subcompositor *subcompositor;
	struct wl_shm *shm;
	struct wl_seat *seat;
	struct xdg_wm_base *shell;
	struct wp_viewporter *viewporter;
	struct wp_fractional_scale_manager_v1 *scales;
	/* What client_destroy() frees. */
	struct wl_array proxies, windows;
};

struct client *client_connect(const struct run *run);

/* Binds one more global, which must be offered at this version or a later one. */
void *client_bind(struct client *client, const struct wl_interface *interface, uint32_t version);

/* Disconnects without destroying any protocol object, and frees its windows. */
void client_destroy(struct client *client);

/* Returns the proxy, which client_destroy() will free. */
void *client_own(struct client *client, void *proxy);

/* Waits until the compositor has handled every request. It must not have dropped the client. */
void client_sync(struct client *client);

/* The compositor must have dropped the client with this error. */
void client_expect_error(struct client *client, const struct wl_interface *object, uint32_t code);

/* Keeps libwayland from printing such errors. */
void client_ignore_log(void);

/* Handles events until one of them has set the flag. */
void client_await(struct client *client, const bool *flag);

/* A wl_surface and the image that it should show. */
struct test_window {
	struct client *client;
	struct wl_surface *surface;
	pixman_image_t *image;
	/* XRGB8888 at first. */
	enum wl_shm_format format;
	/* The last one attached. */
	struct wl_buffer *buffer;

	struct xdg_surface *shell_surface;
	struct xdg_toplevel *toplevel;
	struct wl_subsurface *subsurface;
	struct zwlr_layer_surface_v1 *layer;
	/* The callback of the last commit. Earlier ones do not set `frame_done`. */
	struct wl_callback *frame;
	bool configured, frame_done;
	/* Of the last configure, which it has acknowledged. */
	uint32_t serial;
	/* A popup's or layer surface's last configure. */
	struct rect place;
};

/* With no role and nothing attached. */
struct test_window *test_window_create(struct client *client, int32_t width, int32_t height);

/* Each assigns the role, and returns once a buffer may be attached. */
void test_window_make_toplevel(struct test_window *window, const char *title);
void test_window_make_popup(
	struct test_window *window, struct test_window *parent, struct point at);
void test_window_make_popup_with(
	struct test_window *window, struct test_window *parent, struct xdg_positioner *positioner);
void test_window_make_subsurface(
	struct test_window *window, struct test_window *parent, struct point at);

/* Returns a toplevel that is on the screen. */
struct test_window *test_window_open(
	struct client *client, const char *title, int32_t width, int32_t height);

struct wp_viewport *test_window_viewport(struct test_window *window);

/* Attaches an XRGB or ARGB buffer, as `format` says, over all of a file. */
void test_window_attach_file(struct test_window *window, int fd, int32_t stride);

/* Attaches a copy of the image, with no damage. */
void test_window_attach(struct test_window *window);

/* Attaches a copy of the image, and damages all of it. */
void test_window_attach_whole(struct test_window *window);

/* Changes and damages a rectangle in buffer space, and attaches the result. */
void test_window_change(struct test_window *window, struct rect rect);

/* Commits with a frame callback, which will set `frame_done`. */
void test_window_commit(struct test_window *window);

/* The same, and waits for it. */
void test_window_present(struct test_window *window);

/* Presents frames that each change ANIMATED_PIXELS pixels, away from the top row. */
void test_window_animate(struct test_window *window, int frames);

enum {
	ANIMATED_PIXELS = 7 * 5
};

#endif

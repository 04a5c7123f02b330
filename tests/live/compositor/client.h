/* A Wayland client inside the test, which can say anything, right or wrong. */
#ifndef TESTS_LIVE_COMPOSITOR_CLIENT_H
#define TESTS_LIVE_COMPOSITOR_CLIENT_H

#include <wayland-client.h>

#include "fractional-scale-v1-client-protocol.h"
#include "picture.h"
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
	struct wl_array proxies, panes;
};

struct client *client_connect(const struct run *run);

/* Hangs up without a word, and frees its panes too. */
void client_destroy(struct client *client);

/* Returns the proxy, which client_destroy() will free. */
void *client_keep(struct client *client, void *proxy);

/* Waits until the compositor has handled every request. It must not have dropped the client. */
void client_sync(struct client *client);

/* Handles events until one of them has set the flag. */
void client_await(struct client *client, const bool *flag);

/* A surface and the pixels that it is meant to show. */
struct pane {
	struct client *client;
	struct wl_surface *surface;
	pixman_image_t *image;
	/* XRGB8888 at first. */
	enum wl_shm_format format;

	struct xdg_surface *shell_surface;
	struct wl_subsurface *subsurface;
	bool configured, frame_done;
};

/* With no role and nothing attached. */
struct pane *pane_create(struct client *client, int32_t width, int32_t height);

/* Each gives the role, and returns once the pane may have a buffer. */
void pane_make_toplevel(struct pane *pane, const char *title);
void pane_make_popup(struct pane *pane, struct pane *parent, struct point at);
void pane_make_subsurface(struct pane *pane, struct pane *parent, struct point at);

/* Returns a toplevel that is on the screen. */
struct pane *pane_open(struct client *client, const char *title, int32_t width, int32_t height);

struct wp_viewport *pane_viewport(struct pane *pane);

/* Attaches an XRGB or ARGB buffer, as `format` says, over all of a file. */
void pane_attach_file(struct pane *pane, int fd, int32_t stride);

/* Attaches a copy of the image, with no damage. */
void pane_attach(struct pane *pane);

/* Attaches a copy of the image, and damages all of it. */
void pane_attach_whole(struct pane *pane);

/* Changes and damages a rectangle in buffer space, and attaches the result. */
void pane_change(struct pane *pane, struct rect rect);

/* Commits with a frame callback, which will set `frame_done`. */
void pane_commit(struct pane *pane);

/* The same, and waits for it. */
void pane_present(struct pane *pane);

/* Presents frames that each change ANIMATED_PIXELS pixels, away from the top row. */
void pane_animate(struct pane *pane, int frames);

enum {
	ANIMATED_PIXELS = 7 * 5
};

#endif

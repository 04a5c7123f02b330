/* A Wayland client of that compositor, connected by a socket pair. */
#ifndef TESTS_WLROOTS_CLIENT_H
#define TESTS_WLROOTS_CLIENT_H

#include <wayland-client.h>

#include "alpha-modifier-v1-client-protocol.h"
#include "fractional-scale-v1-client-protocol.h"
#include "presentation-time-client-protocol.h"
#include "screencopy-client-protocol.h"
#include "server.h"
#include "single-pixel-buffer-v1-client-protocol.h"
#include "viewporter-client-protocol.h"
#include "xdg-shell-client-protocol.h"

struct client {
	struct wl_display *display;
	struct wl_client *connection;
	struct wl_compositor *compositor;
	struct wl_subcompositor *subcompositor;
	struct wl_shm *shm;
	struct xdg_wm_base *shell;
	struct wp_viewporter *viewporter;
	struct wp_alpha_modifier_v1 *alpha_modifier;
	struct wp_single_pixel_buffer_manager_v1 *single_pixel;
	struct wp_fractional_scale_manager_v1 *fractional_scale;
	struct wp_presentation *presentation;
	struct zwlr_screencopy_manager_v1 *screencopy;
	/* In the order of the screens. */
	struct wl_output *outputs[2];
};

extern struct client client;

struct surface {
	struct wl_surface *wl;
	struct wlr_surface *wlr;
	struct wp_viewport *viewport;
	struct wp_alpha_modifier_surface_v1 *alpha;
	struct wl_subsurface *subsurface;
	struct xdg_surface *xdg;
	/* The xdg_toplevel or the xdg_popup. */
	void *role;
	/* For a toplevel. */
	struct dmg_node *node;
	int32_t width, height;
	bool has_alpha;
	uint32_t pixels[MAX_SCREEN_SIDE][MAX_SCREEN_SIDE];
	/* What it has been told. `outputs` has a bit for each. */
	unsigned outputs;
	int32_t scale, scale_120;
	int callbacks, releases;
};

/* Binds the screens that there are by then. */
void connect_client(void);

/* Frees all that the client has, without telling the compositor, and hangs up. */
void disconnect_client(void);

/* Gives a proxy to the client, to be freed when it disconnects, and returns it. */
void *keep(void *proxy);

/* Sends a destructor request whose opcode is 0, but leaves the proxy to keep(). */
void destroy_object(void *proxy);

/* Lets each side handle what the other has sent. */
void exchange(void);

/* Exchanges and refreshes the screens, until none has a frame to show. */
void settle(void);

/* A toplevel of one colour, with a node at 0,0. It is mapped, as are the next two. */
struct surface *add_window(int32_t width, int32_t height, uint32_t color);

/* Its position takes effect with the parent's next commit. */
struct surface *add_subsurface(struct surface *parent, pixman_box32_t box, uint32_t color);

struct surface *add_popup(struct surface *parent, pixman_box32_t box, uint32_t color);

/* An XRGB or ARGB buffer of zeroes. `pixels` is to be unmapped. */
struct wl_buffer *create_shm_buffer(
	int32_t width, int32_t height, bool has_alpha, uint32_t **pixels);

/* Attaches a new buffer with the surface's pixels. */
void attach(struct surface *surface);

/* Fills a box of the buffer, damages it and attaches. */
void fill(struct surface *surface, pixman_box32_t box, uint32_t color);

void request_callback(struct surface *surface);

#endif

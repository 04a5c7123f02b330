/* The compositor's global state. */
#ifndef TOOLS_COMPOSITOR_SERVER_H
#define TOOLS_COMPOSITOR_SERVER_H

#include <damage/debug.h>
#include <damage/output.h>
#include <wayland-server.h>

#include "options.h"

enum {
	TICKS_PER_SECOND = 60,
	LAYER_COUNT = 4,
};

struct rect {
	int32_t x, y, width, height;
};

struct stats {
	uint64_t frames, repainted_pixels, stale_pixels;
	uint64_t commits, uploaded_pixels, surfaces, dropped_clients;
	/* Counted only with --refine. */
	uint64_t declared_pixels, changed_pixels;
};

/* The one output, which fills the window. */
struct screen {
	struct dmg_output *output;
	struct thread_pool *threads;
	/* NULL without --highlight. */
	struct dmg_highlight *highlight;
	int32_t scale_120;
	/* While set, clients are told of twice the scale and mode, and the layout stays as it is. */
	bool doubles_client_scale;
	/* In layout space. */
	int32_t width, height;
	/* The last frame that showed a window, kept for --png. */
	pixman_image_t *last_window_image;
	bool shows_windows;
	/* Whether the last update left part of the scene out, for lack of memory. */
	bool is_incomplete;
};

struct verifier {
	/* The full repaint. */
	pixman_image_t *reference;
	uint32_t reports;
	bool reported_background;
	/* Whether the last frame has yet to be verified, for lack of memory. */
	bool is_behind;
};

struct server {
	const struct options *options;
	/* NULL unless damage-check is watching. */
	struct observer *observer;
	struct window *window;
	struct wl_display *display;
	struct wl_protocol_logger *logger;

	struct dmg_scene *scene;
	/* The group of all views. The cursor is above it. */
	struct dmg_node *desktop;
	/* The groups in it: layer shell's, with the windows' between the second and the third. */
	struct dmg_node *layers[LAYER_COUNT], *windows;
	/* The screen without the exclusive zones, in layout space. */
	struct rect work_area;
	struct screen screen;
	struct verifier verifier;
	struct seat *seat;

	/* Every struct surface. */
	struct wl_list surfaces;
	/* Every struct toplevel, and the mapped ones from the top down. */
	struct wl_list toplevels, stack;
	/* Every struct layer_surface, oldest first, and the one that got the keyboard on demand. */
	struct wl_list layer_surfaces;
	struct layer_surface *focused_layer;
	/* Resources of wl_output and zxdg_output_v1. */
	struct wl_list outputs, xdg_outputs;
	struct stats stats;
	bool reported_no_memory;
	/* While set, a new toplevel is not activated. */
	bool defers_activation;
};

/* Prints an error on failure. Call server_finish() either way. */
bool server_init(struct server *server, const struct options *options, struct window *window);
void server_finish(struct server *server);

/* Handles a change in the window's size or scale. */
void server_resize(struct server *server);

/* Tells clients the output's mode and scale. */
void server_announce_output(struct server *server);

/* If `status` is an error, prints "cannot ACTION" with its text and returns false. */
bool server_check(const char *action, enum dmg_status status);

/* The same for a step that will be tried again: lack of memory is no failure, and is told once. */
bool server_check_retried(struct server *server, const char *action, enum dmg_status status);

#endif

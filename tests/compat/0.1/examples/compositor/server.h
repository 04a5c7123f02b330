/* The compositor as a whole: what its parts share. */
#ifndef EXAMPLES_COMPOSITOR_SERVER_H
#define EXAMPLES_COMPOSITOR_SERVER_H

#include <damage/debug.h>
#include <damage/output.h>
#include <wayland-server.h>

#include "options.h"

enum {
	TICKS_PER_SECOND = 60
};

struct figures {
	uint64_t frames, repainted_pixels, stale_pixels;
	uint64_t commits, uploaded_pixels, surfaces, dropped_clients;
	/* Counted only with --refine. */
	uint64_t declared_pixels, changed_pixels;
};

/* The one output, which fills the window. */
struct screen {
	struct dmg_output *output;
	/* NULL without --highlight. */
	struct dmg_highlight *highlight;
	int32_t scale_120;
	/* In layout space. */
	int32_t width, height;
	/* The last frame before the last window went, kept for --png. */
	pixman_image_t *parting_image;
	bool shows_windows;
};

struct verifier {
	/* The full repaint. */
	pixman_image_t *reference;
	uint32_t reports;
	bool reported_background;
};

struct server {
	const struct options *options;
	struct window *window;
	struct wl_display *display;
	struct wl_protocol_logger *logger;

	struct dmg_scene *scene;
	/* The group of all windows. The cursor is above it. */
	struct dmg_node *desktop;
	struct screen screen;
	struct verifier verifier;
	struct seat *seat;

	/* Every struct surface. */
	struct wl_list surfaces;
	/* Every struct toplevel, and the mapped ones from the top down. */
	struct wl_list toplevels, stack;
	/* Resources of wl_output. */
	struct wl_list outputs;
	struct figures figures;
};

/* Says why if it fails. Call server_finish() either way. */
bool server_init(struct server *server, const struct options *options, struct window *window);
void server_finish(struct server *server);

/* Follows a change in the window's size or scale. */
void server_resize(struct server *server);

/* Returns whether the status is not an error. If it is, says "cannot ACTION" and why. */
bool server_check(const char *action, enum dmg_status status);

#endif

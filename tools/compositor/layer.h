/* Layer shell: bars, launchers, notifications and wallpapers, in layers around the windows. */
#ifndef TOOLS_COMPOSITOR_LAYER_H
#define TOOLS_COMPOSITOR_LAYER_H

#include "shell.h"
#include "wlr-layer-shell-unstable-v1-server-protocol.h"

/* What a client asks for along one axis. The start is the left or the top. */
struct layer_axis {
	bool anchors_start, anchors_end;
	int32_t start_margin, end_margin;
	/* 0 stretches between the anchors. */
	int32_t length;
};

struct layer_state {
	struct layer_axis x, y;
	int32_t exclusive_zone;
	enum zwlr_layer_shell_v1_layer layer;
	enum zwlr_layer_surface_v1_keyboard_interactivity interactivity;
};

struct layer_surface {
	struct view view;
	/* In `server.layer_surfaces`, until its wl_surface has gone. */
	struct wl_list link;
	char *name_space;
	struct layer_state pending, current;
	/* Whether a request has set `pending` since the last commit. */
	bool has_pending;
	/* Whether it has made its initial commit since it was last unmapped. */
	bool is_arranged;
	bool is_closed;
	/* In layout space, with the size that was last configured. */
	struct rect place;
};

/* layer_surface.c */

extern const struct role layer_role;

bool layer_shell_create_global(struct server *server);

/* Unmaps a layer surface for good, and tells its client. */
void layer_close(struct layer_surface *layer);

/* Returns the layer surface that takes the keyboard from the windows, or NULL. */
struct layer_surface *layer_with_keyboard(const struct server *server);

/* Gives a layer surface the keyboard, if it accepts it. NULL returns it to the windows. */
void layer_focus(struct server *server, struct layer_surface *layer);

/* layer_layout.c */

/* Sends a configure, whatever the layout says. */
void layer_send_size(struct layer_surface *layer, int32_t width, int32_t height);

/* Places and configures the layer surfaces. Returns whether the work area has changed. */
bool layer_arrange(struct server *server);

#endif

/* xdg-shell and window management. */
#ifndef TOOLS_COMPOSITOR_SHELL_H
#define TOOLS_COMPOSITOR_SHELL_H

#include "surface.h"

/* A layer surface, or an xdg_surface: a toplevel, a popup, or neither yet. */
struct view {
	struct server *server;
	struct wl_resource *resource;
	/* NULL once the client has destroyed it. */
	struct surface *surface;
	struct toplevel *toplevel;
	struct popup *popup;
	struct layer_surface *layer;
	/* Its child popups, topmost first. */
	struct wl_list popups;

	/* Whether it has ever been a toplevel or popup. */
	bool had_role;
	/* Whether a configure has been sent, and one acknowledged, since it was last unmapped. */
	bool configured, acknowledged;
	/* Of an xdg_surface: the last serial sent, and the last acknowledged. They start equal. */
	uint32_t sent_serial, acknowledged_serial;
	/* The window without its shadow, in surface space. A declared width of 0 means none. */
	struct rect declared_geometry, geometry;
	/* The geometry's origin: in layout space, or for a popup relative to its parent's. */
	int32_t x, y;
	/* While mapped: a group at that origin, which holds the surface's node and the popups. */
	struct dmg_node *group, *node;
};

struct toplevel {
	struct wl_resource *resource;
	/* NULL once its xdg_surface or wl_surface has gone. */
	struct view *view;
	struct wl_list link, stack_link;
	/* NULL, or a mapped toplevel. */
	struct toplevel *parent;
	char *title, *app_id;
	bool activated, maximized, fullscreen;
	/* Whether it goes back to its last position when it is mapped again. */
	bool is_placed;
	/* Whether it is placed as maximized or fullscreen, and its position before that. */
	bool fills_screen;
	struct rect floating;
	/* The size to configure, or zeroes to let the client choose. */
	int32_t width, height;
	int32_t min_width, min_height, max_width, max_height;
	/* The xdg_toplevel_resize_edge being dragged, and the one that the next commit anchors by. */
	uint32_t resizing_edges, resized_edges;
	/* For --shuffle, in layout units per tick. */
	int32_t speed_x, speed_y;
};

/* The rules of an xdg_positioner. */
struct positioner {
	int32_t width, height, offset_x, offset_y;
	struct rect anchor_rect;
	bool has_anchor_rect, is_reactive;
	uint32_t anchor, gravity, adjustments;
};

struct popup {
	struct wl_resource *resource;
	/* Each is NULL once destroyed. `parent` is also NULL once the popup is dismissed. */
	struct view *view, *parent;
	struct wl_list link;
	struct positioner positioner;
	/* Relative to the origin of the parent's geometry. */
	struct rect place;
	bool grabs;
	/* Whether it was made without a parent, and has not been given one. */
	bool awaits_parent;
};

/* xdg_surface.c */

bool shell_create_global(struct server *server);

/* Returns the view that a surface or subsurface is part of, or NULL. */
struct view *view_from_surface(struct surface *surface);

/* Returns the last of a view's popup parents, or the view itself. Accepts NULL. */
const struct view *view_root(const struct view *view);

/* Returns the toplevel that a view or its popup parents belong to, or NULL. Accepts NULL. */
struct toplevel *view_toplevel(const struct view *view);

/* Returns a title, app id or namespace for messages. The text is client-controlled. */
const char *shell_surface_name(struct surface *surface);

/* Returns whether the view can become a toplevel or popup. If not, posts a protocol error. */
bool view_check_unassigned(struct view *view);

/* Returns whether the client has acknowledged the configure that it needs to commit a buffer. */
bool view_accepts_buffer(const struct view *view);

/* Ends a series of configure events. */
void view_send_configure(struct view *view);

/* Creates the view's nodes at the top of `parent`. Posts a protocol error on failure. */
bool view_map(struct view *view, struct dmg_node *parent);
void view_unmap(struct view *view);
void view_move(struct view *view, int64_t x, int64_t y);

/* Returns the geometry's origin in layout space. */
void view_locate(const struct view *view, int32_t *x, int32_t *y);

/* Clamps a client's coordinate to a range far beyond any screen, so that sums cannot overflow. */
int32_t shell_clamp_coordinate(int64_t coordinate);

/* xdg_toplevel.c */

void toplevel_create(struct wl_client *client, struct wl_resource *xdg_surface, uint32_t id);
void toplevel_configure(struct toplevel *toplevel);

/* Handles a commit with a buffer. `before` is the old geometry, and (dx, dy) the offset. */
void toplevel_commit(struct toplevel *toplevel, struct rect before, int32_t dx, int32_t dy);

/* Configures a size within the client's limits, while `edges` are dragged. */
void toplevel_resize(struct toplevel *toplevel, uint32_t edges, int32_t width, int32_t height);

/* Configures a toplevel to float at a size within its limits. Returns false for other views. */
bool view_request_size(struct view *view, int32_t width, int32_t height);

/* xdg_popup.c */

void popup_create(struct wl_client *client, struct wl_resource *xdg_surface, uint32_t id,
	struct wl_resource *parent, struct wl_resource *positioner);
void popup_configure(struct popup *popup);

/* Returns false unless the popup awaits a parent. */
bool popup_set_parent(struct popup *popup, struct view *parent);

/* Posts the error for a popup that is committed while it awaits a parent. */
void popup_post_no_parent(struct popup *popup);

/* Configures the reactive popups under a view whose place has changed with it or the screen. */
void popup_reconstrain(struct view *parent);

/* Handles the acknowledgement of the last configure. */
void popup_acknowledge(struct popup *popup);

/* Handles a commit with a buffer. */
void popup_commit(struct popup *popup);

/* Detaches a popup from its parent permanently, and sends popup_done. */
void popup_dismiss(struct popup *popup);

/* positioner.c */

void positioner_create(struct wl_client *client, struct wl_resource *base, uint32_t id);

/* Constrains a popup to `bounds` as far as its rules allow. Both are relative to the parent. */
struct rect positioner_place(const struct positioner *positioner, struct rect bounds);

/* desktop.c */

/* Places a newly mapped toplevel, dismisses grabbing popups, and gives it keyboard focus. */
void desktop_add(struct toplevel *toplevel);
void desktop_remove(struct toplevel *toplevel);
void desktop_raise(struct toplevel *toplevel);

/* Ends `server->defers_activation`, and activates the topmost toplevel. */
void desktop_resume_activation(struct server *server);

/* Returns the topmost toplevel, or else the first layer surface that is mapped, or NULL. */
struct view *desktop_main_view(const struct server *server);

/* Asks each toplevel to close, and closes each layer surface. */
void desktop_close_all(struct server *server);

/* Gives keyboard focus to a layer surface or the active toplevel, or its topmost grabbing popup. */
void desktop_update_focus(struct server *server);

/* Dismisses other clients' popups, and raises and activates `surface`, which may be NULL. */
void desktop_handle_press(struct server *server, struct surface *surface);

/* Reconfigures layer surfaces, maximized and fullscreen windows, and reactive popups. */
void desktop_fit_screen(struct server *server);

/* Returns the surface that accepts input at a point in layout space, or NULL. */
struct surface *desktop_surface_at(struct server *server, double x, double y);

/* Maps a point from layout space to surface space. Returns false if the surface is unmapped. */
bool desktop_to_surface(struct surface *surface, double *x, double *y);

/* shuffle.c */

/* Moves, restacks and fades the windows by one tick's worth. */
void shuffle_step(struct server *server);

#endif

/* xdg-shell, and the desktop that its windows lie on. */
#ifndef EXAMPLES_COMPOSITOR_SHELL_H
#define EXAMPLES_COMPOSITOR_SHELL_H

#include "surface.h"

struct rect {
	int32_t x, y, width, height;
};

/* An xdg_surface: a toplevel, a popup, or neither yet. */
struct view {
	struct server *server;
	struct wl_resource *resource;
	/* NULL once the client has destroyed it. */
	struct surface *surface;
	struct toplevel *toplevel;
	struct popup *popup;
	/* The struct popups that it is the parent of, from the top down. */
	struct wl_list popups;

	/* Whether a configure has been sent, and one acknowledged, since it was last unmapped. */
	bool configured, acknowledged;
	/* The window without its shadow, in surface space. A declared width of 0 means none. */
	struct rect declared_geometry, geometry;
	/* The geometry's corner: in layout space, or for a popup from its parent's. */
	int32_t x, y;
	/* While it is mapped: a group at that corner, which holds the surface's node and the popups. */
	struct dmg_node *group, *node;
};

struct toplevel {
	struct wl_resource *resource;
	/* NULL once its xdg_surface or wl_surface has gone. */
	struct view *view;
	struct wl_list link, stack_link;
	char *title, *app_id;
	bool activated, maximized, fullscreen;
	/* Whether it has been put in the screen's corner, and where it was before. */
	bool fills_screen;
	struct rect floating;
	/* The size asked of it, or zeroes to leave that to the client. */
	int32_t width, height;
	int32_t min_width, min_height, max_width, max_height;
	/* The xdg_toplevel_resize_edges being dragged, and the ones that were last. */
	uint32_t resizing_edges, resized_edges;
	/* For --shuffle, in layout space for each tick. */
	int32_t speed_x, speed_y;
};

/* The rules of an xdg_positioner. */
struct positioner {
	int32_t width, height, offset_x, offset_y;
	struct rect anchor_rect;
	bool has_anchor_rect;
	uint32_t anchor, gravity, adjustments;
};

struct popup {
	struct wl_resource *resource;
	/* Each is NULL once it has gone, and the parent also once the popup is dismissed. */
	struct view *view, *parent;
	struct wl_list link;
	struct positioner positioner;
	/* From the corner of the parent's geometry. */
	struct rect place;
	bool grabs;
};

/* xdg_surface.c */

bool shell_offer(struct server *server);

/* Returns the view that a surface or subsurface is part of, or NULL. */
struct view *view_from_surface(struct surface *surface);

/* Returns the toplevel that a view or its popup parents belong to, or NULL. Takes NULL. */
struct toplevel *view_toplevel(const struct view *view);

/* Returns a title or app id for messages. It is the client's text. */
const char *shell_name_surface(struct surface *surface);

/* Returns whether the view can become a toplevel or popup. If not, tells the client. */
bool view_check_unassigned(struct view *view);

/* Ends a series of configure events. */
void view_send_configure(struct view *view);

/* Gives a view its nodes, on top of a group. On failure it tells the client. */
bool view_map(struct view *view, struct dmg_node *parent);
void view_unmap(struct view *view);
void view_move(struct view *view, int64_t x, int64_t y);

/* Gives the corner of the geometry in layout space. */
void view_locate(const struct view *view, int32_t *x, int32_t *y);

/* Stops a client's coordinate far beyond any screen, where sums of them still fit. */
int32_t shell_limit(int64_t coordinate);

/* xdg_toplevel.c */

void toplevel_create(struct wl_client *client, struct wl_resource *xdg_surface, uint32_t id);
void toplevel_configure(struct toplevel *toplevel);

/* Follows a commit with a buffer, which had this offset and replaced this geometry. */
void toplevel_commit(struct toplevel *toplevel, struct rect before, int32_t dx, int32_t dy);

/* Asks for a size within the client's limits, while `edges` are dragged. */
void toplevel_resize(struct toplevel *toplevel, uint32_t edges, int32_t width, int32_t height);

/* xdg_popup.c */

void popup_create(struct wl_client *client, struct wl_resource *xdg_surface, uint32_t id,
	struct wl_resource *parent, struct wl_resource *positioner);
void popup_configure(struct popup *popup);

/* Follows a commit with a buffer. */
void popup_commit(struct popup *popup);

/* Takes a popup from its parent for good, and tells the client. */
void popup_dismiss(struct popup *popup);

/* positioner.c */

void positioner_create(struct wl_client *client, struct wl_resource *base, uint32_t id);

/* Places a popup within `bounds` as far as the rules allow. Both count from the parent's corner. */
struct rect positioner_place(const struct positioner *positioner, struct rect bounds);

/* desktop.c */

/* Finds a place for a toplevel that has just been mapped, and gives it the keyboard. */
void desktop_add(struct toplevel *toplevel);
void desktop_remove(struct toplevel *toplevel);
void desktop_raise(struct toplevel *toplevel);

/* Gives the keyboard to the active toplevel, or to its topmost popup that grabs. */
void desktop_update_focus(struct server *server);

/* Follows a press on a surface, or on none: closes others' menus, raises and activates. */
void desktop_press(struct server *server, struct surface *surface);

/* Resizes the windows that fill the screen. */
void desktop_fit_screen(struct server *server);

/* Returns the surface that takes input at a point of layout space, or NULL. */
struct surface *desktop_surface_at(struct server *server, double x, double y);

/* Carries a point from layout space to a surface's. Returns false if the surface is not mapped. */
bool desktop_to_surface(struct surface *surface, double *x, double *y);

/* shuffle.c */

/* Moves, restacks and fades the windows by one tick's worth. */
void shuffle_step(struct server *server);

#endif

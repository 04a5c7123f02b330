/* wl_seat: the window's pointer and keyboard, passed on to clients, and their selection. */
#ifndef TOOLS_COMPOSITOR_SEAT_H
#define TOOLS_COMPOSITOR_SEAT_H

#include <xkbcommon/xkbcommon.h>

#include "shell.h"

struct seat_pointer {
	struct wl_list resources;
	bool in_window;
	/* While set, surfaces that move under it are not told. */
	bool is_frozen;
	/* In layout space. */
	double x, y;
	struct surface *focus;
	/* The last position sent to the focused surface, in its surface space. */
	wl_fixed_t focus_x, focus_y;
	uint32_t buttons_held, press_serial;

	struct surface *cursor;
	struct dmg_node *cursor_node;
	int32_t hotspot_x, hotspot_y;

	/* The window in an interactive move or resize, and the state when that began. */
	struct toplevel *dragged;
	uint32_t drag_edges;
	struct rect drag_window;
	double drag_x, drag_y;
};

enum {
	SEAT_MAX_HELD_KEYS = 32
};

struct seat_keyboard {
	struct wl_list resources;
	struct surface *focus;
	struct xkb_keymap *keymap;
	/* Made once, because xkbcommon may crash if it runs out of memory meanwhile. */
	char *keymap_text;
	struct window_modifiers modifiers;
	uint32_t held[SEAT_MAX_HELD_KEYS];
	size_t held_count;
};

struct seat {
	struct server *server;
	struct seat_pointer pointer;
	struct seat_keyboard keyboard;
	/* Resources of wl_data_device and wl_data_offer, and the wl_data_source that is selected. */
	struct wl_list data_devices, data_offers;
	struct wl_resource *selection;
};

/* seat.c */

/* Creates the server's seat and its global. */
bool seat_create_global(struct server *server);

/* Accepts NULL. */
void seat_destroy(struct seat *seat);

/* Passes on one of the window's pointer or keyboard events. */
void seat_handle_event(struct seat *seat, const struct window_event *event);

/* Clears the focus from a surface that is being destroyed. */
void seat_forget_surface(struct seat *seat, const struct surface *surface);

/* pointer.c */

void pointer_create(struct wl_client *client, struct wl_resource *seat_resource, uint32_t id);
void pointer_handle_event(struct seat *seat, const struct window_event *event);

/* The same for an event whose position is in layout space. */
void pointer_handle_layout_event(struct seat *seat, const struct window_event *event);

/* Recomputes pointer focus. Windows can move under a stationary pointer. */
void pointer_refresh(struct seat *seat);

/* Starts a move, or a resize by these edges, if the press with this serial is still held. */
void pointer_start_drag(
	struct seat *seat, struct toplevel *toplevel, uint32_t serial, uint32_t edges);
void pointer_forget_toplevel(struct seat *seat, const struct toplevel *toplevel);

/* cursor.c */

/* wl_pointer.set_cursor. */
void cursor_set(struct wl_client *client, struct wl_resource *pointer_resource, uint32_t serial,
	struct wl_resource *surface_resource, int32_t hotspot_x, int32_t hotspot_y);
void cursor_follow_pointer(struct seat *seat);
void cursor_hide(struct seat *seat);

/* keyboard.c */

/* Loads a default keymap, used until the window has one. Prints an error on failure. */
bool keyboard_init(struct seat *seat);
void keyboard_create(struct wl_client *client, struct wl_resource *seat_resource, uint32_t id);
void keyboard_handle_key(struct seat *seat, const struct window_key *key);
void keyboard_handle_modifiers(struct seat *seat, struct window_modifiers modifiers);

/* References the keymap, and sends it to all clients. */
void keyboard_set_keymap(struct seat *seat, struct xkb_keymap *keymap);

/* Accepts NULL. */
void keyboard_focus(struct seat *seat, struct surface *surface);

/* data_device.c */

bool data_device_create_global(struct server *server);

/* Offers the selection to the client with keyboard focus. */
void data_device_send_selection(struct seat *seat);

#endif

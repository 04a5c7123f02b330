/* wl_seat: the window's pointer and keyboard, passed on to clients, and their selection. */
#ifndef EXAMPLES_COMPOSITOR_SEAT_H
#define EXAMPLES_COMPOSITOR_SEAT_H

#include <xkbcommon/xkbcommon.h>

#include "shell.h"

struct seat_pointer {
	struct wl_list resources;
	bool in_window;
	/* In layout space. */
	double x, y;
	struct surface *focus;
	/* What the focus was last told, in its surface space. */
	wl_fixed_t focus_x, focus_y;
	uint32_t buttons_held, press_serial;

	struct surface *cursor;
	struct dmg_node *cursor_node;
	int32_t hotspot_x, hotspot_y;

	/* The window being moved, or resized by some edges, and how things lay at the start. */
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

/* Makes the server's seat and adds its global. */
bool seat_offer(struct server *server);

/* Takes NULL. */
void seat_destroy(struct seat *seat);

/* Passes on one of the window's pointer or keyboard events. */
void seat_handle_event(struct seat *seat, const struct window_event *event);

/* Takes the focus from a surface that is being destroyed. */
void seat_forget_surface(struct seat *seat, const struct surface *surface);

/* pointer.c */

void pointer_create(struct wl_client *client, struct wl_resource *seat_resource, uint32_t id);
void pointer_handle_event(struct seat *seat, const struct window_event *event);

/* Finds what is under the pointer now, since windows also move beneath one that rests. */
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

/* Loads the keymap that holds until the window has one. Says why if it fails. */
bool keyboard_init(struct seat *seat);
void keyboard_create(struct wl_client *client, struct wl_resource *seat_resource, uint32_t id);
void keyboard_handle_key(struct seat *seat, const struct window_key *key);
void keyboard_handle_modifiers(struct seat *seat, struct window_modifiers modifiers);

/* Takes NULL. */
void keyboard_focus(struct seat *seat, struct surface *surface);

/* data_device.c */

bool data_device_offer(struct server *server);

/* Offers the selection to the client that has the keyboard. */
void data_device_send_selection(struct seat *seat);

#endif

/* The state that the parts of the X11 back end share. */
#ifndef EXAMPLES_COMMON_X11_CLIENT_H
#define EXAMPLES_COMMON_X11_CLIENT_H

#include "driver.h"
#include "keyboard.h"

#include <xcb/xcb.h>

/* The top bit of an event's type only says that another client sent it. */
#define X11_EVENT_TYPE(event) ((event)->response_type & 0x7f)

struct x11_client {
	struct window *window;
	xcb_connection_t *connection;
	xcb_window_t id;
	xcb_visualid_t visual;
	int screen_number;
	struct dmg_xcb_presenter *presenter;
	xcb_atom_t wm_protocols, wm_delete_window;

	bool mapped, obscured, focused, destroyed;
	/* Present's opcode, or 0 where frames are paced by the clock. */
	uint8_t present_opcode;
	int64_t ready_time;

	struct keyboard keys;
	/* The type of XKB's events, or 0 without it. */
	uint8_t xkb_event;
	int32_t keyboard_device;
};

/* toplevel.c: creates and maps the window, and sets its first size. */
void x11_create_toplevel(
	struct x11_client *client, int screen_number, const struct window_options *options);

/* input.c: the keyboard and pointer. Other events are ignored. */
void x11_input_start(struct x11_client *client);
void x11_input_handle_event(struct x11_client *client, const xcb_generic_event_t *event);

#endif

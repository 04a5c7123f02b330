/* Creates the X11 window and describes it to the window manager. */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	UNSCALED_DPI = 96,
	MAX_DPI = 960,
	MAX_RESOURCE_WORDS = 1 << 16,
	EVENTS = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY |
		XCB_EVENT_MASK_VISIBILITY_CHANGE | XCB_EVENT_MASK_FOCUS_CHANGE | XCB_EVENT_MASK_KEY_PRESS |
		XCB_EVENT_MASK_KEY_RELEASE | XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
		XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_ENTER_WINDOW | XCB_EVENT_MASK_LEAVE_WINDOW,
};

static xcb_atom_t intern(const struct x11_client *client, const char *name) {
	xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(client->connection,
		xcb_intern_atom(client->connection, false, (uint16_t)strlen(name), name), NULL);
	const xcb_atom_t atom = reply ? reply->atom : XCB_NONE;
	free(reply);
	return atom;
}

static void append_text(const struct x11_client *client, xcb_atom_t property, xcb_atom_t type,
	const char *text, size_t length) {
	xcb_change_property(client->connection, XCB_PROP_MODE_APPEND, client->id, property, type, 8,
		(uint32_t)length, text);
}

static void set_atom(const struct x11_client *client, xcb_atom_t property, xcb_atom_t value) {
	xcb_change_property(client->connection, XCB_PROP_MODE_REPLACE, client->id, property,
		XCB_ATOM_ATOM, 32, 1, &value);
}

static void describe(struct x11_client *client, const struct window_options *options) {
	const xcb_atom_t utf8 = intern(client, "UTF8_STRING");
	append_text(
		client, intern(client, "_NET_WM_NAME"), utf8, options->title, strlen(options->title));
	append_text(client, XCB_ATOM_WM_NAME, XCB_ATOM_STRING, options->title, strlen(options->title));
	/* The instance and then the class, each with its terminator. */
	for (int i = 0; i < 2; i++) {
		append_text(client, XCB_ATOM_WM_CLASS, XCB_ATOM_STRING, options->app_id,
			strlen(options->app_id) + 1);
	}

	client->wm_protocols = intern(client, "WM_PROTOCOLS");
	client->wm_delete_window = intern(client, "WM_DELETE_WINDOW");
	set_atom(client, client->wm_protocols, client->wm_delete_window);
	if (options->fullscreen) {
		const xcb_atom_t state = intern(client, "_NET_WM_STATE");
		set_atom(client, state, intern(client, "_NET_WM_STATE_FULLSCREEN"));
	}
}

/* X11 has no scale of its own. Desktops announce one through the resource Xft.dpi. */
static int32_t read_scale(xcb_connection_t *connection, xcb_window_t root) {
	static const char key[] = "Xft.dpi:";
	xcb_get_property_reply_t *reply = xcb_get_property_reply(connection,
		xcb_get_property(connection, false, root, XCB_ATOM_RESOURCE_MANAGER, XCB_ATOM_STRING, 0,
			MAX_RESOURCE_WORDS),
		NULL);
	if (!reply) {
		return WINDOW_SCALE_ONE;
	}
	char *resources =
		strndup(xcb_get_property_value(reply), (size_t)xcb_get_property_value_length(reply));
	free(reply);
	long dpi = 0;
	char *rest = resources;
	for (const char *line; (line = strsep(&rest, "\n"));) {
		if (strncmp(line, key, strlen(key)) == 0) {
			dpi = strtol(line + strlen(key), NULL, 10);
		}
	}
	free(resources);
	const bool scaled = dpi > UNSCALED_DPI && dpi <= MAX_DPI;
	return scaled ? (int32_t)dpi * WINDOW_SCALE_ONE / UNSCALED_DPI : WINDOW_SCALE_ONE;
}

void x11_create_toplevel(
	struct x11_client *client, int screen_number, const struct window_options *options) {
	struct window *window = client->window;
	xcb_connection_t *connection = client->connection;
	const xcb_setup_t *setup = xcb_get_setup(connection);
	if (!setup) {
		window_check(window, "open a window", DMG_ERROR_CONNECTION);
		return;
	}
	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(setup);
	const int32_t scale = read_scale(connection, screens.data->root);
	for (int i = 0; i < screen_number; i++) {
		xcb_screen_next(&screens);
	}
	const xcb_screen_t *screen = screens.data;
	client->screen_number = screen_number;
	client->visual = screen->root_visual;

	/* With no window manager, only its size makes a window fill the screen. */
	window->wanted_size = options->fullscreen
		? (struct window_size){screen->width_in_pixels, screen->height_in_pixels, scale}
		: (struct window_size){window_scale_length(options->width, scale),
			  window_scale_length(options->height, scale), scale};
	window_apply_size(window);
	if (window_failure(window)) {
		return;
	}

	/* No background and a fixed corner: the server keeps the old pixels until the next frame. */
	const uint32_t attributes[] = {XCB_GRAVITY_NORTH_WEST, EVENTS};
	client->id = xcb_generate_id(connection);
	xcb_create_window(connection, XCB_COPY_FROM_PARENT, client->id, screen->root, 0, 0,
		(uint16_t)window->size.width, (uint16_t)window->size.height, 0,
		XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_BIT_GRAVITY | XCB_CW_EVENT_MASK,
		attributes);
	describe(client, options);
	xcb_map_window(connection, client->id);
}

/* Keyboard and pointer events on X11. */
#include "client.h"

#include <xcb/xkb.h>
#include <xkbcommon/xkbcommon-x11.h>

enum {
	XKB_EVENTS = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY,
	ALL_MAP_PARTS = 0xff,
	/* The fields of a key event's state. */
	MODIFIER_MASK = 0xff,
	LAYOUT_SHIFT = 13,
	LAYOUT_MASK = 3,
};

/* X11 reports each notch of a wheel as a button. */
static const struct window_pointer buttons[] = {
	[1] = {.button = BTN_LEFT},
	[2] = {.button = BTN_MIDDLE},
	[3] = {.button = BTN_RIGHT},
	[4] = {.scroll_y = -1},
	[5] = {.scroll_y = 1},
	[6] = {.scroll_x = -1},
	[7] = {.scroll_x = 1},
	[8] = {.button = BTN_SIDE},
	[9] = {.button = BTN_EXTRA},
};

static void load_keymap(struct x11_client *client) {
	struct xkb_context *context = keyboard_context(&client->keys);
	if (!context) {
		return;
	}
	struct xkb_keymap *keymap = xkb_x11_keymap_new_from_device(
		context, client->connection, client->keyboard_device, XKB_KEYMAP_COMPILE_NO_FLAGS);
	if (keymap) {
		keyboard_set_state(&client->keys, xkb_state_new(keymap));
		xkb_keymap_unref(keymap);
	}
}

void x11_input_start(struct x11_client *client) {
	xcb_connection_t *connection = client->connection;
	if (!xkb_x11_setup_xkb_extension(connection, XKB_X11_MIN_MAJOR_XKB_VERSION,
			XKB_X11_MIN_MINOR_XKB_VERSION, XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, NULL, NULL,
			&client->xkb_event, NULL)) {
		return;
	}
	xcb_xkb_select_events(connection, XCB_XKB_ID_USE_CORE_KBD, XKB_EVENTS, 0, XKB_EVENTS,
		ALL_MAP_PARTS, ALL_MAP_PARTS, NULL);
	/* A held key then repeats as presses alone, which can be told from new ones. */
	const uint32_t flag = XCB_XKB_PER_CLIENT_FLAG_DETECTABLE_AUTO_REPEAT;
	xcb_discard_reply(connection,
		xcb_xkb_per_client_flags(connection, XCB_XKB_ID_USE_CORE_KBD, flag, flag, 0, 0, 0)
			.sequence);
	client->keyboard_device = xkb_x11_get_core_keyboard_device_id(connection);
	load_keymap(client);
}

/* An event holds the modifiers and layout of its own moment, which a query would not. */
static void take_modifiers(struct x11_client *client, uint16_t state) {
	keyboard_set_modifiers(&client->keys, client->window,
		(struct window_modifiers){
			.depressed = state & MODIFIER_MASK, .layout = state >> LAYOUT_SHIFT & LAYOUT_MASK});
}

static void report_key(struct x11_client *client, const xcb_key_press_event_t *key, bool pressed) {
	take_modifiers(client, key->state);
	keyboard_report(
		&client->keys, client->window, (uint32_t)key->detail - KEYBOARD_XKB_OFFSET, pressed);
}

/* Button, motion and crossing events all keep their position in the same place. */
static void report_pointer(struct x11_client *client, const xcb_generic_event_t *event,
	enum window_event_type type, struct window_pointer pointer) {
	const xcb_motion_notify_event_t *motion = (const void *)event;
	take_modifiers(client, motion->state);
	pointer.x = motion->event_x;
	pointer.y = motion->event_y;
	window_push_event(client->window, (struct window_event){.type = type, .pointer = pointer});
}

static void report_button(
	struct x11_client *client, const xcb_generic_event_t *event, bool pressed) {
	const xcb_button_t number = ((const xcb_button_press_event_t *)event)->detail;
	if (number >= sizeof(buttons) / sizeof(*buttons)) {
		return;
	}
	struct window_pointer pointer = buttons[number];
	if (pointer.button) {
		pointer.pressed = pressed;
		report_pointer(client, event, WINDOW_EVENT_POINTER_BUTTON, pointer);
	} else if (pressed) {
		report_pointer(client, event, WINDOW_EVENT_POINTER_SCROLL, pointer);
	}
}

void x11_input_handle_event(struct x11_client *client, const xcb_generic_event_t *event) {
	const int type = X11_EVENT_TYPE(event);
	switch (type) {
	case XCB_KEY_PRESS:
	case XCB_KEY_RELEASE:
		report_key(client, (const xcb_key_press_event_t *)event, type == XCB_KEY_PRESS);
		break;
	case XCB_FOCUS_IN:
		client->focused =
			((const xcb_focus_in_event_t *)event)->detail != XCB_NOTIFY_DETAIL_POINTER;
		break;
	case XCB_FOCUS_OUT:
		client->focused = false;
		keyboard_release_all(&client->keys, client->window);
		break;
	case XCB_BUTTON_PRESS:
	case XCB_BUTTON_RELEASE:
		report_button(client, event, type == XCB_BUTTON_PRESS);
		break;
	case XCB_ENTER_NOTIFY:
	case XCB_MOTION_NOTIFY:
		report_pointer(client, event, WINDOW_EVENT_POINTER_MOTION, (struct window_pointer){0});
		break;
	case XCB_LEAVE_NOTIFY:
		/* With no window manager, keys go to the window under the pointer. */
		if (!client->focused) {
			keyboard_release_all(&client->keys, client->window);
		}
		report_pointer(client, event, WINDOW_EVENT_POINTER_LEAVE, (struct window_pointer){0});
		break;
	default:
		/* Both of the XKB events that were asked for mean a new keymap. */
		if (type == client->xkb_event) {
			load_keymap(client);
		}
	}
}

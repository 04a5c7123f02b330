/* Keyboard and pointer events on Wayland. */
#include "client.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-cursor.h>

enum {
	SEAT_VERSION = 5,
	DEFAULT_CURSOR_SIZE = 24,
	MAX_CURSOR_SIZE = 256,
	/* How far a touchpad scrolls, in surface space, to match one notch of a wheel. */
	NOTCH_LENGTH = 15,
};

static struct xkb_state *load_keymap(struct xkb_context *context, int fd, uint32_t size) {
	char *text = context ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
	if (text == MAP_FAILED) {
		return NULL;
	}
	struct xkb_keymap *keymap = xkb_keymap_new_from_buffer(
		context, text, strnlen(text, size), XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
	munmap(text, size);
	struct xkb_state *state = keymap ? xkb_state_new(keymap) : NULL;
	xkb_keymap_unref(keymap);
	return state;
}

static void set_keymap(
	void *data, struct wl_keyboard *keyboard, uint32_t format, int fd, uint32_t size) {
	(void)keyboard;
	struct keyboard *keys = &((struct wayland_client *)data)->seat.keys;
	const bool usable = format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1;
	keyboard_set_state(keys, usable ? load_keymap(keyboard_context(keys), fd, size) : NULL);
	close(fd);
}

/* Keys that were pressed before the window had the focus were not meant for it. */
static void gain_focus(void *data, struct wl_keyboard *keyboard, uint32_t serial,
	struct wl_surface *surface, struct wl_array *held) {
	(void)data, (void)keyboard, (void)serial, (void)surface, (void)held;
}

static void lose_focus(
	void *data, struct wl_keyboard *keyboard, uint32_t serial, struct wl_surface *surface) {
	(void)keyboard, (void)serial, (void)surface;
	struct wayland_client *client = data;
	keyboard_release_all(&client->seat.keys, client->window);
}

static void report_key(void *data, struct wl_keyboard *keyboard, uint32_t serial, uint32_t time,
	uint32_t code, uint32_t state) {
	(void)keyboard, (void)serial, (void)time;
	struct wayland_client *client = data;
	keyboard_report(
		&client->seat.keys, client->window, code, state == WL_KEYBOARD_KEY_STATE_PRESSED);
}

static void set_modifiers(void *data, struct wl_keyboard *keyboard, uint32_t serial,
	uint32_t depressed, uint32_t latched, uint32_t locked, uint32_t group) {
	(void)keyboard, (void)serial;
	struct wayland_client *client = data;
	keyboard_set_modifiers(&client->seat.keys, client->window,
		(struct window_modifiers){depressed, latched, locked, group});
}

static void ignore_repeat(void *data, struct wl_keyboard *keyboard, int32_t rate, int32_t delay) {
	(void)data, (void)keyboard, (void)rate, (void)delay;
}

static const struct wl_keyboard_listener keyboard_listener = {
	.keymap = set_keymap,
	.enter = gain_focus,
	.leave = lose_focus,
	.key = report_key,
	.modifiers = set_modifiers,
	.repeat_info = ignore_repeat,
};

static void drop_cursor(struct wayland_seat *seat) {
	if (seat->cursor_theme) {
		wl_surface_destroy(seat->cursor_surface);
		wl_cursor_theme_destroy(seat->cursor_theme);
		seat->cursor_theme = NULL;
	}
}

static struct wl_cursor *load_arrow(struct wayland_client *client, int32_t scale) {
	struct wayland_seat *seat = &client->seat;
	if (!seat->cursor_theme || seat->cursor_scale != scale) {
		drop_cursor(seat);
		const char *setting = getenv("XCURSOR_SIZE");
		const long asked = setting ? strtol(setting, NULL, 10) : 0;
		const int size = asked > 0 && asked <= MAX_CURSOR_SIZE ? (int)asked : DEFAULT_CURSOR_SIZE;
		seat->cursor_theme =
			wl_cursor_theme_load(getenv("XCURSOR_THEME"), size * scale, client->shm);
		if (!seat->cursor_theme) {
			return NULL;
		}
		seat->cursor_scale = scale;
		seat->cursor_surface = wl_compositor_create_surface(client->compositor);
	}
	struct wl_cursor *arrow = wl_cursor_theme_get_cursor(seat->cursor_theme, "default");
	return arrow ? arrow : wl_cursor_theme_get_cursor(seat->cursor_theme, "left_ptr");
}

/* Until a client sets one, the cursor keeps the shape it had over the last surface. */
static void show_arrow(struct wayland_client *client, uint32_t serial) {
	int32_t scale = (client->window->wanted_size.scale + WINDOW_SCALE_ONE - 1) / WINDOW_SCALE_ONE;
	const struct wl_cursor *arrow = load_arrow(client, scale);
	struct wl_buffer *buffer = arrow ? wl_cursor_image_get_buffer(arrow->images[0]) : NULL;
	if (!buffer) {
		return;
	}
	const struct wl_cursor_image *image = arrow->images[0];
	/* A theme may lack the size, and a scale must divide the buffer's sides. */
	if ((int32_t)image->width % scale != 0 || (int32_t)image->height % scale != 0) {
		scale = 1;
	}
	struct wl_surface *surface = client->seat.cursor_surface;
	wl_pointer_set_cursor(client->seat.pointer, serial, surface, (int32_t)image->hotspot_x / scale,
		(int32_t)image->hotspot_y / scale);
	wl_surface_set_buffer_scale(surface, scale);
	wl_surface_attach(surface, buffer, 0, 0);
	wl_surface_damage_buffer(surface, 0, 0, (int32_t)image->width, (int32_t)image->height);
	wl_surface_commit(surface);
}

static void report_pointer(
	struct wayland_client *client, enum window_event_type type, struct window_pointer pointer) {
	if (client->seat.inside) {
		pointer.x = client->seat.x * client->window->wanted_size.width / client->width;
		pointer.y = client->seat.y * client->window->wanted_size.height / client->height;
		window_push_event(client->window, (struct window_event){.type = type, .pointer = pointer});
	}
}

static void move_pointer(
	void *data, struct wl_pointer *pointer, uint32_t time, wl_fixed_t x, wl_fixed_t y) {
	(void)pointer, (void)time;
	struct wayland_client *client = data;
	client->seat.x = wl_fixed_to_double(x);
	client->seat.y = wl_fixed_to_double(y);
	report_pointer(client, WINDOW_EVENT_POINTER_MOTION, (struct window_pointer){0});
}

static void enter_surface(void *data, struct wl_pointer *pointer, uint32_t serial,
	struct wl_surface *surface, wl_fixed_t x, wl_fixed_t y) {
	struct wayland_client *client = data;
	client->seat.inside = surface && surface == client->surface;
	if (client->seat.inside) {
		show_arrow(client, serial);
		move_pointer(client, pointer, 0, x, y);
	}
}

static void leave_surface(
	void *data, struct wl_pointer *pointer, uint32_t serial, struct wl_surface *surface) {
	(void)pointer, (void)serial, (void)surface;
	struct wayland_client *client = data;
	report_pointer(client, WINDOW_EVENT_POINTER_LEAVE, (struct window_pointer){0});
	client->seat.inside = false;
}

static void report_button(void *data, struct wl_pointer *pointer, uint32_t serial, uint32_t time,
	uint32_t button, uint32_t state) {
	(void)pointer, (void)serial, (void)time;
	const bool pressed = state == WL_POINTER_BUTTON_STATE_PRESSED;
	report_pointer(data, WINDOW_EVENT_POINTER_BUTTON,
		(struct window_pointer){.button = button, .pressed = pressed});
}

static void note_notches(void *data, struct wl_pointer *pointer, uint32_t axis, int32_t notches) {
	(void)pointer, (void)axis;
	((struct wayland_client *)data)->seat.notches = notches;
}

static void report_scroll(
	void *data, struct wl_pointer *pointer, uint32_t time, uint32_t axis, wl_fixed_t length) {
	(void)pointer, (void)time;
	struct wayland_client *client = data;
	const double notches =
		client->seat.notches ? client->seat.notches : wl_fixed_to_double(length) / NOTCH_LENGTH;
	client->seat.notches = 0;
	const bool vertical = axis == WL_POINTER_AXIS_VERTICAL_SCROLL;
	report_pointer(client, WINDOW_EVENT_POINTER_SCROLL,
		(struct window_pointer){
			.scroll_x = vertical ? 0 : notches, .scroll_y = vertical ? notches : 0});
}

static void ignore_frame(void *data, struct wl_pointer *pointer) {
	(void)data, (void)pointer;
}

static void ignore_source(void *data, struct wl_pointer *pointer, uint32_t source) {
	(void)data, (void)pointer, (void)source;
}

static void ignore_stop(void *data, struct wl_pointer *pointer, uint32_t time, uint32_t axis) {
	(void)data, (void)pointer, (void)time, (void)axis;
}

static const struct wl_pointer_listener pointer_listener = {
	.enter = enter_surface,
	.leave = leave_surface,
	.motion = move_pointer,
	.button = report_button,
	.axis = report_scroll,
	.frame = ignore_frame,
	.axis_source = ignore_source,
	.axis_stop = ignore_stop,
	.axis_discrete = note_notches,
};

static void set_capabilities(void *data, struct wl_seat *proxy, uint32_t capabilities) {
	struct wayland_client *client = data;
	struct wayland_seat *seat = &client->seat;
	const bool has_keyboard = capabilities & WL_SEAT_CAPABILITY_KEYBOARD;
	if (has_keyboard && !seat->keyboard) {
		seat->keyboard = wl_seat_get_keyboard(proxy);
		wl_keyboard_add_listener(seat->keyboard, &keyboard_listener, client);
	} else if (!has_keyboard && seat->keyboard) {
		keyboard_release_all(&seat->keys, client->window);
		wl_keyboard_release(seat->keyboard);
		seat->keyboard = NULL;
	}

	const bool has_pointer = capabilities & WL_SEAT_CAPABILITY_POINTER;
	if (has_pointer && !seat->pointer) {
		seat->pointer = wl_seat_get_pointer(proxy);
		wl_pointer_add_listener(seat->pointer, &pointer_listener, client);
	} else if (!has_pointer && seat->pointer) {
		leave_surface(client, seat->pointer, 0, NULL);
		wl_pointer_release(seat->pointer);
		seat->pointer = NULL;
	}
}

static void ignore_name(void *data, struct wl_seat *proxy, const char *name) {
	(void)data, (void)proxy, (void)name;
}

void wayland_add_seat(struct wayland_client *client, uint32_t name, uint32_t version) {
	static const struct wl_seat_listener listener = {set_capabilities, ignore_name};
	if (version < WL_KEYBOARD_RELEASE_SINCE_VERSION) {
		return;
	}
	client->seat.name = name;
	client->seat.seat = wl_registry_bind(client->registry, name, &wl_seat_interface,
		version < SEAT_VERSION ? version : SEAT_VERSION);
	wl_seat_add_listener(client->seat.seat, &listener, client);
}

void wayland_remove_seat(struct wayland_client *client) {
	struct wayland_seat *seat = &client->seat;
	if (!seat->seat) {
		return;
	}
	set_capabilities(client, seat->seat, 0);
	drop_cursor(seat);
	keyboard_finish(&seat->keys);
	wl_seat_destroy(seat->seat);
	*seat = (struct wayland_seat){0};
}

/* wl_keyboard. Keys, modifiers and the keymap are those that the window receives. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli.h"
#include "resource.h"
#include "seat.h"

enum {
	REPEATS_PER_SECOND = 25,
	REPEAT_DELAY_MILLISECONDS = 500,
};

bool keyboard_init(struct seat *seat) {
	struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	if (context) {
		seat->keyboard.keymap =
			xkb_keymap_new_from_names(context, NULL, XKB_KEYMAP_COMPILE_NO_FLAGS);
	}
	xkb_context_unref(context);
	if (!seat->keyboard.keymap) {
		cli_error("cannot load a keymap: is xkeyboard-config installed?");
	}
	return seat->keyboard.keymap;
}

/* Each client has a file of its own, so none can spoil another's. */
static void send_keymap(const struct seat_keyboard *keyboard, struct wl_resource *resource) {
	char *text = xkb_keymap_get_as_string(keyboard->keymap, XKB_KEYMAP_FORMAT_TEXT_V1);
	const size_t size = text ? strlen(text) + 1 : 0;
	const int fd = memfd_create("keymap", MFD_CLOEXEC);
	if (text && fd >= 0 && pwrite(fd, text, size, 0) == (ssize_t)size) {
		wl_keyboard_send_keymap(resource, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, fd, (uint32_t)size);
	} else {
		wl_resource_post_no_memory(resource);
	}
	if (fd >= 0) {
		close(fd);
	}
	free(text);
}

static bool has_focus(const struct seat_keyboard *keyboard, struct wl_resource *resource) {
	return keyboard->focus && resource_same_client(resource, keyboard->focus->resource);
}

static void send_modifiers(const struct seat_keyboard *keyboard, struct wl_resource *resource) {
	const struct window_modifiers *modifiers = &keyboard->modifiers;
	if (has_focus(keyboard, resource)) {
		wl_keyboard_send_modifiers(resource, resource_next_serial(resource), modifiers->depressed,
			modifiers->latched, modifiers->locked, modifiers->layout);
	}
}

static void send_enter(struct seat_keyboard *keyboard, struct wl_resource *resource) {
	if (has_focus(keyboard, resource)) {
		struct wl_array held = {
			.size = keyboard->held_count * sizeof(*keyboard->held), .data = keyboard->held};
		wl_keyboard_send_enter(
			resource, resource_next_serial(resource), keyboard->focus->resource, &held);
		send_modifiers(keyboard, resource);
	}
}

void keyboard_focus(struct seat *seat, struct surface *surface) {
	struct seat_keyboard *keyboard = &seat->keyboard;
	if (surface == keyboard->focus) {
		return;
	}
	struct wl_resource *resource;
	wl_resource_for_each (resource, &keyboard->resources) {
		if (has_focus(keyboard, resource)) {
			wl_keyboard_send_leave(
				resource, resource_next_serial(resource), keyboard->focus->resource);
		}
	}
	const bool same_client = surface && has_focus(keyboard, surface->resource);
	keyboard->focus = surface;
	if (!same_client) {
		data_device_send_selection(seat);
	}
	wl_resource_for_each (resource, &keyboard->resources) {
		send_enter(keyboard, resource);
	}
}

void keyboard_handle_modifiers(struct seat *seat, struct window_modifiers modifiers) {
	struct seat_keyboard *keyboard = &seat->keyboard;
	struct xkb_keymap *keymap = window_keymap(seat->server->window);
	const bool remapped = keymap && keymap != keyboard->keymap;
	if (remapped) {
		xkb_keymap_unref(keyboard->keymap);
		keyboard->keymap = xkb_keymap_ref(keymap);
	}
	keyboard->modifiers = modifiers;
	struct wl_resource *resource;
	wl_resource_for_each (resource, &keyboard->resources) {
		if (remapped) {
			send_keymap(keyboard, resource);
		}
		send_modifiers(keyboard, resource);
	}
}

static void note_held(struct seat_keyboard *keyboard, const struct window_key *key) {
	for (size_t i = 0; i < keyboard->held_count; i++) {
		if (keyboard->held[i] == key->code) {
			keyboard->held[i] = keyboard->held[--keyboard->held_count];
		}
	}
	if (key->pressed && keyboard->held_count < SEAT_MAX_HELD_KEYS) {
		keyboard->held[keyboard->held_count++] = key->code;
	}
}

void keyboard_handle_key(struct seat *seat, const struct window_key *key) {
	struct seat_keyboard *keyboard = &seat->keyboard;
	note_held(keyboard, key);
	struct wl_resource *resource;
	wl_resource_for_each (resource, &keyboard->resources) {
		if (has_focus(keyboard, resource)) {
			wl_keyboard_send_key(resource, resource_next_serial(resource), resource_timestamp(),
				key->code,
				key->pressed ? WL_KEYBOARD_KEY_STATE_PRESSED : WL_KEYBOARD_KEY_STATE_RELEASED);
		}
	}
}

void keyboard_create(
	struct wl_client *client UNUSED, struct wl_resource *seat_resource, uint32_t id) {
	static const struct wl_keyboard_interface requests = {.release = resource_handle_destroy};
	static const struct resource_type type = {&wl_keyboard_interface, &requests, resource_unlink};
	struct seat *seat = wl_resource_get_user_data(seat_resource);
	struct wl_resource *resource = resource_create(seat_resource, &type, id, seat);
	if (!resource) {
		return;
	}
	wl_list_insert(&seat->keyboard.resources, wl_resource_get_link(resource));
	send_keymap(&seat->keyboard, resource);
	if (wl_resource_get_version(resource) >= WL_KEYBOARD_REPEAT_INFO_SINCE_VERSION) {
		wl_keyboard_send_repeat_info(resource, REPEATS_PER_SECOND, REPEAT_DELAY_MILLISECONDS);
	}
	send_enter(&seat->keyboard, resource);
}

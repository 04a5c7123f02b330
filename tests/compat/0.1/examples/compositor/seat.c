#include "seat.h"

#include <stdlib.h>

#include "resource.h"

enum {
	SEAT_VERSION = 7
};

static void handle_get_touch(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t id UNUSED) {
	wl_resource_post_error(resource, WL_SEAT_ERROR_MISSING_CAPABILITY, "the seat has no touch");
}

static void bind_seat(struct wl_client *client, void *seat, uint32_t version, uint32_t id) {
	static const struct wl_seat_interface requests = {
		.get_pointer = pointer_create,
		.get_keyboard = keyboard_create,
		.get_touch = handle_get_touch,
		.release = resource_handle_destroy,
	};
	static const struct resource_type type = {&wl_seat_interface, &requests, NULL};
	struct wl_resource *resource = resource_bind(client, &type, version, id, seat);
	if (!resource) {
		return;
	}
	if (version >= WL_SEAT_NAME_SINCE_VERSION) {
		wl_seat_send_name(resource, "seat0");
	}
	wl_seat_send_capabilities(resource, WL_SEAT_CAPABILITY_POINTER | WL_SEAT_CAPABILITY_KEYBOARD);
}

bool seat_offer(struct server *server) {
	struct seat *seat = server->seat = calloc(1, sizeof(*seat));
	if (!seat) {
		return false;
	}
	seat->server = server;
	wl_list_init(&seat->pointer.resources);
	wl_list_init(&seat->keyboard.resources);
	wl_list_init(&seat->data_devices);
	wl_list_init(&seat->data_offers);
	return keyboard_init(seat) &&
		wl_global_create(server->display, &wl_seat_interface, SEAT_VERSION, seat, bind_seat);
}

void seat_destroy(struct seat *seat) {
	if (seat) {
		xkb_keymap_unref(seat->keyboard.keymap);
		free(seat);
	}
}

void seat_handle_event(struct seat *seat, const struct window_event *event) {
	if (event->type == WINDOW_EVENT_KEY) {
		keyboard_handle_key(seat, &event->key);
	} else if (event->type == WINDOW_EVENT_MODIFIERS) {
		keyboard_handle_modifiers(seat, event->modifiers);
	} else {
		pointer_handle_event(seat, event);
	}
}

void seat_forget_surface(struct seat *seat, const struct surface *surface) {
	if (seat->pointer.focus == surface) {
		seat->pointer.focus = NULL;
		cursor_hide(seat);
	}
	if (seat->keyboard.focus == surface) {
		seat->keyboard.focus = NULL;
	}
}

/* Records wl_pointer and wl_keyboard events. */
#include "input.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	EVDEV_TO_XKB = 8
};

static bool is(const struct wl_message *event, const char *name) {
	return strcmp(event->name, name) == 0;
}

static int on_pointer(const void *data, void *proxy, uint32_t opcode,
	const struct wl_message *event, union wl_argument *values) {
	(void)data;
	(void)opcode;
	struct input *input = wl_proxy_get_user_data(proxy);
	if (is(event, "enter")) {
		input->enter_serial = values[0].u;
		input->pointer_focus = (struct wl_surface *)values[1].o;
		input->pointer = (struct point){wl_fixed_to_int(values[2].f), wl_fixed_to_int(values[3].f)};
	} else if (is(event, "leave")) {
		input->pointer_focus = NULL;
	} else if (is(event, "motion")) {
		input->pointer = (struct point){wl_fixed_to_int(values[1].f), wl_fixed_to_int(values[2].f)};
	} else if (is(event, "button") && values[3].u == WL_POINTER_BUTTON_STATE_PRESSED) {
		input->button = values[2].u;
	} else if (is(event, "button")) {
		input->clicked = input->button == values[2].u;
	}
	return 0;
}

static void load_keymap(struct input *input, int fd, uint32_t bytes) {
	char *text = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0);
	ck_assert(text != MAP_FAILED);
	struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	struct xkb_keymap *keymap = xkb_keymap_new_from_string(
		context, text, XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
	ck_assert_ptr_nonnull(keymap);
	xkb_state_unref(input->state);
	input->state = xkb_state_new(keymap);
	xkb_keymap_unref(keymap);
	xkb_context_unref(context);
	munmap(text, bytes);
	close(fd);
}

static int on_keyboard(const void *data, void *proxy, uint32_t opcode,
	const struct wl_message *event, union wl_argument *values) {
	(void)data;
	(void)opcode;
	struct input *input = wl_proxy_get_user_data(proxy);
	if (is(event, "keymap")) {
		load_keymap(input, values[1].h, values[2].u);
	} else if (is(event, "enter") || is(event, "leave")) {
		input->keyboard_focus = is(event, "enter") ? (struct wl_surface *)values[1].o : NULL;
	} else if (is(event, "modifiers")) {
		xkb_state_update_mask(
			input->state, values[1].u, values[2].u, values[3].u, 0, 0, values[4].u);
	} else if (is(event, "key") && values[3].u == WL_KEYBOARD_KEY_STATE_PRESSED) {
		input->keysym = xkb_state_key_get_one_sym(input->state, values[2].u + EVDEV_TO_XKB);
	} else if (is(event, "key")) {
		input->typed = input->keysym != XKB_KEY_NoSymbol;
	}
	return 0;
}

void input_listen(struct input *input, struct client *client) {
	*input = (struct input){0};
	input->device = client_own(client, wl_seat_get_pointer(client->seat));
	wl_proxy_add_dispatcher((struct wl_proxy *)input->device, on_pointer, NULL, input);
	wl_proxy_add_dispatcher(
		client_own(client, wl_seat_get_keyboard(client->seat)), on_keyboard, NULL, input);
	client_sync(client);
}

void input_finish(struct input *input) {
	xkb_state_unref(input->state);
}

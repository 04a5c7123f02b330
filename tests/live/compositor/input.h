/* The seat events that a client has received. */
#ifndef TESTS_LIVE_COMPOSITOR_INPUT_H
#define TESTS_LIVE_COMPOSITOR_INPUT_H

#include <xkbcommon/xkbcommon.h>

#include "client.h"

struct input {
	struct wl_pointer *device;
	uint32_t enter_serial;
	struct wl_surface *pointer_focus, *keyboard_focus;
	/* In surface space, rounded down. */
	struct point pointer;
	/* Each flag is set by a release that follows a press. */
	bool clicked, typed;
	uint32_t button;
	/* Under the keymap and modifiers that the compositor sent. */
	xkb_keysym_t keysym;
	struct xkb_state *state;
};

void input_listen(struct input *input, struct client *client);
void input_finish(struct input *input);

#endif

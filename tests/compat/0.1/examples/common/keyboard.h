/* Turns key codes into key events through xkbcommon, for Wayland and X11 alike. */
#ifndef EXAMPLES_COMMON_KEYBOARD_H
#define EXAMPLES_COMMON_KEYBOARD_H

#include "window.h"

#include <linux/input-event-codes.h>
#include <xkbcommon/xkbcommon.h>

/* XKB and X11 number a key this much higher than evdev does. */
enum {
	KEYBOARD_XKB_OFFSET = 8
};

/* All zeroes is a keyboard with no keymap, whose keys have a code but no keysym. */
struct keyboard {
	struct xkb_context *context;
	struct xkb_state *state;
	bool held[KEY_CNT];
};

void keyboard_finish(struct keyboard *keyboard);

/* Returns the context to build keymaps in, or NULL. */
struct xkb_context *keyboard_context(struct keyboard *keyboard);

/* Takes over a state, which holds its keymap. It may be NULL. */
void keyboard_set_state(struct keyboard *keyboard, struct xkb_state *state);

void keyboard_set_modifiers(
	struct keyboard *keyboard, struct window *window, struct window_modifiers modifiers);

/* Queues an event for this evdev code, unless it only repeats what is known. */
void keyboard_report(struct keyboard *keyboard, struct window *window, uint32_t code, bool pressed);

void keyboard_release_all(struct keyboard *keyboard, struct window *window);

#endif

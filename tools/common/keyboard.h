/* Turns key codes into key events through xkbcommon, for Wayland and X11 alike. */
#ifndef TOOLS_COMMON_KEYBOARD_H
#define TOOLS_COMMON_KEYBOARD_H

#include "window.h"

#include <linux/input-event-codes.h>
#include <xkbcommon/xkbcommon.h>

/* An XKB or X11 keycode is the evdev code plus this. */
enum {
	KEYBOARD_XKB_OFFSET = 8
};

/* Zero-initialize. Without a keymap, key events have a code but no keysym. */
struct keyboard {
	struct xkb_context *context;
	struct xkb_state *state;
	bool held[KEY_CNT];
};

void keyboard_finish(struct keyboard *keyboard);

/* Returns the context to build keymaps in, or NULL. */
struct xkb_context *keyboard_context(struct keyboard *keyboard);

/* Takes ownership of `state`, which references its keymap and may be NULL. */
void keyboard_set_state(struct keyboard *keyboard, struct xkb_state *state);

void keyboard_set_modifiers(
	struct keyboard *keyboard, struct window *window, struct window_modifiers modifiers);

/* Queues an event for this evdev code, unless the key is already in that state. */
void keyboard_report(struct keyboard *keyboard, struct window *window, uint32_t code, bool pressed);

/* Queues a repeat of this key if it is held, under the current modifiers. */
void keyboard_repeat(struct keyboard *keyboard, struct window *window, uint32_t code);

void keyboard_release_all(struct keyboard *keyboard, struct window *window);

/* Losing the focus releases all keys. */
void keyboard_set_focus(struct keyboard *keyboard, struct window *window, bool focused);

#endif

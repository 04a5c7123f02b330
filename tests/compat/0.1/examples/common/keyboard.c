#include "keyboard.h"

#include "driver.h"

#include <string.h>

void keyboard_finish(struct keyboard *keyboard) {
	xkb_state_unref(keyboard->state);
	xkb_context_unref(keyboard->context);
}

struct xkb_context *keyboard_context(struct keyboard *keyboard) {
	if (!keyboard->context) {
		/* Servers send whole keymaps, so no data files are needed. */
		keyboard->context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
	}
	if (keyboard->context) {
		xkb_context_set_log_level(keyboard->context, XKB_LOG_LEVEL_CRITICAL);
	}
	return keyboard->context;
}

void keyboard_set_state(struct keyboard *keyboard, struct xkb_state *state) {
	xkb_state_unref(keyboard->state);
	keyboard->state = state;
}

static void report_modifiers(
	struct keyboard *keyboard, struct window *window, struct window_modifiers modifiers) {
	struct xkb_keymap *keymap = xkb_state_get_keymap(keyboard->state);
	if (!window->reports_modifiers ||
		(keymap == window->keymap &&
			memcmp(&modifiers, &window->modifiers, sizeof(modifiers)) == 0)) {
		return;
	}
	xkb_keymap_ref(keymap);
	xkb_keymap_unref(window->keymap);
	window->keymap = keymap;
	window->modifiers = modifiers;
	window_push_event(
		window, (struct window_event){.type = WINDOW_EVENT_MODIFIERS, .modifiers = modifiers});
}

void keyboard_set_modifiers(
	struct keyboard *keyboard, struct window *window, struct window_modifiers modifiers) {
	if (keyboard->state) {
		xkb_state_update_mask(keyboard->state, modifiers.depressed, modifiers.latched,
			modifiers.locked, 0, 0, modifiers.layout);
		report_modifiers(keyboard, window, modifiers);
	}
}

void keyboard_report(
	struct keyboard *keyboard, struct window *window, uint32_t code, bool pressed) {
	if (code >= KEY_CNT || keyboard->held[code] == pressed) {
		return;
	}
	keyboard->held[code] = pressed;

	struct window_key key = {.code = code, .pressed = pressed};
	if (keyboard->state) {
		/* A new keymap can come with no word of the modifiers. */
		report_modifiers(keyboard, window, window->modifiers);
		const xkb_keycode_t keycode = code + KEYBOARD_XKB_OFFSET;
		key.keysym = xkb_state_key_get_one_sym(keyboard->state, keycode);
		/* Text that does not fit could end in half a character. */
		if (!pressed ||
			xkb_state_key_get_utf8(keyboard->state, keycode, key.text, sizeof(key.text)) >=
				(int)sizeof(key.text)) {
			key.text[0] = '\0';
		}
	}
	window_push_event(window, (struct window_event){.type = WINDOW_EVENT_KEY, .key = key});
}

void keyboard_release_all(struct keyboard *keyboard, struct window *window) {
	for (uint32_t code = 0; code < KEY_CNT; code++) {
		keyboard_report(keyboard, window, code, false);
	}
}

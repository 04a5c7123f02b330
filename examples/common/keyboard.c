#include "keyboard.h"

#include "driver.h"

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

void keyboard_report(
	struct keyboard *keyboard, struct window *window, uint32_t code, bool pressed) {
	if (code >= KEY_CNT || keyboard->held[code] == pressed) {
		return;
	}
	keyboard->held[code] = pressed;

	struct window_key key = {.code = code, .pressed = pressed};
	if (keyboard->state) {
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

/* Key and modifier state, on xkbcommon. */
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

static void push_key(
	struct keyboard *keyboard, struct window *window, enum window_event_type type, uint32_t code) {
	const bool pressed = keyboard->held[code];
	struct window_key key = {.code = code, .pressed = pressed};
	if (keyboard->state) {
		/* A new keymap can arrive without a modifiers event. */
		report_modifiers(keyboard, window, window->modifiers);
		const xkb_keycode_t keycode = code + KEYBOARD_XKB_OFFSET;
		key.keysym = xkb_state_key_get_one_sym(keyboard->state, keycode);
		/* Drop truncated text, which could end in a partial UTF-8 sequence. */
		if (!pressed ||
			xkb_state_key_get_utf8(keyboard->state, keycode, key.text, sizeof(key.text)) >=
				(int)sizeof(key.text)) {
			key.text[0] = '\0';
		}
	}
	window_push_event(window, (struct window_event){.type = type, .key = key});
}

void keyboard_report(
	struct keyboard *keyboard, struct window *window, uint32_t code, bool pressed) {
	if (code < KEY_CNT && keyboard->held[code] != pressed) {
		keyboard->held[code] = pressed;
		push_key(keyboard, window, WINDOW_EVENT_KEY, code);
	}
}

void keyboard_repeat(struct keyboard *keyboard, struct window *window, uint32_t code) {
	if (window->edits_text && code < KEY_CNT && keyboard->held[code]) {
		push_key(keyboard, window, WINDOW_EVENT_KEY_REPEAT, code);
	}
}

void keyboard_release_all(struct keyboard *keyboard, struct window *window) {
	for (uint32_t code = 0; code < KEY_CNT; code++) {
		keyboard_report(keyboard, window, code, false);
	}
}

void keyboard_set_focus(struct keyboard *keyboard, struct window *window, bool focused) {
	if (!focused) {
		keyboard_release_all(keyboard, window);
	}
	if (window->edits_text) {
		window_push_event(
			window, (struct window_event){.type = WINDOW_EVENT_FOCUS, .focused = focused});
	}
}

/* A US keymap whatever the environment names, with a second layout for the keysyms that it lacks.
 */
#include "keys.h"

#include <stdio.h>

#include "keyboard.h"

enum {
	/* The second layout is on ten keys in each of four rows: some clients ignore unusual keys. */
	ROW_LENGTH = 10,
	MAX_EXTRA_KEYSYMS = 4 * ROW_LENGTH,
	/* How many keystrokes a new keymap tries to cover. */
	LOOK_AHEAD = 1000,
	/* Toolkits that grew up on X11 know no higher one. */
	MAX_KEYCODE = 255,
};

struct key_position {
	uint32_t code, layout;
	bool needs_shift;
};

static const struct {
	enum modifier modifier;
	uint32_t code;
} modifier_keys[] = {
	{MODIFIER_CTRL, KEY_LEFTCTRL},
	{MODIFIER_ALT, KEY_LEFTALT},
	{MODIFIER_SUPER, KEY_LEFTMETA},
	{MODIFIER_SHIFT, KEY_LEFTSHIFT},
};

static struct xkb_keymap *compile_keymap(const uint32_t *extra_keysyms, size_t count) {
	char keys[MAX_EXTRA_KEYSYMS * 64] = "", text[sizeof(keys) + 256];
	for (size_t i = 0, length = 0; i < count; i++) {
		length += (size_t)snprintf(keys + length, sizeof(keys) - length,
			"key <A%c%02zu> { symbols[Group2] = [0x%x] };", "BCDE"[i / ROW_LENGTH],
			i % ROW_LENGTH + 1, extra_keysyms[i]);
	}
	snprintf(text, sizeof(text),
		"xkb_keymap { xkb_keycodes { include \"evdev\" }; xkb_types { include \"complete\" };"
		"xkb_compat { include \"complete\" }; xkb_symbols { include \"pc+us+inet(evdev)\" %s }; };",
		keys);
	struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	struct xkb_keymap *keymap = context
		? xkb_keymap_new_from_string(
			  context, text, XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS)
		: NULL;
	xkb_context_unref(context);
	return keymap;
}

/* Prefers low codes, which are the keys that every keyboard has. */
static bool find_key(
	struct xkb_keymap *keymap, uint32_t layouts, uint32_t keysym, struct key_position *position) {
	struct xkb_state *state = xkb_state_new(keymap);
	const uint32_t shift = 1U << xkb_keymap_mod_get_index(keymap, XKB_MOD_NAME_SHIFT);
	uint32_t best = MAX_KEYCODE + 1;
	for (uint32_t i = 0; state && i < 2 * layouts; i++) {
		const struct key_position tried = {.layout = i / 2, .needs_shift = i % 2};
		xkb_state_update_mask(state, tried.needs_shift ? shift : 0, 0, 0, 0, 0, tried.layout);
		for (uint32_t keycode = KEYBOARD_XKB_OFFSET; keycode < best; keycode++) {
			if (xkb_state_key_get_one_sym(state, keycode) == keysym) {
				best = keycode;
				*position = tried;
				position->code = keycode - KEYBOARD_XKB_OFFSET;
			}
		}
	}
	xkb_state_unref(state);
	return best <= MAX_KEYCODE;
}

static struct xkb_keymap *keymap_for(const struct keystroke *keystrokes, size_t count) {
	struct xkb_keymap *plain = compile_keymap(NULL, 0);
	uint32_t extra[MAX_EXTRA_KEYSYMS];
	size_t extra_count = 0;
	for (size_t i = 0; plain && i < count && i < LOOK_AHEAD && extra_count < MAX_EXTRA_KEYSYMS;
		 i++) {
		struct key_position position;
		bool is_covered = find_key(plain, 1, keystrokes[i].keysym, &position);
		for (size_t j = 0; j < extra_count; j++) {
			is_covered |= extra[j] == keystrokes[i].keysym;
		}
		if (!is_covered) {
			extra[extra_count++] = keystrokes[i].keysym;
		}
	}
	if (extra_count == 0) {
		return plain;
	}
	xkb_keymap_unref(plain);
	return compile_keymap(extra, extra_count);
}

static void send_modifiers(struct seat *seat, uint32_t depressed, uint32_t layout) {
	const struct window_modifiers *sent = &seat->keyboard.modifiers;
	if (depressed != sent->depressed || layout != sent->layout) {
		keyboard_handle_modifiers(
			seat, (struct window_modifiers){.depressed = depressed, .layout = layout});
	}
}

/* Locks are left out, so that Caps Lock cannot change what is typed later. */
static void send_key(struct seat *seat, struct xkb_state *state, uint32_t code, bool pressed) {
	keyboard_handle_key(seat, &(struct window_key){.code = code, .pressed = pressed});
	xkb_state_update_key(state, code + KEYBOARD_XKB_OFFSET, pressed ? XKB_KEY_DOWN : XKB_KEY_UP);
	send_modifiers(seat, xkb_state_serialize_mods(state, XKB_STATE_MODS_DEPRESSED),
		seat->keyboard.modifiers.layout);
}

bool keys_strike(struct seat *seat, struct xkb_keymap **keymap, const struct keystroke *keystrokes,
	size_t count) {
	struct key_position key;
	if (!*keymap || !find_key(*keymap, 2, keystrokes->keysym, &key)) {
		xkb_keymap_unref(*keymap);
		*keymap = keymap_for(keystrokes, count);
		if (!*keymap || !find_key(*keymap, 2, keystrokes->keysym, &key)) {
			return false;
		}
		keyboard_set_keymap(seat, *keymap);
		keyboard_handle_modifiers(seat, (struct window_modifiers){0});
	}
	struct xkb_state *state = xkb_state_new(*keymap);
	if (!state) {
		return false;
	}

	const uint32_t modifiers = keystrokes->modifiers | (key.needs_shift ? MODIFIER_SHIFT : 0);
	uint32_t codes[sizeof(modifier_keys) / sizeof(*modifier_keys) + 1];
	size_t held = 0;
	for (size_t i = 0; i < sizeof(modifier_keys) / sizeof(*modifier_keys); i++) {
		if ((modifiers & modifier_keys[i].modifier) && modifier_keys[i].code != key.code) {
			codes[held++] = modifier_keys[i].code;
		}
	}
	codes[held++] = key.code;

	/* All at once: however slow the client is, it never sees a key held for long enough to repeat.
	 */
	send_modifiers(seat, 0, key.layout);
	for (size_t i = 0; i < held; i++) {
		send_key(seat, state, codes[i], true);
	}
	while (held > 0) {
		send_key(seat, state, codes[--held], false);
	}
	send_modifiers(seat, 0, 0);
	xkb_state_unref(state);
	return true;
}

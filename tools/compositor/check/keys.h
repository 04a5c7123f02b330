/* Types keysyms on the seat's keyboard. */
#ifndef TOOLS_COMPOSITOR_CHECK_KEYS_H
#define TOOLS_COMPOSITOR_CHECK_KEYS_H

#include "script.h"
#include "seat.h"

/*
 * Presses and releases the first keystroke's keys. If it needs a new keymap, that also covers some
 * of those that follow. `*keymap` is NULL at first, and the caller's to unref. Returns false if no
 * keymap could be made.
 */
bool keys_strike(struct seat *seat, struct xkb_keymap **keymap, const struct keystroke *keystrokes,
	size_t count);

#endif

#include "keys.h"

#include <xkbcommon/xkbcommon.h>

bool keys_is_quit(uint32_t keysym) {
	return xkb_keysym_to_lower(keysym) == XKB_KEY_q || keysym == XKB_KEY_Escape;
}

bool keys_is_pause(uint32_t keysym) {
	return xkb_keysym_to_lower(keysym) == XKB_KEY_p || keysym == XKB_KEY_space;
}

static uint32_t doubled(uint32_t count) {
	if (count == 0) {
		return 1;
	}
	return count > STAGE_MAX_COUNT / 2 ? STAGE_MAX_COUNT : 2 * count;
}

bool keys_change_settings(uint32_t keysym, struct stage_settings *settings) {
	if (keysym >= XKB_KEY_1 && keysym < XKB_KEY_1 + MODE_COUNT) {
		settings->mode = (enum mode)(keysym - XKB_KEY_1);
		return true;
	}
	switch (xkb_keysym_to_lower(keysym)) {
	case XKB_KEY_m:
		settings->mode = (enum mode)((settings->mode + 1) % MODE_COUNT);
		return true;
	case XKB_KEY_plus:
	case XKB_KEY_equal:
	case XKB_KEY_KP_Add:
	case XKB_KEY_Up:
		settings->count = doubled(settings->count);
		return true;
	case XKB_KEY_minus:
	case XKB_KEY_KP_Subtract:
	case XKB_KEY_Down:
		settings->count /= 2;
		return true;
	case XKB_KEY_h:
		settings->highlight = !settings->highlight;
		return true;
	case XKB_KEY_r:
		settings->renderer = (enum renderer)((settings->renderer + 1) % RENDERER_COUNT);
		return true;
	case XKB_KEY_v:
		settings->motion.moves = !settings->motion.moves;
		return true;
	case XKB_KEY_t:
		settings->motion.turns = !settings->motion.turns;
		return true;
	case XKB_KEY_z:
		settings->motion.zooms = !settings->motion.zooms;
		return true;
	case XKB_KEY_a:
		settings->shows_atlas = !settings->shows_atlas;
		return true;
	default:
		return false;
	}
}

/* Copies part of a texture to the caller's memory. */
#ifndef DMG_WLROOTS_READ_BACK_H
#define DMG_WLROOTS_READ_BACK_H

#include "image.h"

/*
 * Fills `out` from (x, y) of the source, with zeroes for what lies outside it. `out` may have any
 * alignment. `wrapper` keeps an image of it for the next call.
 */
enum dmg_status dmg_wlr_read_back(struct dmg_wlr_pixels out, struct dmg_wlr_image *source,
	int32_t x, int32_t y, struct dmg_wlr_image *wrapper, struct dmg_wlr_tile *tile);

#endif

/* The DRM formats that the renderer takes, as textures and as targets. */
#ifndef DMG_WLROOTS_FORMATS_H
#define DMG_WLROOTS_FORMATS_H

#include <pixman.h>
#include <stddef.h>

struct dmg_wlr_format {
	uint32_t drm;
	pixman_format_code_t pixman;
};

/* NULL past the last. */
const struct dmg_wlr_format *dmg_wlr_format_at(size_t index);

/* NULL if the renderer does not take it. */
const struct dmg_wlr_format *dmg_wlr_format_find(uint32_t drm);

/* The same by its pixman format. */
const struct dmg_wlr_format *dmg_wlr_format_from_pixman(pixman_format_code_t pixman);

#endif

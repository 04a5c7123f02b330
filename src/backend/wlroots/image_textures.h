/* Textures of the scene's plain pixman images, for a renderer that is not libdamage's. */
#ifndef DMG_WLROOTS_IMAGE_TEXTURES_H
#define DMG_WLROOTS_IMAGE_TEXTURES_H

#include <damage/base.h>
#include <pixman.h>
#include <wlr/render/wlr_renderer.h>

struct dmg_wlr_image_textures {
	/* The most recently used comes first. */
	struct wl_list entries;
};

void dmg_wlr_image_textures_init(struct dmg_wlr_image_textures *cache);

void dmg_wlr_image_textures_finish(struct dmg_wlr_image_textures *cache);

/* Returns a texture that has the image's present pixels in `part`, or NULL. */
struct wlr_texture *dmg_wlr_image_textures_get(struct dmg_wlr_image_textures *cache,
	struct wlr_renderer *renderer, pixman_image_t *image, pixman_box32_t part);

/* Drops what has not been drawn since the last trim. */
void dmg_wlr_image_textures_trim(struct dmg_wlr_image_textures *cache);

#endif

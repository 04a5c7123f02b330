/* pixman images on borrowed memory, kept from one frame to the next. */
#ifndef DMG_WLROOTS_IMAGE_H
#define DMG_WLROOTS_IMAGE_H

#include <damage/base.h>
#include <pixman.h>

struct dmg_wlr_pixels {
	void *data;
	pixman_format_code_t format;
	int32_t width, height;
	size_t stride;
};

/* All zero is an image of nothing. */
struct dmg_wlr_image {
	pixman_image_t *pixman;
};

/*
 * Allocates only if the pixels are not those of the last call. A stride that is too short, or that
 * pixman does not take, gives DMG_ERROR_INVALID.
 */
enum dmg_status dmg_wlr_image_wrap(struct dmg_wlr_image *image, struct dmg_wlr_pixels pixels);

void dmg_wlr_image_finish(struct dmg_wlr_image *image);

enum {
	DMG_WLR_TILE_WIDTH = 256,
	DMG_WLR_TILE_HEIGHT = 32,
};

/* A temporary image, for work that takes two steps. */
struct dmg_wlr_tile {
	struct dmg_wlr_image image;
	uint32_t rows[DMG_WLR_TILE_HEIGHT][DMG_WLR_TILE_WIDTH];
};

enum dmg_status dmg_wlr_tile_set_format(struct dmg_wlr_tile *tile, pixman_format_code_t format);

#endif

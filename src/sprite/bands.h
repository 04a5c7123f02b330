/* Paints lists of rectangles in bands of rows, on the lent threads if there is enough to do. */
#ifndef DMG_SPRITE_BANDS_H
#define DMG_SPRITE_BANDS_H

#include "sprite/draw.h"

/* Some boxes of a clip, and the sprites in them. Each group begins where the last one ends. */
struct dmg_clip_group {
	size_t boxes_end, rects_end;
	/* The rows of the boxes. */
	int32_t y1, y2;
};

struct dmg_clip_work {
	/* They may reach outside the bounds. */
	const pixman_box32_t *boxes;
	const struct dmg_blit_rect *rects;
	const struct dmg_clip_group *groups;
	size_t group_count;
	/* The pixels of the boxes. */
	uint64_t area;
};

/* Restores the boxes and draws the rectangles of each group, of which there is at least one. */
enum dmg_status dmg_bands_paint_clip(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, pixman_box32_t bounds,
	const struct dmg_clip_work *work);

/* Restores the background under `old`, or everywhere if that is NULL, and draws all of `list`. */
enum dmg_status dmg_bands_paint_list(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_list *list,
	const struct dmg_blit_list *old);

#endif

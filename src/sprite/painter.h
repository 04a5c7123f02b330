/* The CPU painter: restores the background and draws the sprites, in a clip or everywhere. */
#ifndef DMG_SPRITE_PAINTER_H
#define DMG_SPRITE_PAINTER_H

#include "sprite/budget.h"
#include "sprite/draw.h"

struct dmg_painter {
	struct dmg_layer *layer;
	struct dmg_sprite_target target;
	pixman_box32_t bounds;
	/* The first error. */
	enum dmg_status status;
};

/* Validates the target and resets the layer's statistics. */
enum dmg_status dmg_painter_init(
	struct dmg_painter *painter, struct dmg_layer *layer, pixman_image_t *target);

/* The boxes must lie inside the bounds. */
void dmg_painter_restore(struct dmg_painter *painter, struct dmg_boxes boxes);

/* Draws on this thread. */
void dmg_painter_draw(struct dmg_painter *painter, const struct dmg_blit_rect *rects, size_t count);

/*
 * Restores the background and draws the sprites inside the clip. Returns false, with the clip
 * partly painted, if memory or the budget runs out. `budget` may be NULL.
 */
bool dmg_painter_paint_clip(
	struct dmg_painter *painter, struct dmg_boxes clip, struct dmg_clip_budget *budget);

/* Restores the background under `old`, or everywhere if that is NULL, and draws all of `list`. */
void dmg_painter_paint_list(
	struct dmg_painter *painter, const struct dmg_blit_list *list, const struct dmg_blit_list *old);

#endif

/* The CPU painter: restoring the background and drawing stamps into one target. */
#ifndef DMG_SPRITE_PAINTER_H
#define DMG_SPRITE_PAINTER_H

#include "sprite/layer.h"

struct dmg_painter {
	struct dmg_layer *layer;
	pixman_image_t *target;
	struct dmg_plane plane;
	pixman_box32_t bounds;
	/* Whether the stamp kernels can draw all images, and the background, into this target. */
	bool can_stamp, can_stamp_background;
	struct dmg_blit_source background;
	/* See struct dmg_quad_target. Zero while painting through a clip. */
	int32_t free_until;
	/* The first error. */
	enum dmg_status status;
};

/* Checks the target and starts the layer's figures afresh. */
enum dmg_status dmg_painter_start(
	struct dmg_painter *painter, struct dmg_layer *layer, pixman_image_t *target);

/* The part of a sprite inside a box that it overlaps. */
static inline struct dmg_blit_rect dmg_sprite_stamp(
	const struct dmg_sprite *sprite, pixman_box32_t part) {
	return (struct dmg_blit_rect){(uint16_t)part.x1, (uint16_t)part.y1,
		(uint16_t)(part.x2 - part.x1), (uint16_t)(part.y2 - part.y1),
		(uint16_t)(part.x1 - sprite->bounds.x1), (uint16_t)(part.y1 - sprite->bounds.y1),
		sprite->ink};
}

static inline pixman_box32_t dmg_stamp_box(const struct dmg_blit_rect *stamp) {
	return (pixman_box32_t){stamp->x, stamp->y, stamp->x + stamp->width, stamp->y + stamp->height};
}

/* Draws stamps whose inks are images. */
enum dmg_status dmg_painter_draw_plain(
	struct dmg_painter *painter, const struct dmg_blit_rect *stamps, size_t count);

/* Draws a stamp whose ink is marked DMG_STYLED. */
enum dmg_status dmg_painter_draw_styled(
	struct dmg_painter *painter, const struct dmg_blit_rect *stamp);

/* Restores the background and draws the sprites inside the clip. */
void dmg_painter_paint_clip(struct dmg_painter *painter, struct dmg_boxes clip);

/*
 * Draws every stamp of `list` after restoring the background: under the stamps of `old`, or
 * everywhere if that is NULL.
 */
void dmg_painter_paint_list(
	struct dmg_painter *painter, const struct dmg_blit_list *list, const struct dmg_blit_list *old);

/* Fills the list with the sprites as they are now, for no frame yet. False if memory is short. */
bool dmg_blit_list_build(
	struct dmg_blit_list *list, struct dmg_layer *layer, pixman_box32_t bounds);

#endif

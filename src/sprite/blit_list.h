/* Converts sprites to the rectangles that the blit kernels draw. */
#ifndef DMG_SPRITE_BLIT_LIST_H
#define DMG_SPRITE_BLIT_LIST_H

#include "sprite/layer.h"

/* The rectangle that draws `part` of a sprite's bounds. */
static inline struct dmg_blit_rect dmg_sprite_blit_rect(
	const struct dmg_sprite *sprite, pixman_box32_t part) {
	return (struct dmg_blit_rect){(uint16_t)part.x1, (uint16_t)part.y1,
		(uint16_t)(part.x2 - part.x1), (uint16_t)(part.y2 - part.y1),
		(uint16_t)(part.x1 - sprite->bounds.x1), (uint16_t)(part.y1 - sprite->bounds.y1),
		sprite->source};
}

static inline pixman_box32_t dmg_blit_rect_box(const struct dmg_blit_rect *rect) {
	return (pixman_box32_t){rect->x, rect->y, rect->x + rect->width, rect->y + rect->height};
}

/* Fills the list from the current sprites, and resets its frame. False if out of memory. */
bool dmg_blit_list_build(
	struct dmg_blit_list *list, struct dmg_layer *layer, pixman_box32_t bounds);

#endif

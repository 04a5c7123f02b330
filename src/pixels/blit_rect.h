/* Batches of small rectangles in 32-bit pixels: how the sprite layer reaches the kernels. */
#ifndef DMG_PIXELS_BLIT_RECT_H
#define DMG_PIXELS_BLIT_RECT_H

#include <stddef.h>
#include <stdint.h>

enum dmg_blit_source_kind {
	DMG_BLIT_FILL,
	DMG_BLIT_COPY,
	/* Premultiplied source-over, with alpha in the top byte. */
	DMG_BLIT_BLEND,
};

/* What a stamp is drawn with, in the channel order of the target. */
struct dmg_blit_source {
	enum dmg_blit_source_kind kind;
	uint32_t color;
	const uint8_t *pixels;
	ptrdiff_t stride;
};

/* A rectangle that is not empty and lies inside both the target and its ink. */
struct dmg_blit_rect {
	uint16_t x, y, width, height;
	uint16_t source_x, source_y;
	uint32_t ink;
};

/* Draws the stamps in order, each with inks[stamp.ink]. They may overlap. */
void dmg_blit_rects_draw(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *stamps,
	size_t count, const struct dmg_blit_source *inks);

/* Fills or copies `background` under each stamp, reading it at the stamp's x and y. */
void dmg_blit_rects_erase(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *stamps,
	size_t count, const struct dmg_blit_source *background);

#endif

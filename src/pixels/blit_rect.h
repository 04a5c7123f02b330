/* Draws batches of small rectangles in 32-bit pixels, for the sprite layer. */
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

/* What a rectangle is drawn with, in the channel order of the target. */
struct dmg_blit_source {
	enum dmg_blit_source_kind kind;
	uint32_t color;
	const uint8_t *pixels;
	ptrdiff_t stride;
};

/* A rectangle that is not empty and lies inside both the target and its source. */
struct dmg_blit_rect {
	uint16_t x, y, width, height;
	uint16_t source_x, source_y;
	/* An index into the array of sources. */
	uint32_t source;
};

/* Draws the rectangles in order. They may overlap. */
void dmg_blit_rects_draw(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *sources);

/* Fills or copies `background` into each rectangle, reading it at the rectangle's x and y. */
void dmg_blit_rects_erase(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *background);

#endif

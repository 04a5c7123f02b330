/* The model's arithmetic on pixels. Pictures have a stride of VIEW_SIDE pixels. */
#ifndef TESTS_SCENE_MODEL_PIXELS_H
#define TESTS_SCENE_MODEL_PIXELS_H

#include "model.h"

/* A buffer with a stride of ITEM_SIDE pixels, and how it is shown. */
struct texture {
	const uint32_t *pixels;
	int32_t width, height;
	bool is_opaque;
	enum dmg_transform transform, output_transform;
	/* Of the upright buffer, in 1/256 of a texel. Texels wholly outside it are never read. */
	pixman_box32_t crop;
	enum dmg_filter filter;
};

uint32_t over(uint32_t source, uint32_t opacity, uint32_t beneath);

/* A pixel of the output, when the item or the texture is stretched over `box`. */
uint32_t drawn_pixel(
	const struct item *item, const struct view *view, pixman_box32_t box, int32_t x, int32_t y);
uint32_t texture_pixel(const struct texture *texture, pixman_box32_t box, int32_t x, int32_t y);

/* The draw function of caller-drawn items. */
void model_draw(void *data, pixman_image_t *target, const struct dmg_draw *draw);

/* One blur for all the boxes, which may overlap. */
void blur(const struct view *view, uint32_t *pixels, struct dmg_boxes boxes, int32_t radius);

struct group_mask {
	uint32_t opacity;
	pixman_box32_t box;
	int32_t corner_radius;
};

/* Mixes what a group has drawn in `area` with what was there before. */
void mix_group(
	uint32_t *pixels, const uint32_t *saved, pixman_box32_t area, const struct group_mask *mask);

#endif

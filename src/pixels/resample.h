/* Copies and blends of a buffer that is rotated, cropped or scaled. */
#ifndef DMG_PIXELS_RESAMPLE_H
#define DMG_PIXELS_RESAMPLE_H

#include "sample_plan.h"
#include "scratch.h"

/* Whether each pixel of the box shows exactly one of the buffer, and none is left out. */
static inline bool dmg_crop_fits_box(struct dmg_fixed_rect crop, pixman_box32_t box) {
	return ((crop.x | crop.y) & 255) == 0 && crop.width == ((int64_t)box.x2 - box.x1) * 256 &&
		crop.height == ((int64_t)box.y2 - box.y1) * 256;
}

/*
 * Paints what lies in both the clip and the box, with the arithmetic of docs/pixels.md. The images
 * share no memory. Only pixman can run out of memory, where it converts.
 */
enum dmg_status dmg_resample(const struct dmg_resample_params *params, struct dmg_boxes clip);

#endif

/* An exact box blur, in place. */
#ifndef DMG_PIXELS_BLUR_H
#define DMG_PIXELS_BLUR_H

#include "scratch.h"

/* Starts as zeroes. */
struct dmg_blur_context {
	struct dmg_scratch results, converted;
	/* A row of column sums and a row of means, four channels to a pixel. */
	DMG_ARRAY(int32_t) rows;
};

void dmg_blur_context_finish(struct dmg_blur_context *blurrer);

/*
 * Makes each pixel of the boxes the rounded mean of the square around it, as it was before the
 * call. The boxes lie inside the plane and are not empty. The radius is below 2 to the 20.
 */
enum dmg_status dmg_blur_boxes(struct dmg_blur_context *blurrer, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius);

#endif

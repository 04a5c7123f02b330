/* An exact box blur, in place. */
#ifndef DMG_PIXELS_BLUR_H
#define DMG_PIXELS_BLUR_H

#include "scratch.h"

/* Working memory. Zero-initialise it. */
struct dmg_blur_context {
	struct dmg_scratch results, converted;
	/* A row of column sums for each band. */
	DMG_ARRAY(uint32_t) sums;
};

void dmg_blur_context_finish(struct dmg_blur_context *context);

/* Gives back the memory of a burst. Call it whenever dmg_trim_is_due(). */
void dmg_blur_context_trim(struct dmg_blur_context *context);

/*
 * Makes each pixel of the boxes the rounded mean of the square around it, as it was before the
 * call. The boxes lie inside the plane and are not empty. The radius is below 2^20. A zeroed
 * `parallel` is one thread.
 */
enum dmg_status dmg_blur_boxes(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius, const struct dmg_parallel_for *parallel);

#endif

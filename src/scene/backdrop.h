/* Culling a clip in which blurs sample what lies beneath them. */
#ifndef DMG_SCENE_BACKDROP_H
#define DMG_SCENE_BACKDROP_H

#include "scene/culler.h"

/* A box that holds the clip's boxes that are blurred and all that is sampled for them, if any. */
pixman_box32_t dmg_blur_reach(const struct dmg_view *view, struct dmg_boxes clip);

/* These two return false if out of memory, or if it is time to give up. */

/* Culls boxes inside that reach. It must come first, as it replaces the background. */
bool dmg_cull_with_blurs(struct dmg_culler *culler, struct dmg_boxes boxes, pixman_box32_t reach);

/*
 * Finds the pixels outside the clip that those blurs sample, to be saved, painted and restored. It
 * must come last, as it replaces the occlusion budget. `in_few_boxes` allows some more pixels.
 */
bool dmg_find_borrowed(struct dmg_culler *culler, struct dmg_boxes clip, bool in_few_boxes);

#endif

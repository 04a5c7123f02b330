/* Culling a clip in which blurs sample what lies beneath them. */
#ifndef DMG_SCENE_BACKDROP_H
#define DMG_SCENE_BACKDROP_H

#include "scene/culler.h"

/* A box that holds `box` and all that blurs may sample for it, or an empty one if none does. */
pixman_box32_t dmg_blur_reach(const struct dmg_view *view, pixman_box32_t box);

/* `reach` is that of the clip's extents. False if out of memory, or if it is time to give up. */
bool dmg_cull_with_blurs(struct dmg_culler *culler, struct dmg_boxes clip, pixman_box32_t reach);

#endif

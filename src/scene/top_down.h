/* Culls a few boxes leaf by leaf from the top down, and stops when they are covered. */
#ifndef DMG_SCENE_TOP_DOWN_H
#define DMG_SCENE_TOP_DOWN_H

#include "scene/culler.h"

enum {
	DMG_MAX_TOP_DOWN_BOXES = 32
};

/* Appends to `visible` and `background` what the boxes show, blurs aside. False if out of memory.
 */
bool dmg_cull_top_down(struct dmg_culler *culler, struct dmg_boxes boxes);

#endif

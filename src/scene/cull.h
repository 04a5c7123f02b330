/* Finds the pieces of leaves that affect the pixels of a clip. */
#ifndef DMG_SCENE_CULL_H
#define DMG_SCENE_CULL_H

#include "scene/culler.h"

/* What the pieces are for, which sets the budget. */
enum dmg_cull_purpose {
	/* Another renderer, or visibility: worth several frames of pixels to be exact. */
	DMG_CULL_EXACTLY,
	/* The software painter, for which small occluders seldom pay. */
	DMG_CULL_TO_PAINT,
	/* The same, but it gives up if painting the whole output would be cheaper. */
	DMG_CULL_IF_CHEAPER,
};

/* The view must be up to date. False if out of memory, or if it gave up. */
bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose);

#endif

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
};

/* The view must be up to date. False if out of memory. */
bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose);

/*
 * The same for the software painter, but false too if painting everything may be cheaper. Pass what
 * that costs, or 0 to assume only that it paints each pixel.
 */
bool dmg_cull_if_cheaper(struct dmg_culler *culler, struct dmg_boxes clip, int64_t full_cost);

#endif

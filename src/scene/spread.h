/* How damage passes through the opaque regions and blurs above it. */
#ifndef DMG_SCENE_SPREAD_H
#define DMG_SCENE_SPREAD_H

#include "scene/view.h"

/* A leaf with a backdrop radius, in output space. A NULL leaf means no blur. */
struct dmg_blur {
	const struct dmg_node *leaf;
	uint64_t z;
	pixman_box32_t area;
	int32_t radius;
};

/* `link` is in scene->blurs. */
struct dmg_blur dmg_blur_from_link(const struct dmg_view *view, struct dmg_list *link);

/*
 * Sets view->spread to the output pixels that a change in `box` at height `z` can affect. The boxes
 * may overlap. False if out of memory.
 */
bool dmg_spread_damage(struct dmg_view *view, pixman_box32_t box, uint64_t z);

#endif

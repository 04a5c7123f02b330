/* Finds pixels that a plan paints to no purpose. */
#ifndef TESTS_SCENE_OVERDRAW_H
#define TESTS_SCENE_OVERDRAW_H

#include "model.h"

/*
 * Counts the pixels that are painted and then replaced, with no blur or group reading them in
 * between. Nothing needs to be culled in the squares of rounded corners, nor, if the scene has
 * blurs, in faded groups.
 */
int32_t count_overdraw(const struct dmg_plan *plan, const struct view *view, bool has_blurs);

#endif

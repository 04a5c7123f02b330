/* Which leaves a view shows. */
#ifndef DMG_SCENE_VISIBILITY_H
#define DMG_SCENE_VISIBILITY_H

#include "scene/cull.h"

/* Brings `is_shown` of the view's leaves up to date, if need be. False if out of memory. */
bool dmg_visibility_update(struct dmg_culler *culler);

/* Whether the node or a descendant is shown, as of that call. */
bool dmg_visibility_shows(const struct dmg_view *view, const struct dmg_node *node);

#endif

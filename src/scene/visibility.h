/* Which leaves a view shows. */
#ifndef DMG_SCENE_VISIBILITY_H
#define DMG_SCENE_VISIBILITY_H

#include "scene/cull.h"

struct dmg_visibility_array {
	DMG_ARRAY_MEMBERS(struct dmg_visibility_change);
};

/* Brings `is_shown` of the view's leaves up to date, if need be. False if out of memory. */
bool dmg_visibility_update(struct dmg_culler *culler);

/* Whether the node or a descendant is shown, as of that call. */
bool dmg_visibility_shows(const struct dmg_view *view, const struct dmg_node *node);

/* Lists what differs, as of that call, from the last list. False if out of memory. */
bool dmg_visibility_list_changes(struct dmg_view *view, struct dmg_visibility_array *changes);

/* How much of the node's leaves is shown, as of that call, in layout space. 0 if out of memory. */
double dmg_visibility_area(struct dmg_culler *culler, const struct dmg_node *node);

#endif

/* Where leaves lie on a view. */
#ifndef DMG_SCENE_PROJECTION_H
#define DMG_SCENE_PROJECTION_H

#include "scene/view.h"

/* Projects the current state of a leaf. */
void dmg_view_project(struct dmg_view *view, const struct dmg_node *leaf);

/* Projects every leaf again if the view has changed or been resized. */
void dmg_view_refresh(struct dmg_view *view);

/*
 * Whether a leaf will lie elsewhere on this view although its own state is the same. That depends
 * on how its ancestors are rounded and presented, and for a mask on its owner.
 */
bool dmg_view_projection_changes(const struct dmg_view *view, const struct dmg_node *leaf);

/* Lists in scene->grid.found the leaves that may overlap a box of the output. Returns the cost. */
int64_t dmg_view_search(const struct dmg_view *view, pixman_box32_t box);

/* The same, but false, with no list, if going through all the leaves is likely to be cheaper. */
bool dmg_view_search_if_few(const struct dmg_view *view, pixman_box32_t box);

#endif

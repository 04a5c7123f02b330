/* The position and z-order of subsurfaces. They are state of the parent, and wait in its updates.
 */
#ifndef DMG_SURFACE_PLACEMENT_H
#define DMG_SURFACE_PLACEMENT_H

#include "surface/surface.h"

void dmg_placement_init(struct dmg_surface *child);
void dmg_placement_finish(struct dmg_surface *child);

/* Adds a surface to the `waiting` list of its parent, if it has one. */
void dmg_placement_wait_for_parent(struct dmg_surface *child);

/* Call it when the child's pending position or z changes. */
void dmg_placement_mark_changed(struct dmg_surface *child);

/* Puts the child's pending placement, if it changed, into the last update of its parent. */
void dmg_placement_commit(struct dmg_surface *child, struct dmg_update *update);

/* Moves the changes of an update into the one before it. */
void dmg_placement_merge(struct dmg_update *earlier, struct dmg_update *later);

/* Makes the changes of the first update of a queue current. */
void dmg_placement_apply(struct dmg_update *update);

/* Drops the child's pending and queued placements, and moves it to 0,0. */
void dmg_placement_reset(struct dmg_surface *child);

#endif

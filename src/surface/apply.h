/* Makes a content update current. */
#ifndef DMG_SURFACE_APPLY_H
#define DMG_SURFACE_APPLY_H

#include "surface/surface.h"

/* Applies the first update of a queue, but not its dependencies, and reports what changed. */
void dmg_update_apply(struct dmg_update *update);

#endif

/* Opaque regions of surfaces. */
#ifndef DMG_SURFACE_OPAQUE_H
#define DMG_SURFACE_OPAQUE_H

#include "surface/surface.h"

/* Replaces `kept` with the largest of the boxes, clipped to a size. */
void dmg_opaque_keep_largest(
	struct dmg_box_array *kept, struct dmg_boxes boxes, int32_t width, int32_t height);

/* Clips `unclipped_opaque` into the current state. Adds what changed to `damage`, unless NULL. */
void dmg_opaque_apply(struct dmg_surface *surface, struct dmg_box_set *damage);

#endif

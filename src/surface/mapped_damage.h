/* Maps damage between a surface's two spaces, with no filter margin: that depends on the output. */
#ifndef DMG_SURFACE_MAPPED_DAMAGE_H
#define DMG_SURFACE_MAPPED_DAMAGE_H

#include "surface/box_set.h"
#include "surface/geometry.h"

/* Adds the surface pixels that show boxes of the buffer. */
void dmg_damage_to_surface(
	struct dmg_box_set *set, struct dmg_boxes boxes, const struct dmg_geometry *geometry);

/* Adds the buffer pixels beneath boxes of the surface. */
void dmg_damage_to_buffer(
	struct dmg_box_set *set, struct dmg_boxes boxes, const struct dmg_geometry *geometry);

#endif

/* Region helpers for the other modules. */
#ifndef DMG_REGION_REGION_H
#define DMG_REGION_REGION_H

#include <damage/region.h>

/* Maps a non-empty box, possibly to an empty one. Must preserve containment between boxes. */
typedef pixman_box32_t (*dmg_box_map_func)(pixman_box32_t box, const void *context);

/* out = the union of the mapped boxes or, when out of memory, the mapped bounding box. */
enum dmg_status dmg_region_map_boxes(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_box_map_func map, const void *context);

/* Replaces an initialised region with any box. Never allocates. */
void dmg_region_set_box(pixman_region32_t *out, pixman_box32_t box);

/* Whether pixman marked the region broken after a failed allocation. pixman treats it as empty. */
bool dmg_region_is_broken(const pixman_region32_t *region);

#endif

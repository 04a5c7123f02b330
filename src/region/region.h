/* Region helpers for the other modules. */
#ifndef DMG_REGION_REGION_H
#define DMG_REGION_REGION_H

#include <damage/region.h>

/* Replaces an initialised region with any box. Never allocates. */
void dmg_region_set_box(pixman_region32_t *out, pixman_box32_t box);

/* Whether pixman marked the region broken after a failed allocation. pixman treats it as empty. */
bool dmg_region_is_broken(const pixman_region32_t *region);

#endif

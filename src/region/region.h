/* Region helpers for the other modules. */
#ifndef DMG_REGION_REGION_H
#define DMG_REGION_REGION_H

#include <damage/region.h>

/* Gets no empty box and may return one. A box inside another must stay inside it. */
typedef pixman_box32_t (*dmg_reshape_func)(pixman_box32_t box, const void *context);

/* out = the union of the reshaped boxes. Short of memory, it is the reshaped bounding box. */
enum dmg_status dmg_region_reshape(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_reshape_func reshape, const void *context);

/* Replaces an initialised region with any box. Never allocates. */
void dmg_region_set_box(pixman_region32_t *out, pixman_box32_t box);

/* Whether pixman has given up on the region after a failed allocation. It then reads as empty. */
bool dmg_region_is_broken(const pixman_region32_t *region);

#endif

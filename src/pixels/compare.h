/* Refining for the rest of this module. */
#ifndef DMG_PIXELS_COMPARE_H
#define DMG_PIXELS_COMPARE_H

#include "pair.h"

/* dmg_image_refine() on images that have been checked. */
void dmg_image_pair_refine(
	const struct dmg_image_pair *pair, struct dmg_boxes declared, struct dmg_accumulator *changes);

#endif

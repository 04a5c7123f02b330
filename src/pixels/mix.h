/* Mixes saved pixels back into a target, by an opacity and by the coverage of rounded corners. */
#ifndef DMG_PIXELS_MIX_H
#define DMG_PIXELS_MIX_H

#include "plane.h"

struct dmg_mix_mask {
	/* The share of the target's own pixels. */
	uint8_t opacity;
	/* The corners of this box, in the target, are rounded by up to half of its shorter side. */
	pixman_box32_t box;
	int32_t corner_radius;
};

/* Whether a pixel is whole bytes that hold integer channels. */
bool dmg_can_mix(const struct dmg_plane *plane);

/*
 * `saved` has the target's format and the size of `box`. Channels are mixed at their own depth, so
 * a pixel that is equal in both stays as it is.
 */
void dmg_mix(const struct dmg_plane *target, pixman_box32_t box, const struct dmg_plane *saved,
	const struct dmg_mix_mask *mask);

#endif

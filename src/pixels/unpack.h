/* Reads formats like a1r5g5b5, which have no kernels, as a8r8g8b8, for the sampler and the blur. */
#ifndef DMG_PIXELS_UNPACK_H
#define DMG_PIXELS_UNPACK_H

#include "plane.h"

/* Whether a pixel is a word of 16 or 32 bits, with linear channels in ARGB or ABGR order. */
bool dmg_can_unpack(const struct dmg_plane *plane);

/* Converts a plane into one of its size, exactly as pixman does, but without allocating. */
void dmg_unpack(const struct dmg_plane *argb, const struct dmg_plane *source);

#endif

/* Chooses the line along which to split one box of a cover. */
#ifndef DMG_ACCUMULATOR_COVER_CUT_H
#define DMG_ACCUMULATOR_COVER_CUT_H

#include "accumulator/cover/box16.h"

/* Disjoint boxes that all overlap `bounds`, and together reach or cross each of its edges. */
struct dmg_cut_input {
	const struct dmg_box16 *items;
	size_t count;
	struct dmg_box16 bounds;
	/* Their area inside the bounds. */
	int32_t damaged_area;
};

/* The bounding box of the damage on each side of the line. */
struct dmg_cut {
	size_t axis;
	struct dmg_box16 before, after;
};

/* Finds a cut that leaves little area. The damage must not fill the bounds. */
void dmg_cover_find_cut(const struct dmg_cut_input *boxes, struct dmg_cut *out);
void dmg_cover_find_cut_avx2(const struct dmg_cut_input *boxes, struct dmg_cut *out);

#endif

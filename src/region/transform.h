/* Validates a mapping's enums, and decomposes its transform into an axis swap and two flips. */
#ifndef DMG_REGION_TRANSFORM_H
#define DMG_REGION_TRANSFORM_H

#include <damage/mapping.h>

struct dmg_orientation {
	bool swaps_axes, reverses_x, reverses_y;
};

static inline bool dmg_transform_is_valid(enum dmg_transform transform) {
	return (unsigned)transform <= DMG_TRANSFORM_FLIPPED_270;
}

static inline bool dmg_filter_is_valid(enum dmg_filter filter) {
	return (unsigned)filter <= DMG_FILTER_AVERAGE;
}

static inline struct dmg_orientation dmg_orientation_from_transform(enum dmg_transform transform) {
	static const struct dmg_orientation orientations[] = {
		[DMG_TRANSFORM_NORMAL] = {false, false, false},
		[DMG_TRANSFORM_90] = {true, true, false},
		[DMG_TRANSFORM_180] = {false, true, true},
		[DMG_TRANSFORM_270] = {true, false, true},
		[DMG_TRANSFORM_FLIPPED] = {false, true, false},
		[DMG_TRANSFORM_FLIPPED_90] = {true, false, false},
		[DMG_TRANSFORM_FLIPPED_180] = {false, false, true},
		[DMG_TRANSFORM_FLIPPED_270] = {true, true, true},
	};
	return orientations[transform];
}

static inline enum dmg_transform dmg_orientation_to_transform(struct dmg_orientation orientation) {
	static const enum dmg_transform transforms[2][2][2] = {
		{{DMG_TRANSFORM_NORMAL, DMG_TRANSFORM_FLIPPED_180},
			{DMG_TRANSFORM_FLIPPED, DMG_TRANSFORM_180}},
		{{DMG_TRANSFORM_FLIPPED_90, DMG_TRANSFORM_270},
			{DMG_TRANSFORM_90, DMG_TRANSFORM_FLIPPED_270}},
	};
	return transforms[orientation.swaps_axes][orientation.reverses_x][orientation.reverses_y];
}

static inline pixman_box32_t dmg_box_transpose_if(bool swap, pixman_box32_t box) {
	return swap ? (pixman_box32_t){box.y1, box.x1, box.y2, box.x2} : box;
}

#endif

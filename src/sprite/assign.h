/* Checks and stores the values of an update, a batch of sprites at a time. */
#ifndef DMG_SPRITE_ASSIGN_H
#define DMG_SPRITE_ASSIGN_H

#include "base/simd.h"
#include "sprite/layer.h"

/* Far outside any target, and still an int32 in 1/256 pixel. */
#define DMG_FURTHEST 4e6F

/* Rounds up, which keeps every position on its own side of each pixel centre. */
static inline dmg_simd_i32 dmg_to_subpixels(dmg_simd_f32 positions) {
	const dmg_simd_f32 scaled = positions * (float)DMG_SUBPIXELS;
	const dmg_simd_i32 whole = __builtin_convertvector(scaled, dmg_simd_i32);
	return whole - (__builtin_convertvector(whole, dmg_simd_f32) < scaled);
}

/* The sprites that got new values. */
struct dmg_assignment {
	size_t count;
	uint32_t indices[DMG_POSE_BATCH];
	/* Whether the image or z changed, which damages a sprite even if it stays in place. */
	bool looks_different[DMG_POSE_BATCH];
};

/* Whether the arrays need dmg_layer_allow_poses(). */
bool dmg_arrays_set_poses(const struct dmg_sprite_arrays *arrays);

/*
 * Stores `count` elements from `first` on, at most DMG_POSE_BATCH, and no bounds or damage. Leaves
 * out the sprites with a fault, and returns one such fault.
 */
enum dmg_status dmg_layer_assign(struct dmg_layer *layer, const dmg_sprite_id *ids,
	const struct dmg_sprite_arrays *arrays, size_t first, size_t count, struct dmg_assignment *out);

#endif

/* Validates one sprite's values from an update, and stores them. */
#ifndef DMG_SPRITE_ASSIGN_H
#define DMG_SPRITE_ASSIGN_H

#include "base/simd.h"
#include "sprite/layer.h"

/* Positions, scales and origins are clamped to this, which still fits int32 in 1/256 pixel. */
#define DMG_MAX_COORDINATE 4e6F

/* Rounds up, which keeps every position on its own side of each pixel centre. */
static inline dmg_simd_i32 dmg_to_subpixels(dmg_simd_f32 positions) {
	const dmg_simd_f32 scaled = positions * (float)DMG_SUBPIXELS;
	const dmg_simd_i32 truncated = __builtin_convertvector(scaled, dmg_simd_i32);
	return truncated - (__builtin_convertvector(truncated, dmg_simd_f32) < scaled);
}

/* Whether the arrays need dmg_layer_enable_poses(). */
bool dmg_arrays_set_poses(const struct dmg_sprite_arrays *arrays);

/* Checks element `i` of the arrays. */
enum dmg_status dmg_sprite_validate(
	const struct dmg_layer *layer, const struct dmg_sprite_arrays *arrays, size_t i);

/*
 * Stores a validated element, but updates neither bounds nor damage. Returns whether the image or z
 * changed, which damages a sprite even if it stays in place.
 */
bool dmg_sprite_assign(
	struct dmg_layer *layer, uint32_t index, const struct dmg_sprite_arrays *arrays, size_t i);

#endif

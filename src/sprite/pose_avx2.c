/* Placing poses again, with eight lanes. */
#include "base/cpu.h"
#include "sprite/pose.h"

#if DMG_X86

#define DMG_SIMD_AVX2
#include "sprite/pose_simd.h"

DMG_SIMD_TARGET void dmg_poses_place_avx2(struct dmg_placed_sprites *out,
	const struct dmg_layer *layer, const uint32_t *indices, size_t count) {
	place_poses(out, layer, indices, count);
}

#endif

/* Placing poses again, with eight lanes. */
#include "pixels/kernels/kernels.h"
#include "sprite/pose.h"

#if DMG_X86

#define DMG_LANES_AVX2
#include "sprite/pose_lanes.h"

DMG_LANES_TARGET void dmg_poses_place_avx2(struct dmg_placed_sprites *out,
	const struct dmg_layer *layer, const uint32_t *indices, size_t count) {
	place_poses(out, layer, indices, count);
}

#endif

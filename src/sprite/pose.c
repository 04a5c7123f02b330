/* Gives a layer poses, and places them with the widest lanes that the processor has. */
#include "base/cpu.h"
#include "sprite/pose_simd.h"

void dmg_poses_place(struct dmg_placed_sprites *out, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count) {
#if DMG_X86
	if (count > DMG_SIMD_WIDTH && dmg_kernels_current() == DMG_KERNELS_AVX2) {
		dmg_poses_place_avx2(out, layer, indices, count);
		return;
	}
#endif
	place_poses(out, layer, indices, count);
}

bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count) {
	const size_t words = count / 64 + 1;
	if (!DMG_RESERVE(&layer->poses, count) || !DMG_RESERVE(&layer->quads, count) ||
		!DMG_RESERVE(&layer->changed_quads, words)) {
		return false;
	}
	while (layer->changed_quads.count < words) {
		layer->changed_quads.items[layer->changed_quads.count++] = 0;
	}
	return true;
}

bool dmg_layer_allow_poses(struct dmg_layer *layer) {
	if (layer->has_poses) {
		return true;
	}
	layer->has_poses = dmg_layer_reserve_poses(layer, layer->sprites.count);
	for (uint32_t index = 0; layer->has_poses && index < layer->sprites.count; index++) {
		struct dmg_placed_sprites placed;
		layer->poses.items[index] = DMG_PLAIN_POSE;
		dmg_poses_place(&placed, layer, &index, 1);
		layer->quads.items[index] = placed.quads[0];
	}
	return layer->has_poses;
}

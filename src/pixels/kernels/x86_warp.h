/* The primitives of warp_loops.h that SSE2 and AVX2 spell alike, with X86(name) for an intrinsic.
 */
#ifndef DMG_PIXELS_KERNELS_X86_WARP_H
#define DMG_PIXELS_KERNELS_X86_WARP_H

#include "warp_vectors.h"

KERNEL_INLINE void vector_texel_places(
	places *at, const struct dmg_warp *warp, vector u, vector v) {
	const positions texel =
		(positions)u >> warp->fraction_bits | (positions)v >> warp->fraction_bits << 16;
	const vector steps = vector_splat(1 | (uint32_t)(warp->stride / PIXEL_BYTES) << 16);
	vector_store((uint8_t *)at->index, X86(madd_epi16)((vector)texel, steps));
}

KERNEL_INLINE vector vector_even(vector pixels) {
	return pixels & X86(set1_epi16)(0xff);
}

KERNEL_INLINE vector vector_odd(vector pixels) {
	return X86(srli_epi16)(pixels, 8);
}

KERNEL_INLINE vector vector_pack(vector even, vector odd) {
	return even | X86(slli_epi16)(odd, 8);
}

#define vector_tint scale_words

#endif

/* The primitives of warp_loops.h that the compiler's generic vectors spell for every wide set. */
#ifndef DMG_PIXELS_KERNELS_WARP_VECTORS_H
#define DMG_PIXELS_KERNELS_WARP_VECTORS_H

/* In pixels from the source's corner. dmg_warp_draw() sees to it that a stride fits 16 bits. */
typedef struct {
	_Alignas(vector) int32_t index[VECTOR_PIXELS];
} places;

typedef uint32_t positions __attribute__((vector_size(sizeof(vector))));

KERNEL_INLINE vector vector_ramp(uint32_t step) {
	static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
	return (vector)((positions)vector_load((const uint8_t *)numbers) * step);
}

KERNEL_INLINE vector vector_step(vector from, uint32_t step) {
	return (vector)((positions)from + step);
}

KERNEL_INLINE const uint8_t *texel_at(const uint8_t *pixels, const places *at, int lane) {
	return pixels + (ptrdiff_t)at->index[lane] * PIXEL_BYTES;
}

KERNEL_INLINE vector vector_fetch(const struct dmg_warp *warp, const places *at) {
	positions texels;
	for (int lane = 0; lane < VECTOR_PIXELS; lane++) {
		uint32_t texel;
		memcpy(&texel, texel_at(warp->pixels, at, lane), sizeof(texel));
		texels[lane] = texel;
	}
	return (vector)texels;
}

#if VECTOR_PIXELS == 4
KERNEL_INLINE vector load_two_pairs(const uint8_t *pixels, const places *at, int lane) {
	return vector_load_ends(texel_at(pixels, at, lane), texel_at(pixels, at, lane + 1), 2);
}
#endif

KERNEL_INLINE vector vector_weight(vector position, int32_t fraction_bits) {
	const positions weight = (positions)position >> (fraction_bits - DMG_WEIGHT_BITS) & 0x7fff;
	return (vector)(weight | weight << 16);
}

KERNEL_INLINE vector first_lanes(int32_t count) {
	static const int32_t masks[] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0};
	return vector_load((const uint8_t *)&masks[8 - count]);
}

KERNEL_INLINE vector vector_keep_first(vector pixels, int32_t count) {
	return pixels & first_lanes(count);
}

#endif

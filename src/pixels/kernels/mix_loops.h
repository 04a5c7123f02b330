/* The mixing kernel for any width of vector. */
#include "base/simd.h"
#include "mix.h"

/* Mixes 16-bit lanes that hold a byte each. */
DMG_SIMD_INLINE dmg_simd_u16 mix_lanes(dmg_simd_u16 above, dmg_simd_u16 below, uint16_t share) {
	const dmg_simd_u16 sum = above * share + below * (uint16_t)(UINT8_MAX - share) + 128;
#ifdef DMG_INTRINSIC
	return (dmg_simd_u16)DMG_INTRINSIC(mulhi_epu16, sum, dmg_simd_splat(0x01010101));
#else
	return (sum + (sum >> 8)) >> 8;
#endif
}

DMG_SIMD_INLINE dmg_simd_i32 mix_bytes(dmg_simd_u16 above, dmg_simd_u16 below, uint16_t share) {
	return (dmg_simd_i32)(mix_lanes(above & 0xff, below & 0xff, share) |
		mix_lanes(above >> 8, below >> 8, share) << 8);
}

DMG_SIMD_INLINE dmg_simd_i32 mix_words(
	dmg_simd_u32 above, dmg_simd_u32 below, uint32_t share, const struct dmg_word_layout *layout) {
	dmg_simd_u32 mixed = {0};
	for (uint32_t i = 0, shift = 0; i < layout->count; shift += layout->widths[i++]) {
		const uint32_t most = (UINT32_C(1) << layout->widths[i]) - 1;
		const dmg_simd_u32 sum =
			(above >> shift & most) * share + (below >> shift & most) * (UINT8_MAX - share) + 128;
		// This divides by 255 exactly, below 1 << 24.
		mixed |= (sum + ((sum + (sum >> 8)) >> 8)) >> 8 << shift;
	}
	return (dmg_simd_i32)mixed;
}

DMG_SIMD_INLINE size_t mix_vectors(uint8_t *target, const uint8_t *saved, size_t size,
	uint8_t share, const struct dmg_word_layout *layout) {
	size -= size % sizeof(dmg_simd_i32);
	if (layout->is_bytes) {
		for (size_t i = 0; i < size; i += sizeof(dmg_simd_i32)) {
			const dmg_simd_i32 above = dmg_simd_load(target + i), below = dmg_simd_load(saved + i);
			dmg_simd_store(target + i, mix_bytes((dmg_simd_u16)above, (dmg_simd_u16)below, share));
		}
		return size;
	}
	for (size_t i = 0; i < size; i += sizeof(dmg_simd_i32)) {
		const dmg_simd_i32 above = dmg_simd_load(target + i), below = dmg_simd_load(saved + i);
		dmg_simd_store(
			target + i, mix_words((dmg_simd_u32)above, (dmg_simd_u32)below, share, layout));
	}
	return size;
}

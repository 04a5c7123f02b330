/* The blur's primitives that SSE2 and AVX2 share. */

/* Subtracts each odd 16-bit lane from the one before it. */
DMG_SIMD_INLINE dmg_simd_i32 subtract_adjacent(dmg_simd_i32 lanes) {
	return DMG_INTRINSIC(madd_epi16, lanes, dmg_simd_splat(-65536 + 1));
}

DMG_SIMD_INLINE dmg_simd_i32 subtract_even(dmg_simd_i16 a, dmg_simd_i16 b) {
	return subtract_adjacent(DMG_INTRINSIC(unpacklo_epi16, a, b));
}

DMG_SIMD_INLINE dmg_simd_i32 subtract_odd(dmg_simd_i16 a, dmg_simd_i16 b) {
	return subtract_adjacent(DMG_INTRINSIC(unpackhi_epi16, a, b));
}

DMG_SIMD_INLINE dmg_simd_i32 pack_groups(
	dmg_simd_i32 even, dmg_simd_i32 odd, dmg_simd_i32 next_even, dmg_simd_i32 next_odd) {
	return put_in_order(DMG_INTRINSIC(packus_epi16, DMG_INTRINSIC(packs_epi32, even, odd),
		DMG_INTRINSIC(packs_epi32, next_even, next_odd)));
}

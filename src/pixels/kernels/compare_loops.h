/* The loop that compares rows of 32-bit pixels. Include it after defining the primitives. */
#ifndef DMG_PIXELS_KERNELS_COMPARE_LOOPS_H
#define DMG_PIXELS_KERNELS_COMPARE_LOOPS_H

enum {
	ALL_LANES = (1 << VECTOR_PIXELS) - 1
};

DMG_SIMD_INLINE vector difference_at(const uint8_t *a, const uint8_t *b, ptrdiff_t x) {
	return vector_load(a + x * PIXEL_BYTES) ^ vector_load(b + x * PIXEL_BYTES);
}

DMG_SIMD_INLINE uint64_t changed_lanes(vector difference, uint32_t defined) {
	return vector_zero_lanes(difference & vector_splat(defined)) ^ (uint32_t)ALL_LANES;
}

DMG_SIMD_INLINE bool run_differs(const uint8_t *a, const uint8_t *b, uint32_t defined) {
	vector any = vector_splat(0);
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		any |= difference_at(a, b, x);
	}
	return changed_lanes(any, defined) != 0;
}

DMG_SIMD_INLINE uint64_t changes_in_run(const uint8_t *a, const uint8_t *b, uint32_t defined) {
	if (__builtin_expect(!run_differs(a, b, defined), 1)) {
		return 0;
	}
	uint64_t bits = 0;
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		bits |= changed_lanes(difference_at(a, b, x), defined) << x;
	}
	return bits;
}

DMG_SIMD_INLINE uint64_t changes_in_short_run(
	const uint8_t *a, const uint8_t *b, ptrdiff_t count, uint32_t defined) {
	uint64_t bits = 0;
	for (ptrdiff_t x = 0; x < count; x += VECTOR_PIXELS) {
		const int32_t lanes = dmg_min((int32_t)(count - x), VECTOR_PIXELS);
		const vector difference = vector_load_first(a + x * PIXEL_BYTES, lanes) ^
			vector_load_first(b + x * PIXEL_BYTES, lanes);
		bits |= (changed_lanes(difference, defined) & ((1U << lanes) - 1)) << x;
	}
	return bits;
}

DMG_SIMD_TARGET static size_t find_changes(const uint8_t *a, const uint8_t *b, int32_t width,
	uint32_t defined, struct dmg_changed_run *runs) {
	size_t count = 0;
	ptrdiff_t x = 0;
	for (; x + DMG_RUN <= width; x += DMG_RUN) {
		const uint64_t bits = changes_in_run(a + x * PIXEL_BYTES, b + x * PIXEL_BYTES, defined);
		runs[count] = (struct dmg_changed_run){bits, (size_t)x / DMG_RUN};
		count += bits != 0;
	}
	const uint64_t bits =
		changes_in_short_run(a + x * PIXEL_BYTES, b + x * PIXEL_BYTES, width - x, defined);
	if (bits != 0) {
		runs[count++] = (struct dmg_changed_run){bits, (size_t)x / DMG_RUN};
	}
	return count;
}

#endif

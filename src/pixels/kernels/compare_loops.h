/*
 * The comparison of 32-bit pixels, written once for every instruction set. Beside the primitives of
 * loops.h it needs vector_zero_lanes(), which gives a bit for each pixel that is zero.
 */
#ifndef DMG_PIXELS_KERNELS_COMPARE_LOOPS_H
#define DMG_PIXELS_KERNELS_COMPARE_LOOPS_H

enum {
	ALL_LANES = (1 << VECTOR_PIXELS) - 1
};

KERNEL_INLINE vector difference_at(const uint8_t *a, const uint8_t *b, ptrdiff_t x) {
	return vector_load(a + x * PIXEL_BYTES) ^ vector_load(b + x * PIXEL_BYTES);
}

KERNEL_INLINE uint64_t changed_lanes(vector difference, uint32_t defined) {
	return vector_zero_lanes(difference & vector_splat(defined)) ^ (uint32_t)ALL_LANES;
}

KERNEL_INLINE uint64_t changes_in_run(const uint8_t *a, const uint8_t *b, uint32_t defined) {
	vector any = vector_splat(0);
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		any |= difference_at(a, b, x);
	}
	if (__builtin_expect(changed_lanes(any, defined) == 0, 1)) {
		return 0;
	}
	uint64_t bits = 0;
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		bits |= changed_lanes(difference_at(a, b, x), defined) << x;
	}
	return bits;
}

KERNEL_INLINE uint64_t changes_in_short_run(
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

KERNEL_TARGET static size_t find_changes(const uint8_t *a, const uint8_t *b, int32_t width,
	uint32_t defined, struct dmg_changed_run *runs) {
	size_t count = 0;
	ptrdiff_t x = 0;
	for (; x + DMG_RUN <= width; x += DMG_RUN) {
		const uint64_t bits = changes_in_run(a + x * PIXEL_BYTES, b + x * PIXEL_BYTES, defined);
		if (bits != 0) {
			runs[count++] = (struct dmg_changed_run){bits, (size_t)x / DMG_RUN};
		}
	}
	const uint64_t bits =
		changes_in_short_run(a + x * PIXEL_BYTES, b + x * PIXEL_BYTES, width - x, defined);
	if (bits != 0) {
		runs[count++] = (struct dmg_changed_run){bits, (size_t)x / DMG_RUN};
	}
	return count;
}

#endif

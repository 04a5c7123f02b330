/*
 * The comparison of 32-bit pixels, written once for every instruction set. Beside the primitives of
 * loops.h it needs vector_zero_lanes(), which gives a bit for each pixel that is zero. A set that
 * defines KERNEL_FOLDS_RUNS also has fold_run(), which turns a run's differences into its bits.
 */
#ifndef DMG_PIXELS_KERNELS_COMPARE_LOOPS_H
#define DMG_PIXELS_KERNELS_COMPARE_LOOPS_H

enum {
	ALL_LANES = (1 << VECTOR_PIXELS) - 1,
	CACHE_LINE_BYTES = 64,
	PREFETCH_BYTES = 4096,
};

KERNEL_INLINE vector difference_at(const uint8_t *a, const uint8_t *b, ptrdiff_t x) {
	return vector_load(a + x * PIXEL_BYTES) ^ vector_load(b + x * PIXEL_BYTES);
}

KERNEL_INLINE uint64_t changed_lanes(vector difference, uint32_t defined) {
	return vector_zero_lanes(difference & vector_splat(defined)) ^ (uint32_t)ALL_LANES;
}

/* A hint, which cannot fault. It may run on into the next row. */
KERNEL_INLINE void prefetch_ahead(const uint8_t *run) {
#pragma GCC unroll 4
	for (ptrdiff_t at = 0; at < (ptrdiff_t)DMG_RUN * PIXEL_BYTES; at += CACHE_LINE_BYTES) {
		__builtin_prefetch(run + PREFETCH_BYTES + at, 0, 3);
	}
}

KERNEL_INLINE bool run_differs(const uint8_t *a, const uint8_t *b, uint32_t defined) {
	vector any = vector_splat(0);
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		any |= difference_at(a, b, x);
	}
	return changed_lanes(any, defined) != 0;
}

KERNEL_INLINE uint64_t changes_in_run(const uint8_t *a, const uint8_t *b, uint32_t defined) {
	// Wide vectors keep up with memory anyway, and scattered changes would defeat this branch.
	if (VECTOR_PIXELS < 8 && __builtin_expect(!run_differs(a, b, defined), 1)) {
		return 0;
	}
#ifdef KERNEL_FOLDS_RUNS
	vector differences[DMG_RUN / VECTOR_PIXELS];
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		differences[x / VECTOR_PIXELS] = difference_at(a, b, x);
	}
	return fold_run(differences, vector_splat(defined));
#else
	uint64_t bits = 0;
#pragma GCC unroll 16
	for (ptrdiff_t x = 0; x < DMG_RUN; x += VECTOR_PIXELS) {
		bits |= changed_lanes(difference_at(a, b, x), defined) << x;
	}
	return bits;
#endif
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
	// Ahead of a short row lie pixels that nobody asked about.
	const bool prefetches = width > PREFETCH_BYTES / PIXEL_BYTES;
	size_t count = 0;
	ptrdiff_t x = 0;
	for (; x + DMG_RUN <= width; x += DMG_RUN) {
		if (prefetches) {
			prefetch_ahead(a + x * PIXEL_BYTES);
			prefetch_ahead(b + x * PIXEL_BYTES);
		}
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

/*
 * The loops that paint one rectangle. Include it after defining the primitives.
 *
 * A row that is not a whole number of vectors ends with a vector that overlaps the one before it,
 * so no byte outside the row is touched and no store needs a mask. Both are read before either is
 * written, so no pixel is blended twice.
 */
#ifndef DMG_PIXELS_KERNELS_RECTANGLE_H
#define DMG_PIXELS_KERNELS_RECTANGLE_H

#include "blend_stages.h"

/*
 * gcc takes half a minute to instrument a copy of these loops for each pass. Under its sanitizers
 * the passes share one, and choose their stages as they run.
 */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PASS_INLINE static __attribute__((noinline)) DMG_SIMD_TARGET
#else
#define PASS_INLINE DMG_SIMD_INLINE
#endif

/* The compiler drops the load of an unused argument, which is inside the row anyway. */
DMG_SIMD_INLINE vector blend_at(
	struct blender blender, const uint8_t *target, const uint8_t *source, ptrdiff_t x) {
	const struct pass pass = blender.pass;
	return blend(blender, load_pixels(source_is_widened(pass), source + x * source_bytes(pass)),
		load_pixels(target_is_widened(pass), target + x * target_bytes(pass)));
}

DMG_SIMD_INLINE void store_at(struct pass pass, uint8_t *target, ptrdiff_t x, vector pixels) {
	if (target_is_widened(pass)) {
		vector_store_narrow(target + x * 2, pixels);
	} else {
		vector_store(target + x * target_bytes(pass), pixels);
	}
}

DMG_SIMD_INLINE struct dmg_rows rows_at(
	struct pass pass, struct dmg_rows rows, ptrdiff_t x, ptrdiff_t y) {
	rows.target += y * rows.target_stride + x * target_bytes(pass);
	if (op_reads_source(pass.op)) {
		rows.source += y * rows.source_stride + x * source_bytes(pass);
	}
	return rows;
}

/* A colour has the target as a source, which is never used. */
DMG_SIMD_INLINE const uint8_t *source_of(struct pass pass, struct dmg_rows rows) {
	return op_reads_source(pass.op) ? rows.source : rows.target;
}

/*
 * Byte offsets from this rectangle to one that is painted soon. Small rectangles in a large image
 * miss the cache and the TLB, so each row prefetches the same row of that rectangle.
 */
struct lookahead {
	/* Constant after inlining. */
	bool prefetches_target, prefetches_source;
	ptrdiff_t target, source;
};

DMG_SIMD_INLINE void prefetch(const uint8_t *from, ptrdiff_t offset) {
	// The address may be outside the image, so pointer arithmetic would be undefined.
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	__builtin_prefetch((const void *)((uintptr_t)from + (uintptr_t)offset));
}

/* Prefetches the last byte of pixel `x`. */
DMG_SIMD_INLINE void prefetch_row(struct pass pass, struct lookahead ahead, const uint8_t *target,
	const uint8_t *source, ptrdiff_t x) {
	if (ahead.prefetches_target) {
		prefetch(target, ahead.target + (x + 1) * target_bytes(pass) - 1);
	}
	if (ahead.prefetches_source) {
		prefetch(source, ahead.source + (x + 1) * source_bytes(pass) - 1);
	}
}

/* Paints the first `piece` pixels and those from `tail` on, in one vector. */
DMG_SIMD_INLINE void paint_ends(
	struct blender blender, uint8_t *target, const uint8_t *source, ptrdiff_t tail, int piece) {
	const struct pass pass = blender.pass;
	const vector pixels =
		blend(blender, load_ends(source_is_widened(pass), source_bytes(pass), source, tail, piece),
			load_ends(target_is_widened(pass), target_bytes(pass), target, tail, piece));
	store_ends(target_is_widened(pass), target_bytes(pass), target, tail, piece, pixels);
}

/* Rows of `piece` to twice `piece` pixels, or of a vector or more if `piece` is 0. */
DMG_SIMD_INLINE void paint_row(struct blender blender, uint8_t *target, const uint8_t *source,
	struct lookahead ahead, ptrdiff_t width, int piece) {
	const struct pass pass = blender.pass;
	const int step = pixels_per_vector(pass);
	prefetch_row(pass, ahead, target, source, width - 1);
	const ptrdiff_t tail = width - (piece > 0 ? piece : step);
	if (piece > 0 && piece < step) {
		prefetch_row(pass, ahead, target, source, 0);
		paint_ends(blender, target, source, tail, piece);
		return;
	}
	const vector last = blend_at(blender, target, source, tail);
	ptrdiff_t x = 0;
	do {
		prefetch_row(pass, ahead, target, source, x);
		store_at(pass, target, x, blend_at(blender, target, source, x));
		x += step;
	} while (piece == 0 && x < tail);
	store_at(pass, target, tail, last);
}

DMG_SIMD_INLINE void paint_rows(struct blender blender, struct dmg_rows rows,
	struct lookahead ahead, int32_t width, int32_t height, int piece) {
	for (;;) {
		paint_row(blender, rows.target, source_of(blender.pass, rows), ahead, width, piece);
		if (--height == 0) {
			return;
		}
		rows = rows_at(blender.pass, rows, 0, 1);
	}
}

/* The rectangle is not empty. */
PASS_INLINE void paint_rectangle(struct blender blender, struct dmg_rows rows,
	struct lookahead ahead, int32_t width, int32_t height) {
	const int step = pixels_per_vector(blender.pass);
	// Rows of two vectors get their own loop where the arithmetic is short enough for it to show.
	const bool unrolls = step > 1 && is_all_8888(blender.pass);
	if (step == 1 || width > (unrolls ? 2 * step : step - 1)) {
		paint_rows(blender, rows, ahead, width, height, 0);
	} else if (unrolls && width >= step) {
		paint_rows(blender, rows, ahead, width, height, step);
	} else if (step > 8 && width >= 8) {
		paint_rows(blender, rows, ahead, width, height, 8);
	} else if (step > 4 && width >= 4) {
		paint_rows(blender, rows, ahead, width, height, 4);
	} else if (step > 2 && width >= 2) {
		paint_rows(blender, rows, ahead, width, height, 2);
	} else {
		paint_rows(blender, rows, ahead, width, height, 1);
	}
}

#endif

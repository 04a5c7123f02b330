/*
 * The loops that paint one rectangle. Include it after defining the primitives.
 *
 * A row that is not a whole number of vectors ends with a vector that overlaps the one before it,
 * so no byte outside the row is touched and no store needs a mask. Both are read before either is
 * written, so no pixel is blended twice.
 */
#ifndef DMG_PIXELS_KERNELS_RECTANGLE_H
#define DMG_PIXELS_KERNELS_RECTANGLE_H

#include "primitives.h"

enum {
	VECTOR_BYTES = VECTOR_PIXELS * PIXEL_BYTES
};

/* dmg_blend_params in registers. `op` is constant after inlining, so only its branch remains. */
struct blender {
	vector color, opacity;
	enum dmg_op op;
	int alpha_shift;
};

DMG_SIMD_INLINE struct blender blender_for(enum dmg_op op, uint32_t color) {
	return (struct blender){.color = vector_splat(color), .op = op, .alpha_shift = 24};
}

DMG_SIMD_INLINE bool op_reads_source(enum dmg_op op) {
	return op != DMG_OP_FILL && op != DMG_OP_BLEND_COLOR;
}

/* The compiler drops the load of an unused argument, which is inside the row anyway. */
DMG_SIMD_INLINE vector blend(struct blender blender, vector source, vector target) {
	switch (blender.op) {
	case DMG_OP_FILL:
		return blender.color;
	case DMG_OP_COPY:
		return source;
	case DMG_OP_COPY_OPAQUE:
		return source | blender.color;
	case DMG_OP_BLEND_COLOR:
		source = blender.color;
		break;
	case DMG_OP_BLEND_FADED:
		source = vector_scale(source | blender.color, blender.opacity);
		break;
	case DMG_OP_BLEND:
		break;
	}
	return vector_add(source, vector_scale(target, vector_factor(~source, blender.alpha_shift)));
}

DMG_SIMD_INLINE vector blend_at(
	struct blender blender, const uint8_t *target, const uint8_t *source, ptrdiff_t offset) {
	return blend(blender, vector_load(source + offset), vector_load(target + offset));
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

DMG_SIMD_INLINE void prefetch_row(
	struct lookahead ahead, const uint8_t *target, const uint8_t *source, ptrdiff_t offset) {
	if (ahead.prefetches_target) {
		prefetch(target, ahead.target + offset);
	}
	if (ahead.prefetches_source) {
		prefetch(source, ahead.source + offset);
	}
}

/* Rows of `piece` to twice `piece` pixels, or of any more than that if `piece` is 0. */
DMG_SIMD_INLINE void paint_row(struct blender blender, uint8_t *target, const uint8_t *source,
	struct lookahead ahead, int32_t width, int piece) {
	prefetch_row(ahead, target, source, (ptrdiff_t)width * PIXEL_BYTES - 1);
	const ptrdiff_t tail = (ptrdiff_t)(width - (piece > 0 ? piece : VECTOR_PIXELS)) * PIXEL_BYTES;
#if VECTOR_PIXELS > 1
	if (piece > 0 && piece < VECTOR_PIXELS) {
		prefetch_row(ahead, target, source, 0);
		const vector pixels = blend(blender, vector_load_ends(source, source + tail, piece),
			vector_load_ends(target, target + tail, piece));
		vector_store_ends(target, target + tail, piece, pixels);
		return;
	}
#endif
	const vector last = blend_at(blender, target, source, tail);
	ptrdiff_t offset = 0;
	do {
		prefetch_row(ahead, target, source, offset);
		vector_store(target + offset, blend_at(blender, target, source, offset));
		offset += VECTOR_BYTES;
	} while (piece == 0 && offset < tail);
	vector_store(target + tail, last);
}

DMG_SIMD_INLINE void paint_rows(struct blender blender, struct dmg_rows rows,
	struct lookahead ahead, int32_t width, int32_t height, int piece) {
	for (;;) {
		paint_row(blender, rows.target, op_reads_source(blender.op) ? rows.source : rows.target,
			ahead, width, piece);
		if (--height == 0) {
			return;
		}
		rows.target += rows.target_stride;
		if (op_reads_source(blender.op)) {
			rows.source += rows.source_stride;
		}
	}
}

/* The rectangle is not empty. */
DMG_SIMD_INLINE void paint_rectangle(struct blender blender, struct dmg_rows rows,
	struct lookahead ahead, int32_t width, int32_t height) {
	// NOLINTBEGIN(bugprone-branch-clone): which branches coincide depends on VECTOR_PIXELS.
	if (width > 2 * VECTOR_PIXELS) {
		paint_rows(blender, rows, ahead, width, height, 0);
	} else if (width >= VECTOR_PIXELS) {
		paint_rows(blender, rows, ahead, width, height, VECTOR_PIXELS);
	} else if (width >= 4) {
		paint_rows(blender, rows, ahead, width, height, 4);
	} else if (width >= 2) {
		paint_rows(blender, rows, ahead, width, height, 2);
	} else {
		paint_rows(blender, rows, ahead, width, height, 1);
	}
	// NOLINTEND(bugprone-branch-clone)
}

#endif

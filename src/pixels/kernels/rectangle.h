/*
 * Paints one rectangle with the primitives that loops.h lists.
 *
 * A row that is no whole number of vectors ends with a vector that overlaps the one before it, so
 * no byte outside the row is touched and no store needs a mask. Both are read before either is
 * written, so no pixel is blended twice.
 */
#ifndef DMG_PIXELS_KERNELS_RECTANGLE_H
#define DMG_PIXELS_KERNELS_RECTANGLE_H

#include <string.h>

#include "kernels.h"

enum {
	PIXEL_BYTES = 4,
	VECTOR_BYTES = VECTOR_PIXELS * PIXEL_BYTES,
	/* From this width on, rows are copied by the C library, which knows the sizes of the caches. */
	LONG_ROW_PIXELS = VECTOR_PIXELS * 64,
};

/* A recipe in registers. `op` is a constant wherever one is used, so only its branch remains. */
struct brush {
	vector color, opacity;
	enum dmg_op op;
	int alpha_shift;
};

KERNEL_INLINE struct brush brush_plain(enum dmg_op op, uint32_t color) {
	return (struct brush){.color = vector_splat(color), .op = op, .alpha_shift = 24};
}

KERNEL_INLINE bool op_reads_source(enum dmg_op op) {
	return op != DMG_OP_FILL && op != DMG_OP_BLEND_COLOR;
}

/* The load of an argument that the brush ignores is optimised away, and is inside the row anyway.
 */
KERNEL_INLINE vector brush_apply(struct brush brush, vector source, vector target) {
	switch (brush.op) {
	case DMG_OP_FILL:
		return brush.color;
	case DMG_OP_COPY:
		return source;
	case DMG_OP_COPY_OPAQUE:
		return source | brush.color;
	case DMG_OP_BLEND_COLOR:
		source = brush.color;
		break;
	case DMG_OP_BLEND_FADED:
		source = vector_scale(source | brush.color, brush.opacity);
		break;
	case DMG_OP_BLEND:
		break;
	}
	return vector_add(source, vector_scale(target, vector_factor(~source, brush.alpha_shift)));
}

KERNEL_INLINE vector brush_at(
	struct brush brush, const uint8_t *target, const uint8_t *source, ptrdiff_t offset) {
	return brush_apply(brush, vector_load(source + offset), vector_load(target + offset));
}

/*
 * From a rectangle to one that is painted soon, in bytes. Small rectangles in a large image wait on
 * the cache and the TLB, and their places are known in advance, so each row fetches its like there.
 */
struct ahead {
	/* Constants, as `op` is. */
	bool fetch_target, fetch_source;
	ptrdiff_t target, source;
};

KERNEL_INLINE void prefetch(const uint8_t *from, ptrdiff_t offset) {
	// The place may lie outside the image, which a prefetch allows and pointer arithmetic does not.
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	__builtin_prefetch((const void *)((uintptr_t)from + (uintptr_t)offset));
}

KERNEL_INLINE void fetch_ahead(
	struct ahead ahead, const uint8_t *target, const uint8_t *source, ptrdiff_t offset) {
	if (ahead.fetch_target) {
		prefetch(target, ahead.target + offset);
	}
	if (ahead.fetch_source) {
		prefetch(source, ahead.source + offset);
	}
}

/* Rows of `piece` to twice `piece` pixels, or of any more than that if `piece` is 0. */
KERNEL_INLINE void paint_row(struct brush brush, uint8_t *target, const uint8_t *source,
	struct ahead ahead, int32_t width, int piece) {
	fetch_ahead(ahead, target, source, (ptrdiff_t)width * PIXEL_BYTES - 1);
	const ptrdiff_t tail = (ptrdiff_t)(width - (piece > 0 ? piece : VECTOR_PIXELS)) * PIXEL_BYTES;
#if VECTOR_PIXELS > 1
	if (piece > 0 && piece < VECTOR_PIXELS) {
		fetch_ahead(ahead, target, source, 0);
		const vector pixels = brush_apply(brush, vector_load_ends(source, source + tail, piece),
			vector_load_ends(target, target + tail, piece));
		vector_store_ends(target, target + tail, piece, pixels);
		return;
	}
#endif
	const vector last = brush_at(brush, target, source, tail);
	ptrdiff_t offset = 0;
	do {
		fetch_ahead(ahead, target, source, offset);
		vector_store(target + offset, brush_at(brush, target, source, offset));
		offset += VECTOR_BYTES;
	} while (piece == 0 && offset < tail);
	vector_store(target + tail, last);
}

KERNEL_INLINE void paint_rows(struct brush brush, struct dmg_rows rows, struct ahead ahead,
	int32_t width, int32_t height, int piece) {
	for (;;) {
		paint_row(brush, rows.target, op_reads_source(brush.op) ? rows.source : rows.target, ahead,
			width, piece);
		if (--height == 0) {
			return;
		}
		rows.target += rows.target_stride;
		if (op_reads_source(brush.op)) {
			rows.source += rows.source_stride;
		}
	}
}

/* The rectangle is not empty. */
KERNEL_INLINE void paint_rectangle(
	struct brush brush, struct dmg_rows rows, struct ahead ahead, int32_t width, int32_t height) {
	// NOLINTBEGIN(bugprone-branch-clone): which classes coincide depends on VECTOR_PIXELS.
	if (VECTOR_PIXELS >= 4 && __builtin_expect(width >= 4 && width <= 8, 1)) {
		paint_rows(brush, rows, ahead, width, height, 4);
	} else if (width > 2 * VECTOR_PIXELS) {
		paint_rows(brush, rows, ahead, width, height, 0);
	} else if (width >= VECTOR_PIXELS) {
		paint_rows(brush, rows, ahead, width, height, VECTOR_PIXELS);
	} else if (width >= 2) {
		paint_rows(brush, rows, ahead, width, height, 2);
	} else {
		paint_rows(brush, rows, ahead, width, height, 1);
	}
	// NOLINTEND(bugprone-branch-clone)
}

#endif

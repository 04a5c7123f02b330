/* The loops over blit rectangles. Include it after defining the primitives. */
#ifndef DMG_PIXELS_KERNELS_LOOPS_H
#define DMG_PIXELS_KERNELS_LOOPS_H

#include "rectangle.h"

/* Prefetch distances in rectangles, tuned with particles on 1080p and 4K. */
enum {
	SMALL_RECTS_AHEAD = 8,
	LARGE_RECTS_AHEAD = 3,
};

/* A narrow image has several rows in a page and stays in the cache, so prefetching slows it. */
DMG_SIMD_INLINE bool should_prefetch(ptrdiff_t stride) {
	return stride > 2048 || stride < -2048;
}

DMG_SIMD_INLINE ptrdiff_t pixel_offset(int32_t x, int32_t y, ptrdiff_t stride) {
	return y * stride + (ptrdiff_t)x * PIXEL_BYTES;
}

/* Draws a rectangle, reading the source from (x, y). */
DMG_SIMD_INLINE void paint_blit_rect(enum dmg_op op, uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *rect, const struct dmg_blit_source *source, int32_t x, int32_t y,
	struct lookahead ahead) {
	struct dmg_rows rows = {.target_stride = stride};
	rows.target = target + pixel_offset(rect->x, rect->y, stride);
	if (op_reads_source(op)) {
		rows.source = source->pixels + pixel_offset(x, y, source->stride);
		rows.source_stride = source->stride;
	}
	const struct blender blender = {
		.pass = {.op = op}, .color = vector_splat(source->color), .alpha_shift = 24};
	paint_rectangle(blender, rows, ahead, rect->width, rect->height);
}

/* In bytes, from rectangle `index` to the one to prefetch, in an image with this stride. */
DMG_SIMD_INLINE ptrdiff_t prefetch_offset(
	const struct dmg_blit_rect *rects, size_t count, size_t index, ptrdiff_t stride) {
	const size_t distance = rects[index].height <= 8 ? SMALL_RECTS_AHEAD : LARGE_RECTS_AHEAD;
	const struct dmg_blit_rect *later =
		&rects[index + distance < count ? index + distance : count - 1];
	return pixel_offset(later->x - rects[index].x, later->y - rects[index].y, stride);
}

DMG_SIMD_INLINE void draw_rects_with(bool prefetches, uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *rects, size_t count, const struct dmg_blit_source *sources) {
	for (size_t i = 0; i < count; i++) {
		const struct dmg_blit_rect *rect = &rects[i];
		const struct dmg_blit_source *source = &sources[rect->source];
		const int32_t x = rect->source_x;
		const int32_t y = rect->source_y;
		// Many rectangles share a source, so it is in the cache already.
		const struct lookahead ahead = {
			prefetches, false, prefetch_offset(rects, count, i, stride), 0};
		if (source->kind == DMG_BLIT_BLEND) {
			paint_blit_rect(DMG_OP_BLEND, target, stride, rect, source, x, y, ahead);
		} else if (source->kind == DMG_BLIT_COPY) {
			paint_blit_rect(DMG_OP_COPY, target, stride, rect, source, x, y, ahead);
		} else {
			paint_blit_rect(DMG_OP_FILL, target, stride, rect, source, 0, 0, ahead);
		}
	}
}

DMG_SIMD_TARGET static void draw_rects(uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *rects, size_t count, const struct dmg_blit_source *sources) {
	if (should_prefetch(stride)) {
		draw_rects_with(true, target, stride, rects, count, sources);
	} else {
		draw_rects_with(false, target, stride, rects, count, sources);
	}
}

DMG_SIMD_INLINE void erase_rects_with(enum dmg_op op, bool prefetches, uint8_t *target,
	ptrdiff_t stride, const struct dmg_blit_rect *rects, size_t count,
	struct dmg_blit_source background) {
	for (size_t i = 0; i < count; i++) {
		const struct lookahead ahead = {prefetches, prefetches && op_reads_source(op),
			prefetch_offset(rects, count, i, stride),
			prefetch_offset(rects, count, i, background.stride)};
		paint_blit_rect(op, target, stride, &rects[i], &background, rects[i].x, rects[i].y, ahead);
	}
}

DMG_SIMD_TARGET static void erase_rects(uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *rects, size_t count, const struct dmg_blit_source *background) {
	const bool fill = background->kind == DMG_BLIT_FILL;
	if (fill && should_prefetch(stride)) {
		erase_rects_with(DMG_OP_FILL, true, target, stride, rects, count, *background);
	} else if (fill) {
		erase_rects_with(DMG_OP_FILL, false, target, stride, rects, count, *background);
	} else if (should_prefetch(stride)) {
		erase_rects_with(DMG_OP_COPY, true, target, stride, rects, count, *background);
	} else {
		erase_rects_with(DMG_OP_COPY, false, target, stride, rects, count, *background);
	}
}

#endif

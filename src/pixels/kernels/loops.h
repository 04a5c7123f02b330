/* The loops over clip boxes and blit rectangles. Include it after defining the primitives. */
#ifndef DMG_PIXELS_KERNELS_LOOPS_H
#define DMG_PIXELS_KERNELS_LOOPS_H

#include "rectangle.h"

enum {
	/* From this width on, rows are copied by memcpy(), which is tuned to the cache sizes. */
	LONG_ROW_PIXELS = VECTOR_PIXELS * 64
};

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

DMG_SIMD_INLINE struct dmg_rows rows_at(
	enum dmg_op op, struct dmg_rows rows, int32_t x, int32_t y) {
	rows.target += pixel_offset(x, y, rows.target_stride);
	if (op_reads_source(op)) {
		rows.source += pixel_offset(x, y, rows.source_stride);
	}
	return rows;
}

/*
 * Fast path for a band that is one row high, as most bands of scattered damage are. Prefetches the
 * row below, where the next band usually continues. Returns the box after the band.
 */
DMG_SIMD_INLINE const pixman_box32_t *paint_thin_band(struct blender blender, struct dmg_rows row,
	pixman_box32_t bounds, const pixman_box32_t *box, const pixman_box32_t *end) {
	const struct lookahead below = {
		true, op_reads_source(blender.op), row.target_stride, row.source_stride};
	const int32_t top = box->y1;
	const int32_t bottom = box->y2;
	do {
		const int32_t left = dmg_max(box->x1, bounds.x1);
		const int32_t right = dmg_min(box->x2, bounds.x2);
		if (left < right) {
			paint_rectangle(
				blender, rows_at(blender.op, row, left - bounds.x1, 0), below, right - left, 1);
		}
		box++;
	} while (box < end && box->y1 == top && box->y2 == bottom);
	return box;
}

DMG_SIMD_INLINE void paint_boxes_with(enum dmg_op op, const struct dmg_blend_params *params,
	struct dmg_rows corner, pixman_box32_t bounds, struct dmg_boxes clip) {
	const struct blender blender = {vector_splat(params->color),
		vector_factor(vector_splat(params->opacity), 0), op, params->alpha_shift};
	const pixman_box32_t *end = clip.items + clip.count;
	for (const pixman_box32_t *next = clip.items; next < end;) {
		const pixman_box32_t box = dmg_box_intersect(*next, bounds);
		if (dmg_box_is_empty(box)) {
			next++;
			continue;
		}
		const int32_t width = box.x2 - box.x1;
		const int32_t height = box.y2 - box.y1;
		const struct dmg_rows row = rows_at(op, corner, 0, box.y1 - bounds.y1);
		if (height == 1) {
			next = paint_thin_band(blender, row, bounds, next, end);
			continue;
		}
		const struct dmg_rows rows = rows_at(op, row, box.x1 - bounds.x1, 0);
		if (op == DMG_OP_COPY && __builtin_expect(width >= LONG_ROW_PIXELS, 0)) {
			// Passing a copy lets `rows` stay in registers for the other boxes.
			const struct dmg_rows long_rows = rows;
			dmg_rows_copy(&long_rows, (size_t)width * PIXEL_BYTES, height);
		} else {
			paint_rectangle(blender, rows, (struct lookahead){0}, width, height);
		}
		next++;
	}
}

DMG_SIMD_TARGET static void paint_boxes(const struct dmg_blend_params *params,
	const struct dmg_rows *rows, pixman_box32_t bounds, struct dmg_boxes clip) {
	switch (params->op) {
	case DMG_OP_FILL:
		paint_boxes_with(DMG_OP_FILL, params, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND_COLOR:
		paint_boxes_with(DMG_OP_BLEND_COLOR, params, *rows, bounds, clip);
		break;
	case DMG_OP_COPY:
		paint_boxes_with(DMG_OP_COPY, params, *rows, bounds, clip);
		break;
	case DMG_OP_COPY_OPAQUE:
		paint_boxes_with(DMG_OP_COPY_OPAQUE, params, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND:
		paint_boxes_with(DMG_OP_BLEND, params, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND_FADED:
		paint_boxes_with(DMG_OP_BLEND_FADED, params, *rows, bounds, clip);
		break;
	}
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
	paint_rectangle(blender_for(op, source->color), rows, ahead, rect->width, rect->height);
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

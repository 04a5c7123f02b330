/*
 * The loops over boxes and stamps, written once. An instruction set's file includes this after
 * defining:
 *
 *   KERNEL_TARGET, KERNEL_INLINE   attributes of the outer and of the inlined functions
 *   vector, VECTOR_PIXELS          a type that takes | and ~, and holds 1, 4 or 8 pixels
 *   vector_load, vector_store      a whole vector, at any alignment
 *   vector_load_ends, _store_ends  the first and last `piece` pixels of a row in one vector, for a
 *                                  power of two below VECTOR_PIXELS; a piece of 1 is the whole row
 *   vector_splat                   one pixel in every place
 *   vector_factor                  the byte at bit 0 or 24 of each pixel, as vector_scale takes it
 *   vector_scale                   each channel times a factor, over 255, rounded to nearest
 *   vector_add                     the sum of each channel, at most 255
 *
 * KERNEL_LOOPS then fills in its struct dmg_kernel_set.
 */
#ifndef DMG_PIXELS_KERNELS_LOOPS_H
#define DMG_PIXELS_KERNELS_LOOPS_H

#include "base/box.h"
#include "rectangle.h"

/* How far ahead rows are fetched. Found by timing particles on 1080p and 4K. */
enum {
	SMALL_STAMPS_AHEAD = 8,
	LARGE_STAMPS_AHEAD = 3,
};

/* A narrow image has several rows in a page and stays in the cache: fetching only costs there. */
KERNEL_INLINE bool fetching_pays(ptrdiff_t stride) {
	return stride > 2048 || stride < -2048;
}

KERNEL_INLINE ptrdiff_t pixel_offset(int32_t x, int32_t y, ptrdiff_t stride) {
	return y * stride + (ptrdiff_t)x * PIXEL_BYTES;
}

KERNEL_INLINE struct dmg_rows rows_at(enum dmg_op op, struct dmg_rows rows, int32_t x, int32_t y) {
	rows.target += pixel_offset(x, y, rows.target_stride);
	if (op_reads_source(op)) {
		rows.source += pixel_offset(x, y, rows.source_stride);
	}
	return rows;
}

/*
 * Paints a band that is one row high, and returns the box after it. Scattered damage is cut into
 * little else, and what lies in one such band mostly goes on in the next.
 */
KERNEL_INLINE const pixman_box32_t *paint_thin_band(struct brush brush, struct dmg_rows row,
	pixman_box32_t bounds, const pixman_box32_t *box, const pixman_box32_t *end) {
	const struct ahead below = {
		true, op_reads_source(brush.op), row.target_stride, row.source_stride};
	const int32_t top = box->y1;
	const int32_t bottom = box->y2;
	do {
		const int32_t left = dmg_max(box->x1, bounds.x1);
		const int32_t right = dmg_min(box->x2, bounds.x2);
		if (left < right) {
			paint_rectangle(
				brush, rows_at(brush.op, row, left - bounds.x1, 0), below, right - left, 1);
		}
		box++;
	} while (box < end && box->y1 == top && box->y2 == bottom);
	return box;
}

KERNEL_INLINE void paint_boxes_with(enum dmg_op op, const struct dmg_blend_params *recipe,
	struct dmg_rows corner, pixman_box32_t bounds, struct dmg_boxes clip) {
	const struct brush brush = {vector_splat(recipe->color),
		vector_factor(vector_splat(recipe->opacity), 0), op, recipe->alpha_shift};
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
			next = paint_thin_band(brush, row, bounds, next, end);
			continue;
		}
		const struct dmg_rows rows = rows_at(op, row, box.x1 - bounds.x1, 0);
		if (op == DMG_OP_COPY && __builtin_expect(width >= LONG_ROW_PIXELS, 0)) {
			// A copy, so that the rows of every other box stay in registers.
			const struct dmg_rows long_rows = rows;
			dmg_rows_copy(&long_rows, (size_t)width * PIXEL_BYTES, height);
		} else {
			paint_rectangle(brush, rows, (struct ahead){0}, width, height);
		}
		next++;
	}
}

KERNEL_TARGET static void paint_boxes(const struct dmg_blend_params *recipe,
	const struct dmg_rows *rows, pixman_box32_t bounds, struct dmg_boxes clip) {
	switch (recipe->op) {
	case DMG_OP_FILL:
		paint_boxes_with(DMG_OP_FILL, recipe, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND_COLOR:
		paint_boxes_with(DMG_OP_BLEND_COLOR, recipe, *rows, bounds, clip);
		break;
	case DMG_OP_COPY:
		paint_boxes_with(DMG_OP_COPY, recipe, *rows, bounds, clip);
		break;
	case DMG_OP_COPY_OPAQUE:
		paint_boxes_with(DMG_OP_COPY_OPAQUE, recipe, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND:
		paint_boxes_with(DMG_OP_BLEND, recipe, *rows, bounds, clip);
		break;
	case DMG_OP_BLEND_FADED:
		paint_boxes_with(DMG_OP_BLEND_FADED, recipe, *rows, bounds, clip);
		break;
	}
}

/* Draws a stamp with the part of the ink at (x, y). */
KERNEL_INLINE void paint_stamp(enum dmg_op op, uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *stamp, const struct dmg_blit_source *ink, int32_t x, int32_t y,
	struct ahead ahead) {
	struct dmg_rows rows = {.target_stride = stride};
	rows.target = target + pixel_offset(stamp->x, stamp->y, stride);
	if (op_reads_source(op)) {
		rows.source = ink->pixels + pixel_offset(x, y, ink->stride);
		rows.source_stride = ink->stride;
	}
	paint_rectangle(brush_plain(op, ink->color), rows, ahead, stamp->width, stamp->height);
}

/* In bytes, from stamp `index` to a later one, in an image with this stride. */
KERNEL_INLINE ptrdiff_t to_later_stamp(
	const struct dmg_blit_rect *stamps, size_t count, size_t index, ptrdiff_t stride) {
	const size_t distance = stamps[index].height <= 8 ? SMALL_STAMPS_AHEAD : LARGE_STAMPS_AHEAD;
	const struct dmg_blit_rect *later =
		&stamps[index + distance < count ? index + distance : count - 1];
	return pixel_offset(later->x - stamps[index].x, later->y - stamps[index].y, stride);
}

KERNEL_INLINE void draw_stamps_with(bool fetch, uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *stamps, size_t count, const struct dmg_blit_source *inks) {
	for (size_t i = 0; i < count; i++) {
		const struct dmg_blit_rect *stamp = &stamps[i];
		const struct dmg_blit_source *ink = &inks[stamp->ink];
		const int32_t x = stamp->source_x;
		const int32_t y = stamp->source_y;
		// Many stamps share an ink, so that is in the cache already.
		const struct ahead ahead = {fetch, false, to_later_stamp(stamps, count, i, stride), 0};
		if (ink->kind == DMG_BLIT_BLEND) {
			paint_stamp(DMG_OP_BLEND, target, stride, stamp, ink, x, y, ahead);
		} else if (ink->kind == DMG_BLIT_COPY) {
			paint_stamp(DMG_OP_COPY, target, stride, stamp, ink, x, y, ahead);
		} else {
			paint_stamp(DMG_OP_FILL, target, stride, stamp, ink, 0, 0, ahead);
		}
	}
}

KERNEL_TARGET static void draw_stamps(uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *stamps, size_t count, const struct dmg_blit_source *inks) {
	if (fetching_pays(stride)) {
		draw_stamps_with(true, target, stride, stamps, count, inks);
	} else {
		draw_stamps_with(false, target, stride, stamps, count, inks);
	}
}

KERNEL_INLINE void erase_stamps_with(enum dmg_op op, bool fetch, uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *stamps, size_t count, struct dmg_blit_source background) {
	for (size_t i = 0; i < count; i++) {
		const struct ahead ahead = {fetch, fetch && op_reads_source(op),
			to_later_stamp(stamps, count, i, stride),
			to_later_stamp(stamps, count, i, background.stride)};
		paint_stamp(op, target, stride, &stamps[i], &background, stamps[i].x, stamps[i].y, ahead);
	}
}

KERNEL_TARGET static void erase_stamps(uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *stamps, size_t count, const struct dmg_blit_source *background) {
	const bool fill = background->kind == DMG_BLIT_FILL;
	if (fill && fetching_pays(stride)) {
		erase_stamps_with(DMG_OP_FILL, true, target, stride, stamps, count, *background);
	} else if (fill) {
		erase_stamps_with(DMG_OP_FILL, false, target, stride, stamps, count, *background);
	} else if (fetching_pays(stride)) {
		erase_stamps_with(DMG_OP_COPY, true, target, stride, stamps, count, *background);
	} else {
		erase_stamps_with(DMG_OP_COPY, false, target, stride, stamps, count, *background);
	}
}

#define KERNEL_LOOPS paint_boxes, draw_stamps, erase_stamps

#endif

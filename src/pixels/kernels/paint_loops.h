/* The loop over clip boxes, and the passes that it is compiled for. Include it after the
 * primitives. */
#ifndef DMG_PIXELS_KERNELS_PAINT_LOOPS_H
#define DMG_PIXELS_KERNELS_PAINT_LOOPS_H

#include "long_rows.h"

typedef void long_rows_fn(const struct dmg_blend_params *params, const struct dmg_rows *rows,
	int32_t width, int32_t height, enum dmg_stores stores);
typedef void paint_fn(const struct dmg_blend_params *params, const struct dmg_rows *rows,
	const pixman_box32_t *bounds, struct dmg_boxes clip, enum dmg_stores stores);

/* The channel order is an argument, so there is a pass only for each operation and pair of depths.
 */
// clang-format off
#define ONTO_EACH_DEPTH(X, op, source) X(op, source, 8888) X(op, source, 565) X(op, source, 2101010)
#define PASSES(X) \
	X(FILL, 8888, 8888) X(FILL, 8888, 565) \
	X(COPY, 8888, 8888) X(COPY, 565, 565) \
	ONTO_EACH_DEPTH(X, CONVERT, 8888) \
	ONTO_EACH_DEPTH(X, CONVERT, 565) \
	ONTO_EACH_DEPTH(X, CONVERT, 2101010) \
	ONTO_EACH_DEPTH(X, BLEND_COLOR, 8888) \
	ONTO_EACH_DEPTH(X, BLEND, 8888) \
	ONTO_EACH_DEPTH(X, BLEND, 2101010) \
	ONTO_EACH_DEPTH(X, BLEND_FADED, 8888) \
	ONTO_EACH_DEPTH(X, BLEND_FADED, 565) \
	ONTO_EACH_DEPTH(X, BLEND_FADED, 2101010)

/* Those with a loop for long rows. The rest are rare or limited by arithmetic, as plain C is. */
#if VECTOR_PIXELS == 1
#define LONG_PASSES(X) X(COPY, 8888, 8888) X(COPY, 565, 565)
#else
#define LONG_PASSES(X) \
	X(FILL, 8888, 8888) X(FILL, 8888, 565) \
	X(COPY, 8888, 8888) X(COPY, 565, 565) \
	ONTO_EACH_DEPTH(X, CONVERT, 8888) X(CONVERT, 565, 8888) X(CONVERT, 2101010, 8888) \
	ONTO_EACH_DEPTH(X, BLEND, 8888) X(BLEND, 2101010, 8888) X(BLEND, 2101010, 2101010) \
	X(BLEND_COLOR, 8888, 8888) X(BLEND_FADED, 8888, 8888)
#endif
// clang-format on

#define PASS(op, source, target) \
	((struct pass){DMG_OP_##op, DMG_DEPTH_##source, DMG_DEPTH_##target, true})

#define DEFINE_LONG_PASS(op, source, target) \
	DMG_SIMD_TARGET __attribute__((noinline)) static void long_##op##_##source##_##target( \
		const struct dmg_blend_params *params, const struct dmg_rows *rows, int32_t width, \
		int32_t height, enum dmg_stores stores) { \
		paint_long_rows( \
			blender_for(PASS(op, source, target), params), *rows, width, height, stores); \
	}

#define LIST_LONG_PASS(op, source, target) \
	[DMG_OP_##op][DMG_DEPTH_##source][DMG_DEPTH_##target] = long_##op##_##source##_##target,

LONG_PASSES(DEFINE_LONG_PASS)

static long_rows_fn *const long_passes[DMG_OP_BLEND_FADED + 1][DMG_DEPTH_OTHER][DMG_DEPTH_OTHER] = {
	LONG_PASSES(LIST_LONG_PASS)};

/*
 * Fast path for a band that is one row high, as most bands of scattered damage are. Prefetches the
 * row below, where the next band usually continues. Returns the box after the band.
 */
DMG_SIMD_INLINE const pixman_box32_t *paint_thin_band(struct blender blender, struct dmg_rows row,
	pixman_box32_t bounds, const pixman_box32_t *box, const pixman_box32_t *end) {
	const struct lookahead below = {
		true, op_reads_source(blender.pass.op), row.target_stride, row.source_stride};
	const int32_t top = box->y1;
	const int32_t bottom = box->y2;
	do {
		const int32_t left = dmg_max(box->x1, bounds.x1);
		const int32_t right = dmg_min(box->x2, bounds.x2);
		if (left < right) {
			paint_rectangle(
				blender, rows_at(blender.pass, row, left - bounds.x1, 0), below, right - left, 1);
		}
		box++;
	} while (box < end && box->y1 == top && box->y2 == bottom);
	return box;
}

DMG_SIMD_INLINE void paint_boxes_with(struct pass pass, const struct dmg_blend_params *params,
	struct dmg_rows corner, pixman_box32_t bounds, struct dmg_boxes clip, enum dmg_stores stores) {
	const struct blender blender = blender_for(pass, params);
	long_rows_fn *const paint_long = long_passes[pass.op][pass.source][pass.target];
	const pixman_box32_t *end = clip.items + clip.count;
	for (const pixman_box32_t *next = clip.items; next < end;) {
		const pixman_box32_t box = dmg_box_intersect(*next, bounds);
		if (dmg_box_is_empty(box)) {
			next++;
			continue;
		}
		const int32_t width = box.x2 - box.x1;
		const int32_t height = box.y2 - box.y1;
		const struct dmg_rows row = rows_at(pass, corner, 0, box.y1 - bounds.y1);
		const struct dmg_rows rows = rows_at(pass, row, box.x1 - bounds.x1, 0);
		if (paint_long != NULL && __builtin_expect(width >= LONG_ROW_PIXELS, 0)) {
			// Passing a copy lets `rows` stay in registers for the other boxes.
			const struct dmg_rows long_rows = rows;
			paint_long(params, &long_rows, width, height, stores);
		} else if (is_all_8888(pass) && height == 1) {
			next = paint_thin_band(blender, row, bounds, next, end);
			continue;
		} else {
			paint_rectangle(blender, rows, (struct lookahead){0}, width, height);
		}
		next++;
	}
}

#define DEFINE_PASS(op, source, target) \
	DMG_SIMD_TARGET static void paint_##op##_##source##_##target( \
		const struct dmg_blend_params *params, const struct dmg_rows *rows, \
		const pixman_box32_t *bounds, struct dmg_boxes clip, enum dmg_stores stores) { \
		paint_boxes_with(PASS(op, source, target), params, *rows, *bounds, clip, stores); \
	}

#define LIST_PASS(op, source, target) \
	[DMG_OP_##op][DMG_DEPTH_##source][DMG_DEPTH_##target] = paint_##op##_##source##_##target,

PASSES(DEFINE_PASS)

static void paint_boxes(const struct dmg_blend_params *params, const struct dmg_rows *rows,
	const pixman_box32_t *bounds, struct dmg_boxes clip, enum dmg_stores stores) {
	static paint_fn *const passes[][DMG_DEPTH_OTHER][DMG_DEPTH_OTHER] = {PASSES(LIST_PASS)};
	passes[params->op][params->source_depth][params->target_depth](
		params, rows, bounds, clip, stores);
}

#endif

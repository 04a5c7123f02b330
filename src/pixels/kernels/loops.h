/* The loops over blit rectangles. Include it after defining the primitives. */
#ifndef DMG_PIXELS_KERNELS_LOOPS_H
#define DMG_PIXELS_KERNELS_LOOPS_H

#include "pixels/blit_rect.h"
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

/* Rectangles, of which those before `next` have been drawn. */
struct batch {
	uint8_t *target;
	ptrdiff_t stride;
	const struct dmg_blit_rect *rects;
	size_t next, count;
	const struct dmg_blit_source *sources;
	/* Whether there is one source, which is read at the target's coordinates. */
	bool erases;
};

/* In bytes, from the next rectangle to the one to prefetch, in an image with this stride. */
DMG_SIMD_INLINE ptrdiff_t prefetch_offset(struct batch batch, ptrdiff_t stride, ptrdiff_t bytes) {
	const struct dmg_blit_rect *rect = &batch.rects[batch.next];
	const size_t ahead = batch.next + (rect->height <= 8 ? SMALL_RECTS_AHEAD : LARGE_RECTS_AHEAD);
	const struct dmg_blit_rect *later = &batch.rects[ahead < batch.count ? ahead : batch.count - 1];
	return (later->y - rect->y) * stride + (later->x - rect->x) * bytes;
}

DMG_SIMD_INLINE const struct dmg_blit_source *next_source(struct batch batch) {
	return &batch.sources[batch.erases ? 0 : batch.rects[batch.next].source];
}

/* Many sprites share a source, so only a background is worth prefetching. */
DMG_SIMD_INLINE void paint_next(struct blender blender, struct batch batch,
	const struct dmg_blit_source *source, bool prefetches) {
	const struct pass pass = blender.pass;
	const struct dmg_blit_rect *rect = &batch.rects[batch.next];
	struct dmg_rows rows = {.target_stride = batch.stride};
	rows.target = batch.target + rect->y * batch.stride + rect->x * target_bytes(pass);
	struct lookahead ahead = {
		prefetches, false, prefetch_offset(batch, batch.stride, target_bytes(pass)), 0};
	if (op_reads_source(pass.op)) {
		rows.source = source->pixels + (batch.erases ? rect->y : rect->source_y) * source->stride +
			(batch.erases ? rect->x : rect->source_x) * source_bytes(pass);
		rows.source_stride = source->stride;
		ahead.prefetches_source = prefetches && batch.erases;
		ahead.source = prefetch_offset(batch, source->stride, source_bytes(pass));
	}
	paint_rectangle(blender, rows, ahead, rect->width, rect->height);
}

DMG_SIMD_INLINE struct blender plain_blender(enum dmg_op op, uint32_t color) {
	return (struct blender){.pass = {.op = op}, .color = vector_splat(color), .alpha_shift = 24};
}

/* Draws until a source has no fast path, and returns the index of that rectangle. */
DMG_SIMD_INLINE size_t draw_plain_with(bool prefetches, struct batch batch) {
	for (batch.erases = false; batch.next < batch.count; batch.next++) {
		const struct dmg_blit_source *source = next_source(batch);
		if (source->kind == DMG_BLIT_BLEND) {
			paint_next(plain_blender(DMG_OP_BLEND, 0), batch, source, prefetches);
		} else if (source->kind == DMG_BLIT_COPY) {
			paint_next(plain_blender(DMG_OP_COPY, 0), batch, source, prefetches);
		} else if (source->kind == DMG_BLIT_FILL) {
			paint_next(plain_blender(DMG_OP_FILL, source->params.color), batch, source, prefetches);
		} else {
			break;
		}
	}
	return batch.next;
}

DMG_SIMD_TARGET __attribute__((noinline)) static size_t draw_plain(const struct batch *batch) {
	return should_prefetch(batch->stride) ? draw_plain_with(true, *batch)
										  : draw_plain_with(false, *batch);
}

/* Draws until a source needs another pass, and returns the index of that rectangle. */
DMG_SIMD_INLINE size_t draw_general_with(struct pass pass, struct batch batch) {
	batch.erases &= !op_reads_target(pass.op);
	for (; batch.next < batch.count; batch.next++) {
		const struct dmg_blit_source *source = next_source(batch);
		if (source->kind != DMG_BLIT_GENERAL || source->params.op != pass.op ||
			source->params.source_depth != pass.source) {
			break;
		}
		paint_next(blender_for(pass, &source->params), batch, source, true);
	}
	return batch.next;
}

// clang-format off
#define RECT_PASSES_ONTO(X, target) \
	X(CONVERT, 8888, target) X(CONVERT, 565, target) X(CONVERT, 2101010, target) \
	X(BLEND, 8888, target) X(BLEND, 2101010, target)
#define RECT_PASSES(X) \
	X(FILL, 8888, 565) X(COPY, 565, 565) \
	RECT_PASSES_ONTO(X, 8888) RECT_PASSES_ONTO(X, 565) RECT_PASSES_ONTO(X, 2101010)
// clang-format on

#define DEFINE_RECT_PASS(op, source, target) \
	DMG_SIMD_TARGET static size_t rects_##op##_##source##_##target(const struct batch *batch) { \
		return draw_general_with( \
			(struct pass){DMG_OP_##op, DMG_DEPTH_##source, DMG_DEPTH_##target, true}, *batch); \
	}

#define LIST_RECT_PASS(op, source, target) \
	[DMG_OP_##op][DMG_DEPTH_##source][DMG_DEPTH_##target] = rects_##op##_##source##_##target,

RECT_PASSES(DEFINE_RECT_PASS)

static size_t draw_general(const struct batch *batch, const struct dmg_blend_params *params) {
	static size_t (*const passes[][DMG_DEPTH_OTHER][DMG_DEPTH_OTHER])(const struct batch *) = {
		RECT_PASSES(LIST_RECT_PASS)};
	return passes[params->op][params->source_depth][params->target_depth](batch);
}

static size_t draw_rects(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *sources) {
	struct batch batch = {.stride = stride, .rects = rects, .count = count, .sources = sources};
	batch.target = target;
	while (batch.next < count) {
		const struct dmg_blit_source *source = &sources[rects[batch.next].source];
		if (source->kind == DMG_BLIT_UNSUPPORTED) {
			break;
		}
		batch.next = source->kind == DMG_BLIT_GENERAL ? draw_general(&batch, &source->params)
													  : draw_plain(&batch);
	}
	return batch.next;
}

DMG_SIMD_INLINE void erase_plain_with(enum dmg_op op, bool prefetches, struct batch batch) {
	const struct dmg_blit_source background = *batch.sources;
	for (; batch.next < batch.count; batch.next++) {
		paint_next(plain_blender(op, background.params.color), batch, &background, prefetches);
	}
}

DMG_SIMD_TARGET static void erase_rects(uint8_t *target, ptrdiff_t stride,
	const struct dmg_blit_rect *rects, size_t count, const struct dmg_blit_source *background) {
	struct batch batch = {NULL, stride, rects, 0, count, background, true};
	batch.target = target;
	const bool fill = background->kind == DMG_BLIT_FILL;
	if (background->kind == DMG_BLIT_GENERAL) {
		// Passing a copy lets `batch` stay in registers for the fast paths.
		const struct batch general = batch;
		draw_general(&general, &background->params);
	} else if (fill && should_prefetch(stride)) {
		erase_plain_with(DMG_OP_FILL, true, batch);
	} else if (fill) {
		erase_plain_with(DMG_OP_FILL, false, batch);
	} else if (should_prefetch(stride)) {
		erase_plain_with(DMG_OP_COPY, true, batch);
	} else {
		erase_plain_with(DMG_OP_COPY, false, batch);
	}
}

#endif

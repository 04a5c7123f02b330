/*
 * The loops that paint a rectangle with long rows. Include it after defining the primitives.
 *
 * The middle of a row is painted in runs that fill whole cache lines of the target. A run may be
 * written with non-temporal stores, or be skipped or copied if it need not be blended.
 *
 * Outside the cache, these loops wait for memory, and a hardware prefetcher fetches only a few
 * lines ahead of each stream. So they paint the halves or thirds of a rectangle at once, and
 * prefetch the next row, whose start the hardware cannot predict.
 */
#ifndef DMG_PIXELS_KERNELS_LONG_ROWS_H
#define DMG_PIXELS_KERNELS_LONG_ROWS_H

#include "rectangle.h"

enum {
	PAGE_BYTES = 4096,
	VECTOR_BYTES = VECTOR_PIXELS * PIXEL_BYTES,
	RUN_PIXELS = 32,
	/* Leaves at least one run between the edges. */
	LONG_ROW_PIXELS = 128,
	/* A copy of rows this long gains nothing from prefetching the next. */
	MAX_PREFETCHED_BYTES = 6 << 10,
	/* How many distant rows are painted at once. */
	CACHED_PARTS = 2,
	STREAMED_PARTS = 3,
};

/* Fills, and conversions to another size of pixel, gain nothing from non-temporal stores. */
DMG_SIMD_INLINE bool can_stream(struct pass pass) {
	return VECTOR_STREAMS && op_reads_source(pass.op) && !op_reads_target(pass.op) &&
		source_bytes(pass) == target_bytes(pass);
}

/* The vector of the target that begins at pixel `x`. */
DMG_SIMD_INLINE vector target_vector(struct blender blender, struct dmg_rows run, ptrdiff_t x) {
	const uint8_t *source = source_of(blender.pass, run);
	const vector pixels = blend_at(blender, run.target, source, x);
#if VECTOR_PIXELS > 1
	if (target_is_widened(blender.pass)) {
		return vector_narrow(pixels, blend_at(blender, run.target, source, x + VECTOR_PIXELS));
	}
#endif
	return pixels;
}

DMG_SIMD_INLINE void paint_run(struct blender blender, struct dmg_rows run) {
	const ptrdiff_t bytes = target_bytes(blender.pass), end = RUN_PIXELS * bytes;
#pragma GCC unroll 4
	for (ptrdiff_t at = 0; at < end; at += VECTOR_BYTES) {
		vector_store(run.target + at, target_vector(blender, run, at / bytes));
	}
}

/*
 * Loads all of a run first. A load waits for an earlier store to the same offset in any page, as
 * each would if the target lay a few pixels after the source.
 */
DMG_SIMD_INLINE void copy_run(struct blender blender, struct dmg_rows run, bool streams) {
	const ptrdiff_t step = VECTOR_BYTES / target_bytes(blender.pass);
	const ptrdiff_t count = RUN_PIXELS / step;
	vector pixels[RUN_PIXELS / VECTOR_PIXELS];
#pragma GCC unroll 8
	for (ptrdiff_t i = 0; i < count; i++) {
		pixels[i] = target_vector(blender, run, i * step);
	}
#if VECTOR_STREAMS
	if (streams) {
#pragma GCC unroll 8
		for (ptrdiff_t i = 0; i < count; i++) {
			vector_stream(run.target + i * VECTOR_BYTES, pixels[i]);
		}
		return;
	}
#endif
	(void)streams;
#pragma GCC unroll 8
	for (ptrdiff_t i = 0; i < count; i++) {
		vector_store(run.target + i * VECTOR_BYTES, pixels[i]);
	}
}

/* A translucent window on a 10-bit output is common enough to have its floats inlined. */
DMG_SIMD_INLINE void blend_run_onto_2101010(struct blender blender, struct dmg_rows run) {
	const struct dmg_blend_params params = {.op = DMG_OP_BLEND,
		.source_depth = DMG_DEPTH_8888,
		.target_depth = DMG_DEPTH_2101010,
		.shuffle = blender.shuffle};
	for (ptrdiff_t x = 0; x < RUN_PIXELS; x += VECTOR_PIXELS) {
		vector_store(run.target + x * 4,
			blend_floats(
				&params, vector_load(run.source + x * 4), vector_load(run.target + x * 4)));
	}
}

DMG_SIMD_INLINE uint32_t word_at(const uint8_t *source, ptrdiff_t x) {
	uint32_t word;
	memcpy(&word, source + x * 4, sizeof(word));
	return word;
}

/* Whether every pixel of a run has the bits of `wanted` under `mask`. */
DMG_SIMD_INLINE bool run_matches(const uint8_t *source, uint32_t mask, uint32_t wanted) {
	// Two scalar loads rule out most runs, and leave the vector units to the blend.
	if ((((word_at(source, 0) ^ wanted) | (word_at(source, RUN_PIXELS - 1) ^ wanted)) & mask) !=
		0) {
		return false;
	}
	vector differences = vector_splat(0);
	for (ptrdiff_t x = 0; x < RUN_PIXELS; x += VECTOR_PIXELS) {
		differences |= vector_load(source + x * 4) ^ vector_splat(wanted);
	}
	return vector_zero_lanes(differences & vector_splat(mask)) == (1U << VECTOR_PIXELS) - 1;
}

/* The bits of the source's alpha. */
DMG_SIMD_INLINE uint32_t alpha_mask(struct blender blender) {
	if (blender.pass.source == DMG_DEPTH_2101010) {
		return 0xc0000000;
	}
	return 0xffU << (blender.shuffle >> blender.alpha_shift & 3) * 8;
}

DMG_SIMD_INLINE void blend_run(struct blender blender, struct dmg_rows run) {
	const uint32_t alpha = alpha_mask(blender);
	if (run_matches(run.source, alpha, alpha)) {
		struct blender converter = blender;
		converter.pass.op = DMG_OP_CONVERT;
		paint_run(converter, run);
	} else if (run_matches(run.source, UINT32_MAX, 0)) {
		return;
	} else if (blender.pass.source == DMG_DEPTH_8888 && uses_floats(blender.pass)) {
		blend_run_onto_2101010(blender, run);
	} else {
		paint_run(blender, run);
	}
}

DMG_SIMD_INLINE void prefetch_run(struct pass pass, struct lookahead ahead, struct dmg_rows run) {
	for (ptrdiff_t at = 0; at < RUN_PIXELS * 4; at += DMG_CACHE_LINE) {
		if (ahead.prefetches_target && at < RUN_PIXELS * target_bytes(pass)) {
			prefetch(run.target, ahead.target + at);
		}
		if (op_reads_source(pass.op) && at < RUN_PIXELS * source_bytes(pass)) {
			prefetch(run.source, ahead.source + at);
		}
	}
}

/* Paints the runs from `start` up to `end` of up to three rows, taking the rows alternately. */
DMG_SIMD_INLINE void paint_runs(struct blender blender, struct dmg_rows rows, int32_t height,
	ptrdiff_t start, ptrdiff_t end, struct lookahead ahead, bool streams) {
	ahead.prefetches_target = !streams;
	for (ptrdiff_t x = start; x < end; x += RUN_PIXELS) {
		struct dmg_rows run = rows_at(blender.pass, rows, x, 0);
		for (int32_t left = height;; run = rows_at(blender.pass, run, 0, 1)) {
			prefetch_run(blender.pass, ahead, run);
			if (blender.pass.op == DMG_OP_BLEND) {
				blend_run(blender, run);
			} else if (can_stream(blender.pass)) {
				// Streaming is faster for a target outside the cache, but limited by the memory bus
				// for one inside it. With one row of three cached, the bus still keeps up.
				copy_run(blender, run, streams && left < STREAMED_PARTS);
			} else {
				paint_run(blender, run);
			}
			if (--left == 0) {
				break;
			}
		}
	}
}

/* Paints up to three rows whose targets have the same alignment. `next` leads to the next ones. */
DMG_SIMD_INLINE void paint_aligned_rows(struct blender blender, struct dmg_rows rows, int32_t width,
	int32_t height, struct lookahead next, bool streams) {
	const struct pass pass = blender.pass;
	const int step = pixels_per_vector(pass);
	// An edge is empty or holds a vector, so that it shares no cache line with a run.
	ptrdiff_t start = (ptrdiff_t)(-(uintptr_t)rows.target % DMG_CACHE_LINE) / target_bytes(pass);
	start += start > 0 && start < step ? DMG_CACHE_LINE / target_bytes(pass) : 0;
	ptrdiff_t rest = (width - start) % RUN_PIXELS;
	rest += rest > 0 && rest < step ? RUN_PIXELS : 0;
	struct lookahead ahead = next;
	if (!op_reads_target(pass.op) && width * source_bytes(pass) > MAX_PREFETCHED_BYTES) {
		ahead.target = ahead.source = 0;
	}
	if (start > 0) {
		paint_rows(blender, rows, next, (int32_t)start, height, 0);
	}
	paint_runs(blender, rows, height, start, width - rest, ahead, streams);
	if (rest > 0) {
		paint_rows(blender, rows_at(pass, rows, width - rest, 0), next, (int32_t)rest, height, 0);
	}
}

/* The rows in each part. Those that are painted at once must have the same alignment. */
DMG_SIMD_INLINE int32_t part_height(struct dmg_rows rows, int32_t height, bool streams) {
	// A stride is a multiple of four bytes, so alignment repeats every 16 rows at the latest.
	const int32_t period = rows.target_stride % DMG_CACHE_LINE == 0 ? 1 : 16;
	const int32_t part = (streams ? height / STREAMED_PARTS : height / CACHED_PARTS) & -period;
	// At the same offset in a page, each row's loads would wait for another's stores.
	const ptrdiff_t first_to_last = (streams ? 2 : 1) * part * rows.target_stride;
	return part > 0 && first_to_last % PAGE_BYTES == 0 ? part - period : part;
}

PASS_INLINE void paint_long_rows(struct blender blender, struct dmg_rows rows, int32_t width,
	int32_t height, enum dmg_stores stores) {
	const struct pass pass = blender.pass;
	// On x86, memcpy() is several times slower if the target's alignment just trails the source's.
	if (pass.op == DMG_OP_COPY && !DMG_X86) {
		dmg_rows_copy(&rows, (size_t)(width * target_bytes(pass)), height);
		return;
	}
	// A caller's pixels may lie at an address from which no run is aligned.
	const bool streams = can_stream(pass) && stores == DMG_STORES_STREAMED &&
		(uintptr_t)rows.target % (size_t)target_bytes(pass) == 0;
	const int32_t parts = streams ? STREAMED_PARTS : CACHED_PARTS;
	const int32_t part = stores == DMG_STORES_IN_ORDER ? 0 : part_height(rows, height, streams);
	const int32_t skipped = (parts - 1) * part;
	const struct lookahead next = {
		true, op_reads_source(pass.op), rows.target_stride, rows.source_stride};
	for (int32_t i = 0; i < height - skipped; i++) {
		struct dmg_rows group = rows_at(pass, rows, 0, i < part ? i : i + skipped);
		group.target_stride *= part;
		group.source_stride *= part;
		int32_t count = i < part ? parts : 1;
		// Keeps the compiler from repeating every loop for each count.
		__asm__("" : "+r"(count));
		paint_aligned_rows(blender, group, width, count, next, streams);
	}
	if (streams) {
		vector_fence();
	}
}

#endif

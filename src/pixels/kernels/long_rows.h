/*
 * The loops that paint a rectangle with long rows. Include it after defining the primitives.
 *
 * The middle of a row is painted in runs that fill whole cache lines of the target. A run may be
 * written with non-temporal stores, or be skipped or copied if it need not be blended.
 */
#ifndef DMG_PIXELS_KERNELS_LONG_ROWS_H
#define DMG_PIXELS_KERNELS_LONG_ROWS_H

#include "rectangle.h"

enum {
	CACHE_LINE_BYTES = 64,
	RUN_PIXELS = 32,
	/* Leaves at least one run between the edges. */
	LONG_ROW_PIXELS = 128,
};

DMG_SIMD_INLINE bool has_long_loop(struct pass pass) {
	if (VECTOR_PIXELS == 1) {
		return pass.op == DMG_OP_COPY;
	}
	return pass.op != DMG_OP_BLEND_COLOR && pass.op != DMG_OP_BLEND_FADED;
}

/* Paints from pixel `x` until a whole vector of the target is written. Returns the next pixel. */
DMG_SIMD_INLINE ptrdiff_t stream_vector(
	struct blender blender, uint8_t *target, const uint8_t *source, ptrdiff_t x) {
#ifdef VECTOR_STREAMS
	vector pixels = blend_at(blender, target, source, x);
	if (target_is_widened(blender.pass)) {
		pixels = vector_narrow(pixels, blend_at(blender, target, source, x + VECTOR_PIXELS));
	}
	vector_stream(target + x * target_bytes(blender.pass), pixels);
#else
	(void)target;
	(void)source;
#endif
	return x + VECTOR_PIXELS * 4 / target_bytes(blender.pass);
}

DMG_SIMD_INLINE void paint_run(struct blender blender, uint8_t *target, const uint8_t *source) {
	const int step = pixels_per_vector(blender.pass);
#pragma GCC unroll 4
	for (ptrdiff_t x = 0; x < RUN_PIXELS; x += step) {
		store_at(blender.pass, target, x, blend_at(blender, target, source, x));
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

DMG_SIMD_INLINE void blend_run(struct blender blender, uint8_t *target, const uint8_t *source) {
	const uint32_t alpha = alpha_mask(blender);
	if (run_matches(source, alpha, alpha)) {
		struct blender converter = blender;
		converter.pass.op = DMG_OP_CONVERT;
		paint_run(converter, target, source);
	} else if (!run_matches(source, UINT32_MAX, 0)) {
		paint_run(blender, target, source);
	}
}

DMG_SIMD_INLINE void paint_long_row(
	struct blender blender, struct dmg_rows row, ptrdiff_t width, bool streams) {
	const struct pass pass = blender.pass;
	const int step = pixels_per_vector(pass);
	// An edge is empty or holds a vector, so that it shares no cache line with a run.
	ptrdiff_t start = (ptrdiff_t)(-(uintptr_t)row.target % CACHE_LINE_BYTES) / target_bytes(pass);
	start += start > 0 && start < step ? CACHE_LINE_BYTES / target_bytes(pass) : 0;
	ptrdiff_t rest = (width - start) % RUN_PIXELS;
	rest += rest > 0 && rest < step ? RUN_PIXELS : 0;
	const ptrdiff_t end = width - rest;
	if (start > 0) {
		paint_row(blender, row.target, source_of(pass, row), (struct lookahead){0}, start, 0);
	}
	if (streams) {
		for (ptrdiff_t x = start; x < end;) {
			x = stream_vector(blender, row.target, source_of(pass, row), x);
		}
	} else {
		for (ptrdiff_t x = start; x < end; x += RUN_PIXELS) {
			const struct dmg_rows run = rows_at(pass, row, x, 0);
			if (pass.op == DMG_OP_BLEND) {
				blend_run(blender, run.target, run.source);
			} else {
				paint_run(blender, run.target, source_of(pass, run));
			}
		}
	}
	if (rest > 0) {
		const struct dmg_rows edge = rows_at(pass, row, end, 0);
		paint_row(blender, edge.target, source_of(pass, edge), (struct lookahead){0}, rest, 0);
	}
}

DMG_SIMD_INLINE void paint_long_rows(
	struct blender blender, struct dmg_rows rows, int32_t width, int32_t height, bool streams) {
	const struct pass pass = blender.pass;
#ifdef VECTOR_STREAMS
	// A caller's pixels may lie at any address, from which no run is aligned.
	streams = streams && !op_reads_target(pass.op) &&
		(uintptr_t)rows.target % (size_t)target_bytes(pass) == 0;
#else
	streams = false;
	// On x86, memcpy() is several times slower if the target's alignment just trails the source's.
	if (pass.op == DMG_OP_COPY && !DMG_X86) {
		dmg_rows_copy(&rows, (size_t)(width * target_bytes(pass)), height);
		return;
	}
#endif
	for (int32_t y = 0; y < height; y++) {
		paint_long_row(blender, rows_at(pass, rows, 0, y), width, streams);
	}
#ifdef VECTOR_STREAMS
	if (streams) {
		vector_fence();
	}
#endif
}

#endif

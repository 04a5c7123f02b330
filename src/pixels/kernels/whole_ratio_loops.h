/*
 * The loops that shrink by a whole number and that double. They need no taps, and so can run along
 * whole rows. Besides what scale_loops.h lists, the including file defines:
 *
 * struct pairs {left, right}  two vectors
 * load_pairs(from, step)      LANES pixels that are `step` apart, and their right neighbours
 * interleave(a, b)            a[0], b[0], a[1] and so on, through `left` and `right`
 * average(a, b)               of each byte, with halves rounded up
 */
#ifndef DMG_PIXELS_KERNELS_WHOLE_RATIO_LOOPS_H
#define DMG_PIXELS_KERNELS_WHOLE_RATIO_LOOPS_H

#include "scale_loops.h"

/* Prefetches what the next row of the target will read instead. */
DMG_SIMD_INLINE struct pairs read_pairs(const uint8_t *from, ptrdiff_t down, ptrdiff_t step) {
	prefetch(from, step * down);
	if (LANES > 4 && step != 2) {
		prefetch(from + LANES / 2 * step * 4, step * down);
	}
	return load_pairs(from, step);
}

DMG_SIMD_INLINE vector shrink_vector(
	const uint8_t *upper, ptrdiff_t down, ptrdiff_t step, enum dmg_filter filter) {
	const struct pairs b = read_pairs(upper + down, down, step);
	if (filter == DMG_FILTER_NEAREST) {
		return b.right;
	}
	const struct pairs a = read_pairs(upper, down, step);
	const vector top = average(a.left, a.right), bottom = average(b.left, b.right);
	if (filter == DMG_FILTER_FAST) {
		return average(top, bottom);
	}
	// That is one too many where a row's average was rounded up, and then theirs was too.
	return average(top, bottom) -
		(((a.left ^ a.right) | (b.left ^ b.right)) & (top ^ bottom) & 0x01010101);
}

DMG_SIMD_INLINE void shrink_rows(struct dmg_plane out, struct dmg_plane source, ptrdiff_t step,
	enum dmg_filter filter, bool streams) {
	const ptrdiff_t streamed = streams && CAN_STREAM ? out.width & -(DMG_CACHE_LINE / 4) : 0;
	const ptrdiff_t down = source.stride, margin = step / 2 - 1;
	for (ptrdiff_t y = 0; y < out.height; y++) {
		uint8_t *to = out.pixels + y * out.stride;
		const uint8_t *from = source.pixels + (y * step + margin) * down + margin * 4;
		ptrdiff_t x = 0;
		for (; x < streamed; x += LANES) {
			stream(to + x * 4, shrink_vector(from + x * step * 4, down, step, filter));
		}
		// The last vector may overlap another.
		for (; x < out.width; x += LANES) {
			const ptrdiff_t at = x + LANES <= out.width ? x : out.width - LANES;
			store(to + at * 4, shrink_vector(from + at * step * 4, down, step, filter));
		}
	}
}

DMG_SIMD_INLINE void shrink_with(const struct dmg_plane *out, const struct dmg_plane *source,
	int32_t step, enum dmg_filter filter, bool streams) {
	if (step == 2) {
		shrink_rows(*out, *source, 2, filter, streams);
	} else {
		shrink_rows(*out, *source, step, filter, streams);
	}
}

DMG_SIMD_TARGET static void shrink(const struct dmg_plane *out, const struct dmg_plane *source,
	int32_t step, enum dmg_filter filter, bool streams) {
	// An odd step puts each pixel's centre on that of a texel.
	if (filter == DMG_FILTER_NEAREST || step % 2 == 1) {
		shrink_with(out, source, step, DMG_FILTER_NEAREST, streams);
	} else if (filter == DMG_FILTER_FAST) {
		shrink_with(out, source, step, DMG_FILTER_FAST, streams);
	} else {
		shrink_with(out, source, step, DMG_FILTER_BILINEAR, streams);
	}
}

DMG_SIMD_TARGET static void enlarge(const struct dmg_plane *given, const struct dmg_plane *source,
	bool is_x_odd, bool is_y_odd, bool streams) {
	const struct dmg_plane out = *given;
	const ptrdiff_t streamed = streams && CAN_STREAM ? out.width & -(DMG_CACHE_LINE / 4) : 0;
	const ptrdiff_t down = source->stride, next = is_x_odd ? 4 : 0, step = (ptrdiff_t)2 * LANES;
	for (ptrdiff_t y = 0; y < out.height; y++) {
		uint8_t *to = out.pixels + y * out.stride;
		const uint8_t *from = source->pixels + (y + is_y_odd) / 2 * down;
		ptrdiff_t x = 0;
		for (; x < streamed; x += step) {
			const struct pairs pixels = interleave(load(from + x * 2), load(from + x * 2 + next));
			prefetch(from + x * 2, down);
			stream(to + x * 4, pixels.left);
			stream(to + (x + LANES) * 4, pixels.right);
		}
		for (; x + step <= out.width; x += step) {
			const struct pairs pixels = interleave(load(from + x * 2), load(from + x * 2 + next));
			prefetch(from + x * 2, down);
			prefetch(to + x * 4, out.stride);
			store(to + x * 4, pixels.left);
			store(to + (x + LANES) * 4, pixels.right);
		}
		for (; x < out.width; x++) {
			memcpy(to + x * 4, from + (x + is_x_odd) / 2 * 4, 4);
		}
	}
}

#endif

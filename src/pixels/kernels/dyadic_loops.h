/*
 * The loops for half and double size, which need no taps and so can run along whole rows. Besides
 * what scale_loops.h lists, the including file defines:
 *
 * struct pairs {left, right}  two vectors
 * load_pairs(from)            2 * LANES pixels: the even ones in `left`, the odd in `right`
 * interleave(a, b)            the reverse: a[0], b[0], a[1] and so on, through `left` and `right`
 * average(a, b)               of each byte, with halves rounded up
 */
#ifndef DMG_PIXELS_KERNELS_DYADIC_LOOPS_H
#define DMG_PIXELS_KERNELS_DYADIC_LOOPS_H

#include "scale_loops.h"

DMG_SIMD_INLINE vector halve_block(const uint8_t *upper, ptrdiff_t down, enum dmg_filter filter) {
	prefetch(upper, 3 * down);
	const struct pairs b = load_pairs(upper + down);
	if (filter == DMG_FILTER_NEAREST) {
		return b.right;
	}
	prefetch(upper, 2 * down);
	const struct pairs a = load_pairs(upper);
	const vector top = average(a.left, a.right), bottom = average(b.left, b.right);
	if (filter == DMG_FILTER_FAST) {
		return average(top, bottom);
	}
	// That is one too many where a row's average was rounded up, and then theirs was too.
	return average(top, bottom) -
		(((a.left ^ a.right) | (b.left ^ b.right)) & (top ^ bottom) & 0x01010101);
}

DMG_SIMD_INLINE void halve_rows(
	struct dmg_plane out, struct dmg_plane source, bool streams, enum dmg_filter filter) {
	const ptrdiff_t streamed = streams && CAN_STREAM ? out.width & -(DMG_CACHE_LINE / 4) : 0;
	for (ptrdiff_t y = 0; y < out.height; y++) {
		uint8_t *to = out.pixels + y * out.stride;
		const uint8_t *from = source.pixels + 2 * y * source.stride;
		ptrdiff_t x = 0;
		for (; x < streamed; x += LANES) {
			stream(to + x * 4, halve_block(from + x * 8, source.stride, filter));
		}
		// The last vector may overlap another.
		for (; x < out.width; x += LANES) {
			const ptrdiff_t at = x + LANES <= out.width ? x : out.width - LANES;
			store(to + at * 4, halve_block(from + at * 8, source.stride, filter));
		}
	}
}

DMG_SIMD_TARGET static void halve(const struct dmg_plane *out, const struct dmg_plane *source,
	enum dmg_filter filter, bool streams) {
	if (filter == DMG_FILTER_NEAREST) {
		halve_rows(*out, *source, streams, DMG_FILTER_NEAREST);
	} else if (filter == DMG_FILTER_FAST) {
		halve_rows(*out, *source, streams, DMG_FILTER_FAST);
	} else {
		halve_rows(*out, *source, streams, DMG_FILTER_BILINEAR);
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

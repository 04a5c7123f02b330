/*
 * The stages that load, convert and store a vector of pixels. Include it after defining the
 * primitives. A 565 pixel is loaded into both halves of a lane, and stored from the lower.
 *
 * A channel that grows repeats its bits, and one that shrinks keeps the top ones. These are the
 * values that pixman reaches through floats.
 */
#ifndef DMG_PIXELS_KERNELS_FORMAT_STAGES_H
#define DMG_PIXELS_KERNELS_FORMAT_STAGES_H

#include "primitives.h"

DMG_SIMD_INLINE vector load_pixels(bool is_widened, const uint8_t *from) {
	return is_widened ? vector_load_wide(from) : vector_load(from);
}

#if VECTOR_PIXELS > 1

/* As vector_load_ends(), for pixels of 2 or 4 bytes. The last piece begins at pixel `tail`. */
DMG_SIMD_INLINE vector load_ends(
	bool is_widened, ptrdiff_t bytes, const uint8_t *row, ptrdiff_t tail, int piece) {
	if (bytes == 4) {
		return vector_load_ends(row, row + tail * 4, piece);
	}
	vector pixels;
	if (piece == 1) {
		uint16_t pixel;
		memcpy(&pixel, row, sizeof(pixel));
		pixels = (vector)(words){pixel};
	} else if (piece == 2) {
		uint32_t first, last;
		memcpy(&first, row, sizeof(first));
		memcpy(&last, row + tail * 2, sizeof(last));
		pixels = (vector)(words){first, last};
	} else {
		pixels = vector_load_ends(row, row + tail * 2, piece / 2);
	}
	return is_widened ? vector_widen(pixels) : pixels;
}

DMG_SIMD_INLINE void store_ends(
	bool is_widened, ptrdiff_t bytes, uint8_t *row, ptrdiff_t tail, int piece, vector pixels) {
	if (bytes == 4) {
		vector_store_ends(row, row + tail * 4, piece, pixels);
	} else if (piece == 1) {
		const uint16_t pixel = (uint16_t)((words)pixels)[0];
		memcpy(row, &pixel, sizeof(pixel));
	} else {
		const vector narrow = is_widened ? vector_narrow(pixels, pixels) : pixels;
		if (piece == 2) {
			const uint32_t first = ((words)narrow)[0], last = ((words)narrow)[1];
			memcpy(row, &first, sizeof(first));
			memcpy(row + tail * 2, &last, sizeof(last));
		} else {
			vector_store_ends(row, row + tail * 2, piece / 2, narrow);
		}
	}
}

#else

/* Only a row of one 16-bit pixel is shorter than a vector. */
#define load_ends(is_widened, bytes, row, tail, piece) \
	((void)(tail), (void)(piece), vector_load_wide(row))
#define store_ends(is_widened, bytes, row, tail, piece, pixels) \
	((void)pass, vector_store_narrow(row, pixels))

#endif

#ifndef VECTOR_STREAMS
#define VECTOR_STREAMS 0
#define vector_fence() ((void)0)
#endif

#ifndef VECTOR_SHUFFLES
DMG_SIMD_INLINE words rotate_right(words lanes, uint32_t bytes) {
	return lanes >> (bytes * 8 & 31) | lanes << (-bytes * 8 & 31);
}

/* In all four orders, red and blue are two bytes apart, so each pair of channels only rotates. */
DMG_SIMD_INLINE vector vector_shuffle(vector pixels, uint32_t indices) {
	if (indices == 0x03020100) {
		return pixels;
	}
	return (vector)((rotate_right((words)pixels, indices) & 0x00ff00ff) |
		(rotate_right((words)pixels, (indices >> 8) - 1) & 0xff00ff00));
}
#endif

/* The outer channels of 565, each at the top of one half. */
DMG_SIMD_INLINE vector outer_channels(vector pixels) {
	return vector_mul_low(pixels, vector_splat(0x00010800)) & vector_splat(0xf800f800);
}

DMG_SIMD_INLINE words scale_halves(vector pixels, uint32_t high, uint32_t low) {
	return (words)vector_mul_high(pixels, vector_splat(high << 16 | low));
}

/* Alpha is left at zero. */
DMG_SIMD_INLINE vector convert_565_to_8888(vector pixels) {
	return (vector)(scale_halves(outer_channels(pixels), 0x0108, 0x0108) |
		scale_halves(pixels & vector_splat(0x07e0), 0, 0x2080) << 8);
}

/* Going through eight bits would repeat the wrong ones. Alpha is left at zero. */
DMG_SIMD_INLINE vector convert_565_to_2101010(vector pixels) {
	return (vector)(scale_halves(outer_channels(pixels), 0x4200, 0x0420) |
		scale_halves(pixels & vector_splat(0x07e0), 0, 0x8200) << 10);
}

DMG_SIMD_INLINE vector convert_8888_to_565(vector pixels) {
	const words outer = (words)pixels & 0x00f800f8;
#if DMG_X86 && VECTOR_PIXELS > 1
	// One multiplication moves both channels, and adds them.
	const words moved = (words)DMG_MM(madd_epi16)((vector)outer, vector_splat(0x20000004));
	return (vector)((moved | ((words)pixels & 0xfc00)) >> 5);
#else
	return (vector)(((outer >> 8 | outer >> 3) & 0xf81f) | ((words)pixels >> 5 & 0x07e0));
#endif
}

DMG_SIMD_INLINE vector convert_8888_to_2101010(vector pixels) {
	const vector outer = vector_mul_low(pixels, vector_splat(0x01000100));
	return (vector)((scale_halves(outer, 0x4040, 0x0404) & 0x3ff003ff) |
		scale_halves(pixels & vector_splat(0xc000ff00), 0x0040, 0x0404) << 10);
}

DMG_SIMD_INLINE vector convert_2101010_to_8888(vector pixels) {
	const words lanes = (words)pixels;
	const vector alpha = vector_mul_low((vector)(lanes >> 14 & 0x30000), vector_splat(0x55000000));
	return alpha | (vector)((lanes >> 2 & 0xff) | (lanes >> 4 & 0xff00) | (lanes >> 6 & 0xff0000));
}

/* Exchanges red and blue. */
DMG_SIMD_INLINE vector swap_2101010(vector pixels) {
	const words lanes = (words)pixels;
	return (vector)((lanes & 0xc00ffc00) | (lanes >> 20 & 0x3ff) | (lanes & 0x3ff) << 20);
}

/* These two keep the order of the channels. */
DMG_SIMD_INLINE vector to_8888(enum dmg_depth depth, vector pixels) {
	switch (depth) {
	case DMG_DEPTH_565:
		return convert_565_to_8888(pixels);
	case DMG_DEPTH_2101010:
		return convert_2101010_to_8888(pixels);
	default:
		return pixels;
	}
}

DMG_SIMD_INLINE vector from_8888(enum dmg_depth depth, vector pixels) {
	switch (depth) {
	case DMG_DEPTH_565:
		return convert_8888_to_565(pixels);
	case DMG_DEPTH_2101010:
		return convert_8888_to_2101010(pixels);
	default:
		return pixels;
	}
}

#endif

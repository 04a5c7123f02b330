/*
 * The stages of a blend in which either image has 10-bit channels. Include it after defining the
 * primitives. pixman blends those in floats and then truncates, so its result shows each rounding.
 * These stages round in the same places; they only move powers of two, which is exact.
 */
#ifndef DMG_PIXELS_KERNELS_FLOAT_STAGES_H
#define DMG_PIXELS_KERNELS_FLOAT_STAGES_H

#include "format_stages.h"

/* From 0 to 1. */
struct float_pixels {
	floats low, green, high, alpha;
};

/* The channel must end below bit 31. */
DMG_SIMD_INLINE floats load_channel(words pixels, int shift, int bits) {
	const uint32_t max = (1U << bits) - 1;
	return floats_from(pixels & max << shift) * (1.0F / (float)max / (float)(1 << shift));
}

DMG_SIMD_INLINE words store_channel(floats channel, int shift, int bits) {
	return floats_truncate(floats_min(channel * (float)(1 << bits), (float)((1 << bits) - 1)))
		<< shift;
}

/* Alpha is at the top. */
DMG_SIMD_INLINE struct float_pixels to_floats(enum dmg_depth depth, words pixels) {
	if (depth == DMG_DEPTH_565) {
		return (struct float_pixels){load_channel(pixels, 0, 5), load_channel(pixels, 5, 6),
			load_channel(pixels, 11, 5), floats_from((words)vector_splat(1))};
	}
	const int bits = depth == DMG_DEPTH_8888 ? 8 : 10;
	return (struct float_pixels){load_channel(pixels, 0, bits), load_channel(pixels, bits, bits),
		load_channel(pixels, 2 * bits, bits), load_channel(pixels >> 3 * bits, 0, 32 - 3 * bits)};
}

DMG_SIMD_INLINE words from_floats(enum dmg_depth depth, struct float_pixels pixels) {
	if (depth == DMG_DEPTH_565) {
		return store_channel(pixels.low, 0, 5) | store_channel(pixels.green, 5, 6) |
			store_channel(pixels.high, 11, 5);
	}
	const int bits = depth == DMG_DEPTH_8888 ? 8 : 10;
	return store_channel(pixels.low, 0, bits) | store_channel(pixels.green, bits, bits) |
		store_channel(pixels.high, 2 * bits, bits) |
		store_channel(pixels.alpha, 3 * bits, 32 - 3 * bits);
}

/* The source, faded and in the target's order. */
DMG_SIMD_INLINE struct float_pixels float_source(
	const struct dmg_blend_params *params, vector pixels) {
	const float *channels = params->channels;
	if (params->op == DMG_OP_BLEND_COLOR) {
		const floats one = floats_from((words)vector_splat(1));
		return (struct float_pixels){
			one * channels[0], one * channels[1], one * channels[2], one * channels[3]};
	}
	struct float_pixels source;
	if (params->source_depth == DMG_DEPTH_8888) {
		source = to_floats(DMG_DEPTH_8888, (words)vector_shuffle(pixels, params->shuffle));
	} else {
		source = params->source_depth == DMG_DEPTH_565
			? to_floats(DMG_DEPTH_565, (words)pixels)
			: to_floats(DMG_DEPTH_2101010, (words)pixels);
		if (params->swaps) {
			source = (struct float_pixels){source.high, source.green, source.low, source.alpha};
		}
	}
	if (params->op == DMG_OP_BLEND) {
		return source;
	}
	const floats alpha = params->is_opaque ? floats_from((words)vector_splat(1)) : source.alpha;
	const float opacity = channels[0];
	return (struct float_pixels){
		source.low * opacity, source.green * opacity, source.high * opacity, alpha * opacity};
}

/* Compilers fuse this in pixman on 64-bit Arm, where every processor can. */
DMG_SIMD_INLINE floats multiply_add(floats a, floats b, floats addend) {
#if defined(__aarch64__) && VECTOR_PIXELS == 1
	return __builtin_fmaf(a, b, addend);
#elif defined(__aarch64__)
	return vfmaq_f32(addend, a, b);
#else
	return a * b + addend;
#endif
}

DMG_SIMD_INLINE words float_over(enum dmg_depth depth, struct float_pixels source, words pixels) {
	const struct float_pixels target = to_floats(depth, pixels);
	const floats rest = 1.0F - source.alpha;
	return from_floats(depth,
		(struct float_pixels){multiply_add(target.low, rest, source.low),
			multiply_add(target.green, rest, source.green),
			multiply_add(target.high, rest, source.high),
			multiply_add(target.alpha, rest, source.alpha)});
}

DMG_SIMD_INLINE vector blend_floats(
	const struct dmg_blend_params *params, vector source_pixels, vector target_pixels) {
	const struct float_pixels source = float_source(params, source_pixels);
	const words target = (words)target_pixels;
	if (params->target_depth == DMG_DEPTH_2101010) {
		return (vector)float_over(DMG_DEPTH_2101010, source, target);
	}
	if (params->target_depth == DMG_DEPTH_565) {
		return (vector)float_over(DMG_DEPTH_565, source, target);
	}
	if (params->alpha_shift == 24) {
		return (vector)float_over(DMG_DEPTH_8888, source, target);
	}
	const words blended = float_over(DMG_DEPTH_8888, source, target >> 8 | target << 24);
	return (vector)(blended << 8 | blended >> 24);
}

/* The arithmetic is too long to repeat in every loop. */
DMG_SIMD_TARGET __attribute__((noinline)) static vector blend_floats_out_of_line(
	const struct dmg_blend_params *params, vector source, vector target) {
	return blend_floats(params, source, target);
}

#endif

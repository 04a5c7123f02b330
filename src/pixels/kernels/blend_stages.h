/*
 * Computes a vector of target pixels. Include it after defining the primitives.
 *
 *     source -> to 8888 -> shuffle -> fade -> blend -> from 8888 -> target
 *                                               ^
 *                          target -> to 8888 ---+
 *
 * The compiler joins the stages that a pass needs, so pixels stay in registers between them.
 */
#ifndef DMG_PIXELS_KERNELS_BLEND_STAGES_H
#define DMG_PIXELS_KERNELS_BLEND_STAGES_H

#include "float_stages.h"

/* Which stages run. It is constant after inlining, so only their code remains. */
struct pass {
	enum dmg_op op;
	enum dmg_depth source, target;
	/* False if the source is known to have the target's order. */
	bool shuffles;
};

/* A pass, and its dmg_blend_params in registers. */
struct blender {
	vector color, opacity;
	/* The alpha bits to set in a source that has none. */
	vector opaque;
	struct pass pass;
	uint32_t shuffle;
	int alpha_shift;
	bool swaps;
	const struct dmg_blend_params *params;
};

DMG_SIMD_INLINE struct blender blender_for(
	struct pass pass, const struct dmg_blend_params *params) {
	const int alpha_shift = pass.target == DMG_DEPTH_8888 ? params->alpha_shift : 24;
	return (struct blender){.color = vector_splat(params->color),
		.opacity = vector_factor(vector_splat(params->opacity), 0),
		.opaque = vector_splat(params->is_opaque ? 0xffU << alpha_shift : 0),
		.pass = pass,
		.shuffle = params->shuffle,
		.alpha_shift = alpha_shift,
		.swaps = params->swaps,
		.params = params};
}

DMG_SIMD_INLINE bool op_reads_source(enum dmg_op op) {
	return op != DMG_OP_FILL && op != DMG_OP_BLEND_COLOR;
}

DMG_SIMD_INLINE bool op_reads_target(enum dmg_op op) {
	return op == DMG_OP_BLEND_COLOR || op == DMG_OP_BLEND || op == DMG_OP_BLEND_FADED;
}

DMG_SIMD_INLINE bool is_all_8888(struct pass pass) {
	return pass.source == DMG_DEPTH_8888 && pass.target == DMG_DEPTH_8888;
}

DMG_SIMD_INLINE bool uses_floats(struct pass pass) {
	return op_reads_target(pass.op) &&
		(pass.source == DMG_DEPTH_2101010 || pass.target == DMG_DEPTH_2101010);
}

DMG_SIMD_INLINE ptrdiff_t target_bytes(struct pass pass) {
	return pass.target == DMG_DEPTH_565 ? 2 : 4;
}

DMG_SIMD_INLINE ptrdiff_t source_bytes(struct pass pass) {
	if (!op_reads_source(pass.op)) {
		return target_bytes(pass);
	}
	return pass.source == DMG_DEPTH_565 ? 2 : 4;
}

/* 16-bit pixels get a lane each, unless they are only filled or copied. */
DMG_SIMD_INLINE bool uses_lanes(struct pass pass) {
	return pass.op != DMG_OP_FILL && pass.op != DMG_OP_COPY;
}

DMG_SIMD_INLINE bool source_is_widened(struct pass pass) {
	return uses_lanes(pass) && source_bytes(pass) == 2;
}

DMG_SIMD_INLINE bool target_is_widened(struct pass pass) {
	return uses_lanes(pass) && target_bytes(pass) == 2;
}

DMG_SIMD_INLINE int pixels_per_vector(struct pass pass) {
	return !uses_lanes(pass) && target_bytes(pass) == 2 ? 2 * VECTOR_PIXELS : VECTOR_PIXELS;
}

/* The source as 8888 in the target's order. */
DMG_SIMD_INLINE vector source_8888(struct blender blender, vector source) {
	vector pixels = to_8888(blender.pass.source, source);
	if (blender.pass.shuffles) {
		pixels = vector_shuffle(pixels, blender.shuffle);
	}
	// A source without alpha is converted or faded, never just blended.
	if (blender.pass.op == DMG_OP_BLEND_FADED ||
		(blender.pass.op == DMG_OP_CONVERT && blender.pass.target != DMG_DEPTH_565)) {
		pixels |= blender.opaque;
	}
	return pixels;
}

/* From 565 or 2101010, which would lose bits in 8888. */
DMG_SIMD_INLINE vector convert_to_2101010(struct blender blender, vector pixels) {
	if (blender.pass.source == DMG_DEPTH_565) {
		pixels = convert_565_to_2101010(pixels);
	}
	if (blender.swaps) {
		pixels = swap_2101010(pixels);
	}
	return pixels | (blender.opaque & vector_splat(0xc0000000));
}

DMG_SIMD_INLINE vector blend(struct blender blender, vector source, vector target) {
	const struct pass pass = blender.pass;
	if (!uses_lanes(pass)) {
		return pass.op == DMG_OP_FILL ? blender.color : source;
	}
	if (uses_floats(pass)) {
		return blend_floats_out_of_line(blender.params, source, target);
	}
	if (pass.target == DMG_DEPTH_2101010 && pass.source != DMG_DEPTH_8888) {
		return convert_to_2101010(blender, source);
	}
	vector pixels = pass.op == DMG_OP_BLEND_COLOR ? blender.color : source_8888(blender, source);
	if (pass.op == DMG_OP_BLEND_FADED) {
		pixels = vector_scale(pixels, blender.opacity);
	}
	if (pass.op != DMG_OP_CONVERT) {
		if (pass.target == DMG_DEPTH_565) {
			target = convert_565_to_8888(target);
		}
		pixels =
			vector_add(pixels, vector_scale(target, vector_factor(~pixels, blender.alpha_shift)));
	}
	return from_8888(pass.target, pixels);
}

#endif

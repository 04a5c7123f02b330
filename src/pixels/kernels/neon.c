/* The kernels in NEON, which every 64-bit Arm processor has. */
#include "base/simd.h"
#include "primitives.h"

#if DMG_NEON

#include "simd_primitives.h"

DMG_SIMD_INLINE vector vector_load_ends(const uint8_t *head, const uint8_t *tail, int piece) {
	if (piece == 1) {
		uint32_t pixel;
		memcpy(&pixel, head, sizeof(pixel));
		return vector_splat(pixel);
	}
	return (vector)vcombine_u8(vld1_u8(head), vld1_u8(tail));
}

DMG_SIMD_INLINE void vector_store_ends(uint8_t *head, uint8_t *tail, int piece, vector pixels) {
	if (piece == 1) {
		const uint32_t pixel = pixels[0];
		memcpy(head, &pixel, sizeof(pixel));
	} else {
		vst1_u8(head, vget_low_u8((uint8x16_t)pixels));
		vst1_u8(tail, vget_high_u8((uint8x16_t)pixels));
	}
}

DMG_SIMD_INLINE vector vector_widen(vector pixels) {
	return (vector)vzip1q_u16((uint16x8_t)pixels, (uint16x8_t)pixels);
}

DMG_SIMD_INLINE vector vector_load_wide(const uint8_t *from) {
	return vector_widen((vector)vcombine_u8(vld1_u8(from), vdup_n_u8(0)));
}

DMG_SIMD_INLINE vector vector_narrow(vector first, vector second) {
	return (vector)vuzp1q_u16((uint16x8_t)first, (uint16x8_t)second);
}

DMG_SIMD_INLINE void vector_store_narrow(uint8_t *to, vector pixels) {
	vst1_u8(to, (uint8x8_t)vmovn_u32(pixels));
}

DMG_SIMD_INLINE vector vector_mul_high(vector a, vector b) {
	const uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
	return (vector)vuzp2q_u16(
		(uint16x8_t)vmull_u16(vget_low_u16(x), vget_low_u16(y)), (uint16x8_t)vmull_high_u16(x, y));
}

#define VECTOR_SHUFFLES

DMG_SIMD_INLINE vector vector_shuffle(vector pixels, uint32_t indices) {
	return (vector)vqtbl1q_u8(
		(uint8x16_t)pixels, (uint8x16_t)((words)DMG_SIMD_INDICES * 0x04040404 + indices));
}

DMG_SIMD_INLINE floats floats_min(floats a, float b) {
	return vminq_f32(a, vdupq_n_f32(b));
}

/* A table lookup broadcasts the byte within its pixel. */
DMG_SIMD_INLINE vector vector_factor(vector pixels, int shift) {
	const uint8x16_t first_bytes = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
	return (vector)vqtbl1q_u8((uint8x16_t)pixels, first_bytes + (uint8_t)(shift / 8));
}

/* Times 257 / 256, so that a rounding shift by 8 completes the division by 255. */
DMG_SIMD_INLINE uint16x8_t prescale(uint16x8_t products) {
	return vrsraq_n_u16(products, products, 8);
}

DMG_SIMD_INLINE vector vector_scale(vector pixels, vector factor) {
	const uint8x16_t a = (uint8x16_t)pixels, b = (uint8x16_t)factor;
	const uint16x8_t low = prescale(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
	const uint16x8_t high = prescale(vmull_high_u8(a, b));
	return (vector)vrshrn_high_n_u16(vrshrn_n_u16(low, 8), high, 8);
}

DMG_SIMD_INLINE vector vector_add(vector a, vector b) {
	return (vector)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

DMG_SIMD_INLINE vector vector_clamp(vector position, int32_t last) {
	return (vector)vminq_s32(vmaxq_s32((int32x4_t)position, vdupq_n_s32(0)), vdupq_n_s32(last));
}

DMG_SIMD_INLINE void vector_address(
	addresses *at, const struct dmg_warp *warp, vector u, vector v) {
	const int32x4_t x = (int32x4_t)(u >> warp->fraction_bits);
	const int32x4_t y = (int32x4_t)(v >> warp->fraction_bits);
	vst1q_s32(at->index, vmlaq_n_s32(x, y, (int32_t)(warp->stride / PIXEL_BYTES)));
}

DMG_SIMD_INLINE void vector_fetch_pairs(const struct dmg_warp *warp, const addresses *at,
	ptrdiff_t offset, vector *left, vector *right) {
	const vector first = load_two_pairs(warp->pixels + offset, at, 0);
	const vector second = load_two_pairs(warp->pixels + offset, at, 2);
	*left = vuzp1q_u32(first, second);
	*right = vuzp2q_u32(first, second);
}

DMG_SIMD_INLINE vector vector_pack(vector even, vector odd) {
	return (vector)vtrn1q_u8((uint8x16_t)even, (uint8x16_t)odd);
}

/* The rounding, doubling multiplication is exactly a product with a 15-bit fraction. */
DMG_SIMD_INLINE vector vector_mix(vector a, vector b, vector weight) {
	return (vector)((int16x8_t)a + vqrdmulhq_s16((int16x8_t)b - (int16x8_t)a, (int16x8_t)weight));
}

DMG_SIMD_INLINE vector vector_tint(vector channels, vector factors) {
	return (vector)vrshrq_n_u16(prescale((uint16x8_t)channels * (uint16x8_t)factors), 8);
}

DMG_SIMD_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	if (count == VECTOR_PIXELS) {
		return vector_load(from);
	}
	const vector last = vector_load_ends(from + (count - 1) * PIXEL_BYTES, NULL, 1);
	return count == 1 ? last : (vector)vcombine_u8(vld1_u8(from), vget_low_u8((uint8x16_t)last));
}

DMG_SIMD_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
	if (count == 1) {
		vector_store_ends(to, NULL, 1, pixels);
	} else if (count == VECTOR_PIXELS) {
		vector_store(to, pixels);
	} else {
		vst1_u8(to, vget_low_u8((uint8x16_t)pixels));
		if (count == 3) {
			vector_store_ends(to + 2 * PIXEL_BYTES, NULL, 1, vdupq_laneq_u32(pixels, 2));
		}
	}
}

#include "compare_loops.h"
#include "loops.h"
#include "paint_loops.h"
#include "warp_loops.h"

const struct dmg_kernel_set dmg_kernel_set_neon = {
	paint_boxes, draw_rects, erase_rects, draw_warp, find_changes};

#endif

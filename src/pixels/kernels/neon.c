/* The primitives of loops.h in NEON, which every 64-bit Arm processor has. */
#include "kernels.h"

#if DMG_NEON

#include <arm_neon.h>
#include <string.h>

#define KERNEL_TARGET
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define VECTOR_PIXELS 4

typedef uint32x4_t vector;

KERNEL_INLINE vector vector_load(const uint8_t *from) {
	return (vector)vld1q_u8(from);
}

KERNEL_INLINE void vector_store(uint8_t *to, vector pixels) {
	vst1q_u8(to, (uint8x16_t)pixels);
}

KERNEL_INLINE vector vector_splat(uint32_t pixel) {
	return vdupq_n_u32(pixel);
}

KERNEL_INLINE vector vector_load_ends(const uint8_t *head, const uint8_t *tail, int piece) {
	if (piece == 1) {
		uint32_t pixel;
		memcpy(&pixel, head, sizeof(pixel));
		return vector_splat(pixel);
	}
	return (vector)vcombine_u8(vld1_u8(head), vld1_u8(tail));
}

KERNEL_INLINE void vector_store_ends(uint8_t *head, uint8_t *tail, int piece, vector pixels) {
	if (piece == 1) {
		const uint32_t pixel = pixels[0];
		memcpy(head, &pixel, sizeof(pixel));
	} else {
		vst1_u8(head, vget_low_u8((uint8x16_t)pixels));
		vst1_u8(tail, vget_high_u8((uint8x16_t)pixels));
	}
}

/* One look-up spreads the byte over its pixel. */
KERNEL_INLINE vector vector_factor(vector pixels, int shift) {
	const uint8x16_t first_bytes = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
	return (vector)vqtbl1q_u8((uint8x16_t)pixels, first_bytes + (uint8_t)(shift / 8));
}

/* Times 257 / 256, so that a rounding shift by 8 completes the division by 255. */
KERNEL_INLINE uint16x8_t stretch(uint16x8_t products) {
	return vrsraq_n_u16(products, products, 8);
}

KERNEL_INLINE vector vector_scale(vector pixels, vector factor) {
	const uint8x16_t a = (uint8x16_t)pixels, b = (uint8x16_t)factor;
	const uint16x8_t low = stretch(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
	const uint16x8_t high = stretch(vmull_high_u8(a, b));
	return (vector)vrshrn_high_n_u16(vrshrn_n_u16(low, 8), high, 8);
}

KERNEL_INLINE vector vector_add(vector a, vector b) {
	return (vector)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#include "loops.h"
#include "warp_vectors.h"

KERNEL_INLINE vector vector_clamp(vector position, int32_t last) {
	return (vector)vminq_s32(vmaxq_s32((int32x4_t)position, vdupq_n_s32(0)), vdupq_n_s32(last));
}

KERNEL_INLINE void vector_texel_places(
	places *at, const struct dmg_warp *warp, vector u, vector v) {
	const int32x4_t x = (int32x4_t)(u >> warp->fraction_bits);
	const int32x4_t y = (int32x4_t)(v >> warp->fraction_bits);
	vst1q_s32(at->index, vmlaq_n_s32(x, y, (int32_t)(warp->stride / PIXEL_BYTES)));
}

KERNEL_INLINE void vector_fetch_pairs(
	const struct dmg_warp *warp, const places *at, ptrdiff_t offset, vector *left, vector *right) {
	const vector first = load_two_pairs(warp->pixels + offset, at, 0);
	const vector second = load_two_pairs(warp->pixels + offset, at, 2);
	*left = vuzp1q_u32(first, second);
	*right = vuzp2q_u32(first, second);
}

KERNEL_INLINE vector vector_even(vector pixels) {
	return (vector)((uint16x8_t)pixels & 0xff);
}

KERNEL_INLINE vector vector_odd(vector pixels) {
	return (vector)((uint16x8_t)pixels >> 8);
}

KERNEL_INLINE vector vector_pack(vector even, vector odd) {
	return (vector)vtrn1q_u8((uint8x16_t)even, (uint8x16_t)odd);
}

/* The rounding, doubling multiplication is exactly a product with a 15-bit fraction. */
KERNEL_INLINE vector vector_mix(vector a, vector b, vector weight) {
	return (vector)((int16x8_t)a + vqrdmulhq_s16((int16x8_t)b - (int16x8_t)a, (int16x8_t)weight));
}

KERNEL_INLINE vector vector_tint(vector channels, vector factors) {
	return (vector)vrshrq_n_u16(stretch((uint16x8_t)channels * (uint16x8_t)factors), 8);
}

KERNEL_INLINE vector vector_load_first(const uint8_t *from, int32_t count) {
	if (count == VECTOR_PIXELS) {
		return vector_load(from);
	}
	const vector last = vector_load_ends(from + (count - 1) * PIXEL_BYTES, NULL, 1);
	return count == 1 ? last : (vector)vcombine_u8(vld1_u8(from), vget_low_u8((uint8x16_t)last));
}

KERNEL_INLINE void vector_store_first(uint8_t *to, int32_t count, vector pixels) {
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

#include "warp_loops.h"

KERNEL_INLINE uint32_t vector_zero_lanes(vector pixels) {
	return vaddvq_u32(vceqzq_u32(pixels) & (vector){1, 2, 4, 8});
}

/* A byte for each of 16 pixels. That of a changed one holds its bit among eight. */
KERNEL_INLINE uint8x16_t changed_bytes(const vector *differences, vector defined) {
	const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	const uint16x8_t low = vuzp1q_u16((uint16x8_t)vtstq_u32(differences[0], defined),
		(uint16x8_t)vtstq_u32(differences[1], defined));
	const uint16x8_t high = vuzp1q_u16((uint16x8_t)vtstq_u32(differences[2], defined),
		(uint16x8_t)vtstq_u32(differences[3], defined));
	return vuzp1q_u8((uint8x16_t)low, (uint8x16_t)high) & bits;
}

/* A sum across a vector is slow, and so is leaving the vector unit: this leaves it once a run. */
KERNEL_INLINE uint64_t fold_run(const vector *differences, vector defined) {
	const uint8x16_t fours = vpaddq_u8(
		vpaddq_u8(changed_bytes(differences, defined), changed_bytes(differences + 4, defined)),
		vpaddq_u8(
			changed_bytes(differences + 8, defined), changed_bytes(differences + 12, defined)));
	return vgetq_lane_u64((uint64x2_t)vpaddq_u8(fours, fours), 0);
}

#define KERNEL_FOLDS_RUNS
#include "compare_loops.h"

const struct dmg_kernel_set dmg_kernel_set_neon = {KERNEL_LOOPS, draw_warp, find_changes};

#endif

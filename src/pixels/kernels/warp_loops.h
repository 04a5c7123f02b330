/*
 * The loop of dmg_warp_draw(), written once. An instruction set's file includes this after loops.h,
 * and after defining:
 *
 *   vector_ramp              0, step, 2 * step, and so on
 *   vector_step              the sum of 32-bit positions, which wraps
 *   vector_clamp             signed positions, from 0 to a limit
 *   vector_texel_places      a `places` for the texels at clamped positions
 *   vector_fetch             the texels there
 *   vector_fetch_pairs       those and their right neighbours, some bytes further on
 *   vector_weight            the fraction of a position, in both halves of each pixel
 *   vector_even, vector_odd  every other channel, in 16 bits; vector_pack joins them again
 *   vector_mix               a + (b - a) * weight / 32768 on such channels, halves rounding up
 *   vector_tint              such channels times others, over 255, rounded to nearest
 *   vector_load_first, _store_first   up to VECTOR_PIXELS pixels, and no byte after them
 */
#ifndef DMG_PIXELS_KERNELS_WARP_LOOPS_H
#define DMG_PIXELS_KERNELS_WARP_LOOPS_H

struct channels {
	vector even, odd;
};

KERNEL_INLINE struct channels split(vector pixels) {
	return (struct channels){vector_even(pixels), vector_odd(pixels)};
}

KERNEL_INLINE struct channels mix(struct channels a, struct channels b, vector weight) {
	return (struct channels){vector_mix(a.even, b.even, weight), vector_mix(a.odd, b.odd, weight)};
}

KERNEL_INLINE struct channels sample_row(
	const struct dmg_warp *warp, const places *at, ptrdiff_t offset, vector weight) {
	vector left;
	vector right;
	vector_fetch_pairs(warp, at, offset, &left, &right);
	return mix(split(left), split(right), weight);
}

KERNEL_INLINE vector sample(
	bool is_bilinear, bool is_tinted, const struct dmg_warp *warp, vector u, vector v) {
	u = vector_clamp(u, warp->u.last);
	v = vector_clamp(v, warp->v.last);
	places at;
	vector_texel_places(&at, warp, u, v);
	if (!is_bilinear && !is_tinted) {
		return vector_fetch(warp, &at);
	}
	struct channels texels;
	if (is_bilinear) {
		const vector across = vector_weight(u, warp->fraction_bits);
		texels = mix(sample_row(warp, &at, 0, across),
			sample_row(warp, &at, warp->v.to_next, across), vector_weight(v, warp->fraction_bits));
	} else {
		texels = split(vector_fetch(warp, &at));
	}
	if (is_tinted) {
		const struct channels color = split(vector_splat(warp->color));
		texels = (struct channels){
			vector_tint(texels.even, color.even), vector_tint(texels.odd, color.odd)};
	}
	return vector_pack(texels.even, texels.odd);
}

KERNEL_INLINE vector source_over(vector source, vector target) {
	return vector_add(source, vector_scale(target, vector_factor(~source, 24)));
}

KERNEL_INLINE void warp_with(bool is_bilinear, bool is_tinted, uint8_t *row, ptrdiff_t stride,
	struct dmg_warp warp, const int32_t *starts, const int32_t *ends, int32_t rows) {
	const vector u_ramp = vector_ramp(warp.u.right);
	const vector v_ramp = vector_ramp(warp.v.right);
	for (int32_t i = 0; i < rows; i++, row += stride) {
		const uint32_t start = (uint32_t)starts[i];
		vector u = vector_step(u_ramp, warp.u.start + start * warp.u.right);
		vector v = vector_step(v_ramp, warp.v.start + start * warp.v.right);
		warp.u.start += warp.u.down;
		warp.v.start += warp.v.down;
		uint8_t *at = row + (ptrdiff_t)start * PIXEL_BYTES;
		int32_t left = ends[i] - starts[i];
		for (; left > VECTOR_PIXELS; left -= VECTOR_PIXELS, at += VECTOR_PIXELS * PIXEL_BYTES) {
			vector_store(
				at, source_over(sample(is_bilinear, is_tinted, &warp, u, v), vector_load(at)));
			u = vector_step(u, VECTOR_PIXELS * warp.u.right);
			v = vector_step(v, VECTOR_PIXELS * warp.v.right);
		}
		if (left > 0) {
			vector_store_first(at, left,
				source_over(
					sample(is_bilinear, is_tinted, &warp, u, v), vector_load_first(at, left)));
		}
	}
}

KERNEL_TARGET static void draw_warp(uint8_t *target, ptrdiff_t stride, const struct dmg_warp *warp,
	const int32_t *starts, const int32_t *ends, int32_t rows) {
	const bool is_tinted = warp->color != UINT32_MAX;
	if (warp->is_bilinear && is_tinted) {
		warp_with(true, true, target, stride, *warp, starts, ends, rows);
	} else if (warp->is_bilinear) {
		warp_with(true, false, target, stride, *warp, starts, ends, rows);
	} else if (is_tinted) {
		warp_with(false, true, target, stride, *warp, starts, ends, rows);
	} else {
		warp_with(false, false, target, stride, *warp, starts, ends, rows);
	}
}

#endif

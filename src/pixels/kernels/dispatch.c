/* Dispatches to the kernels of the current instruction set. */
#include "pixels/blit_rect.h"

const struct dmg_kernel_set *dmg_kernel_set_current(void) {
	switch (dmg_kernels_current()) {
#if DMG_X86
	case DMG_KERNELS_SSE2:
		return &dmg_kernel_set_sse2;
	case DMG_KERNELS_AVX2:
		return &dmg_kernel_set_avx2;
#elif DMG_NEON
	case DMG_KERNELS_NEON:
		return &dmg_kernel_set_neon;
#endif
	default:
		return &dmg_kernel_set_c;
	}
}

size_t dmg_blit_rects_draw(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *sources) {
	return dmg_kernel_set_current()->draw_rects(target, stride, rects, count, sources);
}

void dmg_blit_rects_erase(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
	size_t count, const struct dmg_blit_source *background) {
	dmg_kernel_set_current()->erase_rects(target, stride, rects, count, background);
}

void dmg_warp_draw(const struct dmg_warp *warp, const struct dmg_spans *spans) {
	// SIMD kernels load two texels at once, and address them with a 16-bit multiplication.
	const bool suits_vectors = (!warp->is_bilinear || warp->u.to_next != 0) &&
		warp->stride % 4 == 0 && warp->stride / 4 <= INT16_MAX && warp->stride / 4 >= INT16_MIN;
	(suits_vectors ? dmg_kernel_set_current() : &dmg_kernel_set_c)->draw_warp(warp, spans);
}

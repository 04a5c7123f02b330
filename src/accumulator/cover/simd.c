/* The SIMD loops of the cover search at the baseline width, and the dispatch to wider ones. */
#include "accumulator/cover/cut_simd.h"
#include "accumulator/cover/merge_simd.h"
#include "base/cpu.h"

void dmg_cover_merge(struct dmg_box_array *boxes, struct dmg_budget budget) {
#if DMG_X86
	if (dmg_kernels_current() == DMG_KERNELS_AVX2) {
		dmg_cover_merge_avx2(boxes, budget);
		return;
	}
#endif
	merge_boxes(boxes, budget);
}

void dmg_cover_find_cut(const struct dmg_cut_input *boxes, struct dmg_cut *out) {
#if DMG_X86
	if (dmg_kernels_current() == DMG_KERNELS_AVX2) {
		dmg_cover_find_cut_avx2(boxes, out);
		return;
	}
#endif
	find_cut(boxes, out);
}

/* The loops over pairs of boxes for any processor, and the choice between them and wider ones. */

#include "accumulator/cover/cut.h"
#include "accumulator/cover/merge.h"
#include "accumulator/loners.h"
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

void dmg_cover_find_cut(const struct dmg_shards *shards, struct dmg_cut *out) {
#if DMG_X86
	if (dmg_kernels_current() == DMG_KERNELS_AVX2) {
		dmg_cover_find_cut_avx2(shards, out);
		return;
	}
#endif
	find_cut(shards, out);
}

size_t dmg_set_loners_aside(pixman_box32_t *boxes, size_t count) {
#if DMG_X86
	if (count > DMG_SIMD_WIDTH && dmg_kernels_current() == DMG_KERNELS_AVX2) {
		return dmg_set_loners_aside_avx2(boxes, count);
	}
#endif
	return set_loners_aside(boxes, count);
}

/* The loops over pairs of boxes again, with eight lanes. */
#include "accumulator/cover/cover.h"
#include "accumulator/sweep.h"
#include "base/cpu.h"

#if DMG_X86

#define DMG_SIMD_AVX2
#include "accumulator/cover/cut.h"
#include "accumulator/cover/merge.h"
#include "accumulator/loners.h"

DMG_SIMD_TARGET void dmg_cover_merge_avx2(struct dmg_box_array *boxes, struct dmg_budget budget) {
	merge_boxes(boxes, budget);
}

DMG_SIMD_TARGET void dmg_cover_find_cut_avx2(const struct dmg_shards *shards, struct dmg_cut *out) {
	find_cut(shards, out);
}

DMG_SIMD_TARGET size_t dmg_set_loners_aside_avx2(pixman_box32_t *boxes, size_t count) {
	return set_loners_aside(boxes, count);
}

#endif

/* The SIMD loops of the cover search for AVX2. */
#include "accumulator/cover/cut.h"
#include "accumulator/cover/merge.h"
#include "base/cpu.h"

#if DMG_X86

#define DMG_SIMD_AVX2
#include "accumulator/cover/cut_simd.h"
#include "accumulator/cover/merge_simd.h"

DMG_SIMD_TARGET void dmg_cover_merge_avx2(struct dmg_box_array *boxes, struct dmg_budget budget) {
	merge_boxes(boxes, budget);
}

DMG_SIMD_TARGET void dmg_cover_find_cut_avx2(
	const struct dmg_cut_input *boxes, struct dmg_cut *out) {
	find_cut(boxes, out);
}

#endif

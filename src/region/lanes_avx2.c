/* The loops over pairs of boxes again, with eight lanes. */
#include "pixels/kernels/kernels.h"
#include "region/cover.h"
#include "region/sweep.h"

#if DMG_X86

#define DMG_LANES_AVX2
#include "region/cover_cut.h"
#include "region/cover_merge.h"
#include "region/loners.h"

DMG_LANES_TARGET void dmg_cover_merge_avx2(struct dmg_box_array *boxes, struct dmg_budget budget) {
	merge_boxes(boxes, budget);
}

DMG_LANES_TARGET void dmg_cover_find_cut_avx2(
	const struct dmg_shards *shards, struct dmg_cut *out) {
	find_cut(shards, out);
}

DMG_LANES_TARGET size_t dmg_set_loners_aside_avx2(pixman_box32_t *boxes, size_t count) {
	return set_loners_aside(boxes, count);
}

#endif

/*
 * Each box of the clip has a plane in the group's words. But if a band is mixed before its worker
 * saves the next, each worker reuses one part of the words, which then stays in the cache.
 */
#include "scene/group_pass.h"

#include "pixels/scratch.h"

/* The words of each worker, or 0 if bands cannot share any. */
static size_t words_per_worker(
	const struct dmg_group_pass *pass, struct dmg_boxes clip, struct dmg_band band) {
	if (!pass->is_paired) {
		return 0;
	}
	uint64_t all = 0, most = 0;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = clip.items[i];
		const uint64_t row = (uint64_t)dmg_scratch_row_words(pass->target, box);
		all += row * (uint64_t)(box.y2 - box.y1);
		most += row * (uint64_t)dmg_min(box.y2 - box.y1, band.y2 - band.y1);
	}
	return most * (uint64_t)band.workers <= all ? (size_t)most : 0;
}

enum dmg_status dmg_group_pass_run(
	const struct dmg_group_pass *pass, struct dmg_boxes clip, struct dmg_band band, bool saves) {
	const size_t own_words = words_per_worker(pass, clip, band);
	struct dmg_scratch scratch = {.items = pass->words + own_words * (size_t)band.worker};
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		const pixman_box32_t box = clip.items[i];
		const pixman_box32_t part = {
			box.x1, dmg_max(box.y1, band.y1), box.x2, dmg_min(box.y2, band.y2)};
		const pixman_box32_t stored = own_words > 0 ? part : box;
		if (dmg_box_is_empty(stored)) {
			continue;
		}
		const struct dmg_plane plane = dmg_scratch_take(&scratch, pass->target, stored);
		if (dmg_box_is_empty(part)) {
			continue;
		}
		const struct dmg_plane saved =
			dmg_plane_view(&plane, dmg_box_translate(part, -stored.x1, -stored.y1));
		if (saves) {
			status = dmg_plane_get(&saved, pass->target, part);
		} else {
			dmg_mix(pass->target, part, &saved, &pass->mask);
		}
	}
	return status;
}

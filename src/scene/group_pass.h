/* The two passes around a group's draws: saving what lies beneath, and mixing it in again. */
#ifndef DMG_SCENE_GROUP_PASS_H
#define DMG_SCENE_GROUP_PASS_H

#include "pixels/mix.h"

struct dmg_group_pass {
	const struct dmg_plane *target;
	/* As many as dmg_scratch_words() gives for the clip. */
	uint32_t *words;
	/* Whether both passes are in one batch, so that they get the same bands. */
	bool is_paired;
	struct dmg_mix_mask mask;
};

/* Rows that one of the workers paints. All bands of a batch are equally high. */
struct dmg_band {
	int32_t y1, y2, worker, workers;
};

/* The clip lies inside the target, and has no empty box. */
enum dmg_status dmg_group_pass_run(
	const struct dmg_group_pass *pass, struct dmg_boxes clip, struct dmg_band band, bool saves);

#endif

/* Finds the pieces of leaves that affect the pixels of a clip. */
#ifndef DMG_SCENE_CULL_H
#define DMG_SCENE_CULL_H

#include "base/sort.h"
#include "scene/view.h"

/* What the pieces are for, which sets the budget. */
enum dmg_cull_purpose {
	/* Another renderer, or visibility: worth several frames of pixels to be exact. */
	DMG_CULL_EXACTLY,
	/* The software painter, for which small occluders seldom pay. */
	DMG_CULL_TO_PAINT,
	/* The same, but it gives up if painting the whole output would be cheaper. */
	DMG_CULL_IF_CHEAPER,
};

/* The results of the last cull, and scratch space. Set `view` and zero the rest. */
struct dmg_culler {
	struct dmg_view *view;
	struct dmg_piece_array visible;
	/* What no opaque piece covers, and the pixels outside the clip that blurs need painted. */
	struct dmg_box_array background, borrowed;
	/* How many leaves it looked at, even if it gave up. */
	int64_t leaves_stacked;

	DMG_ARRAY(struct dmg_sort_item) sorted;
	/* The area to paint below the current blur. */
	struct dmg_box_array needed;
	/* Around the current blur, and what all blurs sample. Created lazily. */
	struct dmg_accumulator *backdrop, *sampled;

	uint32_t serial;
	bool may_give_up;
	/* How much more the clip's detail may cost, and what each of its boxes adds to that. */
	int64_t allowance, allowance_per_box;
	/* What culling has cost so far. */
	int64_t work;
};

void dmg_culler_finish(struct dmg_culler *culler);

/* Drops the results. */
void dmg_culler_trim(struct dmg_culler *culler);

/* The view must be up to date. False if out of memory, or if it gave up. */
bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose);

#endif

/*
 * The cost model behind every budget of a scene. The unit is the time to copy one pixel. The
 * figures are rough, from timing the software painter; they decide only how much detail is kept.
 */
#ifndef DMG_SCENE_COST_H
#define DMG_SCENE_COST_H

#include "base/box.h"

enum {
	/* Testing one box against another. */
	DMG_STEP_COST = 16,
	/* A search of the grid, apart from the boxes that it tests. */
	DMG_SEARCH_COST = 400,
	/* Sorting one leaf and putting it on the occlusion stack. */
	DMG_LEAF_COST = 128,
	/* Planning and starting to paint a box, and each of its rows. */
	DMG_BOX_COST = 200,
	DMG_ROW_COST = 24,
	/* Every budget has this much, so that simple scenes are exact on any output. */
	DMG_MIN_BUDGET = 65536,
};

/* The cost of a pixel. */
enum dmg_weight {
	/* For boxes that are not painted. */
	DMG_WEIGHT_NONE = 0,
	DMG_WEIGHT_COPY = 1,
	DMG_WEIGHT_BLEND = 2,
	DMG_WEIGHT_RESAMPLE = 4,
	/* Saving a pixel, and mixing it in again. */
	DMG_WEIGHT_MASK = 3,
	DMG_WEIGHT_BLUR = 6,
	/* For averaging a buffer that is shrunk far. */
	DMG_WEIGHT_MAX = 64,
};

/* What painting a box costs besides its pixels. Resampling and blurring have more to set up. */
static inline int64_t dmg_box_overhead(pixman_box32_t box, uint32_t weight) {
	return (DMG_BOX_COST + DMG_ROW_COST * (int64_t)(box.y2 - box.y1)) * (1 + weight / 4);
}

static inline int64_t dmg_box_cost(pixman_box32_t box, uint32_t weight) {
	return weight != 0 ? dmg_box_overhead(box, weight) + weight * (int64_t)dmg_box_area(box) : 0;
}

/* What copying one layer of the scene into the boxes costs. */
static inline int64_t dmg_one_layer_cost(struct dmg_boxes boxes) {
	int64_t cost = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		cost += dmg_box_cost(boxes.items[i], DMG_WEIGHT_COPY);
	}
	return cost;
}

#endif

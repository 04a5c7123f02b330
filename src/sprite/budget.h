/* Watches the cost of painting through a clip, and says when a full repaint would be cheaper. */
#ifndef DMG_SPRITE_BUDGET_H
#define DMG_SPRITE_BUDGET_H

#include "sprite/cost.h"

struct dmg_clip_budget {
	struct dmg_layer *layer;
	const struct dmg_cost_model *model;
	/* What restoring the whole clip costs, and what the boxes so far do. */
	double restoring, restored;
	/* What the sprites in those boxes cost, and the figure at which to look ahead again. */
	double spent, checkpoint;
	/* The most sprites that one search may visit. */
	size_t max_visits;
	bool has_sampled;
};

struct dmg_clip_budget dmg_clip_budget_start(
	struct dmg_layer *layer, const struct dmg_cost_model *model, struct dmg_box_sums clip);

/*
 * Searches the grid for `box`, which is the part of the first of `rest` inside the bounds. Returns
 * false if it is cheaper to give up and paint everything.
 */
bool dmg_clip_budget_search(
	struct dmg_clip_budget *budget, pixman_box32_t box, struct dmg_boxes rest);

#endif

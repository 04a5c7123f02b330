/*
 * Sprites that crowd around the damage make a clip costlier than the cost model expects. So what
 * each search finds is charged before it is sorted or drawn, and from time to time the cost so far
 * is extrapolated to the rest of the clip. A single search may be too dear to finish as well. It is
 * cut short, and a sample of the sprites is tested against the boxes instead.
 */
#include "sprite/budget.h"

enum {
	MAX_SAMPLED_BOXES = 32,
	MAX_SAMPLED_SPRITES = 256,
	SLOTS_PER_SAMPLE = 64,
};

/* The share of a full repaint that is spent before each of those checks. */
static const double unchecked_share = 0.03;

static size_t visits_worth(const struct dmg_cost_model *model, double share) {
	const double visits = model->full * share / model->visit + 1;
	return visits < INT32_MAX ? (size_t)visits : INT32_MAX;
}

struct dmg_clip_budget dmg_clip_budget_start(
	struct dmg_layer *layer, const struct dmg_cost_model *model, struct dmg_box_sums clip) {
	return (struct dmg_clip_budget){
		.layer = layer,
		.model = model,
		.restoring = dmg_cost_at(model->restoring, clip),
		.checkpoint = model->full * unchecked_share,
		.max_visits = visits_worth(model, unchecked_share),
	};
}

static double cost_of_pair(
	const struct dmg_cost_model *model, const struct dmg_sprite *sprite, pixman_box32_t box) {
	const pixman_box32_t bounds = sprite->bounds;
	const pixman_box32_t part = dmg_box_intersect(bounds, box);
	if (!dmg_box_is_empty(part)) {
		return model->visit + dmg_cost_of_piece(model, sprite, part);
	}
	if (dmg_box_is_empty(bounds)) {
		return 0;
	}
	// The search visits the cells that the box overlaps once it is extended up and left.
	const int32_t side = dmg_max(bounds.x2 - bounds.x1, bounds.y2 - bounds.y1);
	const int32_t cell = (int32_t)dmg_grid_cell_side((uint32_t)side);
	const int32_t x = bounds.x1 & -cell, y = bounds.y1 & -cell;
	const pixman_box32_t reach = {x, y, x + cell + side, y + cell + side};
	return dmg_box_overlaps(reach, box) ? model->visit : 0;
}

/* Estimates the cost of the sprites in some boxes. The first box is in the sample. */
static double sample_pairs(const struct dmg_clip_budget *budget, struct dmg_boxes boxes) {
	const struct dmg_layer *layer = budget->layer;
	const size_t sprites =
		(size_t)dmg_min((int32_t)layer->sprites.count / SLOTS_PER_SAMPLE + 1, MAX_SAMPLED_SPRITES);
	const size_t step = boxes.count / MAX_SAMPLED_BOXES + 1;
	double cost = 0;
	for (size_t i = 0; i < sprites; i++) {
		const struct dmg_sprite *sprite =
			&layer->sprites.items[dmg_layer_sample(layer, i, sprites)];
		cost += cost_of_pair(budget->model, sprite, boxes.items[0]);
		for (size_t j = 1 + i % step; j < boxes.count; j += step) {
			cost += cost_of_pair(budget->model, sprite, boxes.items[j]) * (double)step;
		}
	}
	return cost * (double)layer->sprites.count / (double)sprites;
}

static bool search(struct dmg_clip_budget *budget, pixman_box32_t box) {
	struct dmg_grid *grid = &budget->layer->grid;
	const bool is_complete = dmg_grid_search_up_to(grid, box, budget->max_visits);
	budget->spent += (double)grid->visited * budget->model->visit;
	return is_complete;
}

static bool search_crowd(
	struct dmg_clip_budget *budget, pixman_box32_t box, struct dmg_boxes rest) {
	const struct dmg_cost_model *model = budget->model;
	if (budget->has_sampled ||
		sample_pairs(budget, rest) + budget->restoring - budget->restored > model->full) {
		return false;
	}
	budget->has_sampled = true;
	budget->max_visits = visits_worth(model, 0.5);
	// The sample has looked further ahead than an extrapolation from this box could.
	budget->checkpoint = model->full;
	return search(budget, box);
}

bool dmg_clip_budget_search(
	struct dmg_clip_budget *budget, pixman_box32_t box, struct dmg_boxes rest) {
	const struct dmg_layer *layer = budget->layer;
	const struct dmg_cost_model *model = budget->model;
	if (!search(budget, box) && !search_crowd(budget, box, rest)) {
		return false;
	}
	double cost = 0;
	for (size_t i = 0; i < layer->grid.found.count; i++) {
		const struct dmg_sprite *sprite = &layer->sprites.items[layer->grid.found.items[i]];
		cost += dmg_cost_of_piece(model, sprite, dmg_box_intersect(sprite->bounds, box));
	}
	const double spent_before = budget->spent;
	budget->spent += cost;
	budget->restored += dmg_cost_at(model->restoring, dmg_box_sums_of_one(box));
	if (budget->spent < budget->checkpoint) {
		return true;
	}
	budget->checkpoint = 1.5 * budget->spent;
	const double ahead =
		(budget->restoring - budget->restored) * (1 + budget->spent / budget->restored);
	// What is spent cannot be saved, so it decides only once the forecasts have proved wrong.
	return cost + ahead < model->full && spent_before < 1.5 * model->full;
}

/* The state of one cull, and the steps that culls with and without blurs share. */
#ifndef DMG_SCENE_CULLER_H
#define DMG_SCENE_CULLER_H

#include "scene/view.h"

/* The results of the last cull, and scratch space. Set `view` and zero the rest. */
struct dmg_culler {
	struct dmg_view *view;
	struct dmg_piece_array visible;
	/* What no opaque piece covers, and the pixels outside the clip that blurs need painted. */
	struct dmg_box_array background, borrowed;

	DMG_ARRAY(struct dmg_sort_item) sorted;
	/* What is visible under a faded mask, and what is not covered there. */
	struct dmg_piece_array faded;
	struct dmg_box_array beside_faded;
	/* The parts of the clip inside and outside the reach of blurs. */
	struct dmg_box_array near_blurs, far_from_blurs;
	/* The area to paint below the current blur, or to cull the current leaf in. */
	struct dmg_box_array needed;
	/* Around the current blur, and what all blurs sample. Created lazily. */
	struct dmg_accumulator *backdrop, *sampled;

	uint32_t serial;
	bool is_exact, may_give_up;
	/* Whether the allowance is made from the cost of painting everything, so pixels are charged. */
	bool charges_pixels;
	/* How much more the clip's detail may cost, and what each of its boxes adds to that. */
	int64_t allowance, allowance_per_box;
	/* What culling has cost so far, and the most that may be lost by giving up. */
	int64_t work, max_work;
};

void dmg_culler_finish(struct dmg_culler *culler);

/* Drops the results. */
void dmg_culler_trim(struct dmg_culler *culler);

/* For what painting will cost. False if it is time to give up. */
static inline bool dmg_culler_charge(struct dmg_culler *culler, int64_t cost) {
	culler->allowance -= cost;
	return culler->allowance >= 0 || !culler->may_give_up;
}

/* Work that is done cannot be saved by giving up, so it only decides whether more is begun. */
static inline bool dmg_culler_may_go_on(const struct dmg_culler *culler) {
	return (culler->work <= culler->allowance && culler->work <= culler->max_work) ||
		!culler->may_give_up;
}

/* What painting the visible pieces and the background costs, from these indices on. */
int64_t dmg_culler_paint_cost(
	const struct dmg_culler *culler, size_t first, size_t first_uncovered);

/* These return false if out of memory, or if it is time to give up. */

/* Puts what the grid last found in `sorted`. */
bool dmg_culler_sort_found(struct dmg_culler *culler);

/* Fills the occlusion stack with these leaves from the top down, as far as one covers the box. */
bool dmg_culler_stack_sorted(
	struct dmg_culler *culler, struct dmg_z_list leaves, pixman_box32_t box);

/* Does both for the leaves in the box. */
bool dmg_culler_stack_leaves(struct dmg_culler *culler, pixman_box32_t box);

/* Appends to `visible` and `background` what that range of the stack shows in the boxes. */
bool dmg_culler_cull_boxes(
	struct dmg_culler *culler, struct dmg_boxes boxes, struct dmg_stack_range range);

#endif

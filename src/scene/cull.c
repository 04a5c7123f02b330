/* Sets the budgets of a cull, and runs it. */
#include "scene/cull.h"

#include "scene/backdrop.h"

enum {
	/* Occlusion may cost this many frames of pixels when the result should be exact. */
	EXACT_BUDGET_FRAMES = 4,
	/* Small outputs get the exact budget of one with this many pixels. */
	MIN_EXACT_PIXELS = 1 << 20,
	/* Culling may make a piece for this many pixels of the output. */
	PIXELS_PER_PIECE = 16,
};

/* Searches the grid for each box, until it would be cheaper for the rest to share one search. */
static bool cull_without_blurs(struct dmg_culler *culler, struct dmg_boxes clip) {
	struct dmg_view *view = culler->view;
	const int64_t shared_cost = 2 * DMG_LEAF_COST * (int64_t)view->leaves.count;
	int64_t spent = 0;
	while (clip.count > 0) {
		const bool is_shared = spent > shared_cost ||
			(int64_t)clip.count * (DMG_SEARCH_COST - 8 * DMG_STEP_COST) > shared_cost;
		const struct dmg_boxes boxes = {clip.items, is_shared ? clip.count : 1};
		const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), view->bounds);
		if (!dmg_box_is_empty(extents)) {
			const int64_t work = culler->work;
			if (!dmg_culler_may_go_on(culler) || !dmg_culler_stack_leaves(culler, extents)) {
				return false;
			}
			const int64_t cost = culler->work - work;
			spent += cost > 2 * DMG_SEARCH_COST ? cost - 2 * DMG_SEARCH_COST : 0;
			if (!dmg_culler_cull_boxes(
					culler, boxes, dmg_occlusion_whole_stack(&view->occlusion))) {
				return false;
			}
		}
		clip = (struct dmg_boxes){clip.items + boxes.count, clip.count - boxes.count};
	}
	return true;
}

bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose) {
	struct dmg_view *view = culler->view;
	const int64_t pixels = dmg_view_pixels(view);
	const int64_t exact_pixels = pixels > MIN_EXACT_PIXELS ? pixels : MIN_EXACT_PIXELS;
	dmg_occlusion_start(&view->occlusion,
		purpose == DMG_CULL_EXACTLY ? EXACT_BUDGET_FRAMES * exact_pixels : DMG_MIN_BUDGET,
		exact_pixels / PIXELS_PER_PIECE);
	culler->visible.count = culler->background.count = culler->borrowed.count = 0;
	culler->leaves_stacked = 0;
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(clip), view->bounds);
	if (dmg_box_is_empty(extents)) {
		return true;
	}
	culler->serial++;
	culler->work = 0;
	culler->may_give_up = purpose == DMG_CULL_IF_CHEAPER;
	culler->allowance = DMG_MIN_BUDGET / 4 + pixels / 8;
	culler->allowance_per_box =
		culler->may_give_up ? (pixels - (int64_t)dmg_boxes_area(clip)) / (int64_t)clip.count : 0;
	const pixman_box32_t reach = dmg_blur_reach(view, extents);
	return dmg_box_is_empty(reach) ? cull_without_blurs(culler, clip)
								   : dmg_cull_with_blurs(culler, clip, reach);
}

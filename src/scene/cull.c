/* Sets the budgets of a cull, and runs it. */
#include "scene/cull.h"

#include "scene/backdrop.h"
#include "scene/top_down.h"

enum {
	/* Occlusion may cost this many frames of pixels when the result should be exact. */
	EXACT_BUDGET_FRAMES = 4,
	/* And this much for each leaf. */
	EXACT_BUDGET_PER_LEAF = 256 * DMG_STEP_COST,
	/* Small outputs get the exact budget of one with this many pixels. */
	MIN_EXACT_PIXELS = 1 << 20,
	/* Culling may make a piece for this many pixels of the output. */
	PIXELS_PER_PIECE = 16,
};

/* Whether the boxes are few and close together, as those of a window that moved. */
static bool is_compact(struct dmg_boxes boxes) {
	if (boxes.count > DMG_MAX_TOP_DOWN_BOXES / 2) {
		return false;
	}
	const pixman_box32_t extents = dmg_boxes_extents(boxes);
	return !dmg_box_is_empty(extents) && dmg_boxes_area(boxes) > dmg_box_area(extents) / 2;
}

/* Searches the grid for each box, until it would be cheaper for the rest to share one search. */
static bool cull_without_blurs(struct dmg_culler *culler, struct dmg_boxes clip) {
	struct dmg_view *view = culler->view;
	if (culler->is_exact && is_compact(clip)) {
		return dmg_cull_top_down(culler, clip);
	}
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

static bool split_clip(struct dmg_culler *culler, struct dmg_boxes clip, pixman_box32_t reach) {
	struct dmg_box_array *near = &culler->near_blurs, *far = &culler->far_from_blurs;
	near->count = far->count = 0;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], culler->view->bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (!DMG_RESERVE(far, far->count + 4) ||
			(dmg_box_overlaps(box, reach) &&
				!dmg_box_array_push(near, dmg_box_intersect(box, reach)))) {
			return false;
		}
		far->count += dmg_box_subtract(far->items + far->count, box, reach);
	}
	return true;
}

static bool cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose) {
	struct dmg_view *view = culler->view;
	const int64_t pixels =
		dmg_view_pixels(view) > MIN_EXACT_PIXELS ? dmg_view_pixels(view) : MIN_EXACT_PIXELS;
	const int64_t exact_budget =
		EXACT_BUDGET_FRAMES * pixels + EXACT_BUDGET_PER_LEAF * (int64_t)view->leaves.count;
	dmg_occlusion_start(&view->occlusion,
		purpose == DMG_CULL_EXACTLY ? exact_budget : DMG_MIN_BUDGET, pixels / PIXELS_PER_PIECE);
	culler->visible.count = culler->background.count = culler->borrowed.count = 0;
	culler->serial++;
	culler->is_exact = purpose == DMG_CULL_EXACTLY;
	culler->work = 0;
	const pixman_box32_t reach = dmg_blur_reach(view, clip);
	if (dmg_box_is_empty(reach)) {
		return cull_without_blurs(culler, clip);
	}
	// Another renderer may pay far more for each borrowed box than the software painter does.
	return split_clip(culler, clip, reach) &&
		dmg_cull_with_blurs(culler, dmg_box_array_view(&culler->near_blurs), reach) &&
		cull_without_blurs(culler, dmg_box_array_view(&culler->far_from_blurs)) &&
		dmg_find_borrowed(culler, clip, purpose == DMG_CULL_EXACTLY);
}

bool dmg_cull(struct dmg_culler *culler, struct dmg_boxes clip, enum dmg_cull_purpose purpose) {
	culler->may_give_up = false;
	culler->allowance = 0;
	return cull(culler, clip, purpose);
}

bool dmg_cull_if_cheaper(struct dmg_culler *culler, struct dmg_boxes clip, int64_t full_cost) {
	const int64_t pixels = dmg_view_pixels(culler->view);
	culler->may_give_up = true;
	culler->charges_pixels = full_cost > 0;
	culler->max_work = full_cost > 0 ? full_cost / 8 : INT64_MAX;
	// Most of it comes box by box, so a clip that is too costly is found out early.
	const int64_t saved =
		full_cost > 0 ? full_cost / 4 * 3 : pixels - (int64_t)dmg_boxes_area(clip);
	culler->allowance = DMG_MIN_BUDGET / 4 + (full_cost > 0 ? full_cost : pixels) / 8;
	culler->allowance_per_box = clip.count > 0 ? saved / (int64_t)clip.count : 0;
	return cull(culler, clip, DMG_CULL_TO_PAINT);
}

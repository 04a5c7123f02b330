/* Building the draw list for a clip. */
#ifndef DMG_SCENE_PLAN_H
#define DMG_SCENE_PLAN_H

#include <damage/output.h>

#include "base/sort.h"
#include "scene/view.h"

/* A draw and the storage that it points to. */
struct dmg_planned_draw {
	struct dmg_draw draw;
	struct dmg_mapping mapping;
	struct dmg_node *leaf;
};

/* A plan and its storage, which is reused. Set `view` and zero the rest. */
struct dmg_planner {
	struct dmg_view *view;
	struct dmg_plan plan;
	struct dmg_piece_array visible;
	struct dmg_box_array background, borrowed, clips;
	DMG_ARRAY(struct dmg_sort_item) sorted;
	DMG_ARRAY(struct dmg_planned_draw) draws;
	DMG_ARRAY(const struct dmg_draw *) draw_pointers;
	/* The area to paint below the current blur, and the area all blurs sample. Created lazily. */
	struct dmg_accumulator *needed, *sampled;
};

void dmg_planner_finish(struct dmg_planner *planner);

/* Fills planner->plan from the scene's current state. False if out of memory. */
bool dmg_planner_build(struct dmg_planner *planner, struct dmg_boxes clip);

/* The last plan's most recently damaged surface or caller-drawn node, or NULL. */
const struct dmg_draw *dmg_planner_last_damaged(const struct dmg_planner *planner);

#endif

/* Building the draw list for a clip. */
#ifndef DMG_SCENE_PLAN_H
#define DMG_SCENE_PLAN_H

#include <damage/output.h>

#include "scene/cull.h"

/* A draw and the storage that it points to. */
struct dmg_planned_draw {
	struct dmg_draw draw;
	struct dmg_mapping mapping;
	struct dmg_node *leaf;
};

/* A plan and its storage, which is reused. Set `culler` and zero the rest. */
struct dmg_planner {
	struct dmg_culler *culler;
	struct dmg_plan plan;
	/* All the boxes of the plan, which must outlast other uses of the culler. */
	struct dmg_box_array boxes, backdrop_boxes;
	DMG_ARRAY(struct dmg_planned_draw) draws;
	DMG_ARRAY(const struct dmg_draw *) draw_pointers;
	DMG_ARRAY(struct dmg_sort_item) sorted;
};

void dmg_planner_finish(struct dmg_planner *planner);

/* Drops the plan. */
void dmg_planner_trim(struct dmg_planner *planner);

/* Describes a leaf's current state, with empty clips. */
void dmg_planned_draw_init(
	struct dmg_planned_draw *planned, const struct dmg_view *view, struct dmg_node *leaf);

/* Fills planner->plan from the results of the last cull. False if out of memory. */
bool dmg_planner_build(struct dmg_planner *planner);

/* The last plan's most recently damaged surface, buffer or caller-drawn node, or NULL. */
const struct dmg_draw *dmg_planner_last_damaged(const struct dmg_planner *planner);

#endif

/* The inside of an output, and how leaves land on it. */
#ifndef DMG_SCENE_OUTPUT_H
#define DMG_SCENE_OUTPUT_H

#include "base/sort.h"
#include "scene/cull.h"
#include "scene/scene.h"

enum {
	DMG_SCALE_ONE = 120,
	/* Steps of occlusion for an update, a plan or the questions between: some tens of milliseconds.
	 */
	DMG_CULL_WORK = 4000000,
};

/* A draw and what it points to. */
struct dmg_planned_draw {
	struct dmg_draw draw;
	struct dmg_mapping mapping;
	struct dmg_node *leaf;
};

/* A plan and the memory behind it. */
struct dmg_planner {
	struct dmg_plan plan;
	struct dmg_piece_array shown;
	struct dmg_box_array background, borrowed, clips;
	DMG_ARRAY(struct dmg_planned_draw) draws;
	DMG_ARRAY(const struct dmg_draw *) draw_pointers;
	/* What is needed beneath the current blur, and what any samples. NULL until the first blur. */
	struct dmg_accumulator *needed, *sampled;
};

struct dmg_output {
	struct dmg_scene *scene;
	struct dmg_list link;
	/* The tracker's, whose bounds are the output's. */
	struct dmg_accumulator *damage;
	int32_t x, y;
	int32_t scale;
	enum dmg_transform transform;

	struct dmg_cull cull;
	/* Of costly questions since the last update or plan. */
	int64_t question_work;
	DMG_ARRAY(struct dmg_sort_item) sorted;
	/* The result of dmg_output_spread(), and room to work it out. */
	struct dmg_box_array spread, spare;
	struct dmg_planner planner;
	/* The software painter's memory, or NULL. */
	struct dmg_scene_painter *painter;
};

/* Where a leaf lands, in output space. */
struct dmg_view {
	/* Unclipped. */
	pixman_box32_t box;
	/* The box and its outset, inside the clip and the output. Empty if nothing shows. */
	pixman_box32_t footprint;
	int32_t outset, backdrop_radius;
};

static inline struct dmg_output *dmg_output_of_link(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_output, link);
}

/* view.c */

struct dmg_view dmg_view_of(const struct dmg_output *output, const struct dmg_look *look);

/* From the leaf's own pixels onto the box of a view that is not empty. */
struct dmg_mapping dmg_view_mapping(
	const struct dmg_output *output, const struct dmg_look *look, const struct dmg_view *view);

/* Writes where a view that is not empty hides what is beneath, and counts the boxes. */
size_t dmg_view_opaque(pixman_box32_t out[DMG_MAX_OPAQUE_BOXES], const struct dmg_output *output,
	const struct dmg_look *look, const struct dmg_view *view, const struct dmg_opaque *opaque);

/* Lists in the scene's grid the leaves that may land in a box of the output. */
void dmg_output_search(const struct dmg_output *output, pixman_box32_t box);

/* Adds a shown leaf's opaque pieces to the output's cull, and the rest of it too if asked. */
bool dmg_output_stack_leaf(
	struct dmg_output *output, const struct dmg_node *leaf, bool opaque_only);

/* spread.c */

/* A leaf with a backdrop radius, in output space. The leaf is NULL where there is none. */
struct dmg_blur {
	const struct dmg_node *leaf;
	uint64_t label;
	pixman_box32_t area;
	int32_t radius;
};

/* The blur behind a link of scene->blurs. */
struct dmg_blur dmg_output_blur(const struct dmg_output *output, struct dmg_list *link);

/*
 * Leaves in output->spread the boxes, which may overlap, that a change in `box` at this label can
 * alter once blurs have spread it and opaque areas hidden it. False if memory is short.
 */
bool dmg_output_spread(struct dmg_output *output, pixman_box32_t box, uint64_t label);

/* plan.c */

void dmg_planner_finish(struct dmg_planner *planner);

/* painter.c */

/* Takes NULL. */
void dmg_scene_painter_destroy(struct dmg_scene_painter *painter);

#endif

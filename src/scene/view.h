/* A view is an output's position, scale and transform, with its damage and occlusion state. */
#ifndef DMG_SCENE_VIEW_H
#define DMG_SCENE_VIEW_H

#include "scene/occlusion.h"
#include "scene/scene.h"

enum {
	DMG_SCALE_ONE = 120,
	/* Occlusion steps for one update, or for the queries after it: tens of milliseconds. */
	DMG_OCCLUSION_BUDGET = 4000000,
};

struct dmg_view {
	struct dmg_scene *scene;
	struct dmg_list link;
	/* Owned by the output's tracker. Its bounds are the output's size. */
	struct dmg_accumulator *damage;
	int32_t x, y;
	int32_t scale;
	enum dmg_transform transform;

	struct dmg_occlusion occlusion;
	/* The result and the scratch space of dmg_spread_damage(). */
	struct dmg_box_array spread, spread_scratch;
};

/* A leaf's geometry in output space. */
struct dmg_projection {
	/* Unclipped. */
	pixman_box32_t box;
	/* The box plus its outset, inside the clip and the output. Empty if the leaf is hidden. */
	pixman_box32_t footprint;
	int32_t outset, backdrop_radius;
};

static inline struct dmg_view *dmg_view_from_link(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_view, link);
}

/* Translates a box. One that leaves the int32 range keeps a pixel inside, so the grid finds it. */
static inline pixman_box32_t dmg_layout_box_for_grid(pixman_box32_t box, int64_t x, int64_t y) {
	box = dmg_box_translate(box, x, y);
	return (pixman_box32_t){dmg_min(box.x1, INT32_MAX - 1), dmg_min(box.y1, INT32_MAX - 1),
		dmg_max(box.x2, INT32_MIN + 1), dmg_max(box.y2, INT32_MIN + 1)};
}

/* Adds the view to the scene, at 0,0 with scale 1. */
void dmg_view_init(struct dmg_view *view, struct dmg_scene *scene, struct dmg_accumulator *damage);

void dmg_view_finish(struct dmg_view *view);

struct dmg_projection dmg_view_project(
	const struct dmg_view *view, const struct dmg_node_state *state);

/* The mapping from a leaf's content space to output space. The footprint must not be empty. */
struct dmg_mapping dmg_view_mapping(const struct dmg_view *view, const struct dmg_node_state *state,
	const struct dmg_projection *projection);

/* Writes a leaf's opaque boxes in output space and counts them. The footprint must not be empty. */
size_t dmg_view_opaque(pixman_box32_t out[DMG_MAX_OPAQUE_BOXES], const struct dmg_view *view,
	const struct dmg_node_state *state, const struct dmg_projection *projection,
	const struct dmg_opaque_region *opaque);

/* Lists in scene->grid.found the leaves that may overlap a box of the output. */
void dmg_view_search(const struct dmg_view *view, pixman_box32_t box);

/* Appends a leaf's pieces to the occlusion stack. False if out of memory. */
bool dmg_view_push_leaf(struct dmg_view *view, const struct dmg_node *leaf, bool opaque_only);

#endif

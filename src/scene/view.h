/* A view is an output's position, scale and transform, and where each leaf lies on it. */
#ifndef DMG_SCENE_VIEW_H
#define DMG_SCENE_VIEW_H

#include <damage/output.h>

#include "accumulator/accumulator.h"
#include "scene/occlusion.h"
#include "scene/scene.h"

enum {
	DMG_SCALE_ONE = 120,
	/* The edges of a leaf's opaque boxes cut its footprint into at most this many cells. */
	DMG_MAX_LEAF_PIECES = (2 * DMG_MAX_OPAQUE_BOXES + 1) * (2 * DMG_MAX_OPAQUE_BOXES + 1),
	DMG_MAX_CHANGED_BOXES = 32,
};

/* A leaf's geometry in output space. */
struct dmg_projection {
	/* Unclipped. */
	pixman_box32_t box;
	/* The box plus its outset, inside the clip and the output. Empty if the leaf is hidden. */
	pixman_box32_t footprint;
	int32_t outset, backdrop_radius;
	/* Only for a mask, whose footprint is empty unless it has corners. */
	int32_t corner_radius;
	bool is_on_plane;
};

/* What a view knows of a leaf, as of the last update. */
struct dmg_view_leaf {
	struct dmg_projection projection;
	/* With a backdrop radius, a box that holds every pixel that is blurred. */
	pixman_box32_t blur_area;
	/* An enum dmg_weight, for its opaque pieces. */
	uint8_t weight;
	/* For update.c: whether all of the leaf is damaged on this view. */
	bool is_changed;
	/* Whether the caller was last told that the leaf is shown. */
	bool is_reported;
	/* For visibility.c: whether the leaf is shown, and one pixel that it affects. */
	bool is_shown;
	int32_t shown_x, shown_y;
	/* For culler.c: the serials of the last culls that stacked it and that found it visible. */
	uint32_t stacked_serial, visible_serial;
	/* For culler.c: where the pieces under a mask begin on the stack. */
	uint32_t first_piece;
	/* For plan.c: one more than the index of its draw while a plan is built, and otherwise 0. */
	uint32_t draw;
};

struct dmg_view {
	struct dmg_scene *scene;
	struct dmg_list link;
	/* Owned by the output's tracker. Its bounds are the output's size. */
	struct dmg_accumulator *damage;
	int32_t x, y;
	int32_t scale;
	enum dmg_transform transform;
	struct dmg_output_listener listener;
	/* Of struct dmg_record, and how many of them are not DMG_PRESENT_COMPOSITED. */
	struct dmg_list records;
	size_t presented_count;
	/* During an update: whether there was damage before it. */
	bool had_damage;
	/* Whether what is shown may differ from what the caller was last told. */
	bool has_unlisted_changes;

	/* By leaf id. */
	DMG_ARRAY(struct dmg_view_leaf) leaves;
	/* The bounds that the leaves were projected for. DMG_BOX_EMPTY if the view has changed since.
	 */
	pixman_box32_t bounds;
	/* How far rounding from a parent's corner has moved any leaf, in pixels. */
	int32_t max_drift;
	/* Where visibility may have changed. A count above the capacity means everywhere. */
	pixman_box32_t changed[DMG_MAX_CHANGED_BOXES];
	size_t changed_count;
	/* Since the scene was last trimmed. */
	uint32_t frames;

	struct dmg_occlusion occlusion;
	/* Scratch space for spread.c. */
	struct dmg_box_array spread, spread_scratch;
};

static inline struct dmg_view *dmg_view_from_link(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_view, link);
}

static inline const struct dmg_projection *dmg_view_projection(
	const struct dmg_view *view, const struct dmg_node *leaf) {
	return &view->leaves.items[leaf->id].projection;
}

static inline int64_t dmg_view_pixels(const struct dmg_view *view) {
	return (int64_t)dmg_box_area(view->bounds);
}

/* A leaf with a backdrop radius, in output space. */
struct dmg_blur {
	const struct dmg_node *leaf;
	pixman_box32_t area;
	int32_t radius;
};

/* Maps a box that is relative to a leaf's corner. The leaf's footprint must not be empty. */
pixman_box32_t dmg_view_box_of_leaf(
	const struct dmg_view *view, const struct dmg_node *leaf, pixman_box32_t box);

/* `link` is in scene->blurs. */
static inline struct dmg_blur dmg_view_blur(const struct dmg_view *view, struct dmg_list *link) {
	const struct dmg_node *leaf = dmg_container_of(link, struct dmg_node, blur_link);
	const struct dmg_view_leaf *entry = &view->leaves.items[leaf->id];
	return (struct dmg_blur){leaf, entry->blur_area, entry->projection.backdrop_radius};
}

/* Translates a box. One that leaves the int32 range keeps a pixel inside, so the grid finds it. */
static inline pixman_box32_t dmg_layout_box_for_grid(pixman_box32_t box, int64_t x, int64_t y) {
	box = dmg_box_translate(box, x, y);
	return (pixman_box32_t){dmg_min(box.x1, INT32_MAX - 1), dmg_min(box.y1, INT32_MAX - 1),
		dmg_max(box.x2, INT32_MIN + 1), dmg_max(box.y2, INT32_MIN + 1)};
}

/* Adds the view to the scene, at 0,0 with scale 1. False if out of memory. */
bool dmg_view_init(struct dmg_view *view, struct dmg_scene *scene, struct dmg_accumulator *damage);

void dmg_view_finish(struct dmg_view *view);

/* Trims its scratch space, and restarts its count of frames. */
void dmg_view_trim(struct dmg_view *view);

void dmg_view_damage_all(struct dmg_view *view);

/* Damages all of the view, after a change to its position, scale or transform. */
void dmg_view_invalidate(struct dmg_view *view);

/* Tells the listener if there is damage now, and was none before. */
void dmg_view_notify_damage(const struct dmg_view *view, bool had_damage);

/* Notes that what the leaf hides, or whether it is hidden, may change. */
void dmg_view_note_change(struct dmg_view *view, const struct dmg_node *leaf);

/* The mapping from a leaf's content space to output space. The footprint must not be empty. */
struct dmg_mapping dmg_view_mapping(const struct dmg_view *view, const struct dmg_node *leaf);

/* Writes a leaf's opaque boxes in output space and counts them. The footprint must not be empty. */
size_t dmg_view_opaque(pixman_box32_t out[DMG_MAX_OPAQUE_BOXES], const struct dmg_view *view,
	const struct dmg_node *leaf, const struct dmg_opaque_region *opaque);

/* Part of a leaf as disjoint boxes, the opaque ones first. */
struct dmg_leaf_boxes {
	size_t opaque_count, count;
	pixman_box32_t items[DMG_MAX_LEAF_PIECES];
};

/* Gives the part of a leaf's footprint inside `clip`. */
void dmg_view_leaf_boxes(const struct dmg_view *view, const struct dmg_node *leaf,
	pixman_box32_t clip, struct dmg_leaf_boxes *out);

#endif

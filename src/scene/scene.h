/* The inside of a scene. Leaves are the nodes that have pixels. */
#ifndef DMG_SCENE_SCENE_H
#define DMG_SCENE_SCENE_H

#include <damage/output.h>

#include "accumulator/accumulator.h"
#include "base/box_list.h"
#include "base/grid.h"
#include "base/list.h"
#include "surface/observer.h"

enum {
	DMG_MAX_OPAQUE_BOXES = 8
};

#define DMG_BOX_EVERYWHERE ((pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})

enum dmg_node_kind {
	DMG_NODE_GROUP,
	/* Holds a surface's content and, mirroring the surface's stack, a node for each subsurface. */
	DMG_NODE_SURFACE,
	DMG_NODE_CONTENT,
	DMG_NODE_COLOR,
	DMG_NODE_DRAWN,
};

/* What a node takes from its parents, in layout space. */
struct dmg_setting {
	int64_t x, y;
	pixman_box32_t clip;
	/* Zero if hidden. */
	uint32_t opacity;
	enum dmg_placement placement;
};

/* All but the content that decides a leaf's pixels. It has no padding, so memcmp() compares it. */
struct dmg_look {
	struct dmg_setting setting;
	int32_t width, height;
	int32_t outset, backdrop_radius;
	pixman_color_t color;
	/* The content's own pixels: a surface's buffer, or those of the node. */
	int32_t buffer_width, buffer_height;
	enum dmg_transform transform;
	enum dmg_filter filter;
	/* Zeroes for all. */
	struct dmg_fixed_rect crop;
};

/* Where a leaf's content is opaque, in its own pixels. */
struct dmg_opaque {
	bool is_whole;
	uint32_t count;
	pixman_box32_t boxes[DMG_MAX_OPAQUE_BOXES];
};

struct dmg_node {
	enum dmg_node_kind kind;
	/* A leaf's place in scene->leaves and in the grid. */
	uint32_t id;
	/*
	 * Stacking order across the whole tree, as of the last update. The labels of a node's children
	 * lie between its two, with gaps so that restacking seldom relabels any other node.
	 */
	uint64_t first_label, last_label;
	/* As of the last update, and as the next will make it. Other nodes use only next.setting. */
	struct dmg_look shown;
	struct dmg_opaque shown_opaque;
	struct dmg_look next;
	struct dmg_opaque next_opaque;

	struct dmg_scene *scene;
	struct dmg_node *parent;
	/* From the bottom up. */
	struct dmg_list children, sibling_link;

	/* What the caller has set, relative to the parent. */
	int32_t x, y;
	pixman_box32_t clip;
	uint8_t opacity;
	bool is_visible;
	enum dmg_placement placement;
	enum dmg_filter filter;
	void *data;
	dmg_draw_function draw;

	struct dmg_list dirty_link;
	bool is_restacked;
	/* For a leaf during an update: whether more than its content and opaque area changed. */
	bool is_wholly_changed;
	uint64_t visited_in_update;
	struct dmg_node *next_changed;

	/* For content and drawn leaves, in their own pixels. NULL until first needed. */
	struct dmg_accumulator *damage;
	bool is_all_damaged;
	uint64_t last_damaged;
	struct dmg_list blur_link;

	/* For DMG_NODE_SURFACE. The surface is NULL once it has been destroyed. */
	struct dmg_surface *surface;
	struct dmg_surface_observer observer;
	struct dmg_node *content;
	struct dmg_list unmirrored_link;
};

struct dmg_scene {
	struct dmg_node *root;
	pixman_color_t background;
	struct dmg_list outputs;

	/* Nodes that were changed, and surface nodes whose children no longer mirror the stack. */
	struct dmg_list dirty, unmirrored;
	/* Walks `unmirrored` during an update. The nodes left before it are tried again next time. */
	struct dmg_list mirroring_mark;
	/* Destroyed leaves that were shown. They keep their place until it has been damaged. */
	struct dmg_list destroyed;
	/* Shown leaves that have a backdrop radius. */
	struct dmg_list blurs;
	uint64_t updates, damage_count;

	DMG_ARRAY(struct dmg_node *) leaves;
	DMG_ARRAY(uint32_t) free_ids;
	/* Shown leaves, in layout space. */
	struct dmg_grid grid;
};

static inline bool dmg_node_is_leaf(const struct dmg_node *node) {
	return node->kind != DMG_NODE_GROUP && node->kind != DMG_NODE_SURFACE;
}

static inline struct dmg_node *dmg_node_of_sibling_link(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_node, sibling_link);
}

/* The child above `child`, the first for NULL, or NULL after the last. */
static inline struct dmg_node *dmg_node_next_child(
	const struct dmg_node *parent, const struct dmg_node *child) {
	struct dmg_list *link = child != NULL ? child->sibling_link.next : parent->children.next;
	return link != &parent->children ? dmg_node_of_sibling_link(link) : NULL;
}

/* Moves a box. One that leaves the range of int32 keeps a sliver at its end, so it is still found.
 */
static inline pixman_box32_t dmg_layout_box_for_grid(pixman_box32_t box, int64_t x, int64_t y) {
	box = dmg_box_translate(box, x, y);
	return (pixman_box32_t){dmg_min(box.x1, INT32_MAX - 1), dmg_min(box.y1, INT32_MAX - 1),
		dmg_max(box.x2, INT32_MIN + 1), dmg_max(box.y2, INT32_MIN + 1)};
}

/* tree.c */

/* Makes a node of any kind on top of any parent's children. NULL if memory is short. */
struct dmg_node *dmg_node_add(struct dmg_node *parent, enum dmg_node_kind kind);

/* Checks the arguments that all public create functions share. */
enum dmg_status dmg_node_check_parent(const struct dmg_node *parent, struct dmg_node *const *out);

void dmg_node_mark_dirty(struct dmg_node *node);

/* Moves a node after `place` in the list of its parent's children. */
void dmg_node_relink(struct dmg_node *node, struct dmg_list *place);

/* Frees a node that is in no list and no grid. */
void dmg_node_free(struct dmg_node *node);

/* node.c */

/* Notes damage in a leaf's own pixels, which are `width` by `height`. */
void dmg_leaf_damage(struct dmg_node *leaf, int32_t width, int32_t height, struct dmg_boxes boxes);

/* mirror.c */

/* Gives every surface node the children that its surface's stack asks for. */
enum dmg_status dmg_scene_mirror_surfaces(struct dmg_scene *scene);

/* Fills a content leaf's next look and opaque area from its surface. */
void dmg_content_read_surface(struct dmg_node *content);

/* Returns the surface node behind an entry of a surface's observers, or NULL if it is not one. */
struct dmg_node *dmg_node_of_observer_link(struct dmg_list *link);

/* The node that the caller knows a leaf by. */
struct dmg_node *dmg_leaf_owner(struct dmg_node *leaf);

/* labels.c */

/* Labels the topmost restacked node at or above this one, and those next to it and under it. */
void dmg_node_relabel(struct dmg_node *node);

/* output.c */

void dmg_scene_destroy_outputs(struct dmg_scene *scene);

/* update.c */

enum dmg_status dmg_scene_update(struct dmg_scene *scene);

#endif

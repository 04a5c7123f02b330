/*
 * The private structs of a scene. A leaf is a node that has pixels. Setters change a node's pending
 * state; an update compares that with the current state, adds damage and makes it current.
 *
 * Each file uses only those listed before it:
 *
 *   cost.h         the cost model of the budgets
 *   occlusion      culls a stack of boxes; knows nothing of nodes
 *   node_state.h   the values that determine how a leaf is drawn
 *   leaf_damage    the damage to one leaf's content
 *   scene.h        these structs
 *   view           an output's share of the state, and a leaf's mapping and opaque boxes on it
 *   record         what one view knows of one node or surface
 *   projection     places leaves from layout space onto an output
 *   leaf_table     gives each leaf an id, and its entry in the grid and in each view
 *   tree           allocates, links and frees nodes
 *   z_order        numbers the nodes from the bottom up
 *   node           property setters and content damage
 *   effects.c      the setters of scale, masks, outsets and blurs
 *   buffer_node    nodes that show the caller's buffers
 *   surface_node   keeps nodes in sync with surfaces and their subsurfaces
 *   lookup.c       reads the tree, and finds the node at a point
 *   mask           what a faded or rounded node hides
 *   spread         follows damage up through opaque regions and blurs
 *   update         turns pending state into damage on every view
 *   culler         stacks leaves, and culls them in some boxes
 *   top_down       does that in a few boxes, without stacking what is hidden
 *   backdrop       culls between blurs, adding what they sample
 *   cull           finds the pieces of leaves that affect a clip
 *   visibility     knows which leaves a view shows
 *   plan           groups those pieces into draws
 *   painter        executes a plan on a pixman image
 *   repaint        chooses what to paint for a frame, and paints without a plan if it must
 *   output         the public output, which owns one of each
 *   output_query.c what an output shows
 */
#ifndef DMG_SCENE_SCENE_H
#define DMG_SCENE_SCENE_H

#include <damage/accumulator.h>

#include "base/grid.h"
#include "base/list.h"
#include "base/sort.h"
#include "scene/leaf_damage.h"
#include "scene/node_state.h"
#include "surface/observer.h"

/*
 * Two kinds of leaf that the caller never sees. The children of a surface node are a content leaf
 * and a surface node for each subsurface, in stack order. For a mask, see mask.h.
 */
#define DMG_NODE_CONTENT ((enum dmg_node_kind)(DMG_NODE_BUFFER + 1))
#define DMG_NODE_MASK ((enum dmg_node_kind)(DMG_NODE_BUFFER + 2))

/* What only a buffer node has. */
struct dmg_buffer_source {
	pixman_image_t *image;
	/* Relative to the node's corner, and not yet in content space. */
	struct dmg_opaque_region opaque;
};

/* What every move reads comes first: with thousands of nodes, an update is bound by cache misses.
 */
struct dmg_node {
	enum dmg_node_kind kind;
	/* A leaf's index in scene->leaves, and its id in the grid. */
	uint32_t id;
	struct dmg_scene *scene;
	struct dmg_node *parent;
	/* As set by the caller, relative to the parent. */
	int32_t x, y;
	uint16_t fraction_x, fraction_y;
	uint32_t scale;
	struct dmg_list dirty_link;
	/* From the bottom up. */
	struct dmg_list children, sibling_link;
	pixman_box32_t clip;
	enum dmg_placement placement;
	enum dmg_filter filter;
	/* For a mask, `opacity` is its owner's group opacity as of the last update. */
	uint8_t opacity, group_opacity;
	bool is_visible;
	/* Whether the node or an ancestor is scaled, and the filter of the nearest that is. */
	bool is_scaled;
	enum dmg_filter scale_filter, inherited_scale_filter;
	/* How many leaves from here on, by next_changed, are a subtree in its old order, or else 1. */
	uint32_t run_length;
	/* The node's own mask, which is not one of its children, or NULL. */
	struct dmg_node *mask;
	/* The nearest mask over it, its own included. Only leaves have a current one. */
	struct dmg_node *pending_mask, *current_mask;

	bool is_restacked;
	/* For a leaf during an update: its state or z-order changed, so all of it is damaged. */
	bool is_state_changed;
	/* But it moved or was scaled so little that it is damaged only on outputs where its pixels
	 * differ. */
	bool is_nudged;
	/* For a leaf: it was damaged or its opaque region was set since the last update. */
	bool is_content_changed;
	/* The surface or buffer has changed since it was last read. */
	bool is_source_changed;
	/* For a buffer node, and as last read for a surface node. */
	bool has_buffer;
	/* scene->update_serial when an update last visited the node. */
	uint64_t visit_serial;
	struct dmg_node *next_changed;
	/* For DMG_NODE_SURFACE. NULL once the surface has been destroyed. */
	struct dmg_surface *surface;

	/* Nodes other than leaves use only pending.inherited and pending.filter. */
	struct dmg_node_state pending, current;
	/*
	 * Z-order across the whole tree, as of the last update; higher is on top. The values of a
	 * node's descendants lie between these two. For a leaf they are equal.
	 */
	uint64_t z_first, z_last;
	struct dmg_list blur_link;
	/* NULL for the whole box. Wherever it has changed is damaged, so there is no pending one. */
	struct dmg_backdrop_region *backdrop_region;
	struct dmg_opaque_region current_opaque, pending_opaque;

	void *data;
	dmg_draw_function draw;
	struct dmg_addon *addons;
	bool is_dying;
	int32_t corner_radius;
	/* Holds the changes to the backdrop region since the last update. */
	pixman_box32_t backdrop_change;
	/* For DMG_NODE_BUFFER. */
	struct dmg_buffer_source *source;
	/* Of struct dmg_record. */
	struct dmg_list records;

	/* For content, buffer and drawn leaves. */
	struct dmg_leaf_damage damage;
	/* scene->damage_serial when the leaf was last damaged, for dmg_output_blame() and trims. */
	uint64_t damage_serial;
	struct dmg_list damaged_link;

	/* For DMG_NODE_SURFACE. */
	struct dmg_surface_observer observer;
	struct dmg_node *content;
	struct dmg_list unsynced_link;
};

struct dmg_scene {
	struct dmg_node *root;
	pixman_color_t background;
	/* One for each output. */
	struct dmg_list views;

	/* Whether the outputs have been told that an update is needed. */
	bool needs_update;
	size_t mask_count;
	/* Nodes that changed since the last update. */
	struct dmg_list dirty;
	/* Surface nodes whose children no longer match their surface's stack. */
	struct dmg_list unsynced;
	/* Position in `unsynced` during an update. Nodes before it failed, and are retried later. */
	struct dmg_list sync_cursor;
	/* Visible leaves that were destroyed. They are freed once an update has damaged their area. */
	struct dmg_list destroyed;
	/* Visible leaves that have a backdrop radius, from the bottom up. */
	struct dmg_list blurs;
	/* During an update: a blur has appeared or been restacked. */
	bool blurs_are_unsorted;
	/* Leaves that may hold memory from their damage. */
	struct dmg_list damaged;
	uint64_t update_serial, damage_serial;
	/* damage_serial at the last trim. */
	uint64_t trim_serial;

	/* By id, with NULL for a free one. */
	DMG_ARRAY(struct dmg_node *) leaves;
	DMG_ARRAY(uint32_t) free_ids;
	/* Spatial index of the visible leaves, in layout space. */
	struct dmg_grid grid;
	/* For dmg_leaf_table_by_z(). Emptied when a leaf is restacked, renumbered or freed. */
	DMG_ARRAY(struct dmg_sort_item) by_z;
};

/* Leaves from the bottom up: each key is a z value, and each value an id. */
struct dmg_z_list {
	const struct dmg_sort_item *items;
	size_t count;
};

static inline bool dmg_node_has_clip(const struct dmg_node *node) {
	return !dmg_box_equal(node->clip, DMG_BOX_EVERYWHERE);
}

/* The leaf that has the box, the outset and the blur of a node that is not a group. */
static inline struct dmg_node *dmg_node_leaf(struct dmg_node *node) {
	return node->kind == DMG_NODE_SURFACE ? node->content : node;
}

static inline bool dmg_leaf_has_buffer(const struct dmg_node *leaf) {
	return leaf->kind == DMG_NODE_CONTENT || leaf->kind == DMG_NODE_BUFFER;
}

#endif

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
 *   view           projects leaves from layout space onto an output
 *   leaf_table     gives each leaf an id, and its entry in the grid and in each view
 *   tree           allocates, links and frees nodes
 *   z_order        numbers the nodes from the bottom up
 *   node           property setters and content damage
 *   surface_node   keeps nodes in sync with surfaces and their subsurfaces
 *   spread         follows damage up through opaque regions and blurs
 *   update         turns pending state into damage on every view
 *   culler         stacks leaves, and culls them in some boxes
 *   backdrop       does that between blurs, adding what they sample
 *   cull           finds the pieces of leaves that affect a clip
 *   visibility     knows which leaves a view shows
 *   plan           groups those pieces into draws
 *   painter        executes a plan on a pixman image
 *   repaint        chooses what to paint for a frame, and paints without a plan if it must
 *   output.c       the public output, which owns one of each
 */
#ifndef DMG_SCENE_SCENE_H
#define DMG_SCENE_SCENE_H

#include <damage/accumulator.h>

#include "base/grid.h"
#include "base/list.h"
#include "scene/leaf_damage.h"
#include "scene/node_state.h"
#include "surface/observer.h"

enum dmg_node_kind {
	DMG_NODE_GROUP,
	/* Its children are a content leaf and a surface node for each subsurface, in stack order. */
	DMG_NODE_SURFACE,
	DMG_NODE_CONTENT,
	DMG_NODE_COLOR,
	DMG_NODE_DRAWN,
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
	struct dmg_list dirty_link;
	/* From the bottom up. */
	struct dmg_list children, sibling_link;
	pixman_box32_t clip;
	enum dmg_placement placement;
	enum dmg_filter filter;
	uint8_t opacity;
	bool is_visible;

	bool is_restacked;
	/* For a leaf during an update: its state or z-order changed, so all of it is damaged. */
	bool is_state_changed;
	/* For a leaf: it was damaged or its opaque region was set since the last update. */
	bool is_content_changed;
	/* For a surface node or its content: the surface has changed since it was last read. */
	bool is_surface_changed;
	/* For a surface node, as last read. */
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
	struct dmg_opaque_region current_opaque, pending_opaque;

	void *data;
	dmg_draw_function draw;

	/* For content and drawn leaves. */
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
};

#endif

/*
 * The private structs of a scene. A leaf is a node that has pixels. Setters change a node's pending
 * state; an update compares that with the current state, adds damage and makes it current.
 *
 * Each file uses only those listed before it:
 *
 *   occlusion      culls a stack of boxes; knows nothing of nodes
 *   node_state.h   the values that determine how a leaf is drawn
 *   scene.h        these structs
 *   tree           allocates, links and frees nodes
 *   z_order        numbers the nodes from the bottom up
 *   node           property setters and content damage
 *   surface_node   keeps nodes in sync with surfaces and their subsurfaces
 *   view           projects leaves from layout space onto an output
 *   spread         follows damage up through opaque regions and blurs
 *   update         turns pending state into damage on every view
 *   plan           lists the draws for a clip
 *   painter        executes a plan on a pixman image
 *   output.c       the public output: a view, a planner and a painter
 */
#ifndef DMG_SCENE_SCENE_H
#define DMG_SCENE_SCENE_H

#include <damage/accumulator.h>

#include "base/grid.h"
#include "base/list.h"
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

struct dmg_node {
	enum dmg_node_kind kind;
	/* A leaf's index in scene->leaves, and its id in the grid. */
	uint32_t id;
	/*
	 * Z-order across the whole tree, as of the last update; higher is on top. The values of a
	 * node's descendants lie between these two. For a leaf they are equal.
	 */
	uint64_t z_first, z_last;
	/* Nodes other than leaves use only pending.inherited. */
	struct dmg_node_state current;
	struct dmg_opaque_region current_opaque;
	struct dmg_node_state pending;
	struct dmg_opaque_region pending_opaque;

	struct dmg_scene *scene;
	struct dmg_node *parent;
	/* From the bottom up. */
	struct dmg_list children, sibling_link;

	/* As set by the caller, relative to the parent. */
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
	/* For a leaf during an update: its state or z-order changed, so all of it is damaged. */
	bool is_state_changed;
	/* scene->update_serial when an update last visited the node. */
	uint64_t visit_serial;
	struct dmg_node *next_changed;

	/* For content and drawn leaves, in content space. NULL until first needed. */
	struct dmg_accumulator *damage;
	bool is_all_damaged;
	/* scene->damage_serial when the leaf was last damaged, for dmg_output_blame(). */
	uint64_t damage_serial;
	struct dmg_list blur_link;

	/* For DMG_NODE_SURFACE. The surface is NULL once it has been destroyed. */
	struct dmg_surface *surface;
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
	/* Visible leaves that have a backdrop radius. */
	struct dmg_list blurs;
	uint64_t update_serial, damage_serial;

	DMG_ARRAY(struct dmg_node *) leaves;
	DMG_ARRAY(uint32_t) free_ids;
	/* Spatial index of the visible leaves, in layout space. */
	struct dmg_grid grid;
};

#endif

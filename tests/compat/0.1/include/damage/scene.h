/**
 * @file
 * A scene is a tree of nodes in layout space, shown on outputs (output.h). Every change makes its
 * own damage, and setting the value that is already there makes none. Setters only take note: the
 * work is done by the next dmg_output_update(), in proportion to what changed.
 */
#ifndef DAMAGE_SCENE_H
#define DAMAGE_SCENE_H

#include <damage/surface.h>

/**
 * @struct dmg_scene
 * A tree of nodes, and the outputs that show it.
 */
struct dmg_scene;

/**
 * @struct dmg_node
 * A group, a colour, a surface or something that the caller draws.
 */
struct dmg_node;

struct dmg_draw;

/** How a node lands on the pixels of an output whose scale is not whole. Halves round up. */
enum dmg_placement {
	/** Each edge is rounded, so neighbours meet without a seam. The default but for surfaces. */
	DMG_PLACE_EDGES = 0,
	/**
	 * The corner and the size are rounded, so a buffer made for the scale is shown pixel for pixel
	 * wherever it is. The default for surfaces.
	 */
	DMG_PLACE_SIZE = 1,
};

/**
 * Draws a caller-drawn node for the software painter, inside the clips of `draw` and only there.
 * It must not change the scene or a surface, or plan or paint: the painter is following a plan.
 */
typedef void (*dmg_draw_function)(void *data, pixman_image_t *target, const struct dmg_draw *draw);

/** Makes an empty scene with an opaque black background. */
DMG_API enum dmg_status dmg_scene_create(struct dmg_scene **out);

/** Frees the scene with its nodes and outputs. Takes NULL. */
DMG_API void dmg_scene_destroy(struct dmg_scene *scene);

/** Returns the group at the top of the tree. It cannot be destroyed, restacked or reparented. */
DMG_API struct dmg_node *dmg_scene_root(struct dmg_scene *scene);

/** Sets the premultiplied colour behind all nodes. */
DMG_API void dmg_scene_set_background(struct dmg_scene *scene, pixman_color_t color);

/**
 * @name Making nodes
 * A new node is visible, at 0,0 and on top of its siblings. A parent must be a group, and groups
 * nest DMG_MAX_DEPTH deep. Sizes are in layout space, from 0 to DMG_MAX_SIDE.
 * @{
 */

/** Makes a node that only holds others. It does not clip them. */
DMG_API enum dmg_status dmg_node_create_group(struct dmg_node *parent, struct dmg_node **out);

/** Makes a rectangle of one premultiplied colour. */
DMG_API enum dmg_status dmg_node_create_color(struct dmg_node *parent, int32_t width,
	int32_t height, pixman_color_t color, struct dmg_node **out);

/** Makes a node that the caller draws. `draw` may be NULL if the software painter is not used. */
DMG_API enum dmg_status dmg_node_create_drawn(struct dmg_node *parent, int32_t width,
	int32_t height, dmg_draw_function draw, struct dmg_node **out);

/**
 * Makes a node that shows a surface with its subsurfaces and follows their commits. A surface may
 * have several nodes. If it is destroyed first, they show nothing.
 */
DMG_API enum dmg_status dmg_node_create_surface(
	struct dmg_node *parent, struct dmg_surface *surface, struct dmg_node **out);

/** @} */

/** Frees a node and those under it. Takes NULL. */
DMG_API void dmg_node_destroy(struct dmg_node *node);

/** Keeps a pointer for the caller, which is also passed to the node's draw function. */
DMG_API void dmg_node_set_data(struct dmg_node *node, void *data);

/** Returns that pointer. */
DMG_API void *dmg_node_data(const struct dmg_node *node);

/** Moves a node, relative to its parent. */
DMG_API void dmg_node_move(struct dmg_node *node, int32_t x, int32_t y);

/** Resizes a colour or caller-drawn node. */
DMG_API enum dmg_status dmg_node_resize(struct dmg_node *node, int32_t width, int32_t height);

/** Puts a node just above a sibling, or on top of all for NULL. */
DMG_API enum dmg_status dmg_node_place_above(struct dmg_node *node, struct dmg_node *sibling);

/** Puts a node just below a sibling, or beneath all for NULL. */
DMG_API enum dmg_status dmg_node_place_below(struct dmg_node *node, struct dmg_node *sibling);

/**
 * Moves a node to the top of another group of its scene, keeping its relative position. Naming its
 * present parent changes nothing.
 */
DMG_API enum dmg_status dmg_node_reparent(struct dmg_node *node, struct dmg_node *parent);

/** Shows or hides a node and those under it. */
DMG_API void dmg_node_set_visible(struct dmg_node *node, bool visible);

/**
 * Clips a node and those under it, outsets included, to a box relative to the node's corner, or to
 * nothing but their parents' clips for NULL. Its edges are placed as by DMG_PLACE_EDGES, and stop
 * at the ends of int32. A box that spans all of int32 is the same as NULL.
 */
DMG_API void dmg_node_set_clip(struct dmg_node *node, const pixman_box32_t *clip);

/**
 * Fades a node and each one under it, separately. From the root down, opacities multiply as
 * (a * b + 127) / 255. Below 255 a node hides nothing, and at 0 it is hidden.
 */
DMG_API void dmg_node_set_opacity(struct dmg_node *node, uint8_t opacity);

/** Changes the colour of a colour node. It hides what is beneath if its alpha is 0xffff. */
DMG_API enum dmg_status dmg_node_set_color(struct dmg_node *node, pixman_color_t color);

/** Chooses the placement of a node that is not a group. Subsurfaces follow their surface's. */
DMG_API enum dmg_status dmg_node_set_placement(struct dmg_node *node, enum dmg_placement placement);

/** Chooses how a surface node's buffers are resampled. The default is bilinear. */
DMG_API enum dmg_status dmg_node_set_filter(struct dmg_node *node, enum dmg_filter filter);

/**
 * Declares where a caller-drawn node is opaque, relative to its corner, or nowhere for NULL. Here
 * and for surfaces, the eight largest boxes are used.
 */
DMG_API enum dmg_status dmg_node_set_opaque_region(
	struct dmg_node *node, const pixman_region32_t *region);

/**
 * Says that a caller-drawn node looks different in `box`, relative to its corner, or all over for
 * NULL.
 */
DMG_API enum dmg_status dmg_node_damage(struct dmg_node *node, const pixman_box32_t *box);

/**
 * Lets a node that is not a group draw this far outside its box, as for a shadow, and spreads the
 * damage of its content as far. On an output the distance is scaled and rounded up. For a surface
 * node this and the backdrop radius concern the surface itself, not its subsurfaces.
 */
DMG_API enum dmg_status dmg_node_set_outset(struct dmg_node *node, int32_t outset);

/**
 * Makes each pixel of a node's box depend on what lies beneath it up to this far along each axis,
 * as for a blur. On an output the distance is scaled and rounded up.
 */
DMG_API enum dmg_status dmg_node_set_backdrop_radius(struct dmg_node *node, int32_t radius);

#endif

/**
 * @file
 * A scene is a tree of nodes in layout space, shown on outputs (output.h). Changes add damage
 * automatically; setting a property to its current value adds none. Setters only record the value:
 * the next dmg_output_update() does the work, in proportion to what changed.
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
 * A group, a colour, a surface, a buffer or something that the caller draws.
 */
struct dmg_node;

struct dmg_draw;

/** How a node is rounded to the pixels of an output with a fractional scale. Halves round up. */
enum dmg_placement {
	/** Each edge is rounded, so neighbours meet without a seam. The default for most nodes. */
	DMG_PLACE_EDGES = 0,
	/**
	 * The corner and the size are rounded, so a buffer made for the scale is shown pixel for pixel
	 * wherever it is. A subsurface's offset is rounded as a size is, and added to its parent's
	 * rounded corner. The default for surfaces and buffers.
	 */
	DMG_PLACE_SIZE = 1,
	/**
	 * At a fractional scale, each edge's distance from the parent's corner is rounded as a size is,
	 * and added to that rounded corner. So a window and its borders meet, and keep their sizes as
	 * their group moves. A node at the group's corner is shown pixel for pixel. It applies to the
	 * node's clip too.
	 * @since 0.2
	 */
	DMG_PLACE_IN_GROUP = 2,
};

/** The call that made a node. @since 0.2 */
enum dmg_node_kind {
	/** dmg_node_create_group(), or the root. */
	DMG_NODE_GROUP = 0,
	/** dmg_node_create_color(). */
	DMG_NODE_COLOR = 1,
	/** dmg_node_create_drawn(). */
	DMG_NODE_DRAWN = 2,
	/** dmg_node_create_surface(). */
	DMG_NODE_SURFACE = 3,
	/** dmg_node_create_buffer(). */
	DMG_NODE_BUFFER = 4,
};

/** What a buffer node shows. Keep a texture in the node's user data or an addon. @since 0.2 */
struct dmg_buffer {
	/** sizeof(struct dmg_buffer). */
	size_t size;
	/** The pixels for the software painter, or NULL. The node takes a reference. */
	pixman_image_t *image;
	/** In buffer pixels, from 1 to DMG_MAX_SIDE. With an image, zero or that of the image. */
	int32_t width;
	/** The same for the height. */
	int32_t height;
	/** The buffer's rotation and flip. */
	enum dmg_transform transform;
	/** The part of the transformed buffer that is shown. It must lie inside; zeroes mean all. */
	struct dmg_fixed_rect crop;
	/** Whether its format has no alpha. An image whose format has none needs no saying so. */
	bool is_opaque;
};

/** A node as its setters have left it. @since 0.2 */
struct dmg_node_info {
	/** The call that made it. */
	enum dmg_node_kind kind;
	/** Whether it and all its ancestors are set visible. */
	bool is_visible;
	/** Its corner in layout space. */
	double x;
	/** The same for y. */
	double y;
	/** Its scale times those of its ancestors. */
	double scale;
	/** Before that scale. Zero for a group; for a surface node, without subsurfaces. */
	int32_t width;
	/** The same for the height. */
	int32_t height;
};

/** A point on a node. @since 0.2 */
struct dmg_hit {
	/** Never a group. */
	struct dmg_node *node;
	/** For a surface node, the surface or subsurface. Otherwise NULL. */
	struct dmg_surface *surface;
	/** From the corner of that surface, or else of the node, in its own units. */
	double x;
	/** The same for y. */
	double y;
};

/** Says whether a node takes input at a point. It must not change the scene. @since 0.2 */
typedef bool (*dmg_input_function)(void *data, const struct dmg_hit *hit);

/**
 * Gets an addon of a node that is about to be freed: the newest first, and before those of its
 * descendants. It may change the scene and destroy any node, but must not destroy the scene, or add
 * to or reparent this node.
 * @since 0.2
 */
typedef void (*dmg_destroy_function)(void *data, struct dmg_node *node);

/**
 * Draws a caller-drawn node for the software painter, inside the clips of `draw` and only there.
 * It must not change the scene or a surface, or plan or paint: the painter is executing a plan.
 * Short of memory, it may be called once for each box of a clip.
 */
typedef void (*dmg_draw_function)(void *data, pixman_image_t *target, const struct dmg_draw *draw);

/** Creates an empty scene with an opaque black background. */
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

/** Creates a node that only holds others. It does not clip them. */
DMG_API enum dmg_status dmg_node_create_group(struct dmg_node *parent, struct dmg_node **out);

/** Creates a rectangle of one premultiplied colour. */
DMG_API enum dmg_status dmg_node_create_color(struct dmg_node *parent, int32_t width,
	int32_t height, pixman_color_t color, struct dmg_node **out);

/** Creates a node that the caller draws. `draw` may be NULL if the software painter is not used. */
DMG_API enum dmg_status dmg_node_create_drawn(struct dmg_node *parent, int32_t width,
	int32_t height, dmg_draw_function draw, struct dmg_node **out);

/**
 * Creates a node that shows a surface with its subsurfaces and follows their commits. A surface may
 * have several nodes. If it is destroyed first, they show nothing.
 */
DMG_API enum dmg_status dmg_node_create_surface(
	struct dmg_node *parent, struct dmg_surface *surface, struct dmg_node **out);

/**
 * Creates a node that fits a buffer to its size, and shows nothing until it is given one. Its
 * defaults are those of a surface node: DMG_PLACE_SIZE and the bilinear filter.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_create_buffer(
	struct dmg_node *parent, int32_t width, int32_t height, struct dmg_node **out);

/** @} */

/** Frees a node and its descendants. Takes NULL. */
DMG_API void dmg_node_destroy(struct dmg_node *node);

/** Sets the node's user data, which is also passed to the node's draw function. */
DMG_API void dmg_node_set_data(struct dmg_node *node, void *data);

/** Returns the node's user data. */
DMG_API void *dmg_node_data(const struct dmg_node *node);

/**
 * Keeps a pointer on a node, besides its user data, and has `destroy` called with it when the node
 * is destroyed. A node has one addon for each function, so you and libraries can each have your
 * own. NULL removes it without a call, and cannot fail. A node that is being destroyed takes no new
 * one.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_addon(
	struct dmg_node *node, dmg_destroy_function destroy, void *data);

/** Returns the node's addon for this function, or NULL if it has none. @since 0.2 */
DMG_API void *dmg_node_addon(const struct dmg_node *node, dmg_destroy_function destroy);

/** Returns the node's group, or NULL for the root. @since 0.2 */
DMG_API struct dmg_node *dmg_node_parent(const struct dmg_node *node);

/**
 * Walks a group's children from the bottom up. Pass NULL for the first; returns NULL after the
 * last, and for a node that is not a group.
 * @since 0.2
 */
DMG_API struct dmg_node *dmg_node_next_child(
	const struct dmg_node *parent, const struct dmg_node *previous);

/** Says what a node is, and where. @since 0.2 */
DMG_API struct dmg_node_info dmg_node_describe(const struct dmg_node *node);

/**
 * Finds the topmost node at a point of layout space, among `root` and its descendants, and returns
 * whether there is one. It follows visibility, clips and rounded corners, but not opacity. Unless
 * `accepts` is NULL, a node that it refuses is passed over.
 * @since 0.2
 */
DMG_API bool dmg_node_at(struct dmg_node *root, double x, double y, dmg_input_function accepts,
	void *data, struct dmg_hit *out);

/** Moves a node, relative to its parent. */
DMG_API void dmg_node_move(struct dmg_node *node, int32_t x, int32_t y);

/**
 * As dmg_node_move(), to the nearest 65,536th. Each output still rounds edges to its pixels. A
 * position outside int32 gives DMG_ERROR_INVALID.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_move_fractional(struct dmg_node *node, double x, double y);

/**
 * Scales a node, its clip and its descendants about its corner, by 0 to 16, to the nearest
 * 65,536th. Nested scales multiply, up to 16. Where they do not come to 1, nodes are placed as by
 * DMG_PLACE_EDGES. While this one is not 1, `filter` replaces that of its surfaces and buffers.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_scale(
	struct dmg_node *node, double scale, enum dmg_filter filter);

/** Resizes a colour, buffer or caller-drawn node. */
DMG_API enum dmg_status dmg_node_resize(struct dmg_node *node, int32_t width, int32_t height);

/** Puts a node just above a sibling, or on top of all for NULL. */
DMG_API enum dmg_status dmg_node_place_above(struct dmg_node *node, struct dmg_node *sibling);

/** Puts a node just below a sibling, or beneath all for NULL. */
DMG_API enum dmg_status dmg_node_place_below(struct dmg_node *node, struct dmg_node *sibling);

/**
 * Moves a node to the top of another group of its scene, keeping its relative position. Passing its
 * current parent changes nothing.
 */
DMG_API enum dmg_status dmg_node_reparent(struct dmg_node *node, struct dmg_node *parent);

/** Shows or hides a node and its descendants. */
DMG_API void dmg_node_set_visible(struct dmg_node *node, bool visible);

/**
 * Clips a node and its descendants, outsets included, to a box relative to the node's corner. NULL
 * removes the clip; those of ancestors still apply. The edges are rounded as by DMG_PLACE_EDGES and
 * saturate to int32. A box that spans all of int32 is the same as NULL.
 */
DMG_API void dmg_node_set_clip(struct dmg_node *node, const pixman_box32_t *clip);

/**
 * Fades a node and each of its descendants separately. From the root down, opacities multiply as
 * (a * b + 127) / 255. Below 255 a node occludes nothing, and at 0 it is hidden.
 */
DMG_API void dmg_node_set_opacity(struct dmg_node *node, uint8_t opacity);

/**
 * Fades a node and its descendants as one picture, so that they do not show through each other. It
 * costs more than dmg_node_set_opacity(), and at 0 the node is hidden too.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_group_opacity(struct dmg_node *node, uint8_t opacity);

/**
 * Rounds the corners of a node's clip, or if it has none of its box, with antialiasing. They are
 * cut from its descendants, subsurfaces and blurs too, as one picture. A group needs a clip, and
 * DMG_PLACE_IN_GROUP if its children have that. On an output the radius is scaled and rounded, and
 * is at most half of the shorter side.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_corner_radius(struct dmg_node *node, int32_t radius);

/**
 * Sets what a buffer node shows, or nothing for NULL. `damage` is what differs from the previous
 * buffer, in buffer space, or NULL for all. A new size, crop or transform damages all of it.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_buffer(
	struct dmg_node *node, const struct dmg_buffer *buffer, const pixman_region32_t *damage);

/** Changes the colour of a colour node. It occludes what is beneath if its alpha is 0xffff. */
DMG_API enum dmg_status dmg_node_set_color(struct dmg_node *node, pixman_color_t color);

/**
 * Chooses a node's placement. Subsurfaces follow their surface's. A group's concerns its own corner
 * and clip, and cannot be DMG_PLACE_SIZE.
 */
DMG_API enum dmg_status dmg_node_set_placement(struct dmg_node *node, enum dmg_placement placement);

/** Chooses how a surface or buffer node is resampled. The default is bilinear. */
DMG_API enum dmg_status dmg_node_set_filter(struct dmg_node *node, enum dmg_filter filter);

/**
 * Declares where a caller-drawn or buffer node is opaque, relative to its corner, or nowhere for
 * NULL. Here and for surfaces, the eight largest boxes are used.
 */
DMG_API enum dmg_status dmg_node_set_opaque_region(
	struct dmg_node *node, const pixman_region32_t *region);

/** Damages `box` of a caller-drawn node, relative to its corner, or the whole node for NULL. */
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

/**
 * Limits that to a region relative to the node's corner, or for NULL lifts the limit. It is one
 * blur: no box of it reads another's result. The 256 largest boxes are used.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_node_set_backdrop_region(
	struct dmg_node *node, const pixman_region32_t *region);

#endif

/**
 * @file
 * An output shows part of a scene. Each frame: dmg_output_update(), begin a frame on the output's
 * tracker, then hand the repaint to dmg_output_paint() or, for another renderer, dmg_output_plan().
 * Boxes here are in output space, the pixels of the output's buffer.
 */
#ifndef DAMAGE_OUTPUT_H
#define DAMAGE_OUTPUT_H

#include <damage/scene.h>
#include <damage/tracker.h>

/**
 * @struct dmg_output
 * A view of a scene, with its own position, transform, scale and tracker.
 */
struct dmg_output;

/** What a draw shows, which follows from the call that made its node. */
enum dmg_draw_kind {
	/** From dmg_node_create_color(). */
	DMG_DRAW_COLOR = 0,
	/** From dmg_node_create_surface(). */
	DMG_DRAW_SURFACE = 1,
	/** From dmg_node_create_drawn(). */
	DMG_DRAW_CALLER = 2,
};

/** One node to draw. It may grow. */
struct dmg_draw {
	/** Says which of `color` and `surface` is set, if either. */
	enum dmg_draw_kind kind;
	/** For a subsurface, the node that was made for the surface at the top of its tree. */
	struct dmg_node *node;
	/** Where the whole node lies, unclipped and without its outset. */
	pixman_box32_t box;
	/**
	 * Where to replace the target's pixels. Do not blend here: what lies beneath was not drawn, and
	 * a client's opaque region may hold pixels that are not.
	 */
	struct dmg_boxes opaque_clip;
	/** Where to blend source-over. The two clips do not overlap. */
	struct dmg_boxes blend_clip;
	/** With the opacity of its parents. */
	uint8_t opacity;
	/** How far outside `box` it may draw, in output pixels. */
	int32_t outset;
	/** In output pixels. The backdrop is fresh that far around the blend clip inside `box`. */
	int32_t backdrop_radius;
	/** For DMG_DRAW_COLOR. */
	pixman_color_t color;
	/** For DMG_DRAW_SURFACE. */
	struct dmg_surface *surface;
	/**
	 * The way onto `box`: from the surface's buffer space, or from the pixels of any other node,
	 * counted from its corner. Its "surface space" is output space.
	 */
	const struct dmg_mapping *mapping;
};

/** How to paint some boxes of an output. It may grow. */
struct dmg_plan {
	/**
	 * Pixels outside the boxes that may be painted over to give a blur its backdrop. Save them
	 * first and put them back last.
	 */
	struct dmg_boxes borrowed;
	/** Fill these with `background_color` before drawing. */
	struct dmg_boxes background;
	/** As given to dmg_scene_set_background(). */
	pixman_color_t background_color;
	/** From the bottom up. Nodes that are hidden inside the boxes are left out. */
	const struct dmg_draw *const *draws;
	/** How many there are. */
	size_t draw_count;
};

/**
 * Makes an output at 0,0 with scale 1, and damages all of it. It has the size of `tracker`, which
 * is borrowed, receives its damage and holds its history. It is freed with the scene at the latest.
 */
DMG_API enum dmg_status dmg_output_create(
	struct dmg_scene *scene, struct dmg_tracker *tracker, struct dmg_output **out);

/** Frees the output. Takes NULL. */
DMG_API void dmg_output_destroy(struct dmg_output *output);

/** Sets the point of layout space that is shown at the output's upright top left corner. */
DMG_API void dmg_output_move(struct dmg_output *output, int32_t x, int32_t y);

/** Sets how the output's buffer is turned, as in wl_output. */
DMG_API enum dmg_status dmg_output_set_transform(
	struct dmg_output *output, enum dmg_transform transform);

/** Sets the output pixels for 120 units of layout space, from 12 to 1920: 150 means 1.25. */
DMG_API enum dmg_status dmg_output_set_scale(struct dmg_output *output, int32_t scale_120);

/**
 * Turns the scene's changes into damage on the trackers of all its outputs. Returns DMG_OK if this
 * output's holds any, and DMG_IDLE if not. DMG_ERROR_NO_MEMORY means that a new subsurface is not
 * shown yet; the frame is sound without it, and the next update tries again.
 */
DMG_API enum dmg_status dmg_output_update(struct dmg_output *output);

/**
 * @name Painting and asking
 * These update the scene first. If it has changed since a frame began, that damage goes to the next
 * frame.
 * @{
 */

/**
 * Plans the painting of `clip`: a frame's repaint, a cover of it, or the whole output. The plan
 * belongs to the output, and lasts until the next one or until the scene or a surface changes.
 */
DMG_API enum dmg_status dmg_output_plan(
	struct dmg_output *output, struct dmg_boxes clip, const struct dmg_plan **out);

/**
 * The software painter: paints `clip` of a target that has the output's size, and leaves its other
 * pixels as they were. Surfaces show the image of dmg_surface_set_image(). A backdrop radius gives
 * a box blur, and only caller-drawn nodes draw in their outset. After an error, abort the frame.
 */
DMG_API enum dmg_status dmg_output_paint(
	struct dmg_output *output, pixman_image_t *target, struct dmg_boxes clip);

/** Whether a node, or one under it, affects any pixel of the output. In doubt, true. */
DMG_API bool dmg_output_shows_node(struct dmg_output *output, struct dmg_node *node);

/** The same for one surface or subsurface. While it is false, frame callbacks can be held back. */
DMG_API bool dmg_output_shows_surface(struct dmg_output *output, struct dmg_surface *surface);

/**
 * Names the likeliest cause of a stale pixel, such as the first that dmg_verify() found: of the
 * surfaces and caller-drawn nodes that affect it, the one that last committed or was damaged.
 * Returns NULL if there is none. The result lasts as a plan does, and replaces the last plan.
 */
DMG_API const struct dmg_draw *dmg_output_blame(struct dmg_output *output, int32_t x, int32_t y);

/** @} */

#endif

/**
 * @file
 * An output shows part of a scene. Each frame: dmg_output_update(), begin a frame on the output's
 * tracker, then call dmg_output_paint_frame() or, for another renderer, dmg_output_plan().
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
	/** For a subsurface, the node that was made for the root of its subsurface tree. */
	struct dmg_node *node;
	/** Where the whole node lies, unclipped and without its outset. */
	pixman_box32_t box;
	/**
	 * Where to replace the target's pixels. Do not blend here: what lies beneath was not drawn, and
	 * a client's opaque region may contain translucent pixels.
	 */
	struct dmg_boxes opaque_clip;
	/** Where to blend source-over. The two clips do not overlap. */
	struct dmg_boxes blend_clip;
	/** Multiplied by the opacity of its ancestors. */
	uint8_t opacity;
	/** How far outside `box` it may draw, in output pixels. */
	int32_t outset;
	/** In output pixels. The backdrop is valid that far around the blend clip inside `box`. */
	int32_t backdrop_radius;
	/** For DMG_DRAW_COLOR. */
	pixman_color_t color;
	/** For DMG_DRAW_SURFACE. */
	struct dmg_surface *surface;
	/**
	 * Maps the surface's buffer space onto `box`, or for any other node its pixels, relative to its
	 * corner. Its "surface space" is output space.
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
	/** From the bottom up. Hidden nodes are left out, unless that would cost more than it saves. */
	const struct dmg_draw *const *draws;
	/** The length of `draws`. */
	size_t draw_count;
};

/**
 * Creates an output at 0,0 with scale 1, and damages all of it. It has the size of `tracker`, which
 * is borrowed, receives its damage and holds its history. It is freed with the scene at the latest.
 */
DMG_API enum dmg_status dmg_output_create(
	struct dmg_scene *scene, struct dmg_tracker *tracker, struct dmg_output **out);

/** Frees the output. Takes NULL. */
DMG_API void dmg_output_destroy(struct dmg_output *output);

/** Sets the point of layout space that is shown at the output's upright top left corner. */
DMG_API void dmg_output_move(struct dmg_output *output, int32_t x, int32_t y);

/** Sets how the output's buffer is rotated and flipped, as in wl_output. */
DMG_API enum dmg_status dmg_output_set_transform(
	struct dmg_output *output, enum dmg_transform transform);

/** Sets the scale in 120ths, as wp_fractional_scale_v1 does, from 12 to 1920: 150 means 1.25. */
DMG_API enum dmg_status dmg_output_set_scale(struct dmg_output *output, int32_t scale_120);

/**
 * Lends threads to the software painter, or with NULL takes them back. The struct is copied. Large
 * repaints are then painted in bands, with the same pixels; small ones never call `run`. The
 * functions of caller-drawn nodes still run on the thread that paints.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_output_set_parallel_for(
	struct dmg_output *output, const struct dmg_parallel_for *parallel);

/**
 * Turns the scene's changes into damage on the trackers of all its outputs. Returns DMG_OK if this
 * output has any, and DMG_IDLE if not. DMG_ERROR_NO_MEMORY means that a new subsurface is not
 * shown yet; the frame is valid without it, and the next update tries again.
 */
DMG_API enum dmg_status dmg_output_update(struct dmg_output *output);

/**
 * @name Painting and queries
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
 * a box blur, and only caller-drawn nodes draw in their outset. Short of memory it paints without a
 * plan, but a blur may still fail. After an error, abort the frame.
 */
DMG_API enum dmg_status dmg_output_paint(
	struct dmg_output *output, pixman_image_t *target, struct dmg_boxes clip);

/**
 * Brings the frame's buffer up to date with the software painter, when the scene is the whole
 * picture. It paints the repaint, or more, up to everything, when that is cheaper: whatever else is
 * drawn into these buffers may be painted over. The frame must be a buffered one from the output's
 * tracker. After an error, abort the frame.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_output_paint_frame(
	struct dmg_output *output, pixman_image_t *target, struct dmg_frame *frame);

/**
 * Whether a node, or a descendant, affects any pixel of the output. In doubt, true. The first query
 * after a change works this out for all nodes, so it is cheap to ask about each.
 */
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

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

/** What a draw does. A scene that uses only the calls of 0.1 has only the kinds of 0.1. */
enum dmg_draw_kind {
	/** From dmg_node_create_color(). */
	DMG_DRAW_COLOR = 0,
	/** From dmg_node_create_surface(). */
	DMG_DRAW_SURFACE = 1,
	/** From dmg_node_create_drawn(). */
	DMG_DRAW_CALLER = 2,
	/** From dmg_node_create_buffer(). @since 0.2 */
	DMG_DRAW_BUFFER = 3,
	/** A node on a plane: make the opaque clip transparent black. @since 0.2 */
	DMG_DRAW_HOLE = 4,
	/**
	 * Before a node with a group opacity or rounded corners: save the pixels of the blend clip.
	 * These nest, and each has its DMG_DRAW_END_GROUP. @since 0.2
	 */
	DMG_DRAW_BEGIN_GROUP = 5,
	/**
	 * After that node, with the same clip: mix what was drawn since with what was saved. The share
	 * of the former is `opacity`, times the coverage in the corners of `box`. @since 0.2
	 */
	DMG_DRAW_END_GROUP = 6,
};

/** One node to draw. It may grow. */
struct dmg_draw {
	/** Says which of the other members are set. */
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
	/** The image of a surface or buffer, or NULL. @since 0.2 */
	pixman_image_t *image;
	/** Where to blur: the blend clip inside `box` and the backdrop region. @since 0.2 */
	struct dmg_boxes backdrop_clip;
	/** For the two group kinds, in output pixels. Only then is their `box` set. @since 0.2 */
	int32_t corner_radius;
};

/** How one output shows a node or a surface. @since 0.2 */
enum dmg_presentation {
	/** It is painted. The default. */
	DMG_PRESENT_COMPOSITED = 0,
	/**
	 * The caller shows it on a hardware plane. It counts as shown, and its content makes no damage.
	 * Where it is opaque it hides what is beneath, and the output's buffer has a transparent hole.
	 */
	DMG_PRESENT_ON_PLANE = 1,
	/** The output is as it would be without it. */
	DMG_PRESENT_LEFT_OUT = 2,
};

/** A surface or a node that an output has begun or ceased to show. @since 0.2 */
struct dmg_visibility_change {
	/** A colour, buffer or caller-drawn node, or NULL. */
	struct dmg_node *node;
	/** Otherwise a surface or subsurface, however many nodes it has. */
	struct dmg_surface *surface;
	/** True if it entered, and false if it left. */
	bool is_shown;
};

/** A borrowed list of changes. @since 0.2 */
struct dmg_visibility_changes {
	/** May be NULL if there are none. */
	const struct dmg_visibility_change *items;
	/** The number of changes. */
	size_t count;
};

/**
 * What an output tells its owner. Any function may be NULL. They are called in the middle of other
 * work, so they must not change the scene or a surface, or call a function of an output.
 * @since 0.2
 */
struct dmg_output_listener {
	/** sizeof(struct dmg_output_listener). */
	size_t size;
	/** Passed to each function. */
	void *data;
	/** The scene has its first change since an update. Call dmg_output_update() when idle. */
	void (*needs_update)(void *data);
	/** The scene has damaged this output, which had no damage. Schedule a frame. */
	void (*needs_frame)(void *data);
	/**
	 * The software painter is about to read a surface or buffer. Returns the image to read, usually
	 * dmg_draw::image, or NULL for transparent black. Without `end_read`, any lent thread may read
	 * it until the painting returns.
	 */
	pixman_image_t *(*begin_read)(void *data, const struct dmg_draw *draw);
	/**
	 * Follows each `begin_read`, even after an error, once the image is no longer used. With this
	 * set, the painter reads one buffer at a time, and only on the thread that paints, as
	 * wl_shm_buffer_begin_access() requires.
	 */
	void (*end_read)(void *data, const struct dmg_draw *draw);
	/** The output is about to be freed, perhaps with its scene. */
	void (*destroyed)(void *data);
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

/** Sets the listener, which is copied, or none for NULL. @since 0.2 */
DMG_API enum dmg_status dmg_output_set_listener(
	struct dmg_output *output, const struct dmg_output_listener *listener);

/**
 * Chooses how this output shows a node and its descendants. Of the values that apply to one, the
 * highest counts.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_output_set_node_presentation(
	struct dmg_output *output, struct dmg_node *node, enum dmg_presentation presentation);

/** The same for one surface or subsurface in all its nodes, without its subsurfaces. @since 0.2 */
DMG_API enum dmg_status dmg_output_set_surface_presentation(
	struct dmg_output *output, struct dmg_surface *surface, enum dmg_presentation presentation);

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
 * plan, but an effect may still fail. After an error, abort the frame.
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
 * Lists what has entered or left the output since this was last called, by those two answers. What
 * has been destroyed is not listed. The list lasts until the next call, and you may change the
 * scene while you read it. After an error, the next call lists them.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_output_visibility_changes(
	struct dmg_output *output, struct dmg_visibility_changes *out);

/**
 * Returns the output that shows most of a node and its descendants, by area in layout space, or
 * NULL if none shows any. Of equals it returns the oldest.
 * @since 0.2
 */
DMG_API struct dmg_output *dmg_node_primary_output(struct dmg_node *node);

/**
 * For direct scan-out: if one opaque surface or buffer is all that the output would paint, returns
 * its draw, and otherwise NULL. Its mapping says whether it is cropped, scaled or rotated. The
 * result lasts as a plan does, and replaces the last plan.
 * @since 0.2
 */
DMG_API const struct dmg_draw *dmg_output_scanout(struct dmg_output *output);

/**
 * Names the likeliest cause of a stale pixel, such as the first that dmg_verify() found: of the
 * surfaces, buffers and caller-drawn nodes that affect it, the one that last committed or was
 * damaged. Returns NULL if there is none. The result lasts as a plan does, and replaces the last
 * plan.
 */
DMG_API const struct dmg_draw *dmg_output_blame(struct dmg_output *output, int32_t x, int32_t y);

/** @} */

#endif

/**
 * @file
 * A layer is a retained set of sprites over a background. Every change adds its own damage to the
 * accumulator given at creation, and setting the value that is already there adds none. Positions
 * are in the space of that accumulator and of the images that the layer paints into.
 */
#ifndef DAMAGE_LAYER_H
#define DAMAGE_LAYER_H

#include <damage/mapping.h>
#include <damage/tracker.h>

/**
 * @struct dmg_layer
 * Sprites over a background.
 */
struct dmg_layer;

/** A sprite of a layer. Zero is never one, and the handle of a removed sprite is detected. */
typedef uint64_t dmg_sprite_id;

/** An image of a layer, which any number of its sprites can show. Zero is never one. */
typedef uint64_t dmg_image_id;

/** New values for many sprites: one element for each sprite, or NULL to leave a property alone. */
struct dmg_sprite_arrays {
	/** sizeof(struct dmg_sprite_arrays). */
	size_t size;
	/** As in dmg_sprite_move(). */
	const float *x;
	/** As in dmg_sprite_move(). */
	const float *y;
	/** As in dmg_sprite_set_image(). */
	const dmg_image_id *image;
	/** As in dmg_sprite_set_z(). */
	const int32_t *z;
	/** As in dmg_sprite_set_visible(). */
	const bool *visible;
	/** As in dmg_sprite_set_angle(). */
	const float *angle;
	/** As in dmg_sprite_set_scale(). */
	const float *scale_x;
	/** As in dmg_sprite_set_scale(). */
	const float *scale_y;
	/** As in dmg_sprite_set_origin(). */
	const float *origin_x;
	/** As in dmg_sprite_set_origin(). */
	const float *origin_y;
	/** As in dmg_sprite_set_opacity(). */
	const uint8_t *opacity;
	/** As in dmg_sprite_set_tint(). */
	const uint32_t *tint;
	/** As in dmg_sprite_set_source(). */
	const pixman_box32_t *source;
	/** As in dmg_sprite_set_filter(). */
	const enum dmg_filter *filter;
};

/** How dmg_layer_paint_frame() brings a buffer up to date. The pixels are the same in each. */
enum dmg_paint_mode {
	/** Whichever of the others is expected to be cheapest for this frame. */
	DMG_PAINT_AUTO = 0,
	/** Restores the whole background and draws every sprite. */
	DMG_PAINT_FULL = 1,
	/** Restores the background where this buffer shows sprites, and draws every sprite. */
	DMG_PAINT_ERASE = 2,
	/** Paints the frame's repaint and nothing else. */
	DMG_PAINT_DAMAGE = 3,
};

/** What the last paint did. It may grow. */
struct dmg_paint_stats {
	/** Never DMG_PAINT_AUTO. ERASE gives way to FULL when the buffer's sprites are not known. */
	enum dmg_paint_mode mode;
	/** Pixels of background restored. Under ERASE, those under two sprites count twice. */
	uint64_t restored_pixels;
	/** Sprites drawn. One that is drawn in pieces counts once for each. */
	uint64_t drawn_sprites;
};

/**
 * Makes a layer with no sprites and a transparent background, and damages everything. `damage`,
 * usually dmg_tracker_damage(), is borrowed for as long as the layer is changed.
 */
DMG_API enum dmg_status dmg_layer_create(struct dmg_accumulator *damage, struct dmg_layer **out);

/** Frees the layer and drops its references to images. Adds no damage. Takes NULL. */
DMG_API void dmg_layer_destroy(struct dmg_layer *layer);

/**
 * Sets what lies behind the sprites: `image`, with its corner at the origin, and a premultiplied
 * colour wherever that does not reach. `image` may be NULL; the layer takes a reference. The
 * background replaces the target's pixels, so a colour of all zeroes restores transparency.
 */
DMG_API enum dmg_status dmg_layer_set_background(
	struct dmg_layer *layer, pixman_color_t color, pixman_image_t *image);

/** Says that the background image's pixels have changed inside `box`, or anywhere for NULL. */
DMG_API void dmg_layer_damage_background(struct dmg_layer *layer, const pixman_box32_t *box);

/**
 * Makes premultiplied pixels available to sprites. The layer takes a reference, not a copy. An
 * indexed image gives DMG_ERROR_FORMAT, here and as a background.
 */
DMG_API enum dmg_status dmg_layer_add_image(
	struct dmg_layer *layer, pixman_image_t *pixels, dmg_image_id *out);

/**
 * Says that an image's pixels have changed inside `box`, in the image's space, or anywhere if that
 * is NULL. Damages the sprites that show them. Call it after the change and before the next paint.
 */
DMG_API enum dmg_status dmg_layer_damage_image(
	struct dmg_layer *layer, dmg_image_id image, const pixman_box32_t *box);

/** Drops an image. DMG_ERROR_IN_USE while a sprite has it. */
DMG_API enum dmg_status dmg_layer_remove_image(struct dmg_layer *layer, dmg_image_id image);

/**
 * Adds a visible sprite with z = 0 and the image's top left corner at (x, y). It is drawn at the
 * nearest whole pixel, halves going up and left. NaN and infinite positions are refused.
 */
DMG_API enum dmg_status dmg_sprite_add(
	struct dmg_layer *layer, dmg_image_id image, float x, float y, dmg_sprite_id *out);

/** Removes a sprite. */
DMG_API enum dmg_status dmg_sprite_remove(struct dmg_layer *layer, dmg_sprite_id sprite);

/** Moves a sprite. Up to 4 pixels each way, one box around both places may be damaged. */
DMG_API enum dmg_status dmg_sprite_move(
	struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y);

/** Restacks a sprite. A greater z is drawn on top; among equals, the one added later. */
DMG_API enum dmg_status dmg_sprite_set_z(struct dmg_layer *layer, dmg_sprite_id sprite, int32_t z);

/** Shows or hides a sprite. */
DMG_API enum dmg_status dmg_sprite_set_visible(
	struct dmg_layer *layer, dmg_sprite_id sprite, bool visible);

/** Gives a sprite another image, which may differ in size. */
DMG_API enum dmg_status dmg_sprite_set_image(
	struct dmg_layer *layer, dmg_sprite_id sprite, dmg_image_id image);

/**
 * @name Turning, scaling and colouring
 * A sprite shows its source rectangle, scaled and then turned about its origin, which lies at the
 * sprite's position. Its corners are snapped to 1/256 pixel, and it covers the pixels whose centres
 * lie inside or on a top or left edge. NaN and infinite values are refused; huge ones are clamped,
 * so that an edge spans at most a million pixels each way. The first of these calls on a layer
 * allocates, and may fail for that.
 * @{
 */

/** Turns a sprite clockwise, in radians. */
DMG_API enum dmg_status dmg_sprite_set_angle(
	struct dmg_layer *layer, dmg_sprite_id sprite, float angle);

/** Scales a sprite along its own axes. A negative factor flips it. */
DMG_API enum dmg_status dmg_sprite_set_scale(
	struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y);

/** Sets the origin, in pixels from the top left corner of the source rectangle. It starts there. */
DMG_API enum dmg_status dmg_sprite_set_origin(
	struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y);

/** Fades a sprite, from 255 down to 0. */
DMG_API enum dmg_status dmg_sprite_set_opacity(
	struct dmg_layer *layer, dmg_sprite_id sprite, uint8_t opacity);

/** Multiplies a sprite's colours by 0xRRGGBB, over 255. The top byte is ignored. */
DMG_API enum dmg_status dmg_sprite_set_tint(
	struct dmg_layer *layer, dmg_sprite_id sprite, uint32_t tint);

/**
 * Shows only this part of the image, such as one frame of an animation, or all of it for NULL. The
 * part is clipped to whichever image the sprite has, and no pixel outside it is sampled.
 */
DMG_API enum dmg_status dmg_sprite_set_source(
	struct dmg_layer *layer, dmg_sprite_id sprite, const pixman_box32_t *source);

/** Chooses the filter, at first nearest. Only bilinear shows positions between whole pixels. */
DMG_API enum dmg_status dmg_sprite_set_filter(
	struct dmg_layer *layer, dmg_sprite_id sprite, enum dmg_filter filter);

/** @} */

/**
 * Changes many sprites, much faster than one call each. A sprite with a stale handle or a refused
 * value stays as it is, the others are changed, and the status of one such fault is returned.
 */
DMG_API enum dmg_status dmg_layer_update(struct dmg_layer *layer, const dmg_sprite_id *sprites,
	size_t count, const struct dmg_sprite_arrays *arrays);

/**
 * Paints the background and sprites inside `clip`, and no other pixel. Use this when the caller
 * also draws into the target. After an error the clip may be partly painted.
 */
DMG_API enum dmg_status dmg_layer_paint(
	struct dmg_layer *layer, pixman_image_t *target, struct dmg_boxes clip);

/**
 * Brings the frame's buffer up to date when the layer is the whole picture. The frame must come
 * from the tracker that the layer damages. Modes other than DMG_PAINT_DAMAGE may rewrite pixels
 * outside the repaint and skip right ones inside it, so nothing else may draw into these buffers.
 * After an error, abort the frame.
 */
DMG_API enum dmg_status dmg_layer_paint_frame(struct dmg_layer *layer, pixman_image_t *target,
	struct dmg_frame *frame, enum dmg_paint_mode mode);

/** Returns figures that belong to the layer and change with each paint. */
DMG_API const struct dmg_paint_stats *dmg_layer_stats(const struct dmg_layer *layer);

#endif

/**
 * @file
 * A reader follows a layer for a painter other than its own, such as libdamage-egl's. It gives each
 * sprite as a quad in a numbered slot, and says which of them have changed.
 */
#ifndef DAMAGE_READER_H
#define DAMAGE_READER_H

#include <damage/layer.h>

/**
 * @struct dmg_layer_reader
 * Follows the changes of a layer.
 */
struct dmg_layer_reader;

/**
 * A parallelogram, which covers the pixels whose centres lie in it or on its top or left edge. The
 * source rectangle is stretched over it, and sampling is clamped to that rectangle.
 */
struct dmg_quad {
	/** Where the source's top left corner lands. This and the next five are in 1/256 pixel. */
	int32_t x;
	/** That corner's y. */
	int32_t y;
	/** The way from there to the top right corner. Both ways are zero if the slot shows nothing. */
	int32_t across_x;
	/** That way's y. */
	int32_t across_y;
	/** The way from there to the bottom left corner. */
	int32_t down_x;
	/** That way's y. */
	int32_t down_y;
	/** The source rectangle's left edge, in pixels of the image. */
	uint16_t source_x;
	/** Its top edge. */
	uint16_t source_y;
	/** Its width. */
	uint16_t source_width;
	/** Its height. */
	uint16_t source_height;
	/** 0xAARRGGBB, premultiplied. Each channel of a sample is multiplied by it, over 255. */
	uint32_t color;
	/** The slot of its image. */
	uint32_t image;
	/** An enum dmg_filter. */
	uint32_t filter;
	/** For a later version. Ignore it. */
	uint32_t reserved;
};

/** A borrowed list of slot numbers. */
struct dmg_slots {
	/** The slot numbers. */
	const uint32_t *items;
	/** How many there are. */
	size_t count;
};

/** An image slot that was filled, emptied or repainted. */
struct dmg_image_change {
	/** As in dmg_quad::image. */
	uint32_t slot;
	/** The image that the slot holds now, or zero. */
	dmg_image_id id;
	/** Its pixels, or NULL. */
	pixman_image_t *pixels;
	/** The pixels that changed: all of them if the id is new. */
	pixman_box32_t box;
};

/** A layer, and its changes since the last reading. It may grow. */
struct dmg_layer_reading {
	/** By slot. */
	const struct dmg_quad *quads;
	/** How many slots there are. */
	size_t quad_count;
	/** The slots whose quads changed, ascending. A new slot may be left out while empty. */
	struct dmg_slots changed;
	/** From the bottom up. It may hold slots that show nothing. */
	struct dmg_slots order;
	/** Whether `order` may differ from that of the last reading. */
	bool order_changed;
	/** The image slots that changed. */
	const struct dmg_image_change *image_changes;
	/** How many there are. */
	size_t image_change_count;
	/** As given to dmg_layer_set_background(). */
	pixman_color_t background_color;
	/** The background image, or NULL. */
	pixman_image_t *background;
	/** What changed in the background image: all of a new one, and all zeroes for nothing. */
	pixman_box32_t background_change;
};

/** A layer has one reader at most (DMG_ERROR_IN_USE), which must be destroyed before it. */
DMG_API enum dmg_status dmg_layer_reader_create(
	struct dmg_layer *layer, struct dmg_layer_reader **out);

/** Frees the reader. Takes NULL. */
DMG_API void dmg_layer_reader_destroy(struct dmg_layer_reader *reader);

/**
 * Reads the layer. The first time, everything has changed. The reading lasts until the layer
 * changes or is read again. After an error, the changes are kept for the next call.
 */
DMG_API enum dmg_status dmg_layer_reader_read(
	struct dmg_layer_reader *reader, const struct dmg_layer_reading **out);

/**
 * Lists, once each and from the bottom up, the slots whose bounding boxes overlap any of `boxes`.
 * The list lasts until the next search.
 */
DMG_API enum dmg_status dmg_layer_reader_search(
	struct dmg_layer_reader *reader, struct dmg_boxes boxes, struct dmg_slots *out);

#endif

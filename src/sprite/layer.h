/*
 * The state of a layer, private to this module.
 *
 * An update gives each sprite bounds and, once the layer has poses, a quad. A sprite that shows a
 * whole image, untinted and at a whole pixel, is drawn by the blit kernels. Any other is rasterised
 * from its quad.
 */
#ifndef DMG_SPRITE_LAYER_H
#define DMG_SPRITE_LAYER_H

#include <damage/layer.h>

#include "accumulator/accumulator.h"
#include "base/grid.h"
#include "base/sort.h"
#include "pixels/blit_rect.h"
#include "pixels/plane.h"
#include "sprite/handles.h"
#include "sprite/pose.h"

struct dmg_layer_image {
	pixman_image_t *pixels;
	struct dmg_plane plane;
	/* The list of the sprites that have it. */
	uint32_t first_sprite, sprite_count;
	/* Filled if it is all `color`, a pixel of its own format; copied if opaque; or else blended. */
	enum dmg_blit_source_kind kind;
	uint32_t color;
	/* Holds every pixel that is not opaque. */
	pixman_box32_t translucent;
	/* The pixels that have changed since all of them were last scanned. */
	uint64_t changed_area;
	/* The format of target that its blit source was planned for, or zero. */
	pixman_format_code_t planned_format;
	/* A copy in a8r8g8b8 for quads to sample, or NULL. */
	uint8_t *argb;
	bool argb_is_current;
	/* Whether it is in layer->changed_images, and for which pixels. */
	bool is_changed;
	pixman_box32_t change;
};

/* Set in a source that is the index of a sprite's quad, not of an image. */
#define DMG_SOURCE_IS_QUAD (UINT32_C(1) << 31)

static inline bool dmg_source_is_quad(uint32_t source) {
	return (source & DMG_SOURCE_IS_QUAD) != 0;
}

/* The hot fields of a sprite, which every frame reads. */
struct dmg_sprite {
	/* Empty while the sprite is hidden or the slot is free. */
	pixman_box32_t bounds;
	/* In 1/256 pixel. */
	int32_t x, y;
	/* The source of its blit rectangles: its image, or DMG_SOURCE_IS_QUAD and its own index. */
	uint32_t source;
	/* A copy of its slot's, or zero if that is free. */
	uint32_t generation;
};

/* The cold fields of a sprite. */
struct dmg_sprite_details {
	int32_t z;
	/* Breaks ties in z. */
	uint32_t serial;
	uint32_t image;
	/* Its neighbours in the list of that image. */
	uint32_t previous, next;
	/* Scratch space for painting without memory. */
	uint32_t above;
	bool visible;
};

/* The rectangles of all sprites in a target, in z-order within bands of rows. */
struct dmg_blit_list {
	DMG_ARRAY(struct dmg_blit_rect) rects;
	/* Where each band ends in `rects`. */
	DMG_ARRAY(uint32_t) band_ends;
	int32_t band_height;
	/* What they were clipped to. Erasing them from a smaller target would overrun it. */
	pixman_box32_t bounds;
	uint64_t area;
	/* The frame whose buffer shows exactly these, or 0. */
	uint64_t frame;
	/* The count of other damage at that frame. Once it changes, the list is stale. */
	uint64_t other_add_count;
};

enum {
	/* One for each of four buffers, and one being built. */
	DMG_BLIT_LISTS = 5,
	/* Painting through a clip reserves at least this many rectangles. */
	DMG_MIN_BATCH = 256,
};

/* Attempts to paint only the repaint that turned out too dear. Each wastes a little, so they thin
 * out. */
struct dmg_backoff {
	/* What the last was expected to cost. */
	double cost;
	uint32_t frames_left, next_frames;
};

struct dmg_layer {
	struct dmg_accumulator *damage;
	/* The part of dmg_accumulator_add_count() that is due to sprites. */
	uint64_t sprite_add_count;

	pixman_color_t background_color;
	pixman_image_t *background;
	struct dmg_plane background_plane;

	/* The images, by slot. */
	struct dmg_handles image_handles;
	DMG_ARRAY(struct dmg_layer_image) images;
	DMG_ARRAY(struct dmg_blit_source) blit_sources;
	/* The format of target that all of those were planned for, or zero. */
	pixman_format_code_t planned_format;
	uint32_t non_argb_images;
	/* The sprites that dmg_layer_damage_image() has visited in this frame. */
	uint64_t image_damage_work;

	/* The sprites, by slot. */
	struct dmg_handles sprite_handles;
	DMG_ARRAY(struct dmg_sprite) sprites;
	DMG_ARRAY(struct dmg_sprite_details) details;
	uint32_t next_serial;
	/* The total area of the sprites' bounds. */
	uint64_t sprite_area;

	/* Indexed by sprite. Allocated when the first pose is set or a reader is created. */
	bool has_poses;
	DMG_ARRAY(struct dmg_pose) poses;
	DMG_ARRAY(struct dmg_quad) quads;
	/* How many sprites have DMG_SOURCE_IS_QUAD. */
	uint32_t quad_sprite_count;

	/* Changes since the last reading. `changed_quads` has a bit for each sprite. */
	bool has_reader, has_unread_sprites;
	DMG_ARRAY(uint64_t) changed_quads;
	DMG_ARRAY(uint32_t) changed_images;
	pixman_box32_t background_change;

	/* Sprites from the bottom up. Only painting everything needs it. */
	DMG_ARRAY(uint32_t) order;
	bool order_is_current;
	uint64_t order_serial;
	/* Only painting through a clip needs it, so it is left stale while many sprites move. */
	struct dmg_grid grid;
	/* The slots below this are current in it. */
	uint32_t slots_in_grid;
	/* How many sprites have changed since it was last used. */
	size_t grid_changes;
	/* How many were added since the last frame was painted. */
	size_t added_sprites;

	/* Working memory, kept so that steady frames do not allocate. */
	DMG_ARRAY(struct dmg_sort_item) sorted;
	DMG_ARRAY(struct dmg_blit_rect) batch;

	struct dmg_parallel_for parallel;
	struct dmg_blit_list blit_lists[DMG_BLIT_LISTS];
	struct dmg_backoff backoff;
	struct dmg_paint_stats stats;
	uint32_t paints, readings;
};

static inline void dmg_set_bit(uint64_t *words, uint32_t bit) {
	words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline bool dmg_test_bit(const uint64_t *words, uint32_t bit) {
	return (words[bit / 64] >> bit % 64 & 1) != 0;
}

/* Adds damage that erasing and redrawing the sprites repairs. */
void dmg_layer_add_damage(struct dmg_layer *layer, const pixman_box32_t *boxes, size_t count);

#endif

/* The inside of a layer, shared by its setters and its painters. */
#ifndef DMG_SPRITE_LAYER_H
#define DMG_SPRITE_LAYER_H

#include <damage/layer.h>

#include "accumulator/accumulator.h"
#include "base/grid.h"
#include "base/sort.h"
#include "pixels/blit_rect.h"
#include "pixels/plane.h"
#include "sprite/pose.h"

/*
 * A handle is generation << 32 | index. A slot's generation is odd while it is in use, and a free
 * slot names the next one, counting from 1.
 */
static inline uint64_t dmg_handle(uint32_t generation, size_t index) {
	return (uint64_t)generation << 32 | index;
}

static inline bool dmg_handle_matches(uint64_t handle, uint32_t generation) {
	return handle >> 32 == generation && generation % 2 == 1;
}

/* What an image asks of a target before the stamp kernels can draw it there. */
enum dmg_image_need {
	DMG_NEEDS_RGB_ORDER,
	DMG_NEEDS_BGR_ORDER,
	DMG_NEEDS_NO_ALPHA,
	DMG_NEEDS_CONVERSION,
	DMG_NEED_COUNT,
};

struct dmg_layer_image {
	pixman_image_t *pixels;
	struct dmg_plane plane;
	uint32_t generation, next_free;
	uint32_t sprites;
	/* A copy for the sampling kernels if the format is another, or NULL. */
	pixman_image_t *argb;
	bool argb_is_current;
	/* Whether it is in layer->changed_images, and for which pixels. */
	bool is_changed;
	pixman_box32_t change;
};

/* Marks an ink as the index of a sprite that is more than a whole image at a whole pixel. */
#define DMG_STYLED (UINT32_C(1) << 31)

/* What every frame reads of a sprite. */
struct dmg_sprite {
	/* Empty while the sprite is hidden or the slot is free. */
	pixman_box32_t bounds;
	/* In 1/256 pixel. */
	int32_t x, y;
	/* For its stamps: the image, or DMG_STYLED and its own index. */
	uint32_t ink;
	uint32_t generation;
};

/* The rest of a sprite, apart so that it stays out of the cache. */
struct dmg_sprite_details {
	int32_t z;
	/* Breaks ties in z. */
	uint32_t serial;
	uint32_t image, next_free;
	bool visible;
	/* An enum dmg_filter. */
	uint8_t filter;
};

/* Every sprite's stamps for a whole target, in stacking order within bands of rows. */
struct dmg_blit_list {
	DMG_ARRAY(struct dmg_blit_rect) stamps;
	/* Where each band ends in `stamps`. */
	DMG_ARRAY(uint32_t) band_ends;
	int32_t band_height;
	/* What the stamps were clipped to. Erasing them from a smaller target would overrun it. */
	pixman_box32_t bounds;
	uint64_t area;
	/* The frame whose buffer shows exactly these, or 0. */
	uint64_t frame;
	/* It does only while no one else has added damage. */
	uint64_t foreign_additions;
};

/* One for each of four buffers, and one being made. */
enum {
	DMG_BLIT_LISTS = 5
};

struct dmg_layer {
	struct dmg_accumulator *damage;
	/* How many of the accumulator's additions were for sprites. */
	uint64_t own_additions;

	pixman_color_t background_color;
	pixman_image_t *background;
	struct dmg_plane background_plane;

	DMG_ARRAY(struct dmg_layer_image) images;
	/* By image. */
	DMG_ARRAY(struct dmg_blit_source) inks;
	uint32_t free_image;
	uint32_t image_needs[DMG_NEED_COUNT];

	DMG_ARRAY(struct dmg_sprite) sprites;
	DMG_ARRAY(struct dmg_sprite_details) details;
	uint32_t free_sprite, sprite_count;
	uint32_t next_serial;
	/* The sum of the sprites' bounds. */
	uint64_t sprite_area;

	/* By sprite, and only once a pose has been set or a reader has come. */
	bool has_poses;
	DMG_ARRAY(struct dmg_pose) poses;
	DMG_ARRAY(struct dmg_quad) quads;
	uint32_t styled_count;

	/* What a reader has yet to be told: a bit for each sprite, a list of images, and a box. */
	bool has_reader;
	DMG_ARRAY(uint64_t) changed_quads;
	DMG_ARRAY(uint32_t) changed_images;
	pixman_box32_t background_change;

	/* Sprites from the bottom up. Only painting everything needs it. */
	DMG_ARRAY(uint32_t) order;
	bool order_is_current;
	uint64_t sortings;
	/* Only painting through a clip needs this, so it is let go while changes outnumber uses. */
	struct dmg_grid grid;
	bool grid_is_current;
	size_t grid_changes;

	DMG_ARRAY(struct dmg_sort_item) sorted;
	DMG_ARRAY(struct dmg_blit_rect) batch;
	struct dmg_blit_list stamp_lists[DMG_BLIT_LISTS];
	pixman_image_t *scratch;
	struct dmg_paint_stats stats;
};

static inline void dmg_set_bit(uint64_t *words, uint32_t bit) {
	words[bit / 64] |= UINT64_C(1) << bit % 64;
}

/* Gives every sprite a pose and a quad from now on. False if memory is short. */
bool dmg_layer_allow_poses(struct dmg_layer *layer);

/* Makes room for the poses and quads of this many sprites. */
bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count);

/* `box` is NULL for all of the image. */
void dmg_layer_note_image_change(
	struct dmg_layer *layer, uint32_t index, const pixman_box32_t *box);

/* dmg_layer_update() with arrays that have been read. */
enum dmg_status dmg_layer_apply(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays);

/* Adds damage on behalf of sprites. */
void dmg_layer_add_damage(struct dmg_layer *layer, const pixman_box32_t *boxes, size_t count);

/* Returns NULL for a stale handle. */
struct dmg_layer_image *dmg_layer_find_image(const struct dmg_layer *layer, dmg_image_id image);

/* Brings layer->order up to date. False if memory is short. */
bool dmg_layer_sort(struct dmg_layer *layer);

/* Brings layer->grid up to date. False if memory is short. */
bool dmg_layer_index(struct dmg_layer *layer);

/* Lists these sprites in layer->sorted, from the bottom up. Needs dmg_layer_index(). */
void dmg_layer_sort_slots(struct dmg_layer *layer, const uint32_t *slots, size_t count);

/* The same for the sprites in a box. */
void dmg_layer_search(struct dmg_layer *layer, pixman_box32_t box);

#endif

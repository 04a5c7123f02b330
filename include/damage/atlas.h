/**
 * @file
 * An atlas packs images into a few large a8r8g8b8 pages within a memory budget, for a renderer that
 * keeps a texture of each page. It needs no GL. It is an LRU cache: images are looked up by key,
 * fetched from a callback on a miss, and placed by shelf packing. Each has a gutter of one pixel
 * that repeats its edge, so filtering never reads a neighbour.
 */
#ifndef DAMAGE_ATLAS_H
#define DAMAGE_ATLAS_H

#include <damage/accumulator.h>

/**
 * @struct dmg_atlas
 * A cache of images, packed into pages.
 */
struct dmg_atlas;

/** A handle to a cached image. Never zero. It goes stale when the image is evicted or removed. */
typedef uint64_t dmg_atlas_slot_id;

/** An image's position in the atlas. */
struct dmg_atlas_slot {
	/** For dmg_atlas_hold(). */
	dmg_atlas_slot_id id;
	/** For dmg_atlas_page_at(). */
	uint32_t page;
	/** In the page, without the gutter. An empty image has an empty box and no page. */
	pixman_box32_t box;
};

/** Options of dmg_atlas_create(). */
struct dmg_atlas_options {
	/** sizeof(struct dmg_atlas_options). */
	size_t size;
	/**
	 * Returns the image for a key, in any format that dmg_image_blit() reads, or NULL, which gives
	 * DMG_ERROR_INVALID. The caller keeps ownership. The image must stay valid until the next
	 * fetch or until the atlas call returns. This must not be NULL, and must not use the atlas.
	 */
	pixman_image_t *(*source)(void *data, uint64_t key);
	/** Called for each evicted image. It may be NULL, and must not use the atlas. */
	void (*evicted)(void *data, uint64_t key);
	/** Passed to `source` and `evicted`. */
	void *data;
	/** The side of a page, capped at `max_side`; 2048 by default. Larger images get their own. */
	int32_t page_size;
	/** The longest side of any page, such as GL's limit. At most and by default DMG_MAX_SIDE. */
	int32_t max_side;
	/** Bytes of pages. The default is 64 MiB. One page is always allowed, whatever its size. */
	uint64_t budget;
	/** The maximum number of pages. Page numbers stay below it. The default is no limit. */
	uint32_t max_pages;
};

/** A page of an atlas. Later versions may add members. */
struct dmg_atlas_page {
	/** Owned by the atlas; read only. While no page has this number, every field is zero. */
	pixman_image_t *image;
	/** Changes whenever the number gets a new page, whose texture must then be recreated. */
	uint64_t generation;
	/** The pixels written since this was last cleared. Clear it after each upload. */
	struct dmg_accumulator *damage;
};

/** Statistics of an atlas since its creation. Later versions may add members. */
struct dmg_cache_stats {
	/** Images found by key or handle. */
	uint64_t hits;
	/** Images inserted. */
	uint64_t misses;
	/** Images evicted to free space. */
	uint64_t evictions;
	/** Images in the atlas now. */
	uint64_t images;
	/** Their pixels, without gutters. */
	uint64_t image_pixels;
	/** The pixels of all pages. */
	uint64_t page_pixels;
};

/** Creates an atlas with no pages. */
DMG_API enum dmg_status dmg_atlas_create(
	const struct dmg_atlas_options *options, struct dmg_atlas **out);

/** Frees the atlas and its pages. Takes NULL. */
DMG_API void dmg_atlas_destroy(struct dmg_atlas *atlas);

/**
 * Finds an image, or fetches and inserts it, and holds it in place until dmg_atlas_release().
 * DMG_ATLAS_FULL means that only held images are in the way: draw what is queued, release, and ask
 * again. DMG_ERROR_TEXTURE_LIMIT means that the image is larger than `max_side`. Images may have
 * been evicted even if the result is DMG_ATLAS_FULL or DMG_ERROR_NO_MEMORY.
 */
DMG_API enum dmg_status dmg_atlas_get(
	struct dmg_atlas *atlas, uint64_t key, struct dmg_atlas_slot *out);

/**
 * Gets and holds many images, tallest first, which packs them better. A missing one is fetched
 * twice. It stops at the first failure, and the images loaded until then stay held.
 */
DMG_API enum dmg_status dmg_atlas_load(struct dmg_atlas *atlas, const uint64_t *keys, size_t count);

/** dmg_atlas_get() by handle. Never fetches: DMG_ERROR_STALE_HANDLE if the image is gone. */
DMG_API enum dmg_status dmg_atlas_hold(
	struct dmg_atlas *atlas, dmg_atlas_slot_id id, struct dmg_atlas_slot *out);

/**
 * Releases all held images for eviction. Call it once the queued draws have been issued. It also
 * frees pages that hold no image and have not been used in the last 256 to 512 releases.
 */
DMG_API void dmg_atlas_release(struct dmg_atlas *atlas);

/**
 * Copies `box` of a changed image from the source again, or all of it for NULL. An image that is
 * not in the atlas is ignored, and one whose size has changed is passed to dmg_atlas_remove().
 */
DMG_API enum dmg_status dmg_atlas_refresh(
	struct dmg_atlas *atlas, uint64_t key, const pixman_box32_t *box);

/** Removes an image, if it is in the atlas. DMG_ERROR_IN_USE while it is held. */
DMG_API enum dmg_status dmg_atlas_remove(struct dmg_atlas *atlas, uint64_t key);

/** Returns a page, valid until the atlas changes, or NULL past the last number in use. */
DMG_API const struct dmg_atlas_page *dmg_atlas_page_at(
	const struct dmg_atlas *atlas, uint32_t number);

/** Returns statistics that the atlas owns and keeps up to date. */
DMG_API const struct dmg_cache_stats *dmg_atlas_stats(const struct dmg_atlas *atlas);

#endif

/**
 * @file
 * An atlas packs images into a few large a8r8g8b8 pages within a memory budget, for a renderer that
 * keeps a texture of each page. It needs no GL. Images are known by key and fetched from a source
 * when needed, and the least recently used one makes room. Each is ringed by a gutter of one pixel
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

/** One stay of an image in an atlas. Zero is never one, and it goes stale when the image leaves. */
typedef uint64_t dmg_atlas_slot_id;

/** Where an image lies. */
struct dmg_atlas_slot {
	/** For dmg_atlas_hold(). */
	dmg_atlas_slot_id id;
	/** For dmg_atlas_page_at(). */
	uint32_t page;
	/** In the page, without the gutter. An image without pixels has an empty box and no page. */
	pixman_box32_t box;
};

/** Options of dmg_atlas_create(). */
struct dmg_atlas_options {
	/** sizeof(struct dmg_atlas_options). */
	size_t size;
	/**
	 * Returns the image for a key, in any format that dmg_image_blit() reads, or NULL, which gives
	 * DMG_ERROR_INVALID. The image stays the caller's, and must last until the next fetch or until
	 * the atlas's call returns. This must not be NULL, and must not use the atlas.
	 */
	pixman_image_t *(*source)(void *data, uint64_t key);
	/** Told of each image evicted to make room. It may be NULL, and must not use the atlas. */
	void (*evicted)(void *data, uint64_t key);
	/** Passed to `source` and `evicted`. */
	void *data;
	/** The side of a page, cut to `max_side`. The default is 2048. Larger images get their own. */
	int32_t page_size;
	/** The longest side of any page, such as GL's limit. At most and by default DMG_MAX_SIDE. */
	int32_t max_side;
	/** Bytes of pages. The default is 64 MiB. One page is always allowed, whatever its size. */
	uint64_t budget;
	/** The most pages, so that page numbers stay below it. The default is no limit. */
	uint32_t max_pages;
};

/** A page of an atlas. It may grow. */
struct dmg_atlas_page {
	/** The atlas's, to be read only. While no page has this number, every field is zero. */
	pixman_image_t *image;
	/** Changes whenever the number gets a new page, whose texture must then be made anew. */
	uint64_t generation;
	/** The pixels written since the caller last cleared this, as it should after an upload. */
	struct dmg_accumulator *damage;
};

/** Figures of an atlas since it was made. It may grow. */
struct dmg_cache_stats {
	/** Images found by key or handle. */
	uint64_t hits;
	/** Images inserted. */
	uint64_t misses;
	/** Images evicted to make room. */
	uint64_t evictions;
	/** Images in the atlas now. */
	uint64_t images;
	/** Their pixels, without gutters. */
	uint64_t image_pixels;
	/** The pixels of all pages. */
	uint64_t page_pixels;
};

/** Makes an atlas with no pages. */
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
 * twice. It stops at the first failure, and what it has got by then stays held.
 */
DMG_API enum dmg_status dmg_atlas_load(struct dmg_atlas *atlas, const uint64_t *keys, size_t count);

/** dmg_atlas_get() by handle, which never fetches: DMG_ERROR_STALE_HANDLE if the image has left. */
DMG_API enum dmg_status dmg_atlas_hold(
	struct dmg_atlas *atlas, dmg_atlas_slot_id id, struct dmg_atlas_slot *out);

/** Says that the queued draws have been issued, so that any image may be evicted again. */
DMG_API void dmg_atlas_release(struct dmg_atlas *atlas);

/**
 * Copies `box` of a changed image from the source again, or all of it for NULL. An image that is
 * not in the atlas needs nothing, and one whose size has changed goes to dmg_atlas_remove().
 */
DMG_API enum dmg_status dmg_atlas_refresh(
	struct dmg_atlas *atlas, uint64_t key, const pixman_box32_t *box);

/** Gives an image's space back, if it has any. DMG_ERROR_IN_USE while it is held. */
DMG_API enum dmg_status dmg_atlas_remove(struct dmg_atlas *atlas, uint64_t key);

/** Returns a page, which lasts until the atlas changes, or NULL past the last number in use. */
DMG_API const struct dmg_atlas_page *dmg_atlas_page_at(
	const struct dmg_atlas *atlas, uint32_t number);

/** Returns figures that belong to the atlas and change with it. */
DMG_API const struct dmg_cache_stats *dmg_atlas_stats(const struct dmg_atlas *atlas);

#endif

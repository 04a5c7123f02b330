/**
 * @file
 * An accumulator gathers the damage of one surface or output, clipped to its size. It is exact
 * while the damage is simple and rounds outward to small tiles when it is not. Adding cannot fail,
 * and its cost does not depend on what is already held. Short of memory, damage grows to its
 * bounding box.
 */
#ifndef DAMAGE_ACCUMULATOR_H
#define DAMAGE_ACCUMULATOR_H

#include <damage/region.h>

/**
 * @struct dmg_accumulator
 * The damage of one surface or output.
 */
struct dmg_accumulator;

/** Options of dmg_accumulator_create(). */
struct dmg_accumulator_options {
	/** sizeof(struct dmg_accumulator_options). */
	size_t size;
	/**
	 * Damage stays exact for as long as this many disjoint boxes can describe it, counted as pixman
	 * counts them. The default is 256.
	 */
	uint32_t exact_boxes;
	/**
	 * The side of a tile: a power of two up to 1024. The default is 4. It doubles until the tiles
	 * of the whole area fit in 256 KB.
	 */
	uint32_t tile_size;
};

/** What a consumer of boxes can take. */
struct dmg_budget {
	/** The most boxes in the cover. Zero means 32. */
	uint32_t max_boxes;
	/** What one more box costs, in pixels. Zero asks for the least area, which takes longer. */
	uint32_t box_cost;
};

/** Disjoint boxes that hold all of some damage, within a budget. */
struct dmg_cover {
	/** Lent by the object that made the cover. */
	struct dmg_boxes boxes;
	/** Pixels in the boxes. */
	uint64_t area;
	/** Of those, the ones that the accumulator does not hold. */
	uint64_t waste;
};

/** Makes an empty accumulator. A side may be zero, and `options` may be NULL. */
DMG_API enum dmg_status dmg_accumulator_create(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out);

/** Frees the accumulator. Takes NULL. */
DMG_API void dmg_accumulator_destroy(struct dmg_accumulator *accumulator);

/** Changes the size. What is held stays, clipped; the new area is not damaged. */
DMG_API enum dmg_status dmg_accumulator_resize(
	struct dmg_accumulator *accumulator, int32_t width, int32_t height);

/** Empties the accumulator and keeps its memory for the next frame. */
DMG_API void dmg_accumulator_clear(struct dmg_accumulator *accumulator);

/** Adds a rectangle. Any values are safe, and a size of zero or less adds nothing. */
DMG_API void dmg_accumulator_add_rect(
	struct dmg_accumulator *accumulator, int32_t x, int32_t y, int32_t width, int32_t height);

/** Adds a box. Any values are safe. */
DMG_API void dmg_accumulator_add_box(struct dmg_accumulator *accumulator, pixman_box32_t box);

/** Adds boxes, which may overlap or be empty. Faster than adding them one by one. */
DMG_API void dmg_accumulator_add_boxes(struct dmg_accumulator *accumulator, struct dmg_boxes boxes);

/** Adds a region moved by dx, dy. A region that pixman left broken damages everything. */
DMG_API void dmg_accumulator_add_region(
	struct dmg_accumulator *accumulator, const pixman_region32_t *region, int32_t dx, int32_t dy);

/** Adds what `other` holds, moved by dx, dy. The two may differ in size or be the same object. */
DMG_API void dmg_accumulator_add_accumulator(
	struct dmg_accumulator *accumulator, struct dmg_accumulator *other, int32_t dx, int32_t dy);

/** Damages the whole area. */
DMG_API void dmg_accumulator_add_all(struct dmg_accumulator *accumulator);

/** Whether nothing is held. */
DMG_API bool dmg_accumulator_is_empty(const struct dmg_accumulator *accumulator);

/**
 * Whether the accumulator has settled on the whole area, so that adds do nothing and the caller
 * can stop working out damage. Tiled damage settles there once seven eighths are damaged.
 */
DMG_API bool dmg_accumulator_is_full(const struct dmg_accumulator *accumulator);

/** Whether dmg_accumulator_boxes() holds exactly what was added, with no rounding. */
DMG_API bool dmg_accumulator_is_exact(struct dmg_accumulator *accumulator);

/**
 * Returns the damage as disjoint boxes, valid until the accumulator changes. For a pixman region,
 * pass them to dmg_region_set_boxes().
 */
DMG_API struct dmg_boxes dmg_accumulator_boxes(struct dmg_accumulator *accumulator);

/**
 * Returns a cover of the damage that seeks the least area + boxes * box_cost. Its boxes are valid
 * until the accumulator changes or is covered again. Keep them as a list: a pixman region would
 * cut them into bands and break the count. Short of memory, the cover is the bounding box.
 */
DMG_API struct dmg_cover dmg_accumulator_cover(
	struct dmg_accumulator *accumulator, struct dmg_budget budget);

#endif

/**
 * @file
 * An accumulator gathers the damage of one surface or output, clipped to its size. It is exact
 * while the damage is simple and rounds outward to small tiles when it is not. Adding cannot fail,
 * and its cost does not depend on the damage so far. If memory runs out, damage grows to its
 * bounding box.
 */
#ifndef DAMAGE_ACCUMULATOR_H
#define DAMAGE_ACCUMULATOR_H

#include <damage/mapping.h>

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
	/**
	 * For panels that are written in blocks: every box that is read, or is part of a cover, starts
	 * and ends on a multiple of this, or ends at the right edge. It may be any number, and
	 * DMG_MAX_SIDE gives whole rows. The default is 1. What is added first grows to whole blocks,
	 * which counts neither as rounding nor as waste.
	 * @since 0.2
	 */
	size_t align_x;
	/** The same for the top and bottom of each box. @since 0.2 */
	size_t align_y;
};

/** The rectangle cap of a consumer of boxes, and what each one costs it. */
struct dmg_budget {
	/** The most boxes in the cover. Zero means 32. */
	uint32_t max_boxes;
	/** What one more box costs, in pixels. Zero asks for the least area, which takes longer. */
	uint32_t box_cost;
};

/**
 * @def DMG_BUDGET
 * A struct dmg_budget as an expression, in C and C++. Later versions may tune the named ones below.
 * In strict C, none of these macros is a constant initializer for a static variable.
 * @since 0.2
 */
#ifdef __cplusplus
#define DMG_BUDGET(max_boxes, box_cost) \
	(dmg_budget{static_cast<uint32_t>(max_boxes), static_cast<uint32_t>(box_cost)})
#else
#define DMG_BUDGET(max_boxes, box_cost) ((struct dmg_budget){(max_boxes), (box_cost)})
#endif

/** For damage sent to a compositor, whose work grows with the square of the boxes. @since 0.2 */
#define DMG_COMPOSITOR_BUDGET DMG_BUDGET(32, 8000)

/** For a GL repaint in which each box costs a scissor and a pass over the scene. @since 0.2 */
#define DMG_GL_REPAINT_BUDGET DMG_BUDGET(32, 4000)

/** For a GL repaint in which each box draws only the triangles that touch it. @since 0.2 */
#define DMG_GL_MESH_BUDGET DMG_BUDGET(64, 250)

/** Disjoint boxes that hold all of some damage, within a budget. */
struct dmg_cover {
	/** Borrowed from the object that made the cover. */
	struct dmg_boxes boxes;
	/** Pixels in the boxes. */
	uint64_t area;
	/** Of those, the ones that the accumulator does not hold. */
	uint64_t waste;
};

/** Creates an empty accumulator. A side may be zero, and `options` may be NULL. */
DMG_API enum dmg_status dmg_accumulator_create(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out);

/** Frees the accumulator. Takes NULL. */
DMG_API void dmg_accumulator_destroy(struct dmg_accumulator *accumulator);

/**
 * Changes the size. Existing damage stays, clipped. The new area is not damaged, except to complete
 * an aligned block that the old edge cut short.
 */
DMG_API enum dmg_status dmg_accumulator_resize(
	struct dmg_accumulator *accumulator, int32_t width, int32_t height);

/**
 * Empties the accumulator and keeps its memory for the next frame. Memory that the last 512 frames
 * did not need is given back.
 */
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

/**
 * Adds a surface's damage to an output's. Each box is mapped from the buffer space of `from` to its
 * surface space, moved by dx, dy, and mapped to the buffer space of `to`, rounding outward. Either
 * mapping may be NULL, which leaves out its step. If `from` has a filter and `to` scales, the boxes
 * first grow by a pixel, which that filter samples. An invalid mapping damages everything.
 * @since 0.2
 */
DMG_API void dmg_accumulator_add_mapped(struct dmg_accumulator *accumulator, struct dmg_boxes boxes,
	const struct dmg_mapping *from, int32_t dx, int32_t dy, const struct dmg_mapping *to);

/** Damages the whole area. */
DMG_API void dmg_accumulator_add_all(struct dmg_accumulator *accumulator);

/** Whether there is no damage. */
DMG_API bool dmg_accumulator_is_empty(const struct dmg_accumulator *accumulator);

/**
 * Whether the accumulator holds the whole area, so that adds do nothing and the caller can stop
 * computing damage. Tiles are rounded up to the whole area once seven eighths are damaged.
 */
DMG_API bool dmg_accumulator_is_full(const struct dmg_accumulator *accumulator);

/** Whether dmg_accumulator_boxes() holds exactly what was added, rounded only to be aligned. */
DMG_API bool dmg_accumulator_is_exact(struct dmg_accumulator *accumulator);

/**
 * Returns the damage as disjoint boxes, valid until the accumulator changes. For a pixman region,
 * pass them to dmg_region_set_boxes().
 */
DMG_API struct dmg_boxes dmg_accumulator_boxes(struct dmg_accumulator *accumulator);

/**
 * Returns a cover of the damage that seeks the least area + boxes * box_cost. Its boxes are valid
 * until the accumulator changes or is covered again. Keep them as a list: a pixman region would
 * cut them into bands and break the count. If memory runs out, the cover is the bounding box.
 */
DMG_API struct dmg_cover dmg_accumulator_cover(
	struct dmg_accumulator *accumulator, struct dmg_budget budget);

#endif

/**
 * @file
 * Box and region arithmetic that is safe for any int32 input. Coordinates that would overflow
 * saturate, and a box with x2 <= x1 or y2 <= y1 is empty.
 *
 * Every region argument must be initialised, and `out` may be one of the inputs. A function that
 * returns DMG_ERROR_NO_MEMORY leaves in `out` one box that holds the true result, so damage is
 * never lost. An input that pixman left broken after a failed allocation counts as everything.
 *
 * Results are exact, and pixman cuts a region at every top and bottom edge, so n boxes can become
 * n * n. To bound the cost of a client's boxes, use an accumulator.
 */
#ifndef DAMAGE_REGION_H
#define DAMAGE_REGION_H

#include <damage/base.h>
#include <pixman.h>

/** A borrowed list of boxes in unspecified order, disjoint unless a function allows overlap. */
struct dmg_boxes {
	/** May be NULL if there are none. */
	const pixman_box32_t *items;
	/** The number of boxes. */
	size_t count;
};

/** Pixels to take from an earlier frame. */
struct dmg_copy {
	/** Where they go. */
	struct dmg_boxes boxes;
	/** How far they move to the right: the pixel at (x, y) comes from (x - dx, y - dy). */
	int32_t dx;
	/** How far they move down. */
	int32_t dy;
};

/** A way to update a picture that draws less: do the copies in order, then draw. */
struct dmg_copy_plan {
	/** The copies, in order. */
	const struct dmg_copy *copies;
	/** How many there are. */
	size_t copy_count;
	/** What is left to draw after them. */
	struct dmg_boxes draw;
};

/** Builds a box from a corner and a size. A size of zero or less gives the box of all zeroes. */
DMG_API pixman_box32_t dmg_box_from_rect(int32_t x, int32_t y, int32_t width, int32_t height);

/**
 * Returns whether two boxes share a pixel. `out`, which may be NULL, gets what they share, or else
 * the box of all zeroes.
 * @since 0.2
 */
DMG_API bool dmg_box_intersection(pixman_box32_t *out, pixman_box32_t a, pixman_box32_t b);

/** Returns the number of pixels in the boxes. */
DMG_API uint64_t dmg_boxes_area(struct dmg_boxes boxes);

/** Returns the boxes of a region. They are valid until the region changes. */
DMG_API struct dmg_boxes dmg_boxes_from_region(const pixman_region32_t *region);

/** Replaces `out` with the boxes, which may overlap, be empty or belong to `out`. */
DMG_API enum dmg_status dmg_region_set_boxes(pixman_region32_t *out, struct dmg_boxes boxes);

/** out = region + box. To add more than a few dozen boxes, use an accumulator. */
DMG_API enum dmg_status dmg_region_union_box(
	pixman_region32_t *out, const pixman_region32_t *region, pixman_box32_t box);

/** out = the part of `region` inside `box`. */
DMG_API enum dmg_status dmg_region_intersect_box(
	pixman_region32_t *out, const pixman_region32_t *region, pixman_box32_t box);

/** out = a + b. */
DMG_API enum dmg_status dmg_region_union(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

/** out = what is in both a and b. */
DMG_API enum dmg_status dmg_region_intersect(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

/** out = a - b. If b is broken, nothing is subtracted. */
DMG_API enum dmg_status dmg_region_subtract(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

/** Translates a region, clipping it to the range of int32. */
DMG_API enum dmg_status dmg_region_translate(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy);

/**
 * Grows a region by dx to the left and right and by dy up and down. An empty region stays empty.
 * Negative amounts give DMG_ERROR_INVALID. It costs about 2 * log2(dy) unions.
 */
DMG_API enum dmg_status dmg_region_grow(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy);

#endif

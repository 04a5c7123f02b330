/**
 * @file
 * Box and region arithmetic that is safe for any int32 input. Coordinates that would overflow stop
 * at the ends of int32, and a box with x2 <= x1 or y2 <= y1 is empty.
 *
 * Every region argument must be initialised, and `out` may be one of the inputs. A function that
 * returns DMG_ERROR_NO_MEMORY leaves in `out` one box that holds the true result, so damage is
 * never lost. An input that pixman left broken after a failed allocation counts as everything.
 */
#ifndef DAMAGE_REGION_H
#define DAMAGE_REGION_H

#include <damage/base.h>
#include <pixman.h>

/** A borrowed list of boxes in no promised order, disjoint unless a function allows more. */
struct dmg_boxes {
	/** May be NULL if there are none. */
	const pixman_box32_t *items;
	/** How many there are. */
	size_t count;
};

/** Makes a box from a corner and a size. A size of zero or less gives the box of all zeroes. */
DMG_API pixman_box32_t dmg_box_from_rect(int32_t x, int32_t y, int32_t width, int32_t height);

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

/** out = a - b. If b is broken, nothing is taken away. */
DMG_API enum dmg_status dmg_region_subtract(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

/** Moves a region. What leaves the range of int32 is cut off. */
DMG_API enum dmg_status dmg_region_translate(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy);

/**
 * Grows a region by dx to the left and right and by dy up and down. An empty region stays empty.
 * Negative amounts give DMG_ERROR_INVALID.
 */
DMG_API enum dmg_status dmg_region_grow(
	pixman_region32_t *out, const pixman_region32_t *region, int32_t dx, int32_t dy);

#endif

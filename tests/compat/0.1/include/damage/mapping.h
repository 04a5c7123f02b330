/**
 * @file
 * Carries boxes and regions between coordinate spaces, in exact integer arithmetic.
 */
#ifndef DAMAGE_MAPPING_H
#define DAMAGE_MAPPING_H

#include <damage/region.h>

/** How a buffer is turned. The values and their meaning are those of wl_output_transform. */
enum dmg_transform {
	/** Not turned. */
	DMG_TRANSFORM_NORMAL = 0,
	/** A quarter turn counter-clockwise. */
	DMG_TRANSFORM_90 = 1,
	/** Half a turn. */
	DMG_TRANSFORM_180 = 2,
	/** Three quarters of a turn counter-clockwise. */
	DMG_TRANSFORM_270 = 3,
	/** Left and right swapped. */
	DMG_TRANSFORM_FLIPPED = 4,
	/** Flipped, then a quarter turn counter-clockwise. */
	DMG_TRANSFORM_FLIPPED_90 = 5,
	/** Flipped, then half a turn. */
	DMG_TRANSFORM_FLIPPED_180 = 6,
	/** Flipped, then three quarters of a turn counter-clockwise. */
	DMG_TRANSFORM_FLIPPED_270 = 7,
};

/** What happens to a pixel that is partly inside a result. */
enum dmg_rounding {
	/** It is included: for damage. */
	DMG_ROUND_OUTWARD = 0,
	/** It is left out: for opaque areas. */
	DMG_ROUND_INWARD = 1,
	/** Each edge goes to the nearest pixel edge, halves up, so neighbours stay neighbours. */
	DMG_ROUND_NEAREST = 2,
};

/** How a buffer is sampled when it is scaled. */
enum dmg_filter {
	/** Takes the one buffer pixel under each pixel's centre. */
	DMG_FILTER_NEAREST = 0,
	/** Reaches half a buffer pixel further, on each axis that is scaled or cropped mid-pixel. */
	DMG_FILTER_BILINEAR = 1,
};

/** A positive scale, such as {150, 120} for 1.25. {0, 0} means 1. */
struct dmg_ratio {
	/** What a length is multiplied by. */
	int32_t numerator;
	/** What it is divided by. */
	int32_t denominator;
};

/** A rectangle in 1/256 of a pixel, the unit of wl_fixed_t. */
struct dmg_fixed_rect {
	/** The left edge. */
	int32_t x;
	/** The top edge. */
	int32_t y;
	/** From the left edge to the right. */
	int32_t width;
	/** From the top edge to the bottom. */
	int32_t height;
};

/**
 * The way from buffer space to surface space: transform, then crop, then scale, then offset. For
 * an output, read "output space" for buffer space and "layout space" for surface space; an output
 * at scale 1.25 has the ratios {120, 150}.
 */
struct dmg_mapping {
	/** sizeof(struct dmg_mapping). */
	size_t size;
	/** In buffer space, up to DMG_MAX_SIDE. */
	int32_t buffer_width;
	/** In buffer space, up to DMG_MAX_SIDE. */
	int32_t buffer_height;
	/** How the buffer is turned. */
	enum dmg_transform transform;
	/** The part of the transformed buffer that is shown. It must lie inside; zeroes mean all. */
	struct dmg_fixed_rect crop;
	/** Surface pixels for each buffer pixel, along the surface's x axis. */
	struct dmg_ratio scale_x;
	/** The same along its y axis. */
	struct dmg_ratio scale_y;
	/** Where the crop's left edge lands, in surface space. */
	int32_t x;
	/** Where its top edge lands. */
	int32_t y;
	/** How the buffer is sampled, which decides how far a changed pixel reaches. */
	enum dmg_filter filter;
};

/**
 * Scales a length and rounds halves away from zero, as Wayland does for a buffer's size under
 * fractional scale. Stops at the ends of int32. A ratio that is not positive counts as 1.
 */
DMG_API int32_t dmg_ratio_scale(struct dmg_ratio ratio, int32_t length);

/**
 * Scales a region about the origin. Rounding inward leaves no seams between the region's boxes.
 * Short of memory, `out` becomes a box that holds the result or, rounding inward, empty.
 * A broken region counts as everything or, rounding inward, as nothing.
 */
DMG_API enum dmg_status dmg_region_scale(pixman_region32_t *out, const pixman_region32_t *region,
	struct dmg_ratio scale, enum dmg_rounding rounding);

/**
 * Maps a region from buffer space to surface space, clipped to what is shown. Outward, the result
 * holds every pixel that samples the region; inward, only pixels that sample nothing else.
 * DMG_ROUND_NEAREST ignores the filter. Short of memory it behaves as dmg_region_scale().
 */
DMG_API enum dmg_status dmg_region_to_surface(pixman_region32_t *out,
	const pixman_region32_t *region, const struct dmg_mapping *mapping, enum dmg_rounding rounding);

/**
 * Maps a region from surface space to buffer space, clipped to the buffer. Outward, the result
 * holds every buffer pixel that the region samples; inward, only those that nothing else samples.
 */
DMG_API enum dmg_status dmg_region_to_buffer(pixman_region32_t *out,
	const pixman_region32_t *region, const struct dmg_mapping *mapping, enum dmg_rounding rounding);

/** dmg_region_to_surface() for one box, without allocating. An empty result is all zeroes. */
DMG_API enum dmg_status dmg_box_to_surface(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding);

/** dmg_region_to_buffer() for one box, without allocating. An empty result is all zeroes. */
DMG_API enum dmg_status dmg_box_to_buffer(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding);

#endif

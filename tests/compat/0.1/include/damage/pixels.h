/**
 * @file
 * Copies, fills and blends through a list of disjoint boxes: a repaint, a cover, or a region by way
 * of dmg_boxes_from_region(). The boxes are in the target's space and may reach outside either
 * image. No byte outside them is written, and results equal pixman's in every defined channel.
 *
 * Images stay the caller's. Only their data, format, size and stride are read: a clip, transform,
 * filter or repeat is neither honoured nor changed. The stride may be negative.
 *
 * A NULL image, or one whose rows overlap each other, gives DMG_ERROR_INVALID. One without pixels
 * in memory, in YV12, or in a format that pixman cannot use for the work gives DMG_ERROR_FORMAT,
 * and one with a side over DMG_MAX_SIDE gives DMG_ERROR_TOO_LARGE.
 *
 * Nothing is allocated for work within one channel order of 8-bit channels in 32 bits, nor for a
 * blit between equal formats of whole bytes. Other work, and overlap through boxes that are not in
 * a region's order or between unequal strides, allocates and can give DMG_ERROR_NO_MEMORY,
 * after which the boxes may be partly painted.
 */
#ifndef DAMAGE_PIXELS_H
#define DAMAGE_PIXELS_H

#include <damage/accumulator.h>

/** The instruction set of the loops over pixels and boxes. All give the same pixels. */
enum dmg_kernels {
	/** The set named by the environment variable DMG_KERNELS, or else the fastest. */
	DMG_KERNELS_AUTO = 0,
	/** Plain C, on any processor. */
	DMG_KERNELS_C = 1,
	/** On x86 only. */
	DMG_KERNELS_SSE2 = 2,
	/** On x86 with AVX2 only. */
	DMG_KERNELS_AVX2 = 3,
	/** On 64-bit Arm only. */
	DMG_KERNELS_NEON = 4,
};

/**
 * Copies `part` of the source, or all of it if that is NULL, so that the part's top left corner
 * lands at (x, y), converting the format if need be. Source and target may share pixels: the result
 * is as if through a temporary image.
 */
DMG_API enum dmg_status dmg_image_blit(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const pixman_box32_t *part, int32_t x, int32_t y);

/** As dmg_image_blit(), but blends the premultiplied source, times `opacity` / 255, over. */
DMG_API enum dmg_status dmg_image_blend(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const pixman_box32_t *part, int32_t x, int32_t y, uint8_t opacity);

/** Replaces the pixels with a premultiplied colour. */
DMG_API enum dmg_status dmg_image_fill(
	pixman_image_t *target, struct dmg_boxes clip, pixman_color_t color);

/** Blends a premultiplied colour over the pixels. */
DMG_API enum dmg_status dmg_image_blend_color(
	pixman_image_t *target, struct dmg_boxes clip, pixman_color_t color);

/**
 * Adds to `changes` the pixels inside `declared` that differ between two images of one size and
 * format, in any defined channel. Pixels are really compared, not hashed. Each declared box, once
 * clipped to the images, is cut from its top left corner into cells of at most 16x16. No more is
 * added for a cell than the bounding box of its changed pixels, though the accumulator may round.
 *
 * No byte outside `declared` is read, and only the accumulator allocates. The declared boxes may
 * overlap, but must not be those of `changes`. Unequal sizes or a NULL accumulator give
 * DMG_ERROR_INVALID. Unequal formats, YUY2 and pixels under a byte give DMG_ERROR_FORMAT.
 */
DMG_API enum dmg_status dmg_image_compare(pixman_image_t *before, pixman_image_t *after,
	struct dmg_boxes declared, struct dmg_accumulator *changes);

/**
 * dmg_image_compare() that in the same pass makes `shadow` equal `image` inside `declared`, in
 * every defined channel. It writes only pixels that it adds. The two images must share no pixels.
 */
DMG_API enum dmg_status dmg_image_refine(pixman_image_t *shadow, pixman_image_t *image,
	struct dmg_boxes declared, struct dmg_accumulator *changes);

/**
 * Forces a set of kernels for the process, from any thread. DMG_ERROR_UNSUPPORTED if the processor
 * lacks it.
 */
DMG_API enum dmg_status dmg_kernels_select(enum dmg_kernels kernels);

/** Returns the set in use, never DMG_KERNELS_AUTO. */
DMG_API enum dmg_kernels dmg_kernels_current(void);

/** Returns the static name that DMG_KERNELS takes, such as "avx2", or NULL for an unknown value. */
DMG_API const char *dmg_kernels_name(enum dmg_kernels kernels);

#endif

/**
 * @file
 * A move detector finds pixels that only moved between two frames, as in a scroll or a dragged
 * window, so that a remote viewer can be sent a copy in their place.
 * @since 0.2
 */
#ifndef DAMAGE_MOVES_H
#define DAMAGE_MOVES_H

#include <damage/pixels.h>

/**
 * @struct dmg_move_detector
 * The working memory for one stream of frames, and where it has lately found nothing.
 * @since 0.2
 */
struct dmg_move_detector;

/** Creates a detector. It takes its size and format from each frame. @since 0.2 */
DMG_API enum dmg_status dmg_move_detector_create(struct dmg_move_detector **out);

/** Frees the detector. Takes NULL. @since 0.2 */
DMG_API void dmg_move_detector_destroy(struct dmg_move_detector *detector);

/**
 * As dmg_image_refine(), with the same formats and errors, but gives the changes as a plan that
 * makes the old `shadow` into the new one. `shadow` holds the whole previous frame and `image` the
 * whole new one, since either may be read outside `declared`, and `shadow` written there.
 *
 * Each copy has one box, and there are at most 32. No copy writes what a later one reads or writes,
 * so they can be done in order in one buffer, as VNC's CopyRect is. Every copied pixel is compared
 * with `image`, and is also in `draw` if it differs, like a cursor over a scroll.
 *
 * The search is bounded and may miss a move, which is then drawn. So is everything if memory runs
 * out. The plan is valid until the next call, and its boxes cannot be `declared` in that.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_move_detector_refine(struct dmg_move_detector *detector,
	pixman_image_t *shadow, pixman_image_t *image, struct dmg_boxes declared,
	struct dmg_copy_plan *out);

#endif

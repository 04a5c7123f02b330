/*
 * Group opacity and rounded corners are one effect, a mask. The painter saves the backdrop, draws
 * the node and its descendants as usual, and mixes the two. For source-over that equals drawing
 * them apart and blending the result, but needs no second target, and a blur inside still works.
 *
 * A mask is a leaf outside the tree and the grid. Its parent is its owner, whose range of z values
 * it shares, and it lives as long as that does. Where it lets the backdrop through, which is
 * everywhere if it is faded and otherwise in its corners, a leaf under it hides only others that
 * are under it too.
 */
#ifndef DMG_SCENE_MASK_H
#define DMG_SCENE_MASK_H

#include "scene/view.h"

static inline bool dmg_mask_is_faded(const struct dmg_node *mask) {
	return mask->opacity != UINT8_MAX;
}

/* Writes the squares that hold its rounded corners, cut to its footprint, and counts them. */
size_t dmg_mask_corners(
	const struct dmg_view *view, const struct dmg_node *mask, pixman_box32_t out[4]);

/*
 * Makes the opaque pieces of the occlusion stack from `first` on masked, wherever the mask lets the
 * backdrop through. Their order stays. False if out of memory.
 */
bool dmg_mask_pieces(struct dmg_view *view, const struct dmg_node *mask, size_t first);

#endif

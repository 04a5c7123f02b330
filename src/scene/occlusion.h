/* Occlusion culling: finds the visible parts of a stack of boxes. */
#ifndef DMG_SCENE_OCCLUSION_H
#define DMG_SCENE_OCCLUSION_H

#include "base/box.h"

/* Part of a leaf, in output space. */
struct dmg_piece {
	pixman_box32_t box;
	uint32_t leaf;
	bool is_opaque;
};

struct dmg_piece_array {
	DMG_ARRAY_MEMBERS(struct dmg_piece);
};

/* Zero-initialize. */
struct dmg_occlusion {
	/*
	 * Filled by the caller, from the top down. A leaf's opaque pieces are disjoint, and may be
	 * followed by one translucent piece that contains them.
	 */
	struct dmg_piece_array stack;
	/* Steps left. Once they are spent, leaves stop occluding others, to bound the worst case. */
	int64_t budget;
	DMG_ARRAY(struct dmg_occlusion_task) tasks;
};

void dmg_occlusion_finish(struct dmg_occlusion *occlusion);

/*
 * Appends the visible parts of the stack inside `box` to `visible`, which may be NULL, and the
 * parts of `box` under no opaque piece to `uncovered`. False if out of memory.
 */
bool dmg_occlusion_cull_box(struct dmg_occlusion *occlusion, pixman_box32_t box,
	struct dmg_piece_array *visible, struct dmg_box_array *uncovered);

/* The same for many boxes, clipped to `bounds`. */
bool dmg_occlusion_cull_boxes(struct dmg_occlusion *occlusion, struct dmg_boxes boxes,
	pixman_box32_t bounds, struct dmg_piece_array *visible, struct dmg_box_array *uncovered);

#endif

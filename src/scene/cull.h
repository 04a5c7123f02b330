/* Occlusion: which of a stack of boxes show in each part of a box. */
#ifndef DMG_SCENE_CULL_H
#define DMG_SCENE_CULL_H

#include "base/box.h"

/* Part of a leaf, in output space. */
struct dmg_piece {
	pixman_box32_t box;
	uint32_t leaf;
	bool is_opaque;
};

struct dmg_piece_array {
	struct dmg_piece *items;
	size_t count, capacity;
};

/* Starts as zeroes. */
struct dmg_cull {
	/*
	 * The caller puts the stack here, from the top down. The pieces of a leaf are disjoint, except
	 * that one translucent piece may follow its opaque ones and hold them.
	 */
	struct dmg_piece_array stack;
	/* Once this much work is done, pieces stop hiding other leaves, which bounds the worst case. */
	int64_t work_left;
	DMG_ARRAY(struct dmg_cull_task) tasks;
};

void dmg_cull_finish(struct dmg_cull *cull);

/*
 * Appends to `shown`, unless that is NULL, the parts of the stack that show inside the box, and to
 * `uncovered` the parts of the box that nothing opaque hides. False if memory is short.
 */
bool dmg_cull_box(struct dmg_cull *cull, pixman_box32_t box, struct dmg_piece_array *shown,
	struct dmg_box_array *uncovered);

/* The same for the parts of many boxes that lie inside `bounds`. */
bool dmg_cull_boxes(struct dmg_cull *cull, struct dmg_boxes boxes, pixman_box32_t bounds,
	struct dmg_piece_array *shown, struct dmg_box_array *uncovered);

#endif

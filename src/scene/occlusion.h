/* Occlusion culling: finds the visible parts of a stack of boxes. */
#ifndef DMG_SCENE_OCCLUSION_H
#define DMG_SCENE_OCCLUSION_H

#include "scene/cost.h"

/* Part of a leaf, in output space. The pieces of one leaf are disjoint. */
struct dmg_piece {
	pixman_box32_t box;
	uint32_t leaf;
	bool is_opaque;
	/* An enum dmg_weight. */
	uint8_t weight;
	/* Whether it replaces pixels as an opaque piece does, but a mask lets what is beneath through.
	 */
	bool is_masked;
};

static inline bool dmg_piece_blends(const struct dmg_piece *piece) {
	return !piece->is_opaque && !piece->is_masked;
}

struct dmg_piece_array {
	DMG_ARRAY_MEMBERS(struct dmg_piece);
};

/* Consecutive pieces of the stack. */
struct dmg_stack_range {
	size_t first, end;
};

/* Zero-initialize. */
struct dmg_occlusion {
	/* Filled by the caller, from the top down. */
	struct dmg_piece_array stack;
	DMG_ARRAY(struct dmg_occlusion_task) tasks;
	/* How much more culling may cost than it saves, and a further allowance for large occluders. */
	int64_t budget, credit;
	/* How many more pieces culling may make, and how many it could at the start. */
	int64_t spare_pieces, max_pieces;
	/* Pieces tested since the start. */
	int64_t steps;
};

void dmg_occlusion_finish(struct dmg_occlusion *occlusion);
void dmg_occlusion_trim(struct dmg_occlusion *occlusion);

/* Sets the limits that the following calls share. Past them, hidden pieces count as visible. */
void dmg_occlusion_start(struct dmg_occlusion *occlusion, int64_t budget, int64_t max_pieces);

static inline struct dmg_stack_range dmg_occlusion_whole_stack(
	const struct dmg_occlusion *occlusion) {
	return (struct dmg_stack_range){0, occlusion->stack.count};
}

/*
 * Appends to the stack the pieces of `range` that may be visible in `box`, clipped to it, and makes
 * them the range. False if out of memory.
 */
bool dmg_occlusion_narrow(
	struct dmg_occlusion *occlusion, pixman_box32_t box, struct dmg_stack_range *range);

/*
 * Appends the visible parts of `range` inside `box` to `visible`, which may be NULL, and the parts
 * of `box` under no opaque piece to `uncovered`. False if out of memory.
 */
bool dmg_occlusion_cull_box(struct dmg_occlusion *occlusion, pixman_box32_t box,
	struct dmg_stack_range range, struct dmg_piece_array *visible, struct dmg_box_array *uncovered);

#endif

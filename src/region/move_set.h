/*
 * A small set of moves between two frames. Targets are disjoint, every move reads the earlier
 * frame, and a pixel in no target stays where it is. Sources and targets lie inside the frame.
 */
#ifndef DMG_REGION_MOVE_SET_H
#define DMG_REGION_MOVE_SET_H

#include "base/box.h"

enum {
	DMG_MAX_MOVES = 32
};

struct dmg_move {
	pixman_box32_t target;
	int32_t dx, dy;
};

struct dmg_move_set {
	size_t count;
	struct dmg_move items[DMG_MAX_MOVES];
};

/* Is told of each target that a set gives up, which must then be drawn. `draw` may be NULL. */
struct dmg_move_fallback {
	void (*draw)(void *data, pixman_box32_t box);
	void *data;
};

/* The part of the move's target that comes from this box. It may be inverted. */
static inline pixman_box32_t dmg_move_apply(struct dmg_move move, pixman_box32_t source) {
	return dmg_box_intersect(move.target, dmg_box_translate(source, move.dx, move.dy));
}

/* Whether one target holds all of the box. */
static inline bool dmg_move_set_covers(const struct dmg_move_set *set, pixman_box32_t box) {
	for (size_t i = 0; i < set->count; i++) {
		if (dmg_box_contains(set->items[i].target, box)) {
			return true;
		}
	}
	return false;
}

/* Adds a move over the others. One of no distance only removes. A full set gives up its least. */
void dmg_move_set_put(
	struct dmg_move_set *set, struct dmg_move move, struct dmg_move_fallback fallback);

/* Extends `later` back by the moves that came just before it. */
void dmg_move_set_combine(struct dmg_move_set *later, const struct dmg_move_set *earlier,
	struct dmg_move_fallback fallback);

/* Sorts the moves so that none writes what a later one reads, and cuts them to break cycles. */
void dmg_move_set_order(struct dmg_move_set *set, struct dmg_move_fallback fallback);

/* A plan whose copies are stored in `copies`, and borrow their boxes from the set. */
struct dmg_copy_plan dmg_move_set_plan(const struct dmg_move_set *set,
	struct dmg_copy copies[static DMG_MAX_MOVES], struct dmg_boxes draw);

#endif

/* Damage that is a few boxes in place, and takes an accumulator only when they are too few. */
#ifndef DMG_SURFACE_BOX_SET_H
#define DMG_SURFACE_BOX_SET_H

#include <damage/accumulator.h>

enum {
	DMG_SHORT_LIST = 8
};

/* All zeroes is an empty set with no area. */
struct dmg_box_set {
	int32_t width, height;
	uint32_t exact_boxes;
	uint8_t count;
	/* Whether the damage is in the accumulator and not in `items`. */
	bool has_spilled;
	/* Holds every box that was added. Meaningless while the set is empty. */
	pixman_box32_t extents;
	pixman_box32_t items[DMG_SHORT_LIST];
	/* Once made, it is kept for the next time. */
	struct dmg_accumulator *accumulator;
};

void dmg_box_set_finish(struct dmg_box_set *set);

/* Empties the set and gives it the size that it clips to. */
void dmg_box_set_reset(struct dmg_box_set *set, int32_t width, int32_t height);

/* Any box is safe. Short of memory, the set becomes its bounding box. */
void dmg_box_set_add(struct dmg_box_set *set, pixman_box32_t box);

/* For damage whose buffer is not known yet: the size grows to hold it, up to DMG_MAX_SIDE. */
void dmg_box_set_add_growing(struct dmg_box_set *set, pixman_box32_t box);

/* Empties a growing set. It keeps the room that it has just needed, and at least this size. */
void dmg_box_set_reset_growing(struct dmg_box_set *set, int32_t width, int32_t height);

/* Disjoint boxes, valid until the set changes. */
struct dmg_boxes dmg_box_set_boxes(struct dmg_box_set *set);

/* The same pixels in boxes that may overlap, which saves the time and memory to part them. */
struct dmg_boxes dmg_box_set_overlapping_boxes(struct dmg_box_set *set);

#endif

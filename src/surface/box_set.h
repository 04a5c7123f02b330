/* Damage stored as a few inline boxes. An accumulator is allocated only when they overflow. */
#ifndef DMG_SURFACE_BOX_SET_H
#define DMG_SURFACE_BOX_SET_H

#include <damage/accumulator.h>

enum {
	DMG_INLINE_BOXES = 8
};

/* The memory of a set, which can outlive it. */
struct dmg_box_spill {
	/* Allocated by the first spill, then reused. */
	struct dmg_accumulator *accumulator;
	uint32_t exact_boxes;
	bool was_used_since_trim;
};

/* All zeroes is an empty set with no area. */
struct dmg_box_set {
	int32_t width, height;
	uint8_t count;
	/* Whether the damage is in the accumulator. `items` then holds a batch that is yet to join it.
	 */
	bool has_spilled;
	/* If set, damage that does not fit in `items` becomes its bounding box. */
	bool is_inline_only;
	/* For a growing set: damage has reached past the size that it was then given. */
	bool has_overshot;
	/* Bounding box of all that was added, but for a batch. Undefined while the set is empty. */
	pixman_box32_t extents;
	pixman_box32_t items[DMG_INLINE_BOXES];
	struct dmg_box_spill spill;
};

void dmg_box_spill_finish(struct dmg_box_spill *spill);

/* These give back memory that was not used since the last call. */
void dmg_box_spill_trim(struct dmg_box_spill *spill);
void dmg_box_set_trim(struct dmg_box_set *set);

bool dmg_box_set_is_empty(const struct dmg_box_set *set);

/* Whether one box covers the whole size. */
bool dmg_box_set_is_full(const struct dmg_box_set *set);

/* Empties the set and sets the size that boxes are clipped to. */
void dmg_box_set_reset(struct dmg_box_set *set, int32_t width, int32_t height);

/* Accepts any box. Out of memory, the set becomes its bounding box. */
void dmg_box_set_add(struct dmg_box_set *set, pixman_box32_t box);

void dmg_box_set_add_boxes(struct dmg_box_set *set, struct dmg_boxes boxes);

/* Adds the damage of `from`, which must be reset before it is used again. */
void dmg_box_set_take(struct dmg_box_set *set, struct dmg_box_set *from);

/* For damage whose buffer is not known yet: the size grows to hold it, up to DMG_MAX_SIDE. */
void dmg_box_set_add_growing(
	struct dmg_box_set *set, int32_t x, int32_t y, int32_t width, int32_t height);

/* Empties a growing set. Its size still covers the old contents, and is at least the one given. */
void dmg_box_set_reset_growing(struct dmg_box_set *set, int32_t width, int32_t height);

/* Disjoint boxes, valid until the set changes. */
struct dmg_boxes dmg_box_set_boxes(struct dmg_box_set *set);

/* The same pixels in boxes that may overlap, which saves the time and memory of a sweep. */
struct dmg_boxes dmg_box_set_overlapping_boxes(struct dmg_box_set *set);

#endif

/* What the other modules may do with an accumulator, beyond the public interface. */
#ifndef DMG_ACCUMULATOR_ACCUMULATOR_H
#define DMG_ACCUMULATOR_ACCUMULATOR_H

#include <damage/accumulator.h>

#include "base/box.h"

/*
 * A caller's accumulator counts its clears as frames, and trims itself. Those made by the three
 * functions below do not: their owner calls dmg_accumulator_trim().
 */
enum dmg_status dmg_accumulator_create_owned(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out);

/*
 * For owners of which a client can make thousands. The list grows on demand and tiles are coarser.
 * They read out as at most 1,536 boxes, fewer in a small area, which then hold more than the tiles.
 * With up to 256 exact boxes it takes at most 64 KB, or 48 KB on 1920x1080.
 */
enum dmg_status dmg_accumulator_create_low_memory(
	int32_t width, int32_t height, uint32_t exact_boxes, struct dmg_accumulator **out);

/* An empty accumulator with the size and options of `model`, or NULL if out of memory. */
struct dmg_accumulator *dmg_accumulator_create_like(const struct dmg_accumulator *model);

/*
 * Frees what has not been needed since the last trim: see base/array.h. The damage stays, but
 * borrowed boxes become invalid. Accumulators that move damage between them are trimmed together.
 * Takes NULL.
 */
void dmg_accumulator_trim(struct dmg_accumulator *accumulator);

/* Makes the next trim of `to` keep the storage that `from` has needed since its last one. */
void dmg_accumulator_share_needs(struct dmg_accumulator *to, const struct dmg_accumulator *from);

pixman_box32_t dmg_accumulator_bounds(const struct dmg_accumulator *accumulator);

/* The largest aligned box in a box that is empty or inside the bounds. It may be inverted. */
pixman_box32_t dmg_accumulator_align_inward(
	const struct dmg_accumulator *accumulator, pixman_box32_t box);

/* Damages everything in place of damage that is not known, so the result is not exact. */
void dmg_accumulator_add_unknown(struct dmg_accumulator *accumulator);

/* Grows with every add, so an owner that counts its own can tell whether anyone else has added. */
uint64_t dmg_accumulator_add_count(const struct dmg_accumulator *accumulator);

/* As dmg_accumulator_boxes(), but the boxes may overlap, which saves the sweep. */
struct dmg_boxes dmg_accumulator_overlapping_boxes(struct dmg_accumulator *accumulator);

/* Replaces the damage of `to` and empties `from`. They must have the same size and options. */
void dmg_accumulator_move(struct dmg_accumulator *to, struct dmg_accumulator *from);

/* Switches to tiles at once if this many boxes are coming and could not stay exact. */
void dmg_accumulator_hint_count(struct dmg_accumulator *accumulator, size_t boxes);

/*
 * Removes the pixels of `holes`, or only some if the damage is rounded, a hole is not aligned or
 * memory runs out. The holes must lie inside the bounds, and be neither empty nor this
 * accumulator's own boxes.
 */
void dmg_accumulator_subtract(struct dmg_accumulator *accumulator, struct dmg_boxes holes);

/* A cheap measure of the damage. Overlaps may count twice. */
struct dmg_damage_estimate {
	uint64_t boxes, area;
	/* Before any rounding to tiles. */
	pixman_box32_t extents;
};

struct dmg_damage_estimate dmg_accumulator_estimate(const struct dmg_accumulator *accumulator);

#endif

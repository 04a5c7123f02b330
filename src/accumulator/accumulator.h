/* The inside of an accumulator, for the rooms that embed one. */
#ifndef DMG_REGION_ACCUMULATOR_H
#define DMG_REGION_ACCUMULATOR_H

#include <damage/accumulator.h>

#include "accumulator/cover/cover.h"
#include "accumulator/sweep.h"
#include "accumulator/tiles.h"

enum dmg_damage_form {
	/* Boxes as they were added. */
	DMG_FORM_LIST,
	DMG_FORM_TILES,
	/* The extents and nothing finer: everything is damaged, or memory ran short. */
	DMG_FORM_EXTENTS,
};

/* The damage itself, which can move between accumulators with the same size and options. */
struct dmg_held_damage {
	enum dmg_damage_form form;
	/* DMG_BOX_EMPTY when there is no damage. Not snapped to tiles. */
	pixman_box32_t extents;
	bool rounded;
	struct dmg_box_array list;
	bool list_is_disjoint;
	struct dmg_tiles tiles;
	/* What has been marked in the tiles, with overlaps counted again. */
	uint64_t marked_boxes, marked_pixels;
	/* Nearly everything cannot be damaged before `marked_pixels` gets here. */
	uint64_t next_count;
};

struct dmg_accumulator {
	pixman_box32_t bounds;
	size_t exact_boxes;
	int32_t tile_shift;
	/* For those of which a client can have thousands: the list grows by need, and tiles are fewer.
	 */
	bool low_memory;
	struct dmg_held_damage held;
	/* Grows with each add. A source that counts its own can tell whether it is the only one. */
	uint64_t additions;

	struct dmg_sweep sweep;
	/* The tiles as boxes, while `read_is_current`. */
	struct dmg_box_array read;
	bool read_is_current;
	struct dmg_cover_search search;
};

/* Reads and checks the options, and allocates nothing. */
enum dmg_status dmg_accumulator_init(struct dmg_accumulator *accumulator, int32_t width,
	int32_t height, const struct dmg_accumulator_options *options);

void dmg_accumulator_finish(struct dmg_accumulator *accumulator);

/* For owners of which a client can make thousands: storage grows on demand and tiles are coarser.
 */
enum dmg_status dmg_accumulator_create_low_memory(
	int32_t width, int32_t height, uint32_t exact_boxes, struct dmg_accumulator **out);

pixman_box32_t dmg_accumulator_bounds(const struct dmg_accumulator *accumulator);

/* Grows with every add, so an owner that counts its own can tell whether anyone else has added. */
uint64_t dmg_accumulator_add_count(const struct dmg_accumulator *accumulator);

/* As dmg_accumulator_boxes(), but the boxes may overlap, which saves the sweep. */
struct dmg_boxes dmg_accumulator_overlapping_boxes(struct dmg_accumulator *accumulator);

/* Gives `to` the damage of `from` in place of its own, and leaves `from` empty. */
void dmg_accumulator_move(struct dmg_accumulator *to, struct dmg_accumulator *from);

/* Rounds to tiles now, for a source about to add far more boxes than can stay exact. */
void dmg_accumulator_hint_count(struct dmg_accumulator *accumulator, size_t boxes);

/* Adds the tiles of `other` word by word. False if the layouts differ or memory is short. */
bool dmg_accumulator_add_tiles(
	struct dmg_accumulator *accumulator, const struct dmg_accumulator *other);

/*
 * Takes away the pixels of `holes`, or some of them if the damage is rounded or memory is short.
 * The boxes must lie inside the bounds and belong to another accumulator.
 */
void dmg_accumulator_subtract(struct dmg_accumulator *accumulator, struct dmg_boxes holes);

/* A quick measure of how much is held, in which overlaps may count twice. */
struct dmg_damage_estimate {
	uint64_t boxes, area;
};

struct dmg_damage_estimate dmg_accumulator_estimate(const struct dmg_accumulator *accumulator);

#endif

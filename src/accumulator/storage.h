/* The three forms in which an accumulator stores damage. Private to this module. */
#ifndef DMG_ACCUMULATOR_STORAGE_H
#define DMG_ACCUMULATOR_STORAGE_H

#include "accumulator/sweep.h"
#include "accumulator/tiles.h"

enum dmg_storage_form {
	/* Boxes as they were added. */
	DMG_FORM_LIST,
	DMG_FORM_TILES,
	/* Only the bounding box: everything is damaged, or memory ran out. */
	DMG_FORM_EXTENTS,
};

struct dmg_storage_config {
	pixman_box32_t bounds;
	size_t exact_boxes;
	int32_t tile_shift;
	bool low_memory;
};

/* The part that dmg_storage_move() swaps. */
struct dmg_stored_damage {
	enum dmg_storage_form form;
	/* DMG_BOX_EMPTY without damage. Not snapped to tiles. */
	pixman_box32_t extents;
	bool is_rounded;
	struct dmg_box_array list;
	bool list_is_disjoint;
	struct dmg_tiles tiles;
	/* Since the last trim. */
	bool tiles_were_needed;
	/* What has been marked in the tiles. Overlaps count twice. */
	uint64_t marked_boxes, marked_pixels;
	/* The tiles cannot be nearly full until `marked_pixels` reaches this. */
	uint64_t recount_at;
};

struct dmg_storage {
	struct dmg_storage_config config;
	struct dmg_stored_damage damage;
	struct dmg_sweep sweep;
	/* Caches the tiles as boxes. */
	struct dmg_box_array tile_boxes;
	bool tile_boxes_are_valid;
};

/* Allocates nothing. */
void dmg_storage_init(struct dmg_storage *storage, struct dmg_storage_config config);
void dmg_storage_finish(struct dmg_storage *storage);
void dmg_storage_trim(struct dmg_storage *storage);
void dmg_storage_share_needs(struct dmg_storage *to, const struct dmg_storage *from);
void dmg_storage_clear(struct dmg_storage *storage);

static inline bool dmg_storage_is_empty(const struct dmg_storage *storage) {
	return dmg_box_is_empty(storage->damage.extents);
}

static inline bool dmg_storage_is_full(const struct dmg_storage *storage) {
	return storage->damage.form == DMG_FORM_EXTENTS &&
		dmg_box_equal(storage->damage.extents, storage->config.bounds);
}

/* Adds any boxes, translated and clipped. */
void dmg_storage_add_boxes(
	struct dmg_storage *storage, struct dmg_boxes boxes, int32_t dx, int32_t dy);

/* Adds the damage of `other`, which may be the same storage. */
void dmg_storage_add_storage(
	struct dmg_storage *storage, struct dmg_storage *other, int32_t dx, int32_t dy);

void dmg_storage_subtract(struct dmg_storage *storage, struct dmg_boxes holes);
void dmg_storage_move(struct dmg_storage *to, struct dmg_storage *from);

/* Converts a list to tiles. False if out of memory. */
bool dmg_storage_use_tiles(struct dmg_storage *storage);

/* Keeps only `extents`, which must contain all the damage. */
void dmg_storage_use_extents(struct dmg_storage *storage, pixman_box32_t extents, bool is_rounded);

/* Makes a list disjoint, or converts it to tiles if that takes more than `exact_boxes`. */
void dmg_storage_normalize(struct dmg_storage *storage);

/* Whether tiles that are not empty take at most `limit` boxes. If so, reading them is then free. */
bool dmg_storage_read_tiles(struct dmg_storage *storage, size_t limit);

/* Disjoint boxes. */
struct dmg_boxes dmg_storage_boxes(struct dmg_storage *storage);
struct dmg_boxes dmg_storage_overlapping_boxes(struct dmg_storage *storage);

#endif

/* The compact boxes that a cover's search cuts up. */
#ifndef DMG_REGION_COVER_SHARD_H
#define DMG_REGION_COVER_SHARD_H

#include "base/box.h"

/*
 * A box within 0..DMG_MAX_SIDE, by axis. The low edges are flipped, so that for every edge greater
 * means further out and zero means nothing.
 */
struct dmg_shard {
	int16_t low[2], high[2];
};

static inline int16_t dmg_flip(int32_t edge) {
	return (int16_t)(edge ^ INT16_MAX);
}

/* The distance between two opposite edges of a shard. */
static inline int16_t dmg_span(int16_t a, int16_t b) {
	return (int16_t)(a + b - INT16_MAX);
}

static inline int32_t dmg_shard_length(struct dmg_shard shard, size_t axis) {
	return dmg_span(shard.low[axis], shard.high[axis]);
}

static inline int32_t dmg_shard_area(struct dmg_shard shard) {
	return dmg_shard_length(shard, 0) * dmg_shard_length(shard, 1);
}

static inline struct dmg_shard dmg_shard_from_box(pixman_box32_t box) {
	return (struct dmg_shard){
		{dmg_flip(box.x1), dmg_flip(box.y1)}, {(int16_t)box.x2, (int16_t)box.y2}};
}

static inline pixman_box32_t dmg_shard_to_box(struct dmg_shard shard) {
	return (pixman_box32_t){
		dmg_flip(shard.low[0]), dmg_flip(shard.low[1]), shard.high[0], shard.high[1]};
}

/* Disjoint shards that all overlap `bounds`, and together reach each of its edges or beyond. */
struct dmg_shards {
	const struct dmg_shard *items;
	size_t count;
	struct dmg_shard bounds;
	/* What the shards have inside the bounds. */
	int32_t damaged_area;
};

/* The bounds of the damage on each side of a cut. */
struct dmg_cut {
	size_t axis;
	struct dmg_shard before, after;
};

/* Finds a cut that leaves little area. The damage must not fill the bounds. */
void dmg_cover_find_cut(const struct dmg_shards *shards, struct dmg_cut *out);
void dmg_cover_find_cut_avx2(const struct dmg_shards *shards, struct dmg_cut *out);

#endif

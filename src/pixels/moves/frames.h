/* Two frames and the moves found between them so far, compared in runs of up to DMG_RUN pixels. */
#ifndef DMG_PIXELS_MOVES_FRAMES_H
#define DMG_PIXELS_MOVES_FRAMES_H

#include "pixels/pair.h"
#include "region/move_set.h"

struct dmg_frames {
	struct dmg_image_pair pair;
	pixman_box32_t bounds;
	struct dmg_move_set moves;
};

/* Part of a row. In the results below, bit i stands for pixel x + i. */
struct dmg_run {
	int32_t x, y, width;
};

static inline pixman_box32_t dmg_run_box(struct dmg_run run) {
	return (pixman_box32_t){run.x, run.y, run.x + run.width, run.y + 1};
}

/* Samples are far apart, so the processor cannot foresee them. The run must be inside the plane. */
static inline void dmg_run_prefetch(const struct dmg_plane *plane, struct dmg_run run) {
	const uint8_t *pixels = dmg_plane_at(plane, run.x, run.y);
	for (int32_t offset = 0; offset < run.width * plane->bits / 8; offset += DMG_CACHE_LINE) {
		__builtin_prefetch(pixels + offset);
	}
}

/* Fetches what is needed to compare the run both in place and at this distance. */
static inline void dmg_frames_prefetch(
	const struct dmg_frames *frames, struct dmg_run run, int32_t dx, int32_t dy) {
	dmg_run_prefetch(&frames->pair.after, run);
	dmg_run_prefetch(&frames->pair.before, run);
	dmg_run_prefetch(&frames->pair.before, (struct dmg_run){run.x - dx, run.y - dy, run.width});
}

/* The pixels that this distance would get wrong. The source must lie inside the bounds. */
static inline uint64_t dmg_frames_mismatch(
	const struct dmg_frames *frames, struct dmg_run run, int32_t dx, int32_t dy) {
	const struct dmg_image_pair *pair = &frames->pair;
	return dmg_image_pair_compare_run(pair, dmg_plane_at(&pair->before, run.x - dx, run.y - dy),
		dmg_plane_at(&pair->after, run.x, run.y), run.width);
}

/* The pixels of one frame that differ from their right neighbour, which must exist. */
static inline uint64_t dmg_frames_edges(
	const struct dmg_frames *frames, const struct dmg_plane *plane, struct dmg_run run) {
	const uint8_t *pixels = dmg_plane_at(plane, run.x, run.y);
	return dmg_image_pair_compare_run(
		&frames->pair, pixels, pixels + frames->pair.pixel_bytes, run.width);
}

/* The pixels that are still wrong after the moves so far. */
static inline uint64_t dmg_frames_wrong(const struct dmg_frames *frames, struct dmg_run run) {
	uint64_t wrong = 0, unmoved = UINT64_MAX >> (DMG_RUN - run.width);
	for (size_t i = 0; i < frames->moves.count; i++) {
		const struct dmg_move *move = &frames->moves.items[i];
		const pixman_box32_t box = dmg_box_intersect(move->target, dmg_run_box(run));
		if (!dmg_box_is_empty(box)) {
			const struct dmg_run part = {box.x1, run.y, box.x2 - box.x1};
			wrong |= dmg_frames_mismatch(frames, part, move->dx, move->dy) << (part.x - run.x);
			unmoved &= ~(UINT64_MAX >> (DMG_RUN - part.width) << (part.x - run.x));
		}
	}
	return unmoved != 0 ? wrong | (dmg_frames_mismatch(frames, run, 0, 0) & unmoved) : wrong;
}

/*
 * Term `index` of a sequence that spreads evenly over 0 to `count` - 1. It steps by the golden
 * ratio, because regular samples can all fall between lines of text.
 */
static inline uint32_t dmg_spread(uint32_t index, uint32_t count) {
	return (uint32_t)((uint64_t)(index * 0x9e3779b9U) * count >> 32);
}

#endif

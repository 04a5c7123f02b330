/* Which pixels of a plan are written once and left alone, so that they may bypass the cache. */
#ifndef DMG_SCENE_STREAM_MAP_H
#define DMG_SCENE_STREAM_MAP_H

#include <damage/output.h>

#include "pixels/plane.h"

enum {
	DMG_STREAM_MAP_SIDE = 64
};

/* A coarse grid over the target. */
struct dmg_stream_map {
	/* False if the plan is too small to stream. Nothing else is set then. */
	bool is_enabled;
	/* The base-2 logarithms of a cell's sides. */
	int32_t x_shift, y_shift;
	/* A bit for each cell that is painted again or read back. */
	uint64_t cached[DMG_STREAM_MAP_SIDE];
};

void dmg_stream_map_build(
	struct dmg_stream_map *map, const struct dmg_plane *target, const struct dmg_plan *plan);

/* Whether a box is large enough to gain. */
static inline bool dmg_box_may_stream(pixman_box32_t box) {
	return box.x2 - box.x1 >= 256 && box.y2 - box.y1 >= 4;
}

typedef void (*dmg_stream_visitor)(void *data, pixman_box32_t part, bool streams);

/* Cuts a box of the target into parts that may be streamed and parts that may not. */
void dmg_stream_map_split(
	const struct dmg_stream_map *map, pixman_box32_t box, dmg_stream_visitor visit, void *data);

#endif

/*
 * A non-temporal store saves reading the line that it replaces, but evicts it, so a blend on top
 * would wait for memory. Cells are whole cache lines wide, so that a cut divides none.
 */
#include "scene/stream_map.h"

#include "pixels/job.h"

enum {
	MIN_X_SHIFT = 6,
	MIN_Y_SHIFT = 4,
};

static int32_t shift_for(int32_t length, int32_t shift) {
	while (length > DMG_STREAM_MAP_SIDE << shift) {
		shift++;
	}
	return shift;
}

static uint64_t columns_of(const struct dmg_stream_map *map, pixman_box32_t box) {
	return (UINT64_C(2) << ((box.x2 - 1) >> map->x_shift)) -
		(UINT64_C(1) << (box.x1 >> map->x_shift));
}

/* The box must not be empty. */
static void keep_cached(struct dmg_stream_map *map, pixman_box32_t box) {
	const uint64_t columns = columns_of(map, box);
	for (int32_t row = box.y1 >> map->y_shift; row <= (box.y2 - 1) >> map->y_shift; row++) {
		map->cached[row] |= columns;
	}
}

static uint64_t streamable_area(struct dmg_boxes boxes) {
	uint64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		area += dmg_box_may_stream(boxes.items[i]) ? dmg_box_area(boxes.items[i]) : 0;
	}
	return area;
}

static void add_draw(
	struct dmg_stream_map *map, const struct dmg_draw *draw, pixman_box32_t bounds) {
	for (size_t i = 0; i < draw->blend_clip.count; i++) {
		const pixman_box32_t read = dmg_box_grow(draw->blend_clip.items[i], draw->backdrop_radius);
		keep_cached(map, dmg_box_intersect(read, bounds));
	}
	// Small opaque nodes are often painted over what they hide.
	for (size_t i = 0; i < draw->opaque_clip.count && !dmg_box_may_stream(draw->box); i++) {
		keep_cached(map, draw->opaque_clip.items[i]);
	}
}

void dmg_stream_map_build(
	struct dmg_stream_map *map, const struct dmg_plane *target, const struct dmg_plan *plan) {
	uint64_t area = streamable_area(plan->background);
	for (size_t i = 0; i < plan->draw_count; i++) {
		area += streamable_area(plan->draws[i]->opaque_clip);
	}
	map->is_enabled = dmg_should_stream(target, area);
	if (!map->is_enabled) {
		return;
	}
	map->x_shift = shift_for(target->width, MIN_X_SHIFT);
	map->y_shift = shift_for(target->height, MIN_Y_SHIFT);
	memset(map->cached, 0, sizeof(map->cached));
	for (size_t i = 0; i < plan->draw_count; i++) {
		add_draw(map, plan->draws[i], (pixman_box32_t){0, 0, target->width, target->height});
	}
}

/* Where the run of set bits that begins at `column` ends, in pixels. */
static int32_t end_of_run(const struct dmg_stream_map *map, uint64_t bits, int32_t column) {
	const uint64_t clear = ~bits & UINT64_MAX << column;
	return (clear != 0 ? __builtin_ctzll(clear) : DMG_STREAM_MAP_SIDE) << map->x_shift;
}

/* All rows of the box have the same cached columns. Narrow gaps between those stay cached too. */
static void split_columns(const struct dmg_stream_map *map, pixman_box32_t box, uint64_t cached,
	dmg_stream_visitor visit, void *data) {
	pixman_box32_t gap = box;
	for (gap.x2 = box.x1; gap.x2 < box.x2;) {
		gap.x1 = dmg_max(end_of_run(map, cached, gap.x2 >> map->x_shift), gap.x2);
		if (gap.x1 >= box.x2) {
			break;
		}
		gap.x2 = dmg_min(end_of_run(map, ~cached, gap.x1 >> map->x_shift), box.x2);
		if (dmg_box_may_stream(gap)) {
			if (box.x1 < gap.x1) {
				visit(data, (pixman_box32_t){box.x1, box.y1, gap.x1, box.y2}, false);
			}
			visit(data, gap, true);
			box.x1 = gap.x2;
		}
	}
	if (box.x1 < box.x2) {
		visit(data, box, false);
	}
}

void dmg_stream_map_split(
	const struct dmg_stream_map *map, pixman_box32_t box, dmg_stream_visitor visit, void *data) {
	const uint64_t columns = columns_of(map, box);
	const int32_t last = (box.y2 - 1) >> map->y_shift;
	pixman_box32_t rows = box;
	for (int32_t row = box.y1 >> map->y_shift; row <= last; row++) {
		if (row == last || ((map->cached[row] ^ map->cached[row + 1]) & columns) != 0) {
			rows.y2 = dmg_min((row + 1) << map->y_shift, box.y2);
			split_columns(map, rows, map->cached[row], visit, data);
			rows.y1 = rows.y2;
		}
	}
}

/* Cuts disjoint boxes into pixman's bands, with a line that stops at each top and bottom edge. */
#include "region/reusable.h"

#include "region/builder.h"

enum {
	MIN_CAPACITY = 64
};

void dmg_reusable_region_finish(struct dmg_reusable_region *reusable) {
	free(reusable->data);
	free(reusable->keys.items);
	free(reusable->active.items);
	free(reusable->edges.items);
}

void dmg_reusable_region_trim(struct dmg_reusable_region *reusable) {
	if (reusable->data != NULL &&
		(size_t)reusable->data->size / 8 > reusable->peak + MIN_CAPACITY) {
		free(reusable->data);
		reusable->data = NULL;
	}
	reusable->peak = 0;
	DMG_TRIM(&reusable->keys);
	DMG_TRIM(&reusable->active);
	DMG_TRIM(&reusable->edges);
}

/* The boxes that cross the line, from left to right. */
struct line {
	pixman_box32_t *boxes;
	size_t count;
};

/* Merges the boxes that start on the line into it, from the right, so that it works in place. */
static void insert(
	struct line *line, struct dmg_boxes boxes, const struct dmg_sort_item *keys, size_t count) {
	size_t old = line->count;
	line->count += count;
	while (count > 0) {
		const pixman_box32_t box = boxes.items[keys[count - 1].value];
		pixman_box32_t *const to = &line->boxes[old + count - 1];
		if (old > 0 && line->boxes[old - 1].x1 > box.x1) {
			*to = line->boxes[--old];
		} else {
			*to = box;
			count--;
		}
	}
}

/* Adds a band down to `rows.end` or the first bottom edge, and drops the boxes that end there. */
static int32_t add_band(
	struct dmg_region_builder *builder, struct line *line, struct dmg_span rows, int32_t *edges) {
	for (size_t i = 0; i < line->count; i++) {
		edges[2 * i] = line->boxes[i].x1;
		edges[2 * i + 1] = line->boxes[i].x2;
		rows.end = dmg_min(rows.end, line->boxes[i].y2);
	}
	dmg_region_builder_add(builder, rows, edges, 2 * line->count);
	size_t kept = 0;
	for (size_t i = 0; i < line->count; i++) {
		line->boxes[kept] = line->boxes[i];
		kept += line->boxes[i].y2 > rows.end;
	}
	line->count = kept;
	return rows.end;
}

static bool build(struct dmg_reusable_region *reusable, struct dmg_region_builder *builder,
	struct dmg_boxes boxes) {
	if (!DMG_RESERVE(&reusable->keys, 2 * boxes.count) ||
		!DMG_RESERVE(&reusable->active, boxes.count) ||
		!DMG_RESERVE(&reusable->edges, 2 * boxes.count)) {
		return false;
	}
	struct dmg_sort_item *const keys = reusable->keys.items;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		keys[i] = (struct dmg_sort_item){(uint64_t)box.y1 << 16 | (uint64_t)box.x1, (uint32_t)i};
	}
	dmg_sort(keys, boxes.count);
	struct line line = {reusable->active.items, 0};
	size_t next = 0;
	for (int32_t y = 0; next < boxes.count || line.count > 0;) {
		const size_t first = next;
		while (next < boxes.count && boxes.items[keys[next].value].y1 == y) {
			next++;
		}
		insert(&line, boxes, keys + first, next - first);
		const int32_t next_top = next < boxes.count ? boxes.items[keys[next].value].y1 : INT32_MAX;
		y = add_band(builder, &line, (struct dmg_span){y, next_top}, reusable->edges.items);
	}
	return !builder->failed;
}

void dmg_reusable_region_set(struct dmg_reusable_region *reusable, struct dmg_boxes boxes) {
	if (boxes.count == 0) {
		pixman_region32_init(&reusable->region);
		return;
	}
	struct dmg_region_builder builder = {.expected = MIN_CAPACITY, .data = reusable->data};
	reusable->region = (pixman_region32_t){dmg_boxes_extents(boxes), NULL};
	if (boxes.count > 1 && build(reusable, &builder, boxes) && builder.count > 1) {
		builder.data->numRects = (long)builder.count;
		reusable->region.data = builder.data;
	}
	reusable->data = builder.data;
	reusable->peak = builder.count > reusable->peak ? builder.count : reusable->peak;
}

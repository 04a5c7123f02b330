/* Adding whole regions and other accumulators to an accumulator. */
#include "accumulator/accumulator.h"
#include "region/region.h"

enum {
	/* Boxes are moved this many at a time. */
	BATCH = 256
};

static void add_moved(
	struct dmg_accumulator *accumulator, struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	if (dx == 0 && dy == 0) {
		dmg_accumulator_add_boxes(accumulator, boxes);
		return;
	}
	pixman_box32_t moved[BATCH];
	for (size_t done = 0; done < boxes.count; done += BATCH) {
		const size_t batch = boxes.count - done < BATCH ? boxes.count - done : BATCH;
		for (size_t i = 0; i < batch; i++) {
			moved[i] = dmg_box_translate(boxes.items[done + i], dx, dy);
		}
		dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){moved, batch});
	}
}

void dmg_accumulator_add_all(struct dmg_accumulator *accumulator) {
	dmg_accumulator_add_rect(accumulator, 0, 0, INT32_MAX, INT32_MAX);
}

void dmg_accumulator_add_region(
	struct dmg_accumulator *accumulator, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (dmg_region_is_broken(region)) {
		dmg_accumulator_add_all(accumulator);
		accumulator->held.rounded = !dmg_accumulator_is_empty(accumulator);
	} else {
		add_moved(accumulator, dmg_boxes_from_region(region), dx, dy);
	}
}

static void add_own_damage(struct dmg_accumulator *accumulator, int32_t dx, int32_t dy) {
	struct dmg_accumulator copy = {
		.bounds = accumulator->bounds,
		.exact_boxes = accumulator->exact_boxes,
		.tile_shift = accumulator->tile_shift,
	};
	dmg_accumulator_clear(&copy);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(accumulator);
	dmg_accumulator_add_boxes(&copy, boxes);
	add_moved(accumulator, dmg_accumulator_boxes(&copy), dx, dy);
	accumulator->held.rounded |= copy.held.rounded;
	dmg_accumulator_finish(&copy);
}

void dmg_accumulator_add_accumulator(
	struct dmg_accumulator *accumulator, struct dmg_accumulator *other, int32_t dx, int32_t dy) {
	if (dmg_accumulator_is_empty(other) || dmg_accumulator_is_full(accumulator)) {
		accumulator->additions++;
		return;
	}
	const bool rounded = other->held.rounded;
	if (accumulator == other) {
		add_own_damage(accumulator, dx, dy);
	} else if (other->held.form == DMG_FORM_LIST) {
		add_moved(accumulator, dmg_box_array_view(&other->held.list), dx, dy);
	} else if (other->held.form != DMG_FORM_TILES || dx != 0 || dy != 0 ||
		!dmg_accumulator_add_tiles(accumulator, other)) {
		add_moved(accumulator, dmg_accumulator_boxes(other), dx, dy);
	}
	accumulator->held.rounded |= rounded && !dmg_accumulator_is_empty(accumulator);
}

enum dmg_status dmg_accumulator_resize(
	struct dmg_accumulator *accumulator, int32_t width, int32_t height) {
	const enum dmg_status status = dmg_size_check(width, height);
	if (status != DMG_OK || (width == accumulator->bounds.x2 && height == accumulator->bounds.y2)) {
		return status;
	}
	struct dmg_accumulator old = *accumulator;
	*accumulator = (struct dmg_accumulator){
		.bounds = {0, 0, width, height},
		.exact_boxes = old.exact_boxes,
		.tile_shift = old.tile_shift,
		.low_memory = old.low_memory,
		.additions = old.additions,
	};
	dmg_accumulator_clear(accumulator);
	dmg_accumulator_add_accumulator(accumulator, &old, 0, 0);
	dmg_accumulator_finish(&old);
	return DMG_OK;
}

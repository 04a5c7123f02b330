/* Damage storage for surfaces: a few inline boxes that spill into an accumulator. */
#include "surface/box_set.h"

#include "accumulator/accumulator.h"

bool dmg_box_set_is_empty(const struct dmg_box_set *set) {
	return set->count == 0 && !set->has_spilled;
}

bool dmg_box_set_is_full(const struct dmg_box_set *set) {
	return set->count == 1 && !set->has_spilled &&
		dmg_box_equal(set->items[0], (pixman_box32_t){0, 0, set->width, set->height});
}

void dmg_box_spill_finish(struct dmg_box_spill *spill) {
	dmg_accumulator_destroy(spill->accumulator);
	spill->accumulator = NULL;
}

void dmg_box_spill_trim(struct dmg_box_spill *spill) {
	if (!spill->was_used_since_trim) {
		dmg_box_spill_finish(spill);
	}
	dmg_accumulator_trim(spill->accumulator);
	spill->was_used_since_trim = false;
}

void dmg_box_set_trim(struct dmg_box_set *set) {
	set->spill.was_used_since_trim |= set->has_spilled;
	dmg_box_spill_trim(&set->spill);
}

void dmg_box_set_reset(struct dmg_box_set *set, int32_t width, int32_t height) {
	set->width = width;
	set->height = height;
	set->count = 0;
	set->has_spilled = false;
}

static void collapse_to_extents(struct dmg_box_set *set) {
	set->has_spilled = false;
	set->items[0] = set->extents;
	set->count = 1;
}

static bool resize_accumulator(struct dmg_box_set *set) {
	return dmg_accumulator_resize(set->spill.accumulator, set->width, set->height) == DMG_OK;
}

static void flush(struct dmg_box_set *set) {
	const struct dmg_boxes batch = {set->items, set->count};
	set->extents = dmg_box_union(set->extents, dmg_boxes_extents(batch));
	dmg_accumulator_add_boxes(set->spill.accumulator, batch);
	set->count = 0;
}

static bool spill(struct dmg_box_set *set) {
	if (set->spill.accumulator == NULL &&
		dmg_accumulator_create_low_memory(
			set->width, set->height, set->spill.exact_boxes, &set->spill.accumulator) != DMG_OK) {
		return false;
	}
	dmg_accumulator_clear(set->spill.accumulator);
	if (!resize_accumulator(set)) {
		return false;
	}
	flush(set);
	set->has_spilled = set->spill.was_used_since_trim = true;
	return true;
}

/* Keeps the inline boxes disjoint, until they spill. The extents must already contain the box. */
static void insert(struct dmg_box_set *set, pixman_box32_t box) {
	for (size_t i = set->has_spilled ? 0 : set->count; i-- > 0;) {
		if (dmg_box_contains(box, set->items[i])) {
			set->items[i] = set->items[--set->count];
		} else if (dmg_box_overlaps(box, set->items[i])) {
			pixman_box32_t parts[4];
			const size_t count = dmg_box_subtract(parts, box, set->items[i]);
			for (size_t j = 0; j < count; j++) {
				insert(set, parts[j]);
			}
			return;
		}
	}
	if (set->count == DMG_INLINE_BOXES && set->has_spilled) {
		flush(set);
	} else if (set->count == DMG_INLINE_BOXES && (set->is_inline_only || !spill(set))) {
		collapse_to_extents(set);
		return;
	}
	set->items[set->count++] = box;
}

void dmg_box_set_add(struct dmg_box_set *set, pixman_box32_t box) {
	box = dmg_box_intersect(box, (pixman_box32_t){0, 0, set->width, set->height});
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (dmg_box_set_is_empty(set) || (!set->has_spilled && dmg_box_contains(box, set->extents))) {
		set->extents = box;
		collapse_to_extents(set);
	} else {
		set->extents = dmg_box_union(set->extents, box);
		insert(set, box);
	}
}

void dmg_box_set_add_boxes(struct dmg_box_set *set, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_box_set_add(set, boxes.items[i]);
	}
}

void dmg_box_set_take(struct dmg_box_set *set, struct dmg_box_set *from) {
	// Reading tiles out and marking them again would take long, and round twice.
	if (from->has_spilled && dmg_box_set_is_empty(set) && !set->is_inline_only &&
		set->width == from->width && set->height == from->height) {
		flush(from);
		const struct dmg_box_spill spare = set->spill;
		set->spill = from->spill;
		set->extents = from->extents;
		set->has_spilled = true;
		from->spill = spare;
		from->spill.was_used_since_trim = true;
	} else {
		dmg_box_set_add_boxes(set, dmg_box_set_overlapping_boxes(from));
	}
}

/* Grows by doubling, so that the accumulator is seldom resized. */
static int32_t grown_side(int32_t side, int32_t edge) {
	return edge <= side ? side : dmg_min(dmg_max(edge, 2 * side), DMG_MAX_SIDE);
}

static void add_growing(struct dmg_box_set *set, pixman_box32_t box) {
	box = dmg_box_intersect(box, (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE});
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (box.x2 > set->width || box.y2 > set->height) {
		set->width = grown_side(set->width, box.x2);
		set->height = grown_side(set->height, box.y2);
		if (set->has_spilled && !resize_accumulator(set)) {
			flush(set);
			collapse_to_extents(set);
		}
	}
	dmg_box_set_add(set, box);
}

void dmg_box_set_add_growing(
	struct dmg_box_set *set, int32_t x, int32_t y, int32_t width, int32_t height) {
	// A client may send thousands of these a frame, so the usual one goes straight into the batch.
	if (!set->has_spilled || x < 0 || y < 0 || width <= 0 || height <= 0 ||
		width > set->width - x || height > set->height - y) {
		add_growing(set, dmg_box_from_rect(x, y, width, height));
		return;
	}
	if (set->count == DMG_INLINE_BOXES) {
		flush(set);
	}
	set->items[set->count++] = (pixman_box32_t){x, y, x + width, y + height};
}

/* Resizing an accumulator allocates, so shrink only when the tiles would get much finer. */
static int32_t shrunk_side(int32_t side, int32_t needed) {
	return side >= needed && side <= 2 * needed ? side : needed;
}

void dmg_box_set_reset_growing(struct dmg_box_set *set, int32_t width, int32_t height) {
	const pixman_box32_t needed = dmg_box_set_is_empty(set) ? (pixman_box32_t){0} : set->extents;
	set->has_overshot |= needed.x2 > width || needed.y2 > height;
	if (set->has_overshot) {
		width = shrunk_side(set->width, dmg_max(width, needed.x2));
		height = shrunk_side(set->height, dmg_max(height, needed.y2));
	}
	dmg_box_set_reset(set, width, height);
}

struct dmg_boxes dmg_box_set_boxes(struct dmg_box_set *set) {
	if (!set->has_spilled) {
		return (struct dmg_boxes){set->items, set->count};
	}
	flush(set);
	return dmg_accumulator_boxes(set->spill.accumulator);
}

struct dmg_boxes dmg_box_set_overlapping_boxes(struct dmg_box_set *set) {
	if (!set->has_spilled) {
		return dmg_box_set_boxes(set);
	}
	flush(set);
	return dmg_accumulator_overlapping_boxes(set->spill.accumulator);
}

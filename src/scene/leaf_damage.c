/* A plain list, since the output's accumulator merges the boxes anyway. A long one overflows. */
#include "scene/leaf_damage.h"

#include "accumulator/accumulator.h"

enum {
	MAX_LISTED_BOXES = 2048,
	/* Limits each accumulator's memory, as a scene may have thousands. */
	OVERFLOW_EXACT_BOXES = 64,
};

void dmg_leaf_damage_finish(struct dmg_leaf_damage *damage) {
	free(damage->list.items);
	dmg_accumulator_destroy(damage->overflow);
}

void dmg_leaf_damage_trim(struct dmg_leaf_damage *damage) {
	DMG_TRIM(&damage->list);
	dmg_accumulator_trim(damage->overflow);
}

void dmg_leaf_damage_clear(struct dmg_leaf_damage *damage) {
	if (damage->has_overflowed) {
		dmg_accumulator_clear(damage->overflow);
	}
	damage->is_whole = damage->has_overflowed = false;
	damage->list.count = 0;
}

static bool reserve_list(struct dmg_box_array *list, size_t count) {
	return count <= MAX_LISTED_BOXES &&
		(count < MAX_LISTED_BOXES / 2 ? DMG_RESERVE(list, count)
									  : DMG_RESERVE_BOUND(list, MAX_LISTED_BOXES));
}

static bool start_overflow(struct dmg_leaf_damage *damage, int32_t width, int32_t height) {
	const enum dmg_status status = damage->overflow == NULL
		? dmg_accumulator_create_low_memory(width, height, OVERFLOW_EXACT_BOXES, &damage->overflow)
		: dmg_accumulator_resize(damage->overflow, width, height);
	if (status == DMG_OK) {
		damage->has_overflowed = true;
		dmg_accumulator_add_boxes(damage->overflow, dmg_box_array_view(&damage->list));
	}
	return status == DMG_OK;
}

void dmg_leaf_damage_add(
	struct dmg_leaf_damage *damage, int32_t width, int32_t height, struct dmg_boxes boxes) {
	const pixman_box32_t whole = {0, 0, width, height};
	struct dmg_box_array *list = &damage->list;
	damage->is_whole |= boxes.count > 0 && dmg_box_contains(boxes.items[0], whole);
	if (boxes.count == 0 || damage->is_whole) {
		return;
	}
	if (!damage->has_overflowed && reserve_list(list, list->count + boxes.count)) {
		damage->is_disjoint = list->count == 0;
		for (size_t i = 0; i < boxes.count; i++) {
			list->items[list->count] = dmg_box_intersect(boxes.items[i], whole);
			list->count += !dmg_box_is_empty(list->items[list->count]);
		}
	} else if (damage->has_overflowed || start_overflow(damage, width, height)) {
		dmg_accumulator_add_boxes(damage->overflow, boxes);
	} else {
		damage->is_whole = true;
	}
}

struct dmg_boxes dmg_leaf_damage_boxes(struct dmg_leaf_damage *damage) {
	return damage->has_overflowed ? dmg_accumulator_boxes(damage->overflow)
								  : dmg_box_array_view(&damage->list);
}

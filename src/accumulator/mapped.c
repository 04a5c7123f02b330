/* Adds boxes to an accumulator through the mappings of a surface and an output. */
#include "accumulator/accumulator.h"
#include "base/options.h"

static bool is_filtered(const struct dmg_mapping *mapping) {
	struct dmg_mapping read;
	return dmg_options_read(&read, sizeof(read), mapping) == DMG_OK &&
		read.filter != DMG_FILTER_NEAREST;
}

static bool is_scaled(const struct dmg_mapping *mapping) {
	struct dmg_mapping read;
	return dmg_options_read(&read, sizeof(read), mapping) == DMG_OK &&
		(read.scale_x.numerator != read.scale_x.denominator ||
			read.scale_y.numerator != read.scale_y.denominator);
}

/* False if a mapping is invalid. */
static bool map_box(pixman_box32_t *box, const struct dmg_mapping *from, int32_t dx, int32_t dy,
	const struct dmg_mapping *to) {
	if (from != NULL && dmg_box_to_surface(box, *box, from, DMG_ROUND_OUTWARD) != DMG_OK) {
		return false;
	}
	*box = dmg_box_translate(*box, dx, dy);
	return to == NULL || dmg_box_to_buffer(box, *box, to, DMG_ROUND_OUTWARD) == DMG_OK;
}

void dmg_accumulator_add_mapped(struct dmg_accumulator *accumulator, struct dmg_boxes boxes,
	const struct dmg_mapping *from, int32_t dx, int32_t dy, const struct dmg_mapping *to) {
	// `from` adds a filter's margin only for its own scale, but the output's resamples the buffer
	// too.
	const bool needs_margin = is_filtered(from) && is_scaled(to);
	const pixman_box32_t largest_buffer = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE};
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box = boxes.items[i];
		if (needs_margin && dmg_box_intersection(&box, box, largest_buffer)) {
			box = dmg_box_grow(box, 1);
		}
		if (!map_box(&box, from, dx, dy, to)) {
			dmg_accumulator_add_unknown(accumulator);
			return;
		}
		dmg_accumulator_add_box(accumulator, box);
	}
}

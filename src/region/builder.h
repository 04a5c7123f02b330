/* Writes a pixman region band by band, from the top, in the form that pixman itself would give. */
#ifndef DMG_REGION_BUILDER_H
#define DMG_REGION_BUILDER_H

#include "region/bands.h"

/* Starts zeroed, but for `expected`, and `data` if an earlier block is to be reused. */
struct dmg_region_builder {
	/* The boxes to make space for at first. */
	size_t expected;
	pixman_region32_data_t *data;
	size_t count, last_band;
	pixman_box32_t extents;
	bool failed;
};

/* Adds a band below the others. `edges` holds each box's left and right edge, strictly rising. */
void dmg_region_builder_add(
	struct dmg_region_builder *builder, struct dmg_span rows, const int32_t *edges, size_t count);

/* Hands the boxes over to `out`. If memory ran out, frees them and returns false. */
bool dmg_region_builder_finish(struct dmg_region_builder *builder, pixman_region32_t *out);

#endif

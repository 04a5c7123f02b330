/* Decides which stages make a target's pixels from a buffer's texels. */
#ifndef DMG_PIXELS_SAMPLE_PLAN_H
#define DMG_PIXELS_SAMPLE_PLAN_H

#include <damage/mapping.h>

#include "job.h"
#include "taps.h"

/* The crop of a buffer, stretched over a box of a target. */
struct dmg_resample_params {
	struct dmg_plane target, source;
	/* Only its transform, filter and crop are read. The crop is not empty, and lies inside. */
	const struct dmg_mapping *mapping;
	/* It may reach far outside the target. */
	pixman_box32_t box;
	bool blend;
	uint8_t opacity;
	/* As in struct dmg_job. */
	bool streams;
	/* The mapping's ratios are read too, and place the texels from the box's corner on. */
	bool uses_ratios;
	/* A buffer that is not scaled, or is copied with the nearest filter, is not cut to 8 bits. */
	bool keeps_depth;
};

/* The first two suit any scale. The others are cheaper ways to the same pixels. */
enum dmg_sample_method {
	DMG_SAMPLE_TAPS,
	/* For DMG_FILTER_AVERAGE, in place of taps. */
	DMG_SAMPLE_AVERAGE,
	/* Nothing is scaled. */
	DMG_SAMPLE_ROTATE,
	/* By a whole number. */
	DMG_SAMPLE_SHRINK,
	/* With the nearest filter. */
	DMG_SAMPLE_DOUBLE,
};

struct dmg_sample_plan {
	const struct dmg_plane *buffer;
	/* Along the buffer's axes. */
	struct dmg_sampled_axis x, y;
	enum dmg_filter filter;
	enum dmg_sample_method method;
	/* The number for DMG_SAMPLE_SHRINK. */
	int32_t step;
	bool swaps_axes;
	/* Whether texels are converted to 8888 first. */
	bool converts;
	/* Whether the sampled pixels need no job to become the target's. */
	bool is_direct;
	/* Blends or converts into the target. Its source has the format of the sampled pixels. */
	struct dmg_job job;
};

/* The plan points into the parameters. */
enum dmg_status dmg_sample_plan_init(
	struct dmg_sample_plan *plan, const struct dmg_resample_params *params);

/* Whether the target's rows run along the buffer's, in the same direction. */
static inline bool dmg_sample_plan_keeps_rows(const struct dmg_sample_plan *plan) {
	return !plan->swaps_axes && !plan->x.is_reversed;
}

#endif

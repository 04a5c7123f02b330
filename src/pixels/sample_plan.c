/* Decides which stages make a target's pixels from a buffer's texels. */
#include "sample_plan.h"

#include "region/transform.h"
#include "scratch.h"

enum {
	/* Doubling reads so little that a target of fewer pixels is written faster in the cache. */
	MIN_STREAMED_DOUBLE = 3 << 20,
};

static void use_ratio(struct dmg_sampled_axis *axis, struct dmg_ratio scale) {
	axis->subpixels = (int64_t)dmg_max(scale.denominator, 1) * 256;
	axis->pixels = dmg_max(scale.numerator, 1);
}

static void set_axes(struct dmg_sample_plan *plan, const struct dmg_resample_params *params) {
	const struct dmg_mapping *mapping = params->mapping;
	const struct dmg_orientation orientation = dmg_orientation_from_transform(mapping->transform);
	const bool swaps = plan->swaps_axes = orientation.swaps_axes;
	const struct dmg_plane *buffer = &params->source;
	struct dmg_sampled_axis *across = swaps ? &plan->y : &plan->x;
	struct dmg_sampled_axis *down = swaps ? &plan->x : &plan->y;
	*across = dmg_sampled_axis_make(swaps ? buffer->height : buffer->width, orientation.reverses_x,
		mapping->crop.x, mapping->crop.width, params->box.x1, params->box.x2);
	*down = dmg_sampled_axis_make(swaps ? buffer->width : buffer->height, orientation.reverses_y,
		mapping->crop.y, mapping->crop.height, params->box.y1, params->box.y2);
	if (params->uses_ratios) {
		use_ratio(across, mapping->scale_x);
		use_ratio(down, mapping->scale_y);
	}
}

/* The half texels that a pixel covers, if that is whole and the crop begins on a texel; else 0. */
static int32_t half_texels(const struct dmg_sampled_axis *axis) {
	const int64_t unit = 128 * axis->pixels;
	const bool is_whole = axis->crop_start == 0 && axis->subpixels % unit == 0;
	return is_whole ? (int32_t)(axis->subpixels / unit) : 0;
}

static void choose_method(struct dmg_sample_plan *plan) {
	const int32_t across = half_texels(&plan->x);
	const int32_t halves = across == half_texels(&plan->y) ? across : 0;
	const int32_t step = plan->step = halves % 2 == 0 ? halves / 2 : 0;
	const bool reads_rows =
		dmg_sample_plan_keeps_rows(plan) && !plan->converts && plan->buffer->bits == 32;
	// Halving with the bilinear filter gives the mean too.
	if (plan->filter == DMG_FILTER_AVERAGE &&
		(step == 2 ||
			!(dmg_sampled_axis_shrinks(&plan->x) || dmg_sampled_axis_shrinks(&plan->y)))) {
		plan->filter = DMG_FILTER_BILINEAR;
	}
	if (plan->filter == DMG_FILTER_AVERAGE) {
		plan->job.streams = false;
		plan->method = DMG_SAMPLE_AVERAGE;
	} else if (step == 1) {
		plan->method = DMG_SAMPLE_ROTATE;
	} else if (step > 1 && reads_rows && plan->x.texel_count % step == 0 &&
		plan->y.texel_count % step == 0) {
		plan->method = DMG_SAMPLE_SHRINK;
	} else if (halves == 1 && reads_rows && plan->filter == DMG_FILTER_NEAREST) {
		const struct dmg_plane *target = &plan->job.target;
		plan->job.streams &= (int64_t)target->width * target->height >= MIN_STREAMED_DOUBLE;
		plan->method = DMG_SAMPLE_DOUBLE;
	} else {
		plan->method = DMG_SAMPLE_TAPS;
	}
}

/* Whether the job would leave every defined bit of its source as it is. */
static bool is_plain_copy(const struct dmg_job *job) {
	const pixman_format_code_t from = job->source.format, to = job->target.format;
	if (job->blend || job->opacity < UINT8_MAX) {
		return false;
	}
	return from == to ||
		(dmg_format_is_8888(from) && dmg_format_is_8888(to) && PIXMAN_FORMAT_A((uint32_t)to) == 0 &&
			PIXMAN_FORMAT_TYPE(from) == PIXMAN_FORMAT_TYPE(to));
}

/* Whether texels can be copied to the target as they are. Widening 565 would change nothing. */
static bool copies_texels(const struct dmg_sample_plan *plan, bool keeps_depth) {
	const struct dmg_job *job = &plan->job;
	const enum dmg_depth depth = dmg_format_depth(plan->buffer->format);
	return plan->filter == DMG_FILTER_NEAREST && plan->buffer->format == job->target.format &&
		!job->blend && job->opacity == UINT8_MAX &&
		(depth == DMG_DEPTH_565 || (depth == DMG_DEPTH_2101010 && keeps_depth));
}

enum dmg_status dmg_sample_plan_init(
	struct dmg_sample_plan *plan, const struct dmg_resample_params *params) {
	const struct dmg_plane *buffer = plan->buffer = &params->source;
	const bool is_opaque =
		params->opacity == UINT8_MAX && PIXMAN_FORMAT_A((uint32_t)buffer->format) == 0;
	plan->job = (struct dmg_job){.target = params->target,
		.blend = params->blend && !is_opaque,
		.opacity = params->opacity,
		.streams = params->streams};
	plan->filter = params->mapping->filter;
	set_axes(plan, params);
	plan->converts =
		!dmg_format_is_8888(buffer->format) && !copies_texels(plan, params->keeps_depth);
	choose_method(plan);
	// Neighbours in YUY2 share their colour.
	const bool moves_bytes = params->keeps_depth && plan->method == DMG_SAMPLE_ROTATE &&
		buffer->bits % 8 == 0 && buffer->format != PIXMAN_yuy2;
	plan->converts &= !moves_bytes;
	plan->job.source = plan->converts ? dmg_plane_as_8888(buffer) : *buffer;
	plan->is_direct = is_plain_copy(&plan->job);
	return dmg_job_plan(&plan->job);
}

/*
 * Rotates, crops and scales a buffer, tile by tile. A tile is sampled along the buffer's rows, and
 * transposed if the transform swaps the axes. If no blend or conversion follows, it is written
 * straight into the target.
 */
#include "resample.h"

#include "job.h"
#include "kernels/sampling.h"
#include "region/transform.h"

enum {
	SUBPIXELS = 256,
	TILE_PIXELS = 8192,
	/* Wide for the prefetcher, unless the tile's rows become the target's columns. */
	TILE_WIDTH = DMG_MAX_TAPS,
	SWAPPED_TILE_WIDTH = 128,
	MAX_TILE_HEIGHT = 128,
};

struct workspace {
	struct dmg_taps columns, rows;
	struct dmg_row_cache cache;
	uint32_t sampled[TILE_PIXELS], output[TILE_PIXELS];
};

/* An axis of the buffer, and the target axis that maps onto it. */
struct axis {
	int64_t crop_start, crop_length, box_start, box_length;
	int32_t texels;
	bool is_reversed;
};

struct sampler {
	struct workspace *memory;
	struct axis x, y;
	bool swaps_axes, is_exact, is_bilinear;
	/* The part of the buffer that is read, and where in the buffer it lies. */
	struct dmg_plane source;
	pixman_box32_t part;
	/* Blends or converts a tile into the target. */
	struct dmg_job job;
};

void dmg_resampler_finish(struct dmg_resampler *resampler) {
	free(resampler->memory);
	free(resampler->converted.items);
}

void dmg_resampler_trim(struct dmg_resampler *resampler) {
	DMG_TRIM_SCRATCH(&resampler->converted);
}

/* Maps a position in the transformed buffer to a texel, and to the weight of the next one. */
static inline int32_t tap_at(
	const struct axis *axis, bool is_bilinear, int32_t position, int32_t *weight) {
	const int32_t last = axis->texels - 1;
	if (!is_bilinear) {
		*weight = 0;
		return axis->is_reversed ? last - position / SUBPIXELS : position / SUBPIXELS;
	}
	position = dmg_min(dmg_max(position - SUBPIXELS / 2, 0), last * SUBPIXELS);
	position = axis->is_reversed ? last * SUBPIXELS - position : position;
	// The last texel is the second of its pair, so that both can always be read.
	const int32_t texel = dmg_min(position / SUBPIXELS, dmg_max(last - 1, 0));
	*weight = position - texel * SUBPIXELS;
	return texel;
}

static int64_t scaled_centre(const struct axis *axis, int32_t pixel) {
	return (2 * (pixel - axis->box_start) + 1) * axis->crop_length;
}

static int32_t texel_of(const struct axis *axis, bool is_bilinear, int32_t pixel) {
	const int64_t position = axis->crop_start + scaled_centre(axis, pixel) / (2 * axis->box_length);
	int32_t weight;
	return tap_at(axis, is_bilinear, (int32_t)position, &weight);
}

/* Taps for the pixels from `start` up to `end`, with texels counted from `origin`. */
static void find_taps(struct dmg_taps *restrict taps, const struct axis *axis, bool is_bilinear,
	int32_t start, int32_t end, int32_t origin) {
	const int64_t divisor = 2 * axis->box_length, centre = scaled_centre(axis, start);
	const int64_t step = 2 * axis->crop_length / divisor,
				  step_remainder = 2 * axis->crop_length % divisor;
	int64_t position = axis->crop_start + centre / divisor, remainder = centre % divisor;
	taps->count = end - start;
	int32_t texel = 0, weight = 0;
	for (int32_t i = 0; i < taps->count; i++) {
		texel = tap_at(axis, is_bilinear, (int32_t)position, &weight) - origin;
		taps->texels[i] = texel;
		taps->weights[i] = (uint32_t)weight * 0x10001;
		remainder += step_remainder;
		const bool carries = remainder >= divisor;
		remainder -= carries ? divisor : 0;
		position += step + carries;
	}
	for (int32_t i = taps->count; i % DMG_TAP_GROUP != 0; i++) {
		taps->texels[i] = texel;
		taps->weights[i] = 0;
	}
}

/* The texels that a box reads. The box is along the buffer's axes. */
static pixman_box32_t part_read_by(const struct sampler *sampler, pixman_box32_t box) {
	const bool is_bilinear = sampler->is_bilinear;
	const int32_t x1 = texel_of(&sampler->x, is_bilinear, box.x1);
	const int32_t x2 = texel_of(&sampler->x, is_bilinear, box.x2 - 1);
	const int32_t y1 = texel_of(&sampler->y, is_bilinear, box.y1);
	const int32_t y2 = texel_of(&sampler->y, is_bilinear, box.y2 - 1);
	return (pixman_box32_t){dmg_min(x1, x2), dmg_min(y1, y2),
		dmg_min(dmg_max(x1, x2) + 1 + is_bilinear, sampler->x.texels),
		dmg_min(dmg_max(y1, y2) + 1 + is_bilinear, sampler->y.texels)};
}

/* Fills `out` with a tile. Unless the sampling is exact, the column taps must be ready. */
static void sample_tile(
	const struct sampler *sampler, const struct dmg_plane *out, pixman_box32_t tile) {
	struct workspace *memory = sampler->memory;
	const struct dmg_plane *source = &sampler->source;
	if (sampler->is_exact) {
		const uint8_t *corner =
			dmg_plane_at(source, texel_of(&sampler->x, false, tile.x1) - sampler->part.x1,
				texel_of(&sampler->y, false, tile.y1) - sampler->part.y1);
		const ptrdiff_t down = sampler->y.is_reversed ? -source->stride : source->stride;
		(sampler->swaps_axes ? dmg_sample_transpose : dmg_sample_copy)(
			out, corner, down, sampler->x.is_reversed);
		return;
	}
	find_taps(&memory->rows, &sampler->y, sampler->is_bilinear, tile.y1, tile.y2, sampler->part.y1);
	const struct dmg_plane unswapped = {
		.pixels = (uint8_t *)memory->sampled, .stride = (ptrdiff_t)memory->columns.count * 4};
	const struct dmg_plane *first = sampler->swaps_axes ? &unswapped : out;
	if (sampler->is_bilinear) {
		dmg_sample_bilinear(first, source, &memory->columns, &memory->rows, &memory->cache);
	} else {
		dmg_sample_nearest(first, source, &memory->columns, &memory->rows);
	}
	if (sampler->swaps_axes) {
		dmg_sample_transpose(out, unswapped.pixels, unswapped.stride, false);
	}
}

static enum dmg_status paint_tile(struct sampler *sampler, pixman_box32_t tile) {
	struct dmg_job *job = &sampler->job;
	const pixman_box32_t box = dmg_box_transpose_if(sampler->swaps_axes, tile);
	const bool is_copy = job->method == DMG_METHOD_KERNELS && job->params.op == DMG_OP_COPY;
	struct dmg_plane *out = &job->source;
	out->width = box.x2 - box.x1;
	out->height = box.y2 - box.y1;
	out->pixels =
		is_copy ? dmg_plane_at(&job->target, box.x1, box.y1) : (uint8_t *)sampler->memory->output;
	out->stride = is_copy ? job->target.stride : (ptrdiff_t)out->width * 4;
	sample_tile(sampler, out, tile);
	job->bounds = box;
	job->dx = -box.x1;
	job->dy = -box.y1;
	return is_copy ? DMG_OK : dmg_job_run(job, (struct dmg_boxes){&box, 1});
}

/* The box is along the buffer's axes. */
static enum dmg_status paint_box(struct sampler *sampler, pixman_box32_t box) {
	const int32_t width =
		dmg_min(box.x2 - box.x1, sampler->swaps_axes ? SWAPPED_TILE_WIDTH : TILE_WIDTH);
	const int32_t height = dmg_min(TILE_PIXELS / width, MAX_TILE_HEIGHT);
	enum dmg_status status = DMG_OK;
	for (int32_t x = box.x1; x < box.x2; x += width) {
		const int32_t end = dmg_min(x + width, box.x2);
		if (!sampler->is_exact) {
			find_taps(&sampler->memory->columns, &sampler->x, sampler->is_bilinear, x, end,
				sampler->part.x1);
			dmg_row_cache_reset(&sampler->memory->cache);
		}
		for (int32_t y = box.y1; y < box.y2 && status == DMG_OK; y += height) {
			status = paint_tile(sampler, (pixman_box32_t){x, y, end, dmg_min(y + height, box.y2)});
		}
	}
	return status;
}

static struct sampler sampler_for(const struct dmg_resample_params *params) {
	const struct dmg_orientation orientation =
		dmg_orientation_from_transform(params->mapping->transform);
	const struct dmg_fixed_rect crop = params->mapping->crop;
	const pixman_box32_t box = params->box;
	const struct axis across = {crop.x, crop.width, box.x1, (int64_t)box.x2 - box.x1,
		orientation.swaps_axes ? params->source.height : params->source.width,
		orientation.reverses_x};
	const struct axis down = {crop.y, crop.height, box.y1, (int64_t)box.y2 - box.y1,
		orientation.swaps_axes ? params->source.width : params->source.height,
		orientation.reverses_y};
	const bool is_exact = dmg_crop_fits_box(crop, box);
	return (struct sampler){
		.x = orientation.swaps_axes ? down : across,
		.y = orientation.swaps_axes ? across : down,
		.swaps_axes = orientation.swaps_axes,
		.is_exact = is_exact,
		.is_bilinear = !is_exact && params->mapping->filter == DMG_FILTER_BILINEAR,
		.job = {.target = params->target,
			.source = dmg_plane_as_8888(&params->source),
			.blend = params->blend,
			.opacity = params->opacity},
	};
}

enum dmg_status dmg_resample(struct dmg_resampler *resampler,
	const struct dmg_resample_params *params, struct dmg_boxes clip) {
	if (resampler->memory == NULL) {
		resampler->memory = malloc(sizeof(struct workspace) + DMG_SAMPLING_ALIGNMENT);
		if (resampler->memory == NULL) {
			return DMG_ERROR_NO_MEMORY;
		}
	}
	struct sampler sampler = sampler_for(params);
	sampler.memory =
		(void *)&resampler->memory[-(uintptr_t)resampler->memory % DMG_SAMPLING_ALIGNMENT];
	const pixman_box32_t bounds = dmg_box_intersect(
		params->box, (pixman_box32_t){0, 0, params->target.width, params->target.height});
	enum dmg_status status = dmg_job_plan(&sampler.job);
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		const pixman_box32_t box =
			dmg_box_transpose_if(sampler.swaps_axes, dmg_box_intersect(clip.items[i], bounds));
		if (dmg_box_is_empty(box)) {
			continue;
		}
		sampler.part = part_read_by(&sampler, box);
		status = dmg_scratch_read_8888(
			&resampler->converted, &params->source, sampler.part, &sampler.source);
		status = status == DMG_OK ? paint_box(&sampler, box) : status;
	}
	return status;
}

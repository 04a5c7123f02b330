/*
 * Rotates, crops and scales a buffer, tile by tile. A tile is sampled along the buffer's rows, and
 * transposed if the transform swaps the axes. If no blend or conversion follows, it is written
 * straight into the target. A buffer that is not in an 8888 format is converted for each tile, in
 * the texels that the tile reads. So the work follows the pixels painted, and the memory is fixed.
 */
#include "resample.h"

#include "gather.h"
#include "job.h"
#include "region/transform.h"

enum {
	/* Wide for the prefetcher, unless the tile's rows become the target's columns. */
	TILE_WIDTH = 256,
	SWAPPED_TILE_WIDTH = 128,
	MAX_TILE_HEIGHT = 128,
};

/* The workspace grows with the width of the widest tile. These are for each of its columns. */
enum {
	TILE_PIXELS = 4,
	GATHERED_TEXELS = 8,
	/* Two sets of taps, the row cache and two tiles. */
	SAMPLING_WORDS = 2 * 2 + 4 + 2 * TILE_PIXELS,
	/* Two lists of groups, and the texels before and after conversion. */
	GATHER_WORDS = 2 * 2 + 2 * GATHERED_TEXELS,
};

struct workspace {
	int32_t max_width;
	struct dmg_taps columns, rows;
	struct dmg_row_cache cache;
	uint32_t *sampled, *output;
	/* Only if the buffer is converted. */
	struct dmg_gather gather;
};

struct sampler {
	struct workspace memory;
	struct dmg_sampled_axis x, y;
	bool swaps_axes, is_exact, is_bilinear, converts;
	const struct dmg_plane *buffer;
	/* Blends or converts a tile into the target. */
	struct dmg_job job;
};

static void *take(uint32_t **words, int32_t count) {
	*words += count;
	return *words - count;
}

static void lay_out_workspace(struct sampler *sampler, uint32_t *words, int32_t width) {
	struct workspace *memory = &sampler->memory;
	memory->max_width = width;
	memory->columns.texels = take(&words, width);
	memory->columns.weights = take(&words, width);
	memory->rows.texels = take(&words, width);
	memory->rows.weights = take(&words, width);
	memory->cache.channels[0] = take(&words, 2 * width);
	memory->cache.channels[1] = take(&words, 2 * width);
	memory->sampled = take(&words, TILE_PIXELS * width);
	memory->output = take(&words, TILE_PIXELS * width);
	if (sampler->converts) {
		struct dmg_gather *gather = &memory->gather;
		gather->buffer = sampler->buffer;
		gather->capacity = GATHERED_TEXELS * width;
		gather->columns.groups = take(&words, 2 * width);
		gather->rows.groups = take(&words, 2 * width);
		gather->packed = take(&words, gather->capacity);
		gather->converted = take(&words, gather->capacity);
	}
}

/* The first texel that the pixels from `start` up to `end` show, if nothing is scaled. */
static int32_t first_shown(const struct dmg_sampled_axis *axis, int32_t start, int32_t end) {
	const int64_t offset =
		axis->is_reversed ? axis->box_start + axis->box_length - end : start - axis->box_start;
	return axis->first_texel + (int32_t)offset;
}

static enum dmg_status rotate_tile(
	const struct sampler *sampler, const struct dmg_plane *out, pixman_box32_t tile) {
	const int32_t x = first_shown(&sampler->x, tile.x1, tile.x2);
	const int32_t y = first_shown(&sampler->y, tile.y1, tile.y2);
	const pixman_box32_t part = {x, y, x + tile.x2 - tile.x1, y + tile.y2 - tile.y1};
	struct dmg_plane source = dmg_plane_view(sampler->buffer, part);
	const enum dmg_status status =
		sampler->converts ? dmg_gather_read_box(&sampler->memory.gather, part, &source) : DMG_OK;
	if (status == DMG_OK) {
		const bool leftward = sampler->x.is_reversed, upward = sampler->y.is_reversed;
		const uint8_t *corner =
			dmg_plane_at(&source, leftward ? source.width - 1 : 0, upward ? source.height - 1 : 0);
		(sampler->swaps_axes ? dmg_sample_transpose : dmg_sample_copy)(
			out, corner, upward ? -source.stride : source.stride, leftward);
	}
	return status;
}

/* Finds the row taps of a tile, and the plane that its taps refer to. */
static enum dmg_status prepare_rows(
	struct sampler *sampler, pixman_box32_t tile, struct dmg_plane *source) {
	struct workspace *memory = &sampler->memory;
	const struct dmg_sampled_axis *x = &sampler->x, *y = &sampler->y;
	dmg_taps_find(&memory->rows, y, sampler->is_bilinear, tile.y1, tile.y2);
	if (!sampler->converts) {
		*source = dmg_plane_view(sampler->buffer,
			(pixman_box32_t){x->first_texel, y->first_texel, x->first_texel + x->texel_count,
				y->first_texel + y->texel_count});
		return DMG_OK;
	}
	dmg_gather_set_rows(&memory->gather, &memory->rows, y, sampler->is_bilinear);
	dmg_row_cache_reset(&memory->cache);
	return dmg_gather_read(&memory->gather, source);
}

/* The column taps must be ready. */
static enum dmg_status scale_tile(
	struct sampler *sampler, const struct dmg_plane *out, pixman_box32_t tile) {
	struct workspace *memory = &sampler->memory;
	struct dmg_plane source;
	const enum dmg_status status = prepare_rows(sampler, tile, &source);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_plane unswapped = {
		.pixels = (uint8_t *)memory->sampled, .stride = (ptrdiff_t)memory->columns.count * 4};
	const struct dmg_plane *first = sampler->swaps_axes ? &unswapped : out;
	if (sampler->is_bilinear) {
		dmg_sample_bilinear(first, &source, &memory->columns, &memory->rows, &memory->cache);
	} else {
		dmg_sample_nearest(first, &source, &memory->columns, &memory->rows);
	}
	if (sampler->swaps_axes) {
		dmg_sample_transpose(out, unswapped.pixels, unswapped.stride, false);
	}
	return DMG_OK;
}

static enum dmg_status paint_tile(struct sampler *sampler, pixman_box32_t tile) {
	struct dmg_job *job = &sampler->job;
	const pixman_box32_t box = dmg_box_transpose_if(sampler->swaps_axes, tile);
	const bool is_copy = job->method == DMG_METHOD_KERNELS && job->params.op == DMG_OP_COPY;
	struct dmg_plane *out = &job->source;
	out->width = box.x2 - box.x1;
	out->height = box.y2 - box.y1;
	out->pixels =
		is_copy ? dmg_plane_at(&job->target, box.x1, box.y1) : (uint8_t *)sampler->memory.output;
	out->stride = is_copy ? job->target.stride : (ptrdiff_t)out->width * 4;
	const enum dmg_status status =
		sampler->is_exact ? rotate_tile(sampler, out, tile) : scale_tile(sampler, out, tile);
	job->bounds = box;
	job->dx = -box.x1;
	job->dy = -box.y1;
	return is_copy || status != DMG_OK ? status : dmg_job_run(job, (struct dmg_boxes){&box, 1});
}

/* Prepares a column of tiles, and returns their height. */
static int32_t prepare_columns(struct sampler *sampler, int32_t x1, int32_t x2) {
	struct workspace *memory = &sampler->memory;
	const int32_t height = dmg_min(TILE_PIXELS * memory->max_width / (x2 - x1), MAX_TILE_HEIGHT);
	if (sampler->is_exact) {
		return height;
	}
	dmg_taps_find(&memory->columns, &sampler->x, sampler->is_bilinear, x1, x2);
	dmg_row_cache_reset(&memory->cache);
	if (!sampler->converts) {
		return height;
	}
	dmg_gather_set_columns(&memory->gather, &memory->columns, &sampler->x, sampler->is_bilinear);
	return dmg_min(height, dmg_gather_max_rows(&memory->gather, sampler->is_bilinear));
}

static int32_t tile_width(const struct sampler *sampler) {
	const struct workspace *memory = &sampler->memory;
	const int32_t width = sampler->converts && !sampler->is_exact
		? memory->gather.capacity / DMG_GATHER_TEXELS_PER_TAP
		: memory->max_width;
	return sampler->swaps_axes ? dmg_min(width, SWAPPED_TILE_WIDTH) : width;
}

/* The box is along the buffer's axes. */
static enum dmg_status paint_box(struct sampler *sampler, pixman_box32_t box) {
	const int32_t width = tile_width(sampler);
	enum dmg_status status = DMG_OK;
	for (int32_t x = box.x1; x < box.x2 && status == DMG_OK; x += width) {
		const int32_t end = dmg_min(x + width, box.x2);
		const int32_t height = prepare_columns(sampler, x, end);
		for (int32_t y = box.y1; y < box.y2 && status == DMG_OK; y += height) {
			status = paint_tile(sampler, (pixman_box32_t){x, y, end, dmg_min(y + height, box.y2)});
		}
	}
	return status;
}

static enum dmg_status paint_clip(
	struct sampler *sampler, pixman_box32_t bounds, struct dmg_boxes clip) {
	enum dmg_status status = dmg_job_plan(&sampler->job);
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (!dmg_box_is_empty(box)) {
			status = paint_box(sampler, dmg_box_transpose_if(sampler->swaps_axes, box));
		}
	}
	return status;
}

static struct sampler sampler_for(const struct dmg_resample_params *params) {
	const struct dmg_orientation orientation =
		dmg_orientation_from_transform(params->mapping->transform);
	const struct dmg_plane *buffer = &params->source;
	const struct dmg_fixed_rect crop = params->mapping->crop;
	const pixman_box32_t box = params->box;
	const struct dmg_sampled_axis across =
		dmg_sampled_axis_make(orientation.swaps_axes ? buffer->height : buffer->width,
			orientation.reverses_x, crop.x, crop.width, box.x1, box.x2);
	const struct dmg_sampled_axis down =
		dmg_sampled_axis_make(orientation.swaps_axes ? buffer->width : buffer->height,
			orientation.reverses_y, crop.y, crop.height, box.y1, box.y2);
	const bool is_exact = dmg_crop_fits_box(crop, box);
	return (struct sampler){
		.x = orientation.swaps_axes ? down : across,
		.y = orientation.swaps_axes ? across : down,
		.swaps_axes = orientation.swaps_axes,
		.is_exact = is_exact,
		.is_bilinear = !is_exact && params->mapping->filter != DMG_FILTER_NEAREST,
		.converts = !dmg_format_is_8888(buffer->format),
		.buffer = buffer,
		.job = {.target = params->target,
			.source = dmg_plane_as_8888(buffer),
			.blend = params->blend,
			.opacity = params->opacity},
	};
}

enum dmg_status dmg_resample(const struct dmg_resample_params *params, struct dmg_boxes clip) {
	struct sampler sampler = sampler_for(params);
	const pixman_box32_t bounds = dmg_box_intersect(
		params->box, (pixman_box32_t){0, 0, params->target.width, params->target.height});
	_Alignas(DMG_SAMPLING_ALIGNMENT) uint32_t words[(SAMPLING_WORDS + GATHER_WORDS) * TILE_WIDTH];
	lay_out_workspace(&sampler, words, TILE_WIDTH);
	return paint_clip(&sampler, bounds, clip);
}

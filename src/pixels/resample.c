/*
 * Rotates, crops and scales a buffer, tile by tile. A tile passes through whichever of these stages
 * it needs, and the last one writes the target:
 *
 *   convert to 8888 -> scale along the buffer's axes -> mirror or transpose -> blend or convert
 *
 * Only the texels that a tile reads are converted. So the work follows the pixels painted, and the
 * memory is fixed: the stages take turns to write two tiles on the stack.
 */
#include "resample.h"

#include "gather.h"
#include "job.h"
#include "region/transform.h"

enum {
	TILE_WORDS = 3072,
	MAX_TILE_HEIGHT = 192,
	/* A tile whose rows become the target's columns is narrow, so that it fills cache lines. */
	SWAPPED_TILE_WIDTH = 64,
	TRANSPOSED_WIDTH = 32,
	/* Strips end here, so that the next finds what the processor has prefetched beside them. */
	BAND_HEIGHT = 64,
	LINE_PIXELS = DMG_CACHE_LINE / 4,
	/* For a narrower box, streaming saves less than it costs to paint its unaligned edge apart. */
	MIN_STREAMED_WIDTH = 64,
	/* Doubling reads so little that a target of fewer pixels is written faster in the cache. */
	MIN_STREAMED_DOUBLE = 3 << 20,
};

enum method {
	/* Nothing is scaled. */
	METHOD_ROTATE,
	METHOD_HALVE,
	METHOD_DOUBLE,
	METHOD_TAPS,
};

struct workspace {
	struct dmg_columns columns;
	_Alignas(DMG_CACHE_LINE) uint32_t tiles[2][TILE_WORDS];
	int32_t row_texels[MAX_TILE_HEIGHT + DMG_TAP_SLACK],
		row_weights[MAX_TILE_HEIGHT + DMG_TAP_SLACK];
	int16_t column_groups[2 * DMG_MAX_COLUMNS], row_groups[2 * MAX_TILE_HEIGHT];
};

struct sampler {
	const struct dmg_sampling_kernels *kernels;
	struct workspace *memory;
	const struct dmg_plane *buffer;
	/* Along the buffer's axes, as are all tiles. */
	struct dmg_sampled_axis x, y;
	enum dmg_filter filter;
	enum method method;
	bool swaps_axes, converts;
	/* Whether the sampled pixels need no job to become the target's. */
	bool is_direct;
	struct dmg_gather gather;
	/* Blends or converts a tile into the target. Its source has the sampled pixels' format. */
	struct dmg_job job;
};

static struct dmg_plane upside_down_if(bool flips, struct dmg_plane plane) {
	if (flips) {
		plane.pixels += (plane.height - 1) * plane.stride;
		plane.stride = -plane.stride;
	}
	return plane;
}

static struct dmg_plane tile_plane(const struct sampler *sampler, int index, pixman_box32_t box) {
	const struct dmg_plane *layout = &sampler->job.source;
	const int32_t width = box.x2 - box.x1;
	return (struct dmg_plane){(uint8_t *)sampler->memory->tiles[index],
		(ptrdiff_t)((width * layout->bits + 31) / 32) * 4, width, box.y2 - box.y1, layout->format,
		layout->bits};
}

/* Where the last stage before the job writes a box of the target. */
static struct dmg_plane output_plane(const struct sampler *sampler, int index, pixman_box32_t box) {
	return sampler->is_direct ? dmg_plane_view(&sampler->job.target, box)
							  : tile_plane(sampler, index, box);
}

static bool can_stream(const struct sampler *sampler, const struct dmg_plane *out) {
	return sampler->job.streams && sampler->is_direct &&
		((uintptr_t)out->pixels | (uintptr_t)out->stride) % DMG_CACHE_LINE == 0;
}

static enum dmg_status run_job(
	struct sampler *sampler, const struct dmg_plane *source, pixman_box32_t box) {
	struct dmg_job *job = &sampler->job;
	job->source.pixels = source->pixels;
	job->source.stride = source->stride;
	job->source.width = source->width;
	job->source.height = source->height;
	job->bounds = box;
	job->dx = -box.x1;
	job->dy = -box.y1;
	return dmg_job_run(job, (struct dmg_boxes){&box, 1});
}

/* The first texel that the pixels from `start` up to `end` show, if nothing is scaled. */
static int32_t first_shown(const struct dmg_sampled_axis *axis, int32_t start, int32_t end) {
	return axis->first_texel +
		(axis->is_reversed ? axis->texel_count - (end - axis->box_start) : start - axis->box_start);
}

static bool keeps_rows(const struct sampler *sampler) {
	return !sampler->swaps_axes && !sampler->x.is_reversed;
}

static enum dmg_status rotate_tile(struct sampler *sampler, pixman_box32_t tile) {
	const int32_t x = first_shown(&sampler->x, tile.x1, tile.x2);
	const int32_t y = first_shown(&sampler->y, tile.y1, tile.y2);
	const pixman_box32_t part = {x, y, x + tile.x2 - tile.x1, y + tile.y2 - tile.y1};
	struct dmg_plane source = dmg_plane_view(sampler->buffer, part);
	const enum dmg_status status =
		sampler->converts ? dmg_gather_read_box(&sampler->gather, part, &source) : DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	source = upside_down_if(sampler->y.is_reversed, source);
	const pixman_box32_t box = dmg_box_transpose_if(sampler->swaps_axes, tile);
	if (keeps_rows(sampler)) {
		return run_job(sampler, &source, box);
	}
	const struct dmg_plane out = output_plane(sampler, 0, box);
	if (sampler->swaps_axes) {
		const struct dmg_plane flipped = upside_down_if(sampler->x.is_reversed, out);
		sampler->kernels->transpose(&flipped, &source, can_stream(sampler, &out));
	} else {
		sampler->kernels->mirror(&out, &source, can_stream(sampler, &out));
	}
	return sampler->is_direct ? DMG_OK : run_job(sampler, &out, box);
}

static struct dmg_plane cropped_buffer(const struct sampler *sampler) {
	const struct dmg_sampled_axis *x = &sampler->x, *y = &sampler->y;
	return dmg_plane_view(sampler->buffer,
		(pixman_box32_t){x->first_texel, y->first_texel, x->first_texel + x->texel_count,
			y->first_texel + y->texel_count});
}

static enum dmg_status halve_or_double_tile(struct sampler *sampler, pixman_box32_t tile) {
	const int32_t x = tile.x1 - sampler->x.box_start, y = tile.y1 - sampler->y.box_start;
	const struct dmg_plane out = output_plane(sampler, 0, tile);
	const bool streams = can_stream(sampler, &out);
	struct dmg_plane source = upside_down_if(sampler->y.is_reversed, cropped_buffer(sampler));
	if (sampler->method == METHOD_HALVE) {
		source.pixels = dmg_plane_at(&source, x * 2, y * 2);
		sampler->kernels->halve(&out, &source, sampler->filter, streams);
	} else {
		source.pixels = dmg_plane_at(&source, x / 2, y / 2);
		sampler->kernels->enlarge(&out, &source, x % 2 == 1, y % 2 == 1, streams);
	}
	return sampler->is_direct ? DMG_OK : run_job(sampler, &out, tile);
}

/* Finds the row taps of a tile, and the plane that its taps refer to. */
static enum dmg_status prepare_rows(
	struct sampler *sampler, pixman_box32_t tile, struct dmg_taps *rows, struct dmg_plane *source) {
	const struct dmg_sampled_axis *y = &sampler->y;
	dmg_taps_find(rows, y, sampler->filter, tile.y1, tile.y2);
	if (!sampler->converts) {
		*source = cropped_buffer(sampler);
		return DMG_OK;
	}
	dmg_gather_set_rows(&sampler->gather, rows, y, sampler->filter != DMG_FILTER_NEAREST);
	dmg_columns_reset_cache(&sampler->memory->columns);
	return dmg_gather_read(&sampler->gather, source);
}

/* The columns must be prepared. */
static enum dmg_status scale_tile(struct sampler *sampler, pixman_box32_t tile) {
	struct workspace *memory = sampler->memory;
	struct dmg_taps rows = {.texels = memory->row_texels, .weights = memory->row_weights};
	struct dmg_plane source;
	const enum dmg_status status = prepare_rows(sampler, tile, &rows, &source);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t box = dmg_box_transpose_if(sampler->swaps_axes, tile);
	const struct dmg_plane out = output_plane(sampler, sampler->swaps_axes, box);
	if (sampler->swaps_axes) {
		const struct dmg_plane scaled = tile_plane(sampler, 0, tile);
		sampler->kernels->scale(&scaled, &source, &memory->columns, &rows, false);
		sampler->kernels->transpose(&out, &scaled, can_stream(sampler, &out));
	} else {
		sampler->kernels->scale(&out, &source, &memory->columns, &rows, can_stream(sampler, &out));
	}
	return sampler->is_direct ? DMG_OK : run_job(sampler, &out, box);
}

/* Prepares a strip of tiles for scaling, and returns the most rows that one may have. */
static int32_t prepare_columns(struct sampler *sampler, int32_t x1, int32_t x2) {
	struct workspace *memory = sampler->memory;
	// No tile is in use between strips.
	struct dmg_taps taps = {
		.texels = (int32_t *)memory->tiles[0], .weights = (int32_t *)memory->tiles[1]};
	dmg_taps_find(&taps, &sampler->x, sampler->filter, x1, x2);
	int32_t source_width = sampler->x.texel_count, height = MAX_TILE_HEIGHT;
	if (sampler->converts) {
		struct dmg_gather *gather = &sampler->gather;
		const bool is_bilinear = sampler->filter != DMG_FILTER_NEAREST;
		dmg_gather_set_columns(gather, &taps, &sampler->x, is_bilinear);
		source_width = gather->columns.end - gather->columns.start;
		height = dmg_min(height, dmg_gather_max_rows(gather, &sampler->y, is_bilinear));
	}
	memory->columns.count = taps.count;
	memory->columns.filter = sampler->filter;
	sampler->kernels->prepare(&memory->columns, &taps, source_width);
	dmg_columns_reset_cache(&memory->columns);
	return height;
}

static int32_t words_per_pixel(const struct sampler *sampler) {
	return (sampler->job.source.bits + 31) / 32;
}

/* Whether any stage writes a tile of the workspace. */
static bool uses_tiles(const struct sampler *sampler) {
	if (sampler->method == METHOD_ROTATE) {
		return sampler->converts || !(sampler->is_direct || keeps_rows(sampler));
	}
	return sampler->swaps_axes || !sampler->is_direct;
}

static int32_t strip_width(const struct sampler *sampler) {
	if (sampler->method == METHOD_ROTATE && sampler->swaps_axes) {
		return TRANSPOSED_WIDTH;
	}
	if (sampler->method != METHOD_TAPS) {
		return uses_tiles(sampler) ? TILE_WORDS / words_per_pixel(sampler) : DMG_MAX_SIDE;
	}
	const int32_t width = sampler->swaps_axes ? SWAPPED_TILE_WIDTH : DMG_MAX_COLUMNS;
	return sampler->converts ? dmg_min(width, dmg_gather_max_columns(&sampler->gather)) : width;
}

static enum dmg_status paint_strip(struct sampler *sampler, pixman_box32_t strip) {
	const int32_t width = strip.x2 - strip.x1;
	const bool uses_taps = sampler->method == METHOD_TAPS ||
		(sampler->method == METHOD_HALVE && width < DMG_MIN_HALVED_WIDTH);
	int32_t height = uses_taps ? prepare_columns(sampler, strip.x1, strip.x2) : DMG_MAX_SIDE;
	if (uses_tiles(sampler)) {
		height = dmg_min(height, TILE_WORDS / (width * words_per_pixel(sampler)));
		if (sampler->swaps_axes && height > LINE_PIXELS) {
			height -= height % LINE_PIXELS;
		}
	}
	enum dmg_status status = DMG_OK;
	for (int32_t y = strip.y1; y < strip.y2 && status == DMG_OK; y += height) {
		const pixman_box32_t tile = {strip.x1, y, strip.x2, dmg_min(y + height, strip.y2)};
		if (uses_taps) {
			status = scale_tile(sampler, tile);
		} else if (sampler->method == METHOD_ROTATE) {
			status = rotate_tile(sampler, tile);
		} else {
			status = halve_or_double_tile(sampler, tile);
		}
	}
	return status;
}

/* The box is in the target's space. */
static enum dmg_status paint_box(struct sampler *sampler, pixman_box32_t box) {
	box = dmg_box_transpose_if(sampler->swaps_axes, box);
	const int32_t width = strip_width(sampler);
	const bool is_banded = !sampler->swaps_axes && box.x2 - box.x1 > width;
	const int32_t height = is_banded ? BAND_HEIGHT : DMG_MAX_SIDE;
	enum dmg_status status = DMG_OK;
	for (int32_t y = box.y1; y < box.y2; y += height) {
		for (int32_t x = box.x1; x < box.x2 && status == DMG_OK; x += width) {
			status = paint_strip(sampler,
				(pixman_box32_t){x, y, dmg_min(x + width, box.x2), dmg_min(y + height, box.y2)});
		}
	}
	return status;
}

/* The pixels at the left of a box that are painted apart, so that tiles begin on cache lines. */
static int32_t unaligned_width(const struct dmg_job *job, pixman_box32_t box) {
	if (!job->streams || box.x2 - box.x1 < MIN_STREAMED_WIDTH || job->target.bits < 16 ||
		job->target.stride % DMG_CACHE_LINE != 0) {
		return 0;
	}
	const uintptr_t start = (uintptr_t)dmg_plane_at(&job->target, box.x1, box.y1);
	return (int32_t)(-start % DMG_CACHE_LINE) * 8 / job->target.bits;
}

static enum dmg_status paint_clip(
	struct sampler *sampler, pixman_box32_t bounds, struct dmg_boxes clip) {
	enum dmg_status status = dmg_job_plan(&sampler->job);
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		const int32_t x = box.x1 + unaligned_width(&sampler->job, box);
		if (x > box.x1) {
			status = paint_box(sampler, (pixman_box32_t){box.x1, box.y1, x, box.y2});
		}
		if (status == DMG_OK) {
			status = paint_box(sampler, (pixman_box32_t){x, box.y1, box.x2, box.y2});
		}
	}
	if (sampler->job.streams && sampler->is_direct) {
		sampler->kernels->fence();
	}
	return status;
}

static void use_ratio(struct dmg_sampled_axis *axis, struct dmg_ratio scale) {
	axis->subpixels = (int64_t)dmg_max(scale.denominator, 1) * 256;
	axis->pixels = dmg_max(scale.numerator, 1);
}

static void set_axes(struct sampler *sampler, const struct dmg_resample_params *params) {
	const struct dmg_mapping *mapping = params->mapping;
	const struct dmg_orientation orientation = dmg_orientation_from_transform(mapping->transform);
	const bool swaps = sampler->swaps_axes = orientation.swaps_axes;
	const struct dmg_plane *buffer = &params->source;
	struct dmg_sampled_axis *across = swaps ? &sampler->y : &sampler->x;
	struct dmg_sampled_axis *down = swaps ? &sampler->x : &sampler->y;
	*across = dmg_sampled_axis_make(swaps ? buffer->height : buffer->width, orientation.reverses_x,
		mapping->crop.x, mapping->crop.width, params->box.x1, params->box.x2);
	*down = dmg_sampled_axis_make(swaps ? buffer->width : buffer->height, orientation.reverses_y,
		mapping->crop.y, mapping->crop.height, params->box.y1, params->box.y2);
	if (params->uses_ratios) {
		use_ratio(across, mapping->scale_x);
		use_ratio(down, mapping->scale_y);
	}
}

/* Whole ratios have cheaper ways to the same pixels. */
static void choose_method(struct sampler *sampler) {
	const struct dmg_sampled_axis *x = &sampler->x, *y = &sampler->y;
	const int32_t across = dmg_sampled_axis_half_texels(x), down = dmg_sampled_axis_half_texels(y);
	// A pixel that covers an odd number of texels has its centre on the middle one's.
	if (across % 4 == 2 && down % 4 == 2) {
		sampler->filter = DMG_FILTER_NEAREST;
	}
	const int32_t halves = across == down ? across : 0;
	const bool reads_rows = keeps_rows(sampler) && dmg_format_is_8888(sampler->buffer->format);
	if (halves == 2) {
		sampler->method = METHOD_ROTATE;
	} else if (halves == 4 && reads_rows && (x->texel_count | y->texel_count) % 2 == 0) {
		sampler->method = METHOD_HALVE;
	} else if (halves == 1 && reads_rows && sampler->filter == DMG_FILTER_NEAREST) {
		sampler->method = METHOD_DOUBLE;
		const struct dmg_plane *target = &sampler->job.target;
		sampler->job.streams &= (int64_t)target->width * target->height >= MIN_STREAMED_DOUBLE;
	} else {
		sampler->method = METHOD_TAPS;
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

enum dmg_status dmg_resample(const struct dmg_resample_params *params, struct dmg_boxes clip) {
	const struct dmg_plane *buffer = &params->source;
	struct workspace memory;
	struct sampler sampler = {
		.kernels = dmg_sampling_current(),
		.memory = &memory,
		.buffer = buffer,
		.filter = params->mapping->filter,
		.gather = {buffer, memory.tiles[0], memory.tiles[1], TILE_WORDS,
			{.groups = memory.column_groups}, {.groups = memory.row_groups}},
		.job = {.target = params->target,
			.blend = params->blend &&
				(params->opacity < UINT8_MAX || PIXMAN_FORMAT_A((uint32_t)buffer->format) != 0),
			.opacity = params->opacity,
			.streams = params->streams},
	};
	set_axes(&sampler, params);
	choose_method(&sampler);
	// Neighbours in YUY2 share their colour.
	const bool moves_bytes = params->keeps_depth && sampler.method == METHOD_ROTATE &&
		buffer->bits % 8 == 0 && buffer->format != PIXMAN_yuy2;
	sampler.converts = !moves_bytes && !dmg_format_is_8888(buffer->format);
	sampler.job.source = sampler.converts ? dmg_plane_as_8888(buffer) : *buffer;
	sampler.is_direct = is_plain_copy(&sampler.job);
	const pixman_box32_t bounds = dmg_box_intersect(
		params->box, (pixman_box32_t){0, 0, params->target.width, params->target.height});
	return paint_clip(&sampler, bounds, clip);
}

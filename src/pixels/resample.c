/*
 * Rotates, crops and scales a buffer, tile by tile. A tile passes through whichever of these stages
 * it needs, and the last one writes the target:
 *
 *   convert to 8888 -> scale along the buffer's axes -> mirror or transpose -> blend or convert
 *
 * Only the texels that a tile reads are converted. So the work follows the pixels painted, and the
 * memory is fixed: the stages alternate between two tiles on the stack.
 */
#include "resample.h"

#include "average.h"
#include "gather.h"
#include "region/transform.h"

enum {
	TILE_WORDS = 3072,
	MAX_TILE_HEIGHT = 192,
	/* A tile whose rows become the target's columns is narrow: scaled, and only transposed. */
	SWAPPED_TILE_WIDTH = 64,
	TRANSPOSED_WIDTH = 32,
	/* Streaming is fastest with four lines of each target row, and a long run of such rows. */
	STREAMED_TILE_WIDTH = TILE_WORDS / 64,
	STREAMED_TRANSPOSED_WIDTH = 512,
	/* Strips are short, so that the next finds what the processor has prefetched beside one. */
	BAND_HEIGHT = 64,
	LINE_PIXELS = DMG_CACHE_LINE / 4,
	/* For a narrower box, streaming saves less than it costs to paint its unaligned edge apart. */
	MIN_STREAMED_WIDTH = 64,
};

struct workspace {
	union {
		struct dmg_columns columns;
		struct dmg_averager averager;
	};
	_Alignas(DMG_CACHE_LINE) uint32_t tiles[2][TILE_WORDS];
	int32_t row_texels[MAX_TILE_HEIGHT + DMG_TAP_SLACK],
		row_weights[MAX_TILE_HEIGHT + DMG_TAP_SLACK];
	int16_t column_groups[2 * DMG_MAX_COLUMNS], row_groups[2 * MAX_TILE_HEIGHT];
};

/* Tiles are along the buffer's axes, as the plan's are. */
struct sampler {
	struct dmg_sample_plan plan;
	const struct dmg_sampling_kernels *kernels;
	struct workspace *memory;
	struct dmg_gather gather;
};

static struct dmg_plane upside_down_if(bool flips, struct dmg_plane plane) {
	if (flips) {
		plane.pixels += (plane.height - 1) * plane.stride;
		plane.stride = -plane.stride;
	}
	return plane;
}

static struct dmg_plane tile_plane(const struct sampler *sampler, int index, pixman_box32_t box) {
	const struct dmg_plane *layout = &sampler->plan.job.source;
	const int32_t width = box.x2 - box.x1;
	return (struct dmg_plane){(uint8_t *)sampler->memory->tiles[index],
		(ptrdiff_t)((width * layout->bits + 31) / 32) * 4, width, box.y2 - box.y1, layout->format,
		layout->bits};
}

/* Where the last stage before the job writes a box of the target. */
static struct dmg_plane output_plane(const struct sampler *sampler, int index, pixman_box32_t box) {
	return sampler->plan.is_direct ? dmg_plane_view(&sampler->plan.job.target, box)
								   : tile_plane(sampler, index, box);
}

static bool streams_lines(const struct dmg_sample_plan *plan) {
	return plan->job.streams && plan->is_direct && plan->job.target.stride % DMG_CACHE_LINE == 0;
}

static bool can_stream(const struct sampler *sampler, const struct dmg_plane *out) {
	return streams_lines(&sampler->plan) && (uintptr_t)out->pixels % DMG_CACHE_LINE == 0;
}

static enum dmg_status run_job(
	struct sampler *sampler, const struct dmg_plane *source, pixman_box32_t box) {
	struct dmg_job *job = &sampler->plan.job;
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

static enum dmg_status rotate_tile(struct sampler *sampler, pixman_box32_t tile) {
	const int32_t x = first_shown(&sampler->plan.x, tile.x1, tile.x2);
	const int32_t y = first_shown(&sampler->plan.y, tile.y1, tile.y2);
	const pixman_box32_t part = {x, y, x + tile.x2 - tile.x1, y + tile.y2 - tile.y1};
	struct dmg_plane source = dmg_plane_view(sampler->plan.buffer, part);
	const enum dmg_status status =
		sampler->plan.converts ? dmg_gather_read_box(&sampler->gather, part, &source) : DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	source = upside_down_if(sampler->plan.y.is_reversed, source);
	const pixman_box32_t box = dmg_box_transpose_if(sampler->plan.swaps_axes, tile);
	if (dmg_sample_plan_keeps_rows(&sampler->plan)) {
		return run_job(sampler, &source, box);
	}
	const struct dmg_plane out = output_plane(sampler, 0, box);
	if (sampler->plan.swaps_axes) {
		const struct dmg_plane flipped = upside_down_if(sampler->plan.x.is_reversed, out);
		sampler->kernels->transpose(&flipped, &source, can_stream(sampler, &out));
	} else {
		sampler->kernels->mirror(&out, &source, can_stream(sampler, &out));
	}
	return sampler->plan.is_direct ? DMG_OK : run_job(sampler, &out, box);
}

static struct dmg_plane cropped_buffer(const struct sampler *sampler) {
	const struct dmg_sampled_axis *x = &sampler->plan.x, *y = &sampler->plan.y;
	return dmg_plane_view(sampler->plan.buffer,
		(pixman_box32_t){x->first_texel, y->first_texel, x->first_texel + x->texel_count,
			y->first_texel + y->texel_count});
}

static enum dmg_status whole_ratio_tile(struct sampler *sampler, pixman_box32_t tile) {
	const int32_t x = tile.x1 - sampler->plan.x.box_start, y = tile.y1 - sampler->plan.y.box_start;
	const struct dmg_plane out = output_plane(sampler, 0, tile);
	const bool streams = can_stream(sampler, &out);
	struct dmg_plane source = upside_down_if(sampler->plan.y.is_reversed, cropped_buffer(sampler));
	if (sampler->plan.method == DMG_SAMPLE_SHRINK) {
		const int32_t step = sampler->plan.step;
		source.pixels = dmg_plane_at(&source, x * step, y * step);
		sampler->kernels->shrink(&out, &source, step, sampler->plan.filter, streams);
	} else {
		source.pixels = dmg_plane_at(&source, x / 2, y / 2);
		sampler->kernels->enlarge(&out, &source, x % 2 == 1, y % 2 == 1, streams);
	}
	return sampler->plan.is_direct ? DMG_OK : run_job(sampler, &out, tile);
}

/* Finds the row taps of a tile, and the plane that its taps refer to. */
static enum dmg_status prepare_rows(
	struct sampler *sampler, pixman_box32_t tile, struct dmg_taps *rows, struct dmg_plane *source) {
	const struct dmg_sampled_axis *y = &sampler->plan.y;
	dmg_taps_find(rows, y, sampler->plan.filter, tile.y1, tile.y2);
	if (!sampler->plan.converts) {
		*source = cropped_buffer(sampler);
		return DMG_OK;
	}
	dmg_gather_set_rows(&sampler->gather, rows, y, sampler->plan.filter != DMG_FILTER_NEAREST);
	dmg_columns_reset_cache(&sampler->memory->columns);
	return dmg_gather_read(&sampler->gather, source);
}

/* The columns must be prepared. */
static enum dmg_status scale_into(
	struct sampler *sampler, const struct dmg_plane *out, pixman_box32_t tile, bool streams) {
	struct workspace *memory = sampler->memory;
	if (sampler->plan.method == DMG_SAMPLE_AVERAGE) {
		return dmg_averager_run(&memory->averager, out, tile.y1, tile.y2);
	}
	struct dmg_taps rows = {.texels = memory->row_texels, .weights = memory->row_weights};
	struct dmg_plane source;
	const enum dmg_status status = prepare_rows(sampler, tile, &rows, &source);
	if (status == DMG_OK) {
		sampler->kernels->scale(out, &source, &memory->columns, &rows, streams);
	}
	return status;
}

static enum dmg_status scale_tile(struct sampler *sampler, pixman_box32_t tile) {
	const bool swaps = sampler->plan.swaps_axes;
	const pixman_box32_t box = dmg_box_transpose_if(swaps, tile);
	const struct dmg_plane out = output_plane(sampler, swaps, box);
	const struct dmg_plane scaled = swaps ? tile_plane(sampler, 0, tile) : out;
	const bool streams = can_stream(sampler, &out);
	const enum dmg_status status = scale_into(sampler, &scaled, tile, streams && !swaps);
	if (status != DMG_OK) {
		return status;
	}
	if (swaps) {
		sampler->kernels->transpose(&out, &scaled, streams);
	}
	return sampler->plan.is_direct ? DMG_OK : run_job(sampler, &out, box);
}

/* Prepares a strip of tiles for scaling, and returns the most rows that one may have. */
static int32_t prepare_columns(struct sampler *sampler, int32_t x1, int32_t x2) {
	struct workspace *memory = sampler->memory;
	if (sampler->plan.method == DMG_SAMPLE_AVERAGE) {
		dmg_averager_set_columns(&memory->averager, x1, x2);
		return DMG_MAX_SIDE;
	}
	// No tile is in use between strips.
	struct dmg_taps taps = {
		.texels = (int32_t *)memory->tiles[0], .weights = (int32_t *)memory->tiles[1]};
	dmg_taps_find(&taps, &sampler->plan.x, sampler->plan.filter, x1, x2);
	int32_t source_width = sampler->plan.x.texel_count, height = MAX_TILE_HEIGHT;
	if (sampler->plan.converts) {
		struct dmg_gather *gather = &sampler->gather;
		const bool is_bilinear = sampler->plan.filter != DMG_FILTER_NEAREST;
		dmg_gather_set_columns(gather, &taps, &sampler->plan.x, is_bilinear);
		source_width = gather->columns.end - gather->columns.start;
		height = dmg_min(height, dmg_gather_max_rows(gather, &sampler->plan.y, is_bilinear));
	}
	memory->columns.count = taps.count;
	memory->columns.bits = sampler->plan.job.source.bits;
	memory->columns.filter = sampler->plan.filter;
	sampler->kernels->prepare(&memory->columns, &taps, source_width);
	dmg_columns_reset_cache(&memory->columns);
	return height;
}

static int32_t words_per_pixel(const struct sampler *sampler) {
	return (sampler->plan.job.source.bits + 31) / 32;
}

/* Whether any stage writes a tile of the workspace. */
static bool uses_tiles(const struct sampler *sampler) {
	if (sampler->plan.method == DMG_SAMPLE_ROTATE) {
		return sampler->plan.converts ||
			!(sampler->plan.is_direct || dmg_sample_plan_keeps_rows(&sampler->plan));
	}
	return sampler->plan.swaps_axes || !sampler->plan.is_direct;
}

static int32_t strip_width(const struct sampler *sampler) {
	const bool streams = streams_lines(&sampler->plan);
	if (sampler->plan.method == DMG_SAMPLE_ROTATE && sampler->plan.swaps_axes) {
		return streams && !uses_tiles(sampler) ? STREAMED_TRANSPOSED_WIDTH : TRANSPOSED_WIDTH;
	}
	if (sampler->plan.method == DMG_SAMPLE_AVERAGE) {
		return dmg_min(dmg_averager_max_columns(&sampler->memory->averager),
			sampler->plan.swaps_axes ? SWAPPED_TILE_WIDTH : DMG_MAX_COLUMNS);
	}
	if (sampler->plan.method != DMG_SAMPLE_TAPS) {
		return uses_tiles(sampler) ? TILE_WORDS / words_per_pixel(sampler) : DMG_MAX_SIDE;
	}
	const int32_t swapped = streams ? STREAMED_TILE_WIDTH : SWAPPED_TILE_WIDTH;
	const int32_t width = sampler->plan.swaps_axes ? swapped : DMG_MAX_COLUMNS;
	return sampler->plan.converts ? dmg_min(width, dmg_gather_max_columns(&sampler->gather))
								  : width;
}

static enum dmg_status paint_strip(struct sampler *sampler, pixman_box32_t strip) {
	const int32_t width = strip.x2 - strip.x1;
	const bool uses_taps = sampler->plan.method == DMG_SAMPLE_TAPS ||
		sampler->plan.method == DMG_SAMPLE_AVERAGE ||
		(sampler->plan.method == DMG_SAMPLE_SHRINK && width < DMG_MIN_SHRUNK_WIDTH);
	int32_t height = uses_taps ? prepare_columns(sampler, strip.x1, strip.x2) : DMG_MAX_SIDE;
	if (uses_tiles(sampler)) {
		height = dmg_min(height, TILE_WORDS / (width * words_per_pixel(sampler)));
		if (sampler->plan.swaps_axes && height > LINE_PIXELS) {
			height -= height % LINE_PIXELS;
		}
	}
	enum dmg_status status = DMG_OK;
	for (int32_t y = strip.y1; y < strip.y2 && status == DMG_OK; y += height) {
		const pixman_box32_t tile = {strip.x1, y, strip.x2, dmg_min(y + height, strip.y2)};
		if (uses_taps) {
			status = scale_tile(sampler, tile);
		} else if (sampler->plan.method == DMG_SAMPLE_ROTATE) {
			status = rotate_tile(sampler, tile);
		} else {
			status = whole_ratio_tile(sampler, tile);
		}
	}
	return status;
}

/* The box is in the target's space. */
static enum dmg_status paint_box(struct sampler *sampler, pixman_box32_t box) {
	box = dmg_box_transpose_if(sampler->plan.swaps_axes, box);
	const int32_t width = strip_width(sampler);
	const bool is_banded = !sampler->plan.swaps_axes && box.x2 - box.x1 > width &&
		sampler->plan.method != DMG_SAMPLE_AVERAGE;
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
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < clip.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		const int32_t x = box.x1 + unaligned_width(&sampler->plan.job, box);
		if (x > box.x1) {
			status = paint_box(sampler, (pixman_box32_t){box.x1, box.y1, x, box.y2});
		}
		if (status == DMG_OK) {
			status = paint_box(sampler, (pixman_box32_t){x, box.y1, box.x2, box.y2});
		}
	}
	if (sampler->plan.job.streams && sampler->plan.is_direct) {
		sampler->kernels->fence();
	}
	return status;
}

enum dmg_status dmg_resample(const struct dmg_resample_params *params, struct dmg_boxes clip) {
	struct workspace memory;
	struct sampler sampler;
	const enum dmg_status status = dmg_sample_plan_init(&sampler.plan, params);
	sampler.kernels = dmg_sampling_current();
	sampler.memory = &memory;
	sampler.gather = (struct dmg_gather){&params->source, memory.tiles[0], memory.tiles[1],
		TILE_WORDS, {.groups = memory.column_groups}, {.groups = memory.row_groups}};
	// An initializer would zero the averager's tables too.
	memory.averager.buffer = &params->source;
	memory.averager.x = &sampler.plan.x;
	memory.averager.y = &sampler.plan.y;
	memory.averager.converted = memory.tiles[1];
	memory.averager.converted_capacity = TILE_WORDS;
	const pixman_box32_t bounds = dmg_box_intersect(
		params->box, (pixman_box32_t){0, 0, params->target.width, params->target.height});
	return status == DMG_OK ? paint_clip(&sampler, bounds, clip) : status;
}

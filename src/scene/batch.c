/*
 * Painting a band through all its layers before the next keeps it in the cache, so that it goes to
 * memory once. Bands also share no pixel, so threads can take one each. Every band looks at every
 * box, so there are only as many as the work pays for, and a small batch is one band.
 */
#include "scene/batch.h"

#include "base/parallel.h"
#include "scene/cost.h"

enum {
	/* Several times what it costs to wake a thread. */
	MIN_WORKER_COST = 1 << 19,
	/* So that the workers end at about the same time. */
	BANDS_PER_WORKER = 4,
	/* Fewer blended pixels than this stay in the cache without bands. */
	MIN_BANDED_PIXELS = 1 << 17,
	BAND_PIXELS = 1 << 16,
	/* The resampler sets up each band anew, and reads a rotated buffer across its rows. */
	RESAMPLED_BAND_HEIGHT = 64,
	/* Each band tests each box, which may take a sixteenth of the time. */
	MIN_COST_PER_TEST = 16 * DMG_STEP_COST,
	CLIPPED_BOXES = 64,
};

struct workload {
	pixman_box32_t extents;
	int64_t cost, boxes, resampled_cost;
};

struct bands {
	const struct dmg_batch *batch;
	int32_t top, height, count, workers;
};

/* Collects the parts of a command's clip, to paint many in one call. */
struct clipper {
	const struct dmg_command *command;
	enum dmg_status status;
	size_t count;
	pixman_box32_t boxes[CLIPPED_BOXES];
};

static enum dmg_status run(const struct dmg_command *command, struct dmg_boxes clip) {
	return command->kind == DMG_COMMAND_RESAMPLE ? dmg_resample(&command->resample, clip)
												 : dmg_job_run(&command->job, clip);
}

static enum dmg_status run_streamed(struct dmg_command command, pixman_box32_t box) {
	*(command.kind == DMG_COMMAND_RESAMPLE ? &command.resample.streams : &command.job.streams) =
		true;
	return run(&command, (struct dmg_boxes){&box, 1});
}

static void run_collected(struct clipper *clipper) {
	if (clipper->count > 0 && clipper->status == DMG_OK) {
		clipper->status = run(clipper->command, (struct dmg_boxes){clipper->boxes, clipper->count});
	}
	clipper->count = 0;
}

static void add_part(void *data, pixman_box32_t part, bool streams) {
	struct clipper *clipper = data;
	if (!streams) {
		clipper->boxes[clipper->count++] = part;
	} else if (clipper->status == DMG_OK) {
		clipper->status = run_streamed(*clipper->command, part);
	}
	if (clipper->count == CLIPPED_BOXES) {
		run_collected(clipper);
	}
}

static enum dmg_status paint_rows(
	const struct dmg_batch *batch, const struct dmg_command *command, int32_t y1, int32_t y2) {
	const pixman_box32_t bounds =
		dmg_box_intersect(command->bounds, (pixman_box32_t){0, y1, INT32_MAX, y2});
	if (dmg_box_is_empty(bounds) || command->clip.count == 0) {
		return DMG_OK;
	}
	const bool may_stream =
		batch->stream_map.is_enabled && !command->blends && dmg_box_may_stream(bounds);
	if (!may_stream && dmg_box_equal(bounds, command->bounds)) {
		return run(command, command->clip);
	}
	// An initializer would zero the boxes too.
	struct clipper clipper;
	clipper.command = command;
	clipper.status = DMG_OK;
	clipper.count = 0;
	for (size_t i = 0; i < command->clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(command->clip.items[i], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (may_stream && dmg_box_may_stream(box)) {
			dmg_stream_map_split(&batch->stream_map, box, add_part, &clipper);
		} else {
			add_part(&clipper, box, false);
		}
	}
	run_collected(&clipper);
	return clipper.status;
}

static enum dmg_status paint_band(void *context, int32_t worker, int32_t band) {
	const struct bands *bands = context;
	const int32_t y = bands->top + band * bands->height;
	const struct dmg_band rows = {y, y + bands->height, worker, bands->workers};
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < bands->batch->count && status == DMG_OK; i++) {
		const struct dmg_command *command = &bands->batch->commands[i];
		const bool saves = command->kind == DMG_COMMAND_SAVE;
		status = saves || command->kind == DMG_COMMAND_MIX
			? dmg_group_pass_run(&command->pass, command->clip, rows, saves)
			: paint_rows(bands->batch, command, rows.y1, rows.y2);
	}
	return status;
}

/* An average reads all that a pixel covers, at about the cost of copying it. */
static uint32_t averaging_weight(const struct dmg_resample_params *params) {
	const struct dmg_fixed_rect crop = params->mapping->crop;
	const uint64_t texels = (uint64_t)(crop.width / 256) * (uint64_t)(crop.height / 256);
	return params->mapping->filter == DMG_FILTER_AVERAGE && !dmg_box_is_empty(params->box)
		? (uint32_t)(texels / dmg_box_area(params->box))
		: 0;
}

static uint32_t weight_of(const struct dmg_command *command) {
	const uint32_t blending = command->blends ? DMG_WEIGHT_BLEND - DMG_WEIGHT_COPY : 0U;
	switch (command->kind) {
	case DMG_COMMAND_JOB:
		return blending +
			(command->job.method == DMG_METHOD_PIXMAN ? DMG_WEIGHT_RESAMPLE : DMG_WEIGHT_COPY);
	case DMG_COMMAND_RESAMPLE:
		return blending + DMG_WEIGHT_RESAMPLE + averaging_weight(&command->resample);
	case DMG_COMMAND_SAVE:
		return DMG_WEIGHT_COPY;
	default:
		return DMG_WEIGHT_MASK - DMG_WEIGHT_COPY;
	}
}

static void add_workload(struct workload *load, const struct dmg_command *command) {
	const uint32_t weight = weight_of(command);
	pixman_box32_t extents = load->extents;
	int64_t cost = 0;
	for (size_t i = 0; i < command->clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(command->clip.items[i], command->bounds);
		if (!dmg_box_is_empty(box)) {
			extents = dmg_box_union(extents, box);
			// Most of DMG_BOX_COST is planning, which is done.
			cost += (weight * (int64_t)(box.x2 - box.x1) + DMG_ROW_COST) * (box.y2 - box.y1);
		}
	}
	load->extents = extents;
	load->cost += cost;
	load->boxes += (int64_t)command->clip.count;
	load->resampled_cost += command->kind == DMG_COMMAND_RESAMPLE ? cost : 0;
}

static int32_t band_height(const struct workload *load, int32_t workers) {
	const int32_t rows = load->extents.y2 - load->extents.y1;
	int32_t height = dmg_divide_up(BAND_PIXELS, load->extents.x2 - load->extents.x1);
	if (load->resampled_cost > load->cost / 4) {
		height = dmg_max(height, RESAMPLED_BAND_HEIGHT);
	}
	if (workers > 1) {
		height = dmg_min(height, dmg_divide_up(rows, BANDS_PER_WORKER * workers));
	}
	const int64_t affordable = load->cost / (MIN_COST_PER_TEST * load->boxes);
	const int32_t max_bands = dmg_max(affordable < rows ? (int32_t)affordable : rows, workers);
	return dmg_max(height, dmg_divide_up(rows, max_bands));
}

/* Whether layers are large enough to push each other out of the cache, and to pay for bands. */
static bool exceeds_cache(const struct dmg_batch *batch) {
	int64_t pixels = 0;
	for (size_t i = 0; i < batch->count; i++) {
		const struct dmg_command *command = &batch->commands[i];
		for (size_t j = 0; command->blends && j < command->clip.count; j++) {
			pixels += (int64_t)dmg_box_area(command->clip.items[j]) - MIN_COST_PER_TEST;
		}
	}
	return pixels >= MIN_BANDED_PIXELS;
}

static struct bands divide(const struct dmg_batch *batch) {
	const struct bands whole = {batch, .height = DMG_MAX_SIDE, .count = 1, .workers = 1};
	const bool gains_from_cache = exceeds_cache(batch);
	if (!gains_from_cache && batch->parallel.threads <= 1) {
		return whole;
	}
	struct workload load = {.extents = DMG_BOX_EMPTY};
	for (size_t i = 0; i < batch->count; i++) {
		add_workload(&load, &batch->commands[i]);
	}
	const int32_t workers =
		dmg_max(dmg_min(dmg_saturate(load.cost / MIN_WORKER_COST), batch->parallel.threads), 1);
	if (load.cost == 0 || (workers == 1 && !gains_from_cache)) {
		return whole;
	}
	const int32_t height = band_height(&load, workers);
	const int32_t count = dmg_divide_up(load.extents.y2 - load.extents.y1, height);
	return count > 1 ? (struct bands){batch, load.extents.y1, height, count, workers} : whole;
}

static void pair_with_save(struct dmg_batch *batch, struct dmg_group_pass *mix) {
	for (size_t i = batch->count; i-- > 0 && !mix->is_paired;) {
		struct dmg_command *command = &batch->commands[i];
		if (command->kind == DMG_COMMAND_SAVE && command->pass.words == mix->words) {
			command->pass.is_paired = mix->is_paired = true;
		}
	}
}

enum dmg_status dmg_batch_add(struct dmg_batch *batch) {
	struct dmg_command *command = &batch->commands[batch->count];
	const enum dmg_status status =
		command->kind == DMG_COMMAND_JOB ? dmg_job_plan(&command->job) : DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	if (command->kind == DMG_COMMAND_MIX) {
		pair_with_save(batch, &command->pass);
	}
	return ++batch->count == DMG_BATCH_CAPACITY ? dmg_batch_flush(batch) : DMG_OK;
}

enum dmg_status dmg_batch_flush(struct dmg_batch *batch) {
	struct bands bands = divide(batch);
	const enum dmg_status status = bands.count == 1
		? paint_band(&bands, 0, 0)
		: dmg_parallel_bands(&batch->parallel, bands.workers, bands.count, paint_band, &bands);
	batch->count = 0;
	return status;
}

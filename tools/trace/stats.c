/* The stats command: collects each surface's statistics. */
#include "commands.h"
#include "failure.h"
#include "repaint.h"
#include "report.h"

struct samples {
	struct distribution rects, share;
};

struct stats {
	/* Both are indexed by a surface's `index`. Samples are freed when their surface ends. */
	DMG_ARRAY(struct metrics) metrics;
	DMG_ARRAY(struct samples *) samples;
	struct repaint cover;
	pixman_region32_t region;
};

static bool add_surface(struct stats *stats, const struct trace_frame *frame) {
	const struct trace_view *view = &frame->views[TRACE_SPACE_SURFACE];
	const struct trace_view *buffer = &frame->views[TRACE_SPACE_BUFFER];
	const size_t count = stats->metrics.count + 1;
	if (!DMG_RESERVE(&stats->metrics, count) || !DMG_RESERVE(&stats->samples, count)) {
		return false;
	}
	struct samples *samples = calloc(1, sizeof(*samples));
	if (!samples) {
		return false;
	}
	stats->metrics.items[stats->metrics.count++] =
		(struct metrics){.size = {view->width, view->height},
			.buffer_size = {buffer->width, buffer->height},
			.is_unsized = frame->is_unsized};
	stats->samples.items[stats->samples.count++] = samples;
	return true;
}

/* The pixels that each strategy paints for one frame. */
static enum dmg_status measure(
	struct stats *stats, const struct trace_frame *frame, uint64_t pixels[STRATEGY_COUNT]) {
	const struct trace_view *view = &frame->views[TRACE_SPACE_SURFACE];
	// wlroots applies its limit to a pixman region, which has at least as many boxes as the view.
	bool is_past_limit = view->damage.count > REPORT_MAX_BOXES;
	enum dmg_status status = DMG_OK;
	if (!is_past_limit) {
		status = dmg_region_set_boxes(&stats->region, view->damage);
		is_past_limit = dmg_boxes_from_region(&stats->region).count > REPORT_MAX_BOXES;
	}
	const pixman_box32_t extents = dmg_boxes_extents(view->damage);
	const struct dmg_boxes bounds = {&extents, view->damage.count > 0};
	struct dmg_boxes cover = view->damage;
	if (status == DMG_OK) {
		status = repaint_next(&stats->cover, view, frame->declared_rects, &cover);
	}
	pixels[STRATEGY_FULL] = (uint64_t)view->width * (uint64_t)view->height;
	pixels[STRATEGY_BOUNDING_BOX] = dmg_boxes_area(bounds);
	pixels[STRATEGY_EXACT] = dmg_boxes_area(view->damage);
	pixels[STRATEGY_BOX_PAST_LIMIT] =
		pixels[is_past_limit ? STRATEGY_BOUNDING_BOX : STRATEGY_EXACT];
	pixels[STRATEGY_COVER] = dmg_boxes_area(cover);
	return status;
}

static bool on_frame(void *data, const struct surface *surface, const struct trace_frame *frame) {
	struct stats *stats = data;
	const struct trace_view *view = &frame->views[TRACE_SPACE_SURFACE];
	const struct trace_view *buffer = &frame->views[TRACE_SPACE_BUFFER];
	if (surface->index == stats->metrics.count && !add_surface(stats, frame)) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	struct metrics *metrics = &stats->metrics.items[surface->index];
	metrics->total_rects += frame->declared_rects;
	if (frame->kind == TRACE_FRAME_NOT_DRAWN) {
		metrics->empty_frames++;
		return true;
	}
	uint64_t pixels[STRATEGY_COUNT];
	const enum dmg_status status = measure(stats, frame, pixels);
	if (status != DMG_OK) {
		return fail_with_status(status);
	}
	const uint64_t damaged = pixels[STRATEGY_EXACT], whole = pixels[STRATEGY_FULL];

	for (int i = 0; i < STRATEGY_COUNT; i++) {
		metrics->pixels[i] += pixels[i];
	}
	metrics->resizes += !frame->is_unsized && !metrics->is_unsized &&
		(view->width != metrics->size.width || view->height != metrics->size.height);
	metrics->is_unsized = frame->is_unsized;
	metrics->unsized_frames += frame->is_unsized && !frame->is_unbounded;
	metrics->unscaled_frames += frame->is_scale_unknown && !frame->is_unsized && damaged < whole;
	metrics->size = (struct size){view->width, view->height};
	metrics->buffer_size = (struct size){buffer->width, buffer->height};
	metrics->empty_frames += damaged == 0;
	metrics->full_frames += damaged > 0 && damaged == whole;

	struct samples *samples = stats->samples.items[surface->index];
	return (distribution_add(&samples->rects, (double)frame->declared_rects) &&
			   distribution_add(&samples->share, whole ? (double)damaged / (double)whole : 0)) ||
		fail_with_status(DMG_ERROR_NO_MEMORY);
}

static void on_surface_ended(void *data, const struct surface *surface) {
	struct stats *stats = data;
	if (surface->index < stats->metrics.count) {
		struct metrics *metrics = &stats->metrics.items[surface->index];
		struct samples *samples = stats->samples.items[surface->index];
		metrics->rects = distribution_finish(&samples->rects);
		metrics->share = distribution_finish(&samples->share);
		free(samples);
	}
}

bool stats_run(const struct options *options) {
	struct stats stats = {.cover = {.age = 1, .max_boxes = REPORT_MAX_BOXES}};
	pixman_region32_init(&stats.region);
	struct catalog catalog;
	const bool is_read = catalog_read(
		&catalog, options->input, (struct catalog_visitor){on_frame, on_surface_ended, &stats});
	if (is_read) {
		(options->json ? report_json : report_text)(&catalog, stats.metrics.items);
	}
	catalog_finish(&catalog);
	pixman_region32_fini(&stats.region);
	repaint_finish(&stats.cover);
	free(stats.samples.items);
	free(stats.metrics.items);
	return is_read;
}

/* The stats command: gathers each surface's figures. */
#include "commands.h"
#include "failure.h"
#include "repaint.h"
#include "report.h"

struct samples {
	struct distribution rects, share;
};

struct stats {
	/* Both are indexed by a surface's `index`. Its samples are freed when it ends. */
	DMG_ARRAY(struct figures) figures;
	DMG_ARRAY(struct samples *) samples;
	struct repaint cover;
	pixman_region32_t region;
};

static bool add_surface(struct stats *stats, const struct trace_view *view) {
	const size_t count = stats->figures.count + 1;
	if (!DMG_RESERVE(&stats->figures, count) || !DMG_RESERVE(&stats->samples, count)) {
		return false;
	}
	struct samples *samples = calloc(1, sizeof(*samples));
	if (!samples) {
		return false;
	}
	stats->figures.items[stats->figures.count++] =
		(struct figures){.size = {view->width, view->height}};
	stats->samples.items[stats->samples.count++] = samples;
	return true;
}

/* The pixels that each strategy paints for one frame. */
static enum dmg_status measure(
	struct stats *stats, const struct trace_view *view, uint64_t pixels[STRATEGY_COUNT]) {
	// Those who use the rule count the rectangles of a pixman region.
	enum dmg_status status = dmg_region_set_boxes(&stats->region, view->damage);
	const struct dmg_boxes bands = dmg_boxes_from_region(&stats->region);
	const struct dmg_boxes bounds = {pixman_region32_extents(&stats->region), bands.count > 0};
	struct dmg_boxes cover = bands;
	const bool is_past_budget = bands.count > REPORT_BUDGET;
	if (status == DMG_OK && is_past_budget) {
		status = repaint_next(&stats->cover, view, &cover);
	}
	pixels[STRATEGY_FULL] = (uint64_t)view->width * (uint64_t)view->height;
	pixels[STRATEGY_BOUNDING_BOX] = dmg_boxes_area(bounds);
	pixels[STRATEGY_EXACT] = dmg_boxes_area(view->damage);
	pixels[STRATEGY_RULE] = pixels[is_past_budget ? STRATEGY_BOUNDING_BOX : STRATEGY_EXACT];
	pixels[STRATEGY_COVER] = dmg_boxes_area(cover);
	return status;
}

static bool on_frame(void *data, const struct surface *surface, const struct trace_frame *frame) {
	struct stats *stats = data;
	const struct trace_view *view = &frame->views[TRACE_SPACE_SURFACE];
	const struct trace_view *buffer = &frame->views[TRACE_SPACE_BUFFER];
	if (surface->index == stats->figures.count && !add_surface(stats, view)) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	uint64_t pixels[STRATEGY_COUNT];
	const enum dmg_status status = measure(stats, view, pixels);
	if (status != DMG_OK) {
		return fail_with_status(status);
	}
	const uint64_t damaged = pixels[STRATEGY_EXACT], whole = pixels[STRATEGY_FULL];

	struct figures *figures = &stats->figures.items[surface->index];
	for (int i = 0; i < STRATEGY_COUNT; i++) {
		figures->pixels[i] += pixels[i];
	}
	figures->resizes += view->width != figures->size.width || view->height != figures->size.height;
	figures->size = (struct size){view->width, view->height};
	figures->buffer_size = (struct size){buffer->width, buffer->height};
	figures->empty_frames += damaged == 0;
	figures->full_frames += damaged > 0 && damaged == whole;
	figures->total_rects += frame->declared_rects;

	struct samples *samples = stats->samples.items[surface->index];
	return (distribution_add(&samples->rects, (double)frame->declared_rects) &&
			   distribution_add(&samples->share, whole ? (double)damaged / (double)whole : 0)) ||
		fail_with_status(DMG_ERROR_NO_MEMORY);
}

static void on_surface_ended(void *data, const struct surface *surface) {
	struct stats *stats = data;
	if (surface->index < stats->figures.count) {
		struct figures *figures = &stats->figures.items[surface->index];
		struct samples *samples = stats->samples.items[surface->index];
		figures->rects = distribution_finish(&samples->rects);
		figures->share = distribution_finish(&samples->share);
		free(samples);
	}
}

bool stats_run(const struct options *options) {
	struct stats stats = {.cover = {.age = 1, .max_boxes = REPORT_BUDGET}};
	pixman_region32_init(&stats.region);
	struct catalog catalog;
	const bool is_read = catalog_read(
		&catalog, options->input, (struct catalog_visitor){on_frame, on_surface_ended, &stats});
	if (is_read) {
		(options->json ? report_json : report_text)(&catalog, stats.figures.items);
	}
	catalog_finish(&catalog);
	pixman_region32_fini(&stats.region);
	repaint_finish(&stats.cover);
	free(stats.samples.items);
	free(stats.figures.items);
	return is_read;
}

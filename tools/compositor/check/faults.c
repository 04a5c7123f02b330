/* Faults of one surface and cause are one fault, so that a bug in an animation is told once. */
#include "faults.h"

#include "base/box.h"
#include "causes.h"
#include "regions.h"
#include "shell.h"

enum {
	/* Without a known cause, faults this far apart are distinct, up to this many a surface. */
	DISTINCT_DISTANCE = 32,
	MAX_UNEXPLAINED = 3,
};

/* Where the surface lies in its window. False if it is in none, as a cursor is. */
static bool locate_in_window(struct surface *surface, int32_t *x, int32_t *y) {
	const struct view *view = view_root(view_from_surface(surface));
	if (!view) {
		return false;
	}
	double origin_x = view->x, origin_y = view->y;
	if (!desktop_to_surface(surface, &origin_x, &origin_y)) {
		return false;
	}
	*x = shell_clamp_coordinate((int64_t)-origin_x);
	*y = shell_clamp_coordinate((int64_t)-origin_y);
	return true;
}

static struct rect to_window(const struct watch *watch, pixman_box32_t box) {
	int32_t x, y;
	if (!locate_in_window(watch->surface, &x, &y)) {
		return (struct rect){0};
	}
	box = box_to_surface(box, watch_mapping(watch));
	return (struct rect){box.x1 + x, box.y1 + y, box.x2 - box.x1, box.y2 - box.y1};
}

static void find_excused(const struct check_options *options, const struct watch *watch,
	int64_t time_ms, pixman_region32_t *excused) {
	for (size_t i = 0; i < options->ignored_time_count; i++) {
		const struct time_span span = options->ignored_times[i];
		if (time_ms >= span.from_ms && time_ms <= span.to_ms) {
			region_add_box(excused, image_bounds(watch->current));
		}
	}
	int32_t x, y;
	if (!locate_in_window(watch->surface, &x, &y)) {
		return;
	}
	for (size_t i = 0; i < options->ignored_area_count; i++) {
		const struct rect area = options->ignored_areas[i];
		const pixman_box32_t box = dmg_box_from_rect(area.x, area.y, area.width, area.height);
		region_add_box(
			excused, box_to_buffer(dmg_box_translate(box, -x, -y), watch_mapping(watch)));
	}
}

static struct fault *find_earlier(struct findings *findings, const struct fault *fault) {
	size_t alike = 0;
	for (size_t i = 0; i < findings_listed(findings->fault_count, MAX_LISTED_FAULTS); i++) {
		struct fault *other = &findings->faults[i];
		if (other->surface == fault->surface && other->kind == fault->kind &&
			other->is_excused == fault->is_excused && strcmp(other->cause, fault->cause) == 0 &&
			(fault->cause[0] || ++alike == MAX_UNEXPLAINED ||
				dmg_box_overlaps(dmg_box_grow(other->bounds, DISTINCT_DISTANCE), fault->bounds))) {
			return other;
		}
	}
	return NULL;
}

static void count(struct pixel_counts *counts, const struct fault *fault) {
	uint64_t *unexcused = fault->kind == FAULT_STALE ? &counts->stale : &counts->forgotten;
	*(fault->is_excused ? &counts->excused : unexcused) += fault->pixels;
}

static void add(
	struct watcher *watcher, const struct watch *watch, struct evidence evidence, bool is_excused) {
	const uint64_t pixels = region_area(evidence.wrong);
	if (pixels == 0) {
		return;
	}
	struct fault fault = {
		.kind = evidence.kind,
		.surface = watch->findings,
		.is_excused = is_excused,
		.commit = evidence.commit->number,
		.time_ms = evidence.time_ms,
		.pixels = pixels,
		.bounds = evidence.wrong->extents,
		.window_area = to_window(watch, evidence.wrong->extents),
		.occurrences = 1,
		.total_pixels = pixels,
		.requests = evidence.commit->requests,
	};
	struct findings *findings = watcher->findings;
	count(&findings->pixels, &fault);
	count(&watch->findings->pixels, &fault);
	cause_describe(fault.cause, watch, evidence);

	struct fault *earlier = find_earlier(findings, &fault);
	if (earlier) {
		earlier->occurrences++;
		earlier->total_pixels += pixels;
		return;
	}
	if (watch->findings == &watch->unlisted || findings->fault_count++ >= MAX_LISTED_FAULTS) {
		return;
	}
	pixman_region32_init(&fault.wrong);
	pixman_region32_init(&fault.declared);
	if (watcher->options->report) {
		image_copy(&fault.shown, evidence.shown);
		image_copy(&fault.expected, evidence.expected);
		region_add(&fault.wrong, evidence.wrong);
		region_add(&fault.declared, evidence.declared);
	}
	findings->faults[findings->fault_count - 1] = fault;
}

void faults_add(struct watcher *watcher, const struct watch *watch, struct evidence evidence) {
	pixman_region32_t excused, rest;
	pixman_region32_init(&excused);
	pixman_region32_init(&rest);
	find_excused(watcher->options, watch, evidence.time_ms, &excused);
	region_keep(&excused, evidence.wrong);
	region_add(&rest, evidence.wrong);
	region_remove(&rest, &excused);
	evidence.wrong = &rest;
	add(watcher, watch, evidence, false);
	evidence.wrong = &excused;
	add(watcher, watch, evidence, true);
	pixman_region32_fini(&excused);
	pixman_region32_fini(&rest);
}

void findings_destroy(struct findings *findings) {
	if (!findings) {
		return;
	}
	for (size_t i = 0; i < findings_listed(findings->fault_count, MAX_LISTED_FAULTS); i++) {
		struct fault *fault = &findings->faults[i];
		image_drop(&fault->shown);
		image_drop(&fault->expected);
		pixman_region32_fini(&fault->wrong);
		pixman_region32_fini(&fault->declared);
	}
	for (size_t i = 0; i < findings_listed(findings->surface_count, MAX_LISTED_SURFACES); i++) {
		free(findings->surfaces[i].waste);
		image_drop(&findings->surfaces[i].waste_picture);
	}
	free(findings);
}

/* The area of covers and the time to find them, on recorded and on seeded damage. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "cover_judge.h"

enum {
	USUAL_BOXES = 20,
	PASSES = 15,
	NAME_SIZE = 128,
};

static const char *const rival_names[RIVAL_COUNT] = {
	[RIVAL_PAST_20] = "box past 20",
	[RIVAL_PAST_8] = "box past 8 if 2x",
	[RIVAL_CELLS] = "256-pixel cells",
};

static const struct time_limit {
	size_t fewest_rects, most_rects;
	double seconds;
} time_limits[] = {{1, 8, 1e-6}, {9, 400, 50e-6}};

struct trial {
	char name[NAME_SIZE];
	struct damage_film film;
	struct dmg_budget budget;
	/* Seeded damage cannot be covered closely, so only recordings have targets for area. */
	bool is_recorded;
	struct dmg_accumulator *accumulator;
};

static void prepare(const struct trial *trial, const struct damage_frame *frame) {
	bench_require(dmg_accumulator_resize(trial->accumulator, frame->width, frame->height) == DMG_OK,
		"a frame of a valid size");
}

static void add_damage(const struct trial *trial, const struct damage_frame *frame) {
	dmg_accumulator_clear(trial->accumulator);
	dmg_accumulator_add_boxes(trial->accumulator, (struct dmg_boxes){frame->rects, frame->count});
}

static void report_area(
	const struct trial *trial, const char *what, const char *peer, double ratio, double target) {
	char name[2 * NAME_SIZE];
	snprintf(name, sizeof(name), "%s, %s", trial->name, what);
	bench_report_ratio(name, peer, ratio, trial->is_recorded ? target : 0);
}

static void report_growth(const struct trial *trial, const char *what, double growth, double most) {
	char peer[NAME_SIZE];
	most = trial->is_recorded ? most : 1;
	snprintf(peer, sizeof(peer), "%gx exact (ours is %.3fx)", most, growth);
	report_area(trial, what, peer, most / growth, 1);
}

static void compare_areas(const struct trial *trial) {
	struct painted sum = {0};
	double worst_growth = 0;
	double least_lead = INFINITY;
	for (size_t i = 0; i < trial->film.count; i++) {
		const struct damage_frame *frame = &trial->film.frames[i];
		prepare(trial, frame);
		add_damage(trial, frame);
		const struct painted painted =
			judge_cover(frame, dmg_accumulator_cover(trial->accumulator, trial->budget).boxes,
				trial->budget.max_boxes);
		sum.exact += painted.exact;
		sum.cover += painted.cover;
		for (size_t rival = 0; rival < RIVAL_COUNT; rival++) {
			sum.rivals[rival] += painted.rivals[rival];
		}
		worst_growth = fmax(worst_growth, painted.cover / painted.exact);
		least_lead = fmin(least_lead, painted.rivals[RIVAL_PAST_20] / painted.cover);
	}
	report_growth(trial, "area", sum.cover / sum.exact, 1.05);
	report_growth(trial, "worst frame", worst_growth, 1.15);
	report_area(trial, "closest frame", rival_names[RIVAL_PAST_20], least_lead, 1);
	for (size_t rival = 0; rival < RIVAL_COUNT; rival++) {
		char peer[NAME_SIZE];
		snprintf(
			peer, sizeof(peer), "%s (%.2fx)", rival_names[rival], sum.rivals[rival] / sum.exact);
		report_area(trial, "rival", peer, sum.rivals[rival] / sum.cover, 0);
	}
}

struct frame_times {
	double cover[PASSES], with_adds[PASSES];
};

/* Plays the frames in order, since one frame on repeat would train the branch predictor. */
static void time_pass(const struct trial *trial, struct frame_times *times, size_t pass) {
	for (size_t i = 0; i < trial->film.count; i++) {
		prepare(trial, &trial->film.frames[i]);
		const double start = bench_now();
		add_damage(trial, &trial->film.frames[i]);
		const double added = bench_now();
		dmg_accumulator_cover(trial->accumulator, trial->budget);
		const double end = bench_now();
		times[i].cover[pass] = end - added;
		times[i].with_adds[pass] = end - start;
	}
}

static void report_slowest(
	const struct trial *trial, struct frame_times *times, const struct time_limit *limit) {
	struct contender cover = {0};
	struct contender with_adds = {0};
	for (size_t i = 0; i < trial->film.count; i++) {
		const size_t rects = trial->film.frames[i].count;
		if (rects >= limit->fewest_rects && rects <= limit->most_rects) {
			cover.seconds = fmax(cover.seconds, bench_median(times[i].cover, PASSES));
			with_adds.seconds = fmax(with_adds.seconds, bench_median(times[i].with_adds, PASSES));
		}
	}
	if (cover.seconds == 0) {
		return;
	}
	char name[2 * NAME_SIZE];
	char limit_name[NAME_SIZE];
	snprintf(limit_name, sizeof(limit_name), "limit for %zu rectangles", limit->most_rects);
	const struct contender peer = {.name = limit_name, .seconds = limit->seconds};
	snprintf(name, sizeof(name), "%s, time", trial->name);
	bench_report(name, &cover, &peer, trial->budget.max_boxes == USUAL_BOXES ? 1 : 0);
	snprintf(name, sizeof(name), "%s, with adds", trial->name);
	bench_report(name, &with_adds, &peer, 0);
}

static void compare_times(const struct trial *trial) {
	struct frame_times *times = calloc(trial->film.count, sizeof(*times));
	bench_require(times != NULL, "memory for times");
	for (size_t pass = 0; pass < PASSES; pass++) {
		time_pass(trial, times, pass);
	}
	for (size_t i = 0; i < sizeof(time_limits) / sizeof(*time_limits); i++) {
		report_slowest(trial, times, &time_limits[i]);
	}
	free(times);
}

static void run_and_finish(struct trial *trial) {
	bench_require(
		dmg_accumulator_create(0, 0, NULL, &trial->accumulator) == DMG_OK, "an accumulator");
	compare_areas(trial);
	compare_times(trial);
	dmg_accumulator_destroy(trial->accumulator);
	film_finish(&trial->film);
}

static void cover_trace(const char *path) {
	struct trial trial = {.budget = {USUAL_BOXES, 0}, .is_recorded = true};
	const char *file = strrchr(path, '/') + 1;
	snprintf(trial.name, NAME_SIZE, "cover %.*s", (int)(strrchr(file, '.') - file), file);
	if (bench_wanted(trial.name)) {
		film_read(&trial.film, path);
		run_and_finish(&trial);
	}
}

static void cover_seeded(const char *kind, void (*make)(struct damage_film *film)) {
	const uint32_t budgets[] = {8, USUAL_BOXES, 64};
	for (size_t i = 0; i < sizeof(budgets) / sizeof(*budgets); i++) {
		struct trial trial = {.budget = {budgets[i], 0}};
		snprintf(trial.name, NAME_SIZE, "cover %s in %u boxes", kind, budgets[i]);
		if (bench_wanted(trial.name)) {
			make(&trial.film);
			run_and_finish(&trial);
		}
	}
}

void bench_covers(void) {
	glob_t traces;
	if (glob(TRACE_FOLDER "/*.rects", 0, NULL, &traces) == 0) {
		for (size_t i = 0; i < traces.gl_pathc; i++) {
			cover_trace(traces.gl_pathv[i]);
		}
		globfree(&traces);
	} else {
		bench_require(!bench_wanted("cover"), "traces in " TRACE_FOLDER);
	}
	cover_seeded("clustered", film_cluster);
	cover_seeded("scattered", film_scatter);
}

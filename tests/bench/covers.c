/* The cost, area and time of covers beside plain rules, on recorded and seeded damage. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "bench.h"
#include "cover_rules.h"

enum {
	PASSES = 9
};

/* What damage-trace asks for: the least area. No presenter can pass a box_cost of 0. */
static const struct dmg_budget least_area_budget = {20, 0};

/* Only these traces have complex damage. At the presenters' budgets the others share their rows. */
static const char *const complex_traces[] = {"gtk3-widget-factory", "x11-ico-grid", "xwayland"};

static const char past_20_name[] = "bounding box past 20";
static const char best_rule_name[] = "best plain rule";

struct cover_fixture {
	char name[BENCH_NAME_SIZE];
	struct damage_sequence sequence;
	struct dmg_budget budget;
	struct dmg_accumulator *accumulator;
};

static void resize(const struct cover_fixture *fixture, const struct damage_frame *frame) {
	bench_require(
		dmg_accumulator_resize(fixture->accumulator, frame->width, frame->height) == DMG_OK,
		"a frame of a valid size");
}

static struct dmg_boxes find_cover(
	const struct cover_fixture *fixture, const struct damage_frame *frame) {
	dmg_accumulator_clear(fixture->accumulator);
	dmg_accumulator_add_boxes(fixture->accumulator, (struct dmg_boxes){frame->rects, frame->count});
	return dmg_accumulator_cover(fixture->accumulator, fixture->budget).boxes;
}

struct totals {
	double exact_area;
	struct cover_score ours, past_20, best_rule;
	/* The largest area of one frame's cover, over the exact area and over that of past_20. */
	double worst_over_exact, worst_over_past_20;
};

static struct cover_score add_score(struct cover_score *sum, struct cover_score score) {
	sum->area += score.area;
	sum->cost += score.cost;
	return score;
}

static void score_frame(
	const struct cover_fixture *fixture, const struct damage_frame *frame, struct totals *totals) {
	pixman_region32_t damage;
	frame_region_init(&damage, frame);
	resize(fixture, frame);
	const struct dmg_boxes cover = find_cover(fixture, frame);
	bench_require(bench_require_covered(cover, &damage) == bench_area(cover), "a disjoint cover");
	const struct cover_score ours =
		add_score(&totals->ours, score_cover(cover, &damage, fixture->budget));
	const struct cover_score past_20 = add_score(
		&totals->past_20, score_cover(bounding_box_past_20(&damage), &damage, fixture->budget));
	add_score(&totals->best_rule, best_plain_rule(frame, &damage, fixture->budget));
	const double exact = bench_area(dmg_boxes_from_region(&damage));
	totals->exact_area += exact;
	totals->worst_over_exact = fmax(totals->worst_over_exact, ours.area / exact);
	totals->worst_over_past_20 = fmax(totals->worst_over_past_20, ours.area / past_20.area);
	pixman_region32_fini(&damage);
}

/* Costs and areas are summed over the frames, and given as multiples of the exact area. */
static void report_scores(const struct cover_fixture *fixture) {
	struct totals sum = {0};
	for (size_t i = 0; i < fixture->sequence.count; i++) {
		score_frame(fixture, &fixture->sequence.frames[i], &sum);
	}
	const char *name = fixture->name;
	const double exact = sum.exact_area;
	const double cost = sum.ours.cost / exact, area = sum.ours.area / exact;
	if (fixture->budget.box_cost > 0) {
		bench_report_values(name, "cost", past_20_name, cost, sum.past_20.cost / exact, 0);
		bench_report_values(name, "cost", best_rule_name, cost, sum.best_rule.cost / exact, 0);
	} else {
		bench_report_values(name, "area", "1.05x exact", area, 1.05, 1);
		bench_report_values(name, "worst frame", "1.15x exact", sum.worst_over_exact, 1.15, 1);
		bench_report_values(name, "closest frame", past_20_name, sum.worst_over_past_20, 1, 1);
	}
	bench_report_values(name, "area", past_20_name, area, sum.past_20.area / exact, 0);
	bench_report_values(name, "area", best_rule_name, area, sum.best_rule.area / exact, 0);
}

static void run_ours(const struct cover_fixture *fixture, const struct damage_frame *frame) {
	find_cover(fixture, frame);
}

static void run_past_20(const struct cover_fixture *fixture, const struct damage_frame *frame) {
	(void)fixture;
	pixman_region32_t damage;
	frame_region_init(&damage, frame);
	bounding_box_past_20(&damage);
	pixman_region32_fini(&damage);
}

struct frame_times {
	double mean, slowest;
};

/* Plays the frames in order, since one frame on repeat would train the branch predictor. */
static struct frame_times time_frames(const struct cover_fixture *fixture,
	void (*run)(const struct cover_fixture *fixture, const struct damage_frame *frame)) {
	const size_t count = fixture->sequence.count;
	double *seconds = bench_calloc(count * PASSES, sizeof(*seconds));
	for (size_t pass = 0; pass < PASSES; pass++) {
		for (size_t i = 0; i < count; i++) {
			resize(fixture, &fixture->sequence.frames[i]);
			const double start = bench_now();
			run(fixture, &fixture->sequence.frames[i]);
			seconds[i * PASSES + pass] = bench_now() - start;
		}
	}
	struct frame_times times = {0};
	for (size_t i = 0; i < count; i++) {
		const double median = bench_median(&seconds[i * PASSES], PASSES);
		times.mean += median / (double)count;
		times.slowest = fmax(times.slowest, median);
	}
	free(seconds);
	return times;
}

static void report_time(const char *prefix, const char *suffix, double ours, double peers) {
	char name[2 * BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "%s, %s", prefix, suffix);
	bench_report(name, &(struct contender){.seconds = ours},
		&(struct contender){.name = past_20_name, .note = "other boxes", .seconds = peers}, 0);
}

static bool fixture_wanted(
	struct cover_fixture *fixture, const char *workload, struct dmg_budget budget) {
	*fixture = (struct cover_fixture){.budget = budget};
	snprintf(fixture->name, sizeof(fixture->name), "cover %.64s at %u/%u", workload,
		budget.max_boxes, budget.box_cost);
	return bench_wanted(fixture->name);
}

static void run_and_finish(struct cover_fixture *fixture) {
	bench_require(fixture->sequence.count > 0, "traces in " TRACE_FOLDER);
	bench_require(
		dmg_accumulator_create(0, 0, NULL, &fixture->accumulator) == DMG_OK, "an accumulator");
	report_scores(fixture);
	const struct frame_times ours = time_frames(fixture, run_ours);
	const struct frame_times peers = time_frames(fixture, run_past_20);
	report_time(fixture->name, "mean time", ours.mean, peers.mean);
	report_time(fixture->name, "slowest frame", ours.slowest, peers.slowest);
	dmg_accumulator_destroy(fixture->accumulator);
	sequence_finish(&fixture->sequence);
}

/* The file's name without its folder and extension. */
static void trace_name(char name[static BENCH_NAME_SIZE], const char *path) {
	const char *file = strrchr(path, '/') + 1;
	snprintf(name, BENCH_NAME_SIZE, "%.*s", (int)(strrchr(file, '.') - file), file);
}

static bool is_complex(const char *name) {
	for (size_t i = 0; i < ARRAY_LENGTH(complex_traces); i++) {
		if (strcmp(name, complex_traces[i]) == 0) {
			return true;
		}
	}
	return false;
}

static void cover_traces(const glob_t *traces, struct dmg_budget budget) {
	struct cover_fixture fixture, others;
	const bool others_wanted =
		budget.box_cost > 0 && fixture_wanted(&others, "other traces", budget);
	for (size_t i = 0; i < traces->gl_pathc; i++) {
		char name[BENCH_NAME_SIZE];
		trace_name(name, traces->gl_pathv[i]);
		if (budget.box_cost > 0 && !is_complex(name)) {
			if (others_wanted) {
				sequence_add_trace(&others.sequence, traces->gl_pathv[i]);
			}
		} else if (fixture_wanted(&fixture, name, budget)) {
			sequence_add_trace(&fixture.sequence, traces->gl_pathv[i]);
			run_and_finish(&fixture);
		}
	}
	if (others_wanted) {
		run_and_finish(&others);
	}
}

static void cover_seeded(const char *name, void (*generate)(struct damage_sequence *sequence),
	struct dmg_budget budget) {
	struct cover_fixture fixture;
	if (fixture_wanted(&fixture, name, budget)) {
		generate(&fixture.sequence);
		run_and_finish(&fixture);
	}
}

void bench_covers(void) {
	const struct dmg_budget presenter_budgets[] = {
		DMG_COMPOSITOR_BUDGET, DMG_GL_REPAINT_BUDGET, DMG_X11_SHM_BUDGET, DMG_X11_SOCKET_BUDGET};
	glob_t traces = {0};
	glob(TRACE_FOLDER "/*.rects", 0, NULL, &traces);
	for (size_t i = 0; i < ARRAY_LENGTH(presenter_budgets); i++) {
		cover_traces(&traces, presenter_budgets[i]);
		cover_seeded("clustered", sequence_add_clustered, presenter_budgets[i]);
		cover_seeded("scattered", sequence_add_scattered, presenter_budgets[i]);
	}
	cover_traces(&traces, least_area_budget);
	globfree(&traces);
}

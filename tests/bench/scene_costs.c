/* Frames that a client can make costly, beside full repaints, and visibility beside plans. */
#include <stdio.h>

#include "bench.h"
#include "cost/scene_cases.h"

static void measure_case(const struct scene_case *spec, const char *name) {
	struct scene_run runs[2];
	scene_run_init(&runs[0], spec, false);
	scene_run_init(&runs[1], spec, true);
	struct contender both[] = {
		{.run = scene_run_frame, .state = &runs[0]},
		{.name = spec->is_peer_bare ? "the same with nothing above" : "full repaint",
			.run = scene_run_frame,
			.state = &runs[1]},
	};
	bench_time(both, 2);
	bench_report(name, &both[0], &both[1], 1 / spec->limit);
	scene_run_finish(&runs[0]);
	scene_run_finish(&runs[1]);
}

struct windows {
	struct scene_fixture fixture;
	int32_t frames, shown;
};

static void move_one(struct windows *windows) {
	const struct batch *batch = &windows->fixture.batches[0];
	const int32_t index = windows->frames++ * 37 % batch->spec.pattern.count;
	const pixman_box32_t box = pattern_box(&batch->spec.pattern, index);
	dmg_node_move(batch->nodes[index], box.x1 + 1 + windows->frames / 1000 % 2, box.y1);
}

static void ask_about_all(void *state) {
	struct windows *windows = state;
	const struct batch *batch = &windows->fixture.batches[0];
	windows->shown = 0;
	for (int32_t i = 0; i < batch->spec.pattern.count; i++) {
		windows->shown += dmg_output_shows_surface(windows->fixture.output, batch->surfaces[i]);
	}
}

static void move_and_ask(void *state) {
	move_one(state);
	ask_about_all(state);
}

static void move_and_plan(void *state) {
	struct windows *windows = state;
	move_one(windows);
	const struct dmg_plan *plan;
	const struct dmg_boxes all = {&windows->fixture.bounds, 1};
	bench_require(dmg_output_plan(windows->fixture.output, all, &plan) == DMG_OK, "a plan");
}

static void measure_visibility(const char *name) {
	struct windows windows[3] = {0};
	for (size_t i = 0; i < ARRAY_LENGTH(windows); i++) {
		scene_fixture_init(&windows[i].fixture, BENCH_WIDTH, BENCH_HEIGHT);
		scene_fixture_add(&windows[i].fixture,
			(struct batch_spec){{1000, 0, 0, 600, 400, SCATTER, SCATTER, 1320, 680}, CONTENT_BUFFER,
				BATCH_OPAQUE, 0});
	}
	struct contender contenders[] = {
		{.run = move_and_ask, .state = &windows[0]},
		{.run = ask_about_all, .state = &windows[1]},
		{.name = "a whole-output plan", .run = move_and_plan, .state = &windows[2]},
	};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_require(windows[0].shown > 0 && windows[0].shown < 500, "most windows to be hidden");
	char row[BENCH_NAME_SIZE];
	snprintf(row, sizeof(row), "%s, one moved", name);
	bench_report(row, &contenders[0], &contenders[2], 0.5);
	snprintf(row, sizeof(row), "%s, none moved", name);
	bench_report(row, &contenders[1], &contenders[2], 0);
	for (size_t i = 0; i < ARRAY_LENGTH(windows); i++) {
		scene_fixture_finish(&windows[i].fixture);
	}
}

void bench_scene_costs(void) {
	for (int i = 0; i < scene_case_count; i++) {
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "scene cost: %s", scene_cases[i].name);
		if (bench_wanted(name)) {
			measure_case(&scene_cases[i], name);
		}
	}
	const char *name = "scene cost: visibility of 1000 windows";
	if (bench_wanted(name)) {
		measure_visibility(name);
	}
}

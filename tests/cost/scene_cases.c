/* The table of costly frames. */
#include "scene_cases.h"

#include <stdlib.h>

#define SCATTERED(count, width, height) \
	{ (count), 0, 0, (width), (height), SCATTER, SCATTER, 1920 - (width), 1080 - (height) }
#define FULLSCREEN(count, opacity) \
	{ {(count), 0, 0, 1920, 1080, 0, 0, 1, 1}, CONTENT_BUFFER, (opacity), 0 }
#define WINDOWS(count) \
	{ SCATTERED(count, 400, 300), CONTENT_BUFFER, BATCH_OPAQUE, 0 }
#define BLURS(count) \
	{ SCATTERED(count, 100, 60), CONTENT_COLOR, BATCH_TRANSLUCENT, 8 }

const struct scene_case scene_cases[] = {
	{"500 translucent under 512 crossing bars",
		{{SCATTERED(500, 512, 512), CONTENT_PIXEL, BATCH_TRANSLUCENT, 0},
			{{256, 0, 0, 1, 1080, 7, 0, 1920, 1}, CONTENT_PIXEL, BATCH_OPAQUE, 0},
			{{256, 0, 0, 1920, 1, 0, 4, 1, 1080}, CONTENT_PIXEL, BATCH_OPAQUE, 0}},
		.is_peer_bare = true, .limit = 3},
	{"500 translucent under 4000 small squares",
		{{SCATTERED(500, 512, 512), CONTENT_PIXEL, BATCH_TRANSLUCENT, 0},
			{SCATTERED(4000, 3, 3), CONTENT_COLOR, BATCH_OPAQUE, 0}},
		.is_peer_bare = true, .limit = 3},
	{"6000 of 5x5 damaged", {FULLSCREEN(1, BATCH_OPAQUE)}, SCATTERED(6000, 5, 5), .limit = 1.25},
	{"6000 of 5x5 damaged at 1.25 under 10 windows", {FULLSCREEN(1, BATCH_OPAQUE), WINDOWS(10)},
		SCATTERED(6000, 5, 5), .scale = 150, .limit = 1.25},
	{"6000 of 5x5 damaged under 30 blurs", {FULLSCREEN(1, BATCH_OPAQUE), BLURS(30)},
		SCATTERED(6000, 5, 5), .limit = 1.25},
	{"2000 of 5x5 damaged", {FULLSCREEN(1, BATCH_OPAQUE)}, SCATTERED(2000, 5, 5), .limit = 1.25},
	{"2000 of 5x5 damaged under 10 windows", {FULLSCREEN(1, BATCH_OPAQUE), WINDOWS(10)},
		SCATTERED(2000, 5, 5), .limit = 1.25},
	{"1000 of 5x5 damaged under 30 blurs", {FULLSCREEN(1, BATCH_OPAQUE), BLURS(30)},
		SCATTERED(1000, 5, 5), .limit = 1.25},
	{"200 of 5x5 damaged", {FULLSCREEN(1, BATCH_OPAQUE)}, SCATTERED(200, 5, 5), .limit = 0.5},
	{"200 of 5x5 damaged under 30 blurs", {FULLSCREEN(1, BATCH_OPAQUE), BLURS(30)},
		SCATTERED(200, 5, 5), .limit = 1.25},
	{"200 of 5x5 damaged over a fullscreen blur",
		{{{1, 0, 0, 1920, 1080, 0, 0, 1, 1}, CONTENT_BUFFER, BATCH_TRANSLUCENT, 4}},
		SCATTERED(200, 5, 5), .limit = 0.3},
	{"300 of 5x5 damaged in 20 translucent layers", {FULLSCREEN(20, BATCH_TRANSLUCENT)},
		SCATTERED(300, 5, 5), .limit = 0.3},
	{"240 columns of one pixel damaged", {FULLSCREEN(1, BATCH_OPAQUE)},
		{240, 0, 0, 1, 1080, 8, 0, 1920, 1}, .limit = 1.25},
	{"1000 small blurs move", {{SCATTERED(1000, 16, 16), CONTENT_COLOR, BATCH_TRANSLUCENT, 2}},
		.limit = 1.25},
	{"2000 of 5x5 damaged under 30 rounded windows", {FULLSCREEN(1, BATCH_OPAQUE), WINDOWS(30)},
		SCATTERED(2000, 5, 5), .limit = 1.25, .effects = {[1] = {.corner_radius = 12}}},
	{"2000 of 5x5 damaged in a faded group", {FULLSCREEN(2, BATCH_OPAQUE)}, SCATTERED(2000, 5, 5),
		.limit = 1.25, .effects = {{.group_fade = 100, .group_corner_radius = 12}}},
	{"2000 of 5x5 damaged in an averaged buffer", {FULLSCREEN(1, BATCH_OPAQUE)},
		SCATTERED(2000, 5, 5), .limit = 1.25,
		.effects = {{.scale = 0.7, .filter = DMG_FILTER_AVERAGE}}},
	{"200 of 5x5 damaged under 30 blurs of 242 boxes", {FULLSCREEN(1, BATCH_OPAQUE), BLURS(30)},
		SCATTERED(200, 5, 5), .limit = 1.25, .effects = {[1] = {.backdrop_squares = 22}}},
	{"1000 rounded and faded nodes move",
		{{SCATTERED(1000, 32, 32), CONTENT_BUFFER_NODE, BATCH_OPAQUE, 0}}, .limit = 1.25,
		.effects = {{.corner_radius = 6, .fade = 50}}},
};

const int scene_case_count = sizeof(scene_cases) / sizeof(*scene_cases);

void scene_run_init(struct scene_run *run, const struct scene_case *spec, bool is_peer) {
	*run = (struct scene_run){.spec = spec, .is_peer = is_peer};
	scene_fixture_init(&run->fixture, 1920, 1080);
	const size_t batches = is_peer && spec->is_peer_bare ? 1 : 3;
	for (size_t i = 0; i < batches && spec->batches[i].pattern.count > 0; i++) {
		scene_fixture_set_effects(
			&run->fixture, scene_fixture_add(&run->fixture, spec->batches[i]), &spec->effects[i]);
	}
	run->damage = calloc((size_t)spec->damage.count + 1, sizeof(*run->damage));
	if (run->damage == NULL ||
		dmg_output_set_scale(run->fixture.output, spec->scale != 0 ? spec->scale : 120) != DMG_OK) {
		abort();
	}
	for (int32_t i = 0; i < spec->damage.count; i++) {
		run->damage[i] = pattern_box(&spec->damage, i);
	}
	scene_run_frame(run);
	scene_run_frame(run);
}

void scene_run_finish(struct scene_run *run) {
	scene_fixture_finish(&run->fixture);
	free(run->damage);
}

void scene_run_frame(void *data) {
	struct scene_run *run = data;
	const struct batch *first = &run->fixture.batches[0];
	const size_t damage_count = (size_t)run->spec->damage.count;
	if (run->is_peer) {
		dmg_accumulator_add_all(dmg_tracker_damage(run->fixture.tracker));
	}
	if (damage_count == 0) {
		batch_move(first, first->spec.pattern.count, run->frames++ % 2, 0);
	} else if (!run->is_peer) {
		batch_damage(
			first, first->spec.pattern.count, (struct dmg_boxes){run->damage, damage_count});
	}
	scene_fixture_run_frame(&run->fixture);
}

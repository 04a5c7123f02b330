/* A scene's frames, queries and memory are bounded, whatever its clients do. */
#include "meter.h"
#include "scene_cases.h"
#include "support/heap.h"
#include "support/suite.h"

enum {
	MEGABYTE = 1 << 20,
	/* A client's own requests, which the peer does not make. The benchmark counts them too. */
	STEPS_PER_RECTANGLE = 100,
};

static int64_t steps_of_frame(struct scene_run *run) {
	const int64_t start = meter_steps();
	scene_run_frame(run);
	return meter_steps() - start;
}

START_TEST(a_costly_frame_stays_near_its_peer_and_is_painted_correctly) {
	const struct scene_case *spec = &scene_cases[_i];
	struct scene_run ours, peer;
	heap_watch(HEAP_UNLIMITED);
	scene_run_init(&ours, spec, false);
	const int64_t steps = steps_of_frame(&ours);
	// That includes 16 MB of buffers.
	ck_assert_int_lt(heap_stop().peak, 40 * MEGABYTE);
	scene_run_init(&peer, spec, true);
	// A step of logic takes less time than one of pixels, so the limit in steps is looser.
	const int64_t allowed = (int64_t)(1.5 * spec->limit * (double)steps_of_frame(&peer)) +
		STEPS_PER_RECTANGLE * spec->damage.count;
	ck_assert_msg(steps <= allowed, "%s: %ld steps of %ld", spec->name, (long)steps, (long)allowed);

	struct scene_fixture plain;
	scene_fixture_init(&plain, 1920, 1080);
	plain.is_unculled = true;
	assert_ok(dmg_output_set_scale(plain.output, spec->scale != 0 ? spec->scale : 120));
	for (int32_t i = 0; i < ours.fixture.batch_count; i++) {
		scene_fixture_set_effects(
			&plain, scene_fixture_add(&plain, spec->batches[i]), &spec->effects[i]);
	}
	scene_fixture_paint_all(&plain, plain.buffers[0]);
	ck_assert(scene_fixture_shows(&ours.fixture, plain.buffers[0]));
	scene_fixture_finish(&plain);
	scene_run_finish(&ours);
	scene_run_finish(&peer);
}
END_TEST

START_TEST(a_plan_under_crossing_bars_is_small) {
	struct scene_run run;
	scene_run_init(&run, &scene_cases[0], false);
	const int64_t frame = steps_of_frame(&run), start = meter_steps();
	const struct dmg_plan *plan = NULL;
	heap_watch(HEAP_UNLIMITED);
	const enum dmg_status status =
		dmg_output_plan(run.fixture.output, (struct dmg_boxes){&run.fixture.bounds, 1}, &plan);
	ck_assert_int_lt(heap_stop().peak, 16 * MEGABYTE);
	assert_ok(status);
	ck_assert_int_lt(meter_steps() - start, frame / 2);
	scene_run_finish(&run);
}
END_TEST

static struct batch_spec scattered(int32_t count, int32_t width, int32_t height) {
	return (struct batch_spec){
		{count, 0, 0, width, height, SCATTER, SCATTER, 1921 - width, 1081 - height}, CONTENT_BUFFER,
		BATCH_OPAQUE, 0};
}

static int64_t steps_to_ask_about_all(const struct scene_fixture *fixture, int32_t *shown) {
	const int64_t start = meter_steps();
	*shown = 0;
	for (int32_t i = 0; i < fixture->batches[0].spec.pattern.count; i++) {
		*shown += dmg_output_shows_surface(fixture->output, fixture->batches[0].surfaces[i]);
	}
	return meter_steps() - start;
}

START_TEST(visibility_is_worked_out_once_for_each_change) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *windows = scene_fixture_add(&fixture, scattered(1000, 600, 400));
	int32_t shown;
	steps_to_ask_about_all(&fixture, &shown);
	dmg_node_move(windows->nodes[333 * _i], 700, 300);
	ck_assert_int_ge(dmg_output_update(fixture.output), DMG_OK);
	const int64_t after_move = steps_to_ask_about_all(&fixture, &shown);

	const struct dmg_plan *plan = NULL;
	const int64_t start = meter_steps();
	assert_ok(dmg_output_plan(fixture.output, (struct dmg_boxes){&fixture.bounds, 1}, &plan));
	ck_assert_int_lt(after_move, 2 * (meter_steps() - start));
	ck_assert_uint_eq((size_t)shown, plan->draw_count);
	ck_assert_int_lt(shown, 200);

	// New pixels hide nothing new.
	batch_damage(windows, 1000, (struct dmg_boxes){&(pixman_box32_t){0, 0, 9, 9}, 1});
	ck_assert_int_ge(dmg_output_update(fixture.output), DMG_OK);
	ck_assert_int_lt(steps_to_ask_about_all(&fixture, &shown), 1000 * 50);
	scene_fixture_finish(&fixture);
}
END_TEST

START_TEST(a_thousand_nodes_that_move_beneath_a_window_make_no_damage) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *hidden = scene_fixture_add(&fixture, scattered(1000, 32, 32));
	scene_fixture_add(&fixture, scattered(1, 1920, 1080));
	scene_fixture_run_frame(&fixture);
	batch_move(hidden, 1000, 1, 1);
	ck_assert_int_eq(dmg_output_update(fixture.output), DMG_IDLE);
	scene_fixture_finish(&fixture);
}
END_TEST

START_TEST(many_small_changes_beside_a_blur_do_not_damage_it) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *strips = scene_fixture_add(&fixture,
		(struct batch_spec){
			{320, 0, 0, 4, 4, 12, 1060, 1920, 2000}, CONTENT_COLOR, BATCH_OPAQUE, 0});
	scene_fixture_add(&fixture,
		(struct batch_spec){
			{3, 0, 100, 1900, 880, 0, 0, 1, 1}, CONTENT_COLOR, BATCH_TRANSLUCENT, 8});
	scene_fixture_run_frame(&fixture);
	batch_move(strips, 320, 1, 0);
	assert_ok(dmg_output_update(fixture.output));
	ck_assert_uint_lt(
		dmg_boxes_area(dmg_accumulator_boxes(dmg_tracker_damage(fixture.tracker))), 20000);
	scene_fixture_finish(&fixture);
}
END_TEST

START_TEST(two_distant_changes_cost_nothing_for_the_nodes_between_them) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *wallpaper = scene_fixture_add(&fixture, scattered(1, 1920, 1080));
	scene_fixture_add(&fixture, scattered(20000, 4, 4));
	scene_fixture_add(&fixture,
		(struct batch_spec){
			{1, 900, 500, 50, 50, 0, 0, 1, 1}, CONTENT_COLOR, BATCH_TRANSLUCENT, 4});
	scene_fixture_run_frame(&fixture);
	scene_fixture_run_frame(&fixture);
	// The last is empty at first, and then lies under the blur.
	const pixman_box32_t dots[] = {
		{0, 0, 2, 2}, {1918, 1078, 1920, 1080}, {920, 520, 922, 520 + _i}};
	const int64_t start = meter_steps();
	batch_damage(wallpaper, 1, (struct dmg_boxes){dots, 3});
	scene_fixture_run_frame(&fixture);
	ck_assert_int_lt(meter_steps() - start, 60000);
	scene_fixture_finish(&fixture);
}
END_TEST

static void damage_lines(const struct batch *batch, int32_t pitch) {
	pixman_box32_t lines[1920 + 1080];
	size_t count = 0;
	for (int32_t at = 0; at < 1920; at += pitch) {
		lines[count++] = (pixman_box32_t){at, 0, at + 1, 1080};
		lines[count] = (pixman_box32_t){0, at, 1920, at + 1};
		count += at < 1080;
	}
	batch_damage(batch, batch->spec.pattern.count, (struct dmg_boxes){lines, count});
}

static int64_t steps_to_paint_bars_over_a_blur(bool is_unculled) {
	const struct batch_spec batches[] = {
		{{2000, 0, 0, 4, 40, 0, 0, 1, 1}, CONTENT_SCALED, BATCH_TRANSLUCENT, 0},
		{{1, 600, 400, 20, 20, 0, 0, 1, 1}, CONTENT_COLOR, BATCH_TRANSLUCENT, 8},
		{{10, 0, 2, 1280, 1, 0, 4, 1, 720}, CONTENT_BUFFER, BATCH_OPAQUE, 0},
	};
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1280, 720);
	fixture.is_unculled = is_unculled;
	for (size_t i = 0; i < sizeof(batches) / sizeof(*batches); i++) {
		scene_fixture_add(&fixture, batches[i]);
	}
	assert_ok(dmg_output_update(fixture.output));
	const int64_t start = meter_steps();
	scene_fixture_paint_all(&fixture, fixture.buffers[0]);
	const int64_t steps = meter_steps() - start;
	scene_fixture_finish(&fixture);
	return steps;
}

START_TEST(bars_above_a_blur_do_not_cut_a_deep_stack_beneath_it) {
	ck_assert_int_lt(
		steps_to_paint_bars_over_a_blur(false), steps_to_paint_bars_over_a_blur(true) * 5 / 4);
}
END_TEST

START_TEST(a_hundred_surfaces_that_damage_crossing_lines_cost_little) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *surfaces = scene_fixture_add(&fixture, scattered(100, 1920, 1080));
	int64_t start = meter_steps();
	scene_fixture_run_frame(&fixture);
	const int64_t full = meter_steps() - start;
	heap_watch(HEAP_UNLIMITED);
	start = meter_steps();
	damage_lines(surfaces, 8 << 2 * _i);
	scene_fixture_run_frame(&fixture);
	ck_assert_int_lt(heap_stop().peak, 100 * 256 * 1024);
	ck_assert_int_lt(meter_steps() - start, 80 * full);
	scene_fixture_finish(&fixture);
}
END_TEST

static void run_quiet_frames(struct scene_fixture *fixture, int32_t count, bool is_idle) {
	for (int32_t i = 0; i < count; i++) {
		if (is_idle) {
			dmg_output_update(fixture->output);
		} else {
			batch_move(&fixture->batches[1], 1, i % 2, 0);
			scene_fixture_run_frame(fixture);
		}
	}
}

START_TEST(the_memory_of_a_burst_comes_back_and_then_frames_allocate_nothing) {
	const bool is_idle = _i % 2 == 1;
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, 1920, 1080);
	const struct batch *surfaces = scene_fixture_add(&fixture, scattered(20, 1000, 700));
	scene_fixture_add(&fixture, scattered(1, 32, 32));
	run_quiet_frames(&fixture, 20 + _i / 2 * 230, false);

	heap_watch(HEAP_UNLIMITED);
	scene_fixture_add(&fixture, scattered(20000, 9, 9));
	struct batch_spec blurs = scattered(3, 900, 500);
	blurs.opacity = BATCH_TRANSLUCENT;
	blurs.content = CONTENT_SCALED;
	blurs.backdrop_radius = 20;
	scene_fixture_add(&fixture, blurs);
	scene_fixture_run_frame(&fixture);
	damage_lines(surfaces, 64);
	scene_fixture_run_frame(&fixture);
	dmg_output_shows_node(fixture.output, surfaces->group);
	scene_fixture_remove_last(&fixture);
	scene_fixture_remove_last(&fixture);
	scene_fixture_run_frame(&fixture);
	run_quiet_frames(&fixture, 600, is_idle);
	const struct heap_stats burst = heap_stop();
	ck_assert_int_gt(burst.peak, 20 * MEGABYTE);
	// A tracker counts only the frames that it is given.
	ck_assert_int_lt(burst.growth, is_idle ? MEGABYTE : MEGABYTE / 8);

	run_quiet_frames(&fixture, is_idle ? 600 : 20, false);
	heap_watch(HEAP_UNLIMITED);
	run_quiet_frames(&fixture, 1100, false);
	ck_assert_int_eq(heap_stop().requests, 0);
	scene_fixture_paint_all(&fixture, fixture.buffers[1]);
	ck_assert(scene_fixture_shows(&fixture, fixture.buffers[1]));
	scene_fixture_finish(&fixture);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_costly_frame_stays_near_its_peer_and_is_painted_correctly, 0, scene_case_count);
	tcase_add_test(tests, a_plan_under_crossing_bars_is_small);
	tcase_add_loop_test(tests, visibility_is_worked_out_once_for_each_change, 0, 4);
	tcase_add_test(tests, a_thousand_nodes_that_move_beneath_a_window_make_no_damage);
	tcase_add_test(tests, bars_above_a_blur_do_not_cut_a_deep_stack_beneath_it);
	tcase_add_test(tests, many_small_changes_beside_a_blur_do_not_damage_it);
	tcase_add_loop_test(tests, two_distant_changes_cost_nothing_for_the_nodes_between_them, 0, 2);
	tcase_add_loop_test(tests, a_hundred_surfaces_that_damage_crossing_lines_cost_little, 0, 3);
	tcase_add_loop_test(
		tests, the_memory_of_a_burst_comes_back_and_then_frames_allocate_nothing, 0, 4);
}

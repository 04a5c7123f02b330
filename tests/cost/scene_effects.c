/* Effects keep a scene's bounds on overdraw, on the work of a small change and on memory. */
#include "meter.h"
#include "scene_fixture.h"
#include "support/heap.h"
#include "support/suite.h"

enum {
	MEGABYTE = 1 << 20,
	WIDTH = 960,
	HEIGHT = 540,
	RADIUS = 12,
};

static struct batch_spec buffers(int32_t count, int32_t width, int32_t height) {
	return (struct batch_spec){
		{count, 0, 0, width, height, SCATTER, SCATTER, WIDTH + 1 - width, HEIGHT + 1 - height},
		CONTENT_BUFFER_NODE, BATCH_OPAQUE, 0};
}

static const struct batch *add_batch(
	struct scene_fixture *fixture, struct batch_spec spec, struct batch_effects effects) {
	const struct batch *batch = scene_fixture_add(fixture, spec);
	scene_fixture_set_effects(fixture, batch, &effects);
	return batch;
}

static int64_t pixels_written(const struct scene_fixture *fixture) {
	const struct dmg_plan *plan = NULL;
	assert_ok(dmg_output_plan(fixture->output, (struct dmg_boxes){&fixture->bounds, 1}, &plan));
	uint64_t pixels = dmg_boxes_area(plan->background);
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		if (draw->kind != DMG_DRAW_BEGIN_GROUP) {
			pixels += dmg_boxes_area(draw->opaque_clip) + dmg_boxes_area(draw->blend_clip);
		}
	}
	return (int64_t)pixels;
}

START_TEST(rounded_windows_are_overdrawn_only_in_their_corners) {
	const int32_t count = _i == 0 ? 10 : 300;
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, WIDTH, HEIGHT);
	add_batch(&fixture, buffers(count, 300, 200), (struct batch_effects){.corner_radius = RADIUS});
	const int64_t overdraw = pixels_written(&fixture) - WIDTH * HEIGHT;
	ck_assert_int_gt(overdraw, 0);
	// A corner is drawn and then mixed. Most of those of 300 windows are hidden.
	ck_assert_int_le(overdraw, (_i == 0 ? count : count / 4) * 4 * 2 * RADIUS * RADIUS);
	scene_fixture_finish(&fixture);
}
END_TEST

START_TEST(windows_in_a_faded_group_still_hide_each_other) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, WIDTH, HEIGHT);
	add_batch(&fixture, buffers(300, 300, 200), (struct batch_effects){.group_fade = 100});
	// The background, one window and the mix.
	ck_assert_int_le(pixels_written(&fixture), 3 * WIDTH * HEIGHT);
	scene_fixture_finish(&fixture);
}
END_TEST

static const struct batch_effects window_effects = {.corner_radius = RADIUS,
	.fade = 30,
	.group_corner_radius = RADIUS,
	.scale = 0.9,
	.offset = 0.3,
	.filter = DMG_FILTER_AVERAGE};

/* A wallpaper, five windows and a blurred panel. Returns the windows. */
static const struct batch *add_desktop(
	struct scene_fixture *fixture, int32_t width, int32_t height) {
	scene_fixture_add(fixture, buffers(1, WIDTH, HEIGHT));
	const struct batch *windows = add_batch(fixture, buffers(5, width, height), window_effects);
	add_batch(fixture,
		(struct batch_spec){{1, 0, 0, width, 12, 0, 0, 1, 1}, CONTENT_BUFFER, BATCH_TRANSLUCENT, 4},
		(struct batch_effects){.surface_fade = 20, .backdrop_squares = 4});
	scene_fixture_run_frame(fixture);
	scene_fixture_run_frame(fixture);
	return windows;
}

START_TEST(a_caret_under_every_effect_costs_a_hundredth_of_a_full_repaint) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, WIDTH, HEIGHT);
	const struct batch *windows = add_desktop(&fixture, 400, 300);
	int64_t start = meter_steps();
	batch_damage(windows, 1, (struct dmg_boxes){&(pixman_box32_t){90, 90, 92, 106}, 1});
	assert_ok(dmg_output_update(fixture.output));
	scene_fixture_run_frame(&fixture);
	const int64_t caret = meter_steps() - start;
	start = meter_steps();
	scene_fixture_paint_all(&fixture, fixture.buffers[1]);
	ck_assert_int_lt(100 * caret, meter_steps() - start);
	scene_fixture_finish(&fixture);
}
END_TEST

/* Every effect changes in each frame, with a period of 12. */
static void animate(struct scene_fixture *fixture, int32_t frames) {
	const struct batch *windows = &fixture->batches[1], *panel = &fixture->batches[2];
	for (int32_t i = 0; i < frames; i++) {
		const int32_t phase = i % 12;
		// Testing each status would allocate.
		dmg_node_set_scale(windows->group, 1 - phase / 32.0, DMG_FILTER_AVERAGE);
		dmg_node_move_fractional(windows->nodes[0], phase / 3.0, phase / 5.0);
		dmg_node_set_group_opacity(windows->nodes[1], (uint8_t)(255 - 23 * phase));
		dmg_node_set_corner_radius(windows->nodes[2], phase);
		dmg_output_set_node_presentation(
			fixture->output, windows->nodes[3], (enum dmg_presentation)(i % 3));
		dmg_output_set_surface_presentation(fixture->output, panel->surfaces[0],
			phase == 0 ? DMG_PRESENT_LEFT_OUT : DMG_PRESENT_COMPOSITED);
		dmg_node_set_backdrop_region(
			panel->nodes[0], &(pixman_region32_t){{0, 0, 9 + phase, 9}, NULL});
		dmg_surface_set_opacity(panel->surfaces[0], (uint8_t)(255 - phase));
		const struct dmg_boxes dot = {&(pixman_box32_t){phase, 0, phase + 2, 2}, 1};
		batch_damage(panel, 1, dot);
		batch_damage(windows, 5, dot);
		struct dmg_visibility_changes changes;
		dmg_output_visibility_changes(fixture->output, &changes);
		scene_fixture_run_frame(fixture);
	}
}

START_TEST(the_memory_of_a_burst_of_effects_comes_back_and_animation_allocates_nothing) {
	struct scene_fixture fixture;
	scene_fixture_init(&fixture, WIDTH, HEIGHT);
	add_desktop(&fixture, 30, 20);
	animate(&fixture, 24);

	heap_watch(HEAP_UNLIMITED);
	struct batch_spec many = buffers(3000, 9, 9);
	many.content = CONTENT_BUFFER;
	add_batch(&fixture, many,
		(struct batch_effects){
			.corner_radius = 3, .group_fade = 9, .presentation = DMG_PRESENT_ON_PLANE});
	add_batch(&fixture,
		(struct batch_spec){
			{20, 0, 0, 200, 200, 30, 0, 700, 1}, CONTENT_COLOR, BATCH_TRANSLUCENT, 2},
		(struct batch_effects){.fade = 9, .group_fade = 9, .backdrop_squares = 22});
	animate(&fixture, 1);
	scene_fixture_remove_last(&fixture);
	scene_fixture_remove_last(&fixture);
	animate(&fixture, 600);
	const struct heap_stats burst = heap_stop();
	ck_assert_int_gt(burst.peak, 8 * MEGABYTE);
	// A trim leaves scratch space for pixels alone until it is many times too large.
	ck_assert_int_lt(burst.growth, MEGABYTE * 3 / 8);

	heap_watch(HEAP_UNLIMITED);
	animate(&fixture, 600);
	ck_assert_int_eq(heap_stop().requests, 0);
	scene_fixture_paint_all(&fixture, fixture.buffers[1]);
	ck_assert(scene_fixture_shows(&fixture, fixture.buffers[1]));
	scene_fixture_finish(&fixture);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, rounded_windows_are_overdrawn_only_in_their_corners, 0, 2);
	tcase_add_test(tests, windows_in_a_faded_group_still_hide_each_other);
	tcase_add_test(tests, a_caret_under_every_effect_costs_a_hundredth_of_a_full_repaint);
	tcase_add_test(
		tests, the_memory_of_a_burst_of_effects_comes_back_and_animation_allocates_nothing);
}

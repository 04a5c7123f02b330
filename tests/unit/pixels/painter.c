/* The scene's painter with unusable images, faded colours and failing allocations. */
#include "scene_fixture.h"
#include "support/heap.h"

static const pixman_box32_t whole = {0, 0, 40, 30};
static const struct dmg_boxes everywhere = {&whole, 1};
static struct canvas picture, target, expected;
static struct scene_fixture fixture;

static void set_up(void) {
	struct random random = {1};
	picture = canvas_create(&random, PIXMAN_a8r8g8b8, whole.x2, whole.y2);
	target = canvas_create(&random, PIXMAN_a8r8g8b8, whole.x2, whole.y2);
	expected = canvas_clone(&target);
	fixture = scene_fixture_create(&target, &picture, true);
}

static void tear_down(void) {
	scene_fixture_destroy(&fixture);
	canvas_destroy(&expected);
	canvas_destroy(&target);
	canvas_destroy(&picture);
}

START_TEST(a_target_of_another_size_is_refused) {
	assert_ok(dmg_tracker_resize(fixture.tracker, whole.x2 + _i, whole.y2 - 1 + _i));
	ck_assert_int_eq(dmg_output_paint(fixture.output, target.image, everywhere), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_output_paint(fixture.output, NULL, everywhere), DMG_ERROR_INVALID);
	assert_same_canvas(&target, &expected, everywhere);
}

START_TEST(a_missing_or_wrongly_sized_image_is_transparent_black) {
	const bool is_opaque = _i % 2;
	const pixman_color_t background = {0x1111, 0x2222, 0x3333, 0xffff};
	dmg_scene_set_background(fixture.scene, background);
	assert_ok(dmg_surface_attach(fixture.surface, 50, 50, is_opaque));
	assert_ok(dmg_surface_set_buffer_transform(fixture.surface, _i / 4));
	assert_ok(dmg_surface_commit(fixture.surface));
	dmg_surface_set_image(fixture.surface, _i / 2 % 2 ? picture.image : NULL);
	assert_ok(dmg_output_paint(fixture.output, target.image, everywhere));
	assert_ok(
		dmg_image_fill(expected.image, everywhere, is_opaque ? (pixman_color_t){0} : background));
	assert_same_canvas(&target, &expected, everywhere);
}

START_TEST(a_faded_colour_rounds_each_channel_and_keeps_out_of_its_outset) {
	struct dmg_node *node;
	assert_ok(dmg_node_create_color(dmg_scene_root(fixture.scene), 5, 5,
		(pixman_color_t){0x01ff, 0x0200, 0x8000, 0xffff}, &node));
	assert_ok(dmg_node_set_outset(node, 3));
	dmg_node_set_opacity(node, 100);
	dmg_node_set_visible(fixture.node, false);
	dmg_scene_set_background(fixture.scene, (pixman_color_t){0});
	assert_ok(dmg_output_paint(fixture.output, target.image, everywhere));
	ck_assert_uint_eq(*word_at(&target, 4, 4), 0x64000132);
	ck_assert_uint_eq(*word_at(&target, 5, 4), 0);
}

static void scale_and_blur(void) {
	assert_ok(dmg_output_set_scale(fixture.output, 150));
	assert_ok(dmg_output_set_transform(fixture.output, DMG_TRANSFORM_90));
	assert_ok(dmg_node_set_outset(
		scene_fixture_add_blur(&fixture, (pixman_box32_t){2, 2, 22, 30}, 3), 1));
}

START_TEST(steady_frames_allocate_nothing) {
	scale_and_blur();
	pixman_box32_t box = {10, 10, 14, 14};
	assert_ok(dmg_output_paint(fixture.output, target.image, everywhere));
	assert_ok(dmg_output_paint(fixture.output, target.image, (struct dmg_boxes){&box, 1}));
	int failures = 0;
	heap_watch(HEAP_UNLIMITED);
	for (; box.x2 < whole.x2; box.x2++, box.y2++) {
		failures +=
			dmg_output_paint(fixture.output, target.image, (struct dmg_boxes){&box, 1}) != DMG_OK;
	}
	ck_assert_int_eq(heap_stop().requests, 0);
	ck_assert_int_eq(failures, 0);
}

START_TEST(without_memory_pixels_outside_the_clip_are_kept) {
	const pixman_box32_t box = {10, 10, 14, 14};
	const struct dmg_boxes clip = {&box, 1};
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	int64_t granted = 0;
	for (; status == DMG_ERROR_NO_MEMORY; granted++) {
		tear_down();
		set_up();
		scale_and_blur();
		heap_watch(granted);
		status = dmg_output_paint(fixture.output, target.image, clip);
		heap_stop();
		assert_ok(dmg_image_blit(expected.image, clip, target.image, NULL, 0, 0));
		assert_same_canvas(&target, &expected, clip);
	}
	assert_ok(status);
	ck_assert_int_gt(granted, 1);
}

START_TEST(scaling_and_rotating_need_no_memory) {
	struct random random = {(uint64_t)_i};
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_a2b10g10r10};
	const bool is_scaled = _i / 8 % 2;
	const int32_t transform = _i % 8;
	struct canvas buffer = canvas_create(&random, formats[_i / 16], 500, 400);
	struct canvas frames[2] = {canvas_create(&random, PIXMAN_a8r8g8b8, 160, 140)};
	frames[1] = canvas_clone(&frames[0]);
	const pixman_box32_t all = canvas_box(&frames[0]);
	const struct dmg_boxes clip = {&all, 1};
	for (int i = 0; i < 2; i++) {
		const struct scene_fixture shown = scene_fixture_create(&frames[i], &buffer, _i % 3 == 0);
		assert_ok(dmg_surface_set_buffer_transform(shown.surface, transform));
		assert_ok(
			dmg_surface_set_destination(shown.surface, is_scaled ? 150 : -1, is_scaled ? 135 : -1));
		assert_ok(dmg_surface_commit(shown.surface));
		// A frame without an image gives the plan its memory.
		dmg_surface_set_image(shown.surface, NULL);
		assert_ok(dmg_output_paint(shown.output, frames[i].image, clip));
		dmg_surface_set_image(shown.surface, buffer.image);
		const bool is_resampled = is_scaled || transform != DMG_TRANSFORM_NORMAL;
		heap_watch(i == 1 && is_resampled ? 0 : HEAP_UNLIMITED);
		const enum dmg_status status = dmg_output_paint(shown.output, frames[i].image, clip);
		ck_assert_int_eq(heap_stop().refused, 0);
		assert_ok(status);
		scene_fixture_destroy(&shown);
	}
	assert_same_canvas(&frames[1], &frames[0], clip);
	canvas_destroy(&frames[1]);
	canvas_destroy(&frames[0]);
	canvas_destroy(&buffer);
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, a_target_of_another_size_is_refused, 0, 2);
	tcase_add_loop_test(tests, a_missing_or_wrongly_sized_image_is_transparent_black, 0, 8);
	tcase_add_test(tests, a_faded_colour_rounds_each_channel_and_keeps_out_of_its_outset);
	tcase_add_loop_test(tests, scaling_and_rotating_need_no_memory, 0, 3 * 16);
	tcase_add_test(tests, steady_frames_allocate_nothing);
	tcase_add_test(tests, without_memory_pixels_outside_the_clip_are_kept);
}

/* Large repaints, which are painted in bands, and what a caller's parallel-for may expect. */
#include <string.h>

#include "desktop.h"
#include "fake_threads.h"
#include "fixture.h"
#include "support/heap.h"

enum {
	WIDTH = 1400,
	HEIGHT = 900,
	ROUNDS = 12,
};

static const pixman_format_code_t formats[] = {
	PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5, PIXMAN_x2r10g10b10};

static void lend(const struct desktop *desktop, struct fake_threads *threads, int32_t count) {
	const struct dmg_parallel_for parallel = fake_parallel_for(threads, count);
	assert_ok(dmg_output_set_parallel_for(desktop->output, &parallel));
}

static void paint(const struct desktop *desktop, pixman_box32_t box) {
	pixman_image_t *target = desktop_target(desktop);
	assert_ok(dmg_output_paint(desktop->output, target, one_box(&box)));
	pixman_image_unref(target);
}

/* All of it is resampled. */
static struct desktop scaled_desktop(void) {
	struct desktop desktop = desktop_create(1, PIXMAN_a8r8g8b8, WIDTH, HEIGHT);
	desktop_add_window(&desktop, PIXMAN_x8r8g8b8, 300, 200, desktop.bounds);
	return desktop;
}

START_TEST(a_large_repaint_equals_its_tiles_with_any_number_of_threads) {
	struct desktop desktop =
		desktop_create((uint64_t)_i, formats[_i % LENGTH(formats)], WIDTH, HEIGHT);
	desktop_populate(&desktop);
	const struct dmg_boxes parts =
		BOXES({7, 3, WIDTH - 9, 410}, {0, 415, 333, HEIGHT}, {350, 410, WIDTH, HEIGHT - 1});
	const struct dmg_boxes clip = _i % 3 == 0 ? parts : one_box(&desktop.bounds);
	pixman_image_t *expected = desktop_paint_tiles(&desktop, clip);
	desktop_check(&desktop, clip, expected);

	struct fake_threads threads = {0};
	const int32_t count = _i % 3 == 2 ? DMG_MAX_THREADS : 2 + _i % 3;
	lend(&desktop, &threads, count);
	desktop_check(&desktop, clip, expected);
	ck_assert_int_ge(threads.fewest_tasks, 2);
	ck_assert_int_le(threads.most_tasks, count);
	pixman_image_unref(expected);
	desktop_destroy(&desktop);
}
END_TEST

/* Each band has more boxes of one draw than the painter collects at once. */
START_TEST(a_clip_of_many_bars_is_painted_whole) {
	struct desktop desktop = scaled_desktop();
	desktop_add_window(&desktop, PIXMAN_a8r8g8b8, WIDTH, HEIGHT, desktop.bounds);
	pixman_box32_t bars[WIDTH / 10];
	for (int32_t i = 0; i < LENGTH(bars); i++) {
		bars[i] = rect(10 * i, i, 7, HEIGHT - i);
	}
	const struct dmg_boxes clip = {bars, LENGTH(bars)};
	pixman_image_t *expected = desktop_paint_tiles(&desktop, clip);
	desktop_check(&desktop, clip, expected);
	pixman_image_unref(expected);
	desktop_destroy(&desktop);
}
END_TEST

/* Wide and tall enough for the largest cells of the map of what is streamed. */
START_TEST(streamed_pixels_meet_those_that_are_blended_over) {
	static const pixman_box32_t sizes[] = {{0, 0, 4096, 600}, {0, 0, 4097, 600}, {0, 0, 600, 4097}};
	const int32_t width = sizes[_i].x2, height = sizes[_i].y2;
	struct desktop desktop = desktop_create(1, PIXMAN_x8r8g8b8, width, height);
	desktop_add_window(&desktop, PIXMAN_x8r8g8b8, width, height, rect(0, 9, width, height));
	const pixman_box32_t spots[] = {rect(0, 0, 20, 20), rect(width - 20, height - 20, 20, 20),
		rect(400, 100, 20, 20), rect(550, 110, 20, 20), rect(width / 2, 105, 20, 20)};
	for (int32_t i = 0; i < LENGTH(spots); i++) {
		desktop_add_window(&desktop, PIXMAN_a8r8g8b8, 20, 20, spots[i]);
	}
	pixman_image_t *expected = desktop_paint_tiles(&desktop, one_box(&desktop.bounds));
	desktop_check(&desktop, one_box(&desktop.bounds), expected);
	pixman_image_unref(expected);
	desktop_destroy(&desktop);
}
END_TEST

START_TEST(the_work_and_not_the_area_decides_whether_threads_are_woken) {
	struct desktop filled = desktop_create(1, PIXMAN_a8r8g8b8, WIDTH, HEIGHT);
	struct desktop scaled = scaled_desktop();
	struct fake_threads threads = {0};
	lend(&filled, &threads, 4);
	lend(&scaled, &threads, 4);
	paint(&scaled, rect(100, 100, 200, 200));
	paint(&filled, rect(100, 100, 800, 600));
	ck_assert_int_eq(threads.calls, 0);
	paint(&scaled, rect(100, 100, 800, 600));
	ck_assert_int_eq(threads.calls, 1);
	paint(&filled, filled.bounds);
	ck_assert_int_eq(threads.calls, 2);
	desktop_destroy(&filled);
	desktop_destroy(&scaled);
}
END_TEST

START_TEST(one_thread_or_none_means_no_call) {
	struct desktop desktop = scaled_desktop();
	struct fake_threads threads = {0};
	lend(&desktop, &threads, 1);
	paint(&desktop, desktop.bounds);
	lend(&desktop, &threads, 2);
	assert_ok(dmg_output_set_parallel_for(desktop.output, NULL));
	paint(&desktop, desktop.bounds);
	ck_assert_int_eq(threads.calls, 0);
	desktop_destroy(&desktop);
}
END_TEST

START_TEST(an_invalid_parallel_for_is_refused_and_the_last_one_stays) {
	struct desktop desktop = scaled_desktop();
	struct fake_threads kept = {0}, refused = {0};
	const struct dmg_parallel_for invalid[] = {{NULL, &refused, 2}, fake_parallel_for(&refused, 0),
		fake_parallel_for(&refused, -1), fake_parallel_for(&refused, DMG_MAX_THREADS + 1)};
	struct dmg_parallel_for copied = fake_parallel_for(&kept, 2);
	assert_ok(dmg_output_set_parallel_for(desktop.output, &copied));
	for (int32_t i = 0; i < LENGTH(invalid); i++) {
		copied = invalid[i];
		ck_assert_int_eq(dmg_output_set_parallel_for(desktop.output, &copied), DMG_ERROR_INVALID);
	}
	paint(&desktop, desktop.bounds);
	ck_assert_int_eq(kept.calls, 1);
	ck_assert_int_eq(refused.calls, 0);
	desktop_destroy(&desktop);
}
END_TEST

START_TEST(an_error_in_a_band_is_returned) {
	// pixman paints this format, and allocates to do so.
	struct desktop desktop = desktop_create(1, PIXMAN_a1r5g5b5, WIDTH, HEIGHT);
	struct fake_threads threads = {0};
	lend(&desktop, &threads, 2);
	paint(&desktop, desktop.bounds);
	pixman_image_t *target = desktop_target(&desktop);
	heap_watch(0);
	const enum dmg_status status =
		dmg_output_paint(desktop.output, target, one_box(&desktop.bounds));
	heap_stop();
	ck_assert_int_eq(status, DMG_ERROR_NO_MEMORY);
	ck_assert_int_ge(threads.calls, 2);
	pixman_image_unref(target);
	desktop_destroy(&desktop);
}
END_TEST

struct observer {
	struct fake_threads threads;
	pixman_image_t *target, *beneath;
	int32_t calls;
};

static void observe(void *data, pixman_image_t *target, const struct dmg_draw *draw) {
	struct observer *observer = data;
	observer->calls++;
	ck_assert(!observer->threads.is_running);
	ck_assert_ptr_eq(target, observer->target);
	ck_assert_uint_eq(dmg_boxes_area(draw->blend_clip), (uint64_t)WIDTH * HEIGHT);
	ck_assert(memcmp(pixman_image_get_data(target), pixman_image_get_data(observer->beneath),
				  sizeof(uint32_t) * WIDTH * HEIGHT) == 0);
}

START_TEST(a_draw_function_is_called_once_between_what_is_beneath_and_above_it) {
	struct desktop desktop = scaled_desktop();
	struct observer observer = {.target = desktop_target(&desktop),
		.beneath = desktop_paint_tiles(&desktop, one_box(&desktop.bounds))};
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_drawn(dmg_scene_root(desktop.scene), WIDTH, HEIGHT, observe, &node));
	dmg_node_set_data(node, &observer);
	desktop_add_window(&desktop, PIXMAN_a8r8g8b8, 300, 200, desktop.bounds);
	lend(&desktop, &observer.threads, 2);
	assert_ok(dmg_output_paint(desktop.output, observer.target, one_box(&desktop.bounds)));
	ck_assert_int_eq(observer.calls, 1);
	ck_assert_int_eq(observer.threads.calls, 2);
	pixman_image_unref(observer.target);
	pixman_image_unref(observer.beneath);
	desktop_destroy(&desktop);
}
END_TEST

START_TEST(a_surface_that_shows_the_target_reads_all_that_is_beneath_it) {
	const int32_t y = _i == 0 ? 100 : -100;
	struct desktop desktop = scaled_desktop();
	pixman_image_t *beneath = desktop_paint_tiles(&desktop, one_box(&desktop.bounds));
	pixman_image_t *expected = desktop_paint_tiles(&desktop, one_box(&desktop.bounds));
	pixman_image_composite32(
		PIXMAN_OP_OVER, beneath, NULL, expected, 0, 0, 0, 0, 0, y, WIDTH, HEIGHT);

	pixman_image_t *target = desktop_target(&desktop);
	desktop_add_window(&desktop, PIXMAN_a8r8g8b8, WIDTH, HEIGHT, rect(0, y, WIDTH, HEIGHT));
	dmg_surface_set_image(desktop.surfaces[1], target);
	struct fake_threads threads = {0};
	lend(&desktop, &threads, 2);
	assert_ok(dmg_output_paint(desktop.output, target, one_box(&desktop.bounds)));
	ck_assert(memcmp(pixman_image_get_data(target), pixman_image_get_data(expected),
				  sizeof(uint32_t) * WIDTH * HEIGHT) == 0);
	pixman_image_unref(target);
	pixman_image_unref(expected);
	pixman_image_unref(beneath);
	desktop_destroy(&desktop);
}
END_TEST

START_TEST(a_steady_large_frame_allocates_nothing) {
	struct desktop desktop = desktop_create((uint64_t)_i, formats[_i], WIDTH, HEIGHT);
	desktop_populate(&desktop);
	struct dmg_node *blur = desktop_add_window(&desktop, PIXMAN_a8r8g8b8, 9, 9, desktop.bounds);
	assert_ok(dmg_node_set_backdrop_radius(blur, 5));
	struct fake_threads threads = {0};
	lend(&desktop, &threads, 3);
	const pixman_box32_t box = rect(20, 20, WIDTH - 40, HEIGHT - 40);
	paint(&desktop, box);
	pixman_image_t *target = desktop_target(&desktop);
	heap_watch(HEAP_UNLIMITED);
	const enum dmg_status status = dmg_output_paint(desktop.output, target, one_box(&box));
	ck_assert_int_eq(heap_stop().requests, 0);
	assert_ok(status);
	pixman_image_unref(target);
	desktop_destroy(&desktop);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_large_repaint_equals_its_tiles_with_any_number_of_threads, 0, test_rounds(ROUNDS));
	tcase_add_test(tests, a_clip_of_many_bars_is_painted_whole);
	tcase_add_loop_test(tests, streamed_pixels_meet_those_that_are_blended_over, 0, 3);
	tcase_add_test(tests, the_work_and_not_the_area_decides_whether_threads_are_woken);
	tcase_add_test(tests, one_thread_or_none_means_no_call);
	tcase_add_test(tests, an_invalid_parallel_for_is_refused_and_the_last_one_stays);
	tcase_add_test(tests, an_error_in_a_band_is_returned);
	tcase_add_test(tests, a_draw_function_is_called_once_between_what_is_beneath_and_above_it);
	tcase_add_loop_test(tests, a_surface_that_shows_the_target_reads_all_that_is_beneath_it, 0, 2);
	tcase_add_loop_test(tests, a_steady_large_frame_allocates_nothing, 0, LENGTH(formats));
}

/* The swapper, against a mock EGL. */
#include <string.h>

#include "mock_egl.h"
#include "support/heap.h"
#include "support/random.h"
#include "support/suite.h"

#define AGE "EGL_EXT_buffer_age "
#define KHR "EGL_KHR_swap_buffers_with_damage "
#define EXT "EGL_EXT_swap_buffers_with_damage "
#define PARTIAL "EGL_KHR_partial_update"

static const struct {
	const char *extensions, *swapped_by;
	uint32_t features;
} extension_sets[] = {
	{"", "plain", 0},
	{"EGL_EXT_buffer_age2 X" KHR PARTIAL "s", "plain", 0},
	{AGE, "plain", DMG_EGL_BUFFER_AGE},
	{KHR, "KHR", DMG_EGL_SWAP_WITH_DAMAGE},
	{AGE EXT, "EXT", DMG_EGL_BUFFER_AGE | DMG_EGL_SWAP_WITH_DAMAGE},
	{PARTIAL, "plain", DMG_EGL_BUFFER_AGE | DMG_EGL_PARTIAL_UPDATE},
	{AGE EXT KHR PARTIAL, "KHR",
		DMG_EGL_BUFFER_AGE | DMG_EGL_SWAP_WITH_DAMAGE | DMG_EGL_PARTIAL_UPDATE},
};

static const uint64_t everything = (uint64_t)SIDE * SIDE;

static struct dmg_tracker *tracker;
static struct dmg_egl_swapper *swapper;
static struct dmg_frame *frame;
static struct dmg_boxes repaint;
static struct picture picture;

static void change(int32_t x, int32_t y, int32_t width, int32_t height) {
	for (int i = 0; i < width * height; i++) {
		picture.at[y + i / width][x + i % width]++;
	}
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), x, y, width, height);
}

/* Returns the pixels drawn. */
static uint64_t begin_and_draw(void) {
	assert_ok(dmg_egl_swapper_begin(swapper, &frame, &repaint));
	driver_draw(&picture, repaint);
	return dmg_boxes_area(repaint);
}

static uint64_t present(void) {
	const uint64_t drawn = begin_and_draw();
	assert_ok(dmg_egl_swapper_commit(swapper, NULL));
	return drawn;
}

static void assert_idle_and_correct(void) {
	ck_assert_int_eq(dmg_egl_swapper_begin(swapper, &frame, &repaint), DMG_IDLE);
	ck_assert(memcmp(&driver.screen, &picture, sizeof(picture)) == 0);
}

static void assert_single_rect(const struct rects *rects, EGLint x, EGLint y, EGLint w, EGLint h) {
	ck_assert_int_eq(rects->count, 1);
	const EGLint expected[] = {x, y, w, h};
	for (int i = 0; i < 4; i++) {
		ck_assert_int_eq(rects->items[0][i], expected[i]);
	}
}

static void create(const char *extensions, bool preserves) {
	driver = (struct driver){.extensions = extensions,
		.width = SIDE,
		.height = SIDE,
		.is_current = true,
		.preserves = preserves};
	const struct dmg_egl_swapper_options options = {sizeof(options), {8, 1}, {4, 1}};
	assert_ok(dmg_tracker_create(SIDE, SIDE, NULL, &tracker));
	assert_ok(dmg_egl_swapper_create(&driver, &driver, tracker, &options, &swapper));
}

/* Gives every buffer a valid age. Each is stale in at most the pixel at (10, 20). */
static void start(const char *extensions) {
	create(extensions, false);
	for (int i = 0; i < 10; i++) {
		change(10, 20, 1, 1);
		present();
	}
}

static void finish(void) {
	dmg_egl_swapper_destroy(swapper);
	dmg_tracker_destroy(tracker);
	swapper = NULL;
	tracker = NULL;
}

START_TEST(each_extension_set_gives_the_right_picture) {
	start(extension_sets[_i].extensions);
	ck_assert_uint_eq(dmg_egl_swapper_features(swapper), extension_sets[_i].features);
	struct random random = {(uint64_t)_i};
	const uint64_t frames = 200;
	uint64_t drawn = 0;
	for (uint64_t i = 0; i < frames; i++) {
		for (int32_t left = random_between(&random, 1, 8); left > 0; left--) {
			const int32_t x = random_between(&random, 0, 90), y = random_between(&random, 0, 90);
			const int32_t side = random_between(&random, 1, 10);
			change(x, y, side, 11 - side);
		}
		drawn += present();
		ck_assert(driver.damage.count <= 4 && driver.region.count <= 8);
		assert_idle_and_correct();
	}
	ck_assert_str_eq(driver.swapped_by, extension_sets[_i].swapped_by);
	const bool has_age = (extension_sets[_i].features & DMG_EGL_BUFFER_AGE) != 0;
	ck_assert(has_age ? drawn < frames * everything / 2 : drawn == frames * everything);
}
END_TEST

START_TEST(no_damage_means_no_swap_and_rectangles_count_from_the_bottom) {
	start(AGE KHR);
	assert_idle_and_correct();
	ck_assert_int_eq(dmg_egl_swapper_commit(swapper, NULL), DMG_ERROR_NO_FRAME);
	ck_assert_int_eq(driver.swaps, 10);
	change(10, 20, 30, 40);
	begin_and_draw();
	struct dmg_cover sent;
	assert_ok(dmg_egl_swapper_commit(swapper, &sent));
	assert_single_rect(&driver.damage, 10, 40, 30, 40);
	ck_assert_uint_eq(sent.boxes.count, 1);
	ck_assert_mem_eq(sent.boxes.items, (&(pixman_box32_t){10, 20, 40, 60}), sizeof(pixman_box32_t));
}
END_TEST

START_TEST(partial_update_takes_the_repaint_and_the_swap_the_frame_damage) {
	start(AGE KHR PARTIAL);
	change(10, 20, 30, 40);
	present();
	ck_assert_int_gt(driver.ages[driver.back], 1);
	change(15, 25, 2, 3);
	present();
	assert_single_rect(&driver.region, 10, 40, 30, 40);
	assert_single_rect(&driver.damage, 15, 72, 2, 3);
}
END_TEST

START_TEST(a_surface_that_preserves_its_buffer_gets_no_partial_update) {
	create(AGE PARTIAL, true);
	ck_assert_uint_eq(dmg_egl_swapper_features(swapper), DMG_EGL_BUFFER_AGE);
	ck_assert_uint_eq(present(), everything);
}
END_TEST

START_TEST(a_refused_region_gives_a_whole_repaint) {
	start(KHR PARTIAL);
	driver.refuses_region = true;
	change(1, 2, 3, 4);
	ck_assert_uint_eq(present(), everything);
	assert_idle_and_correct();
}
END_TEST

START_TEST(a_failed_swap_keeps_the_damage) {
	start(AGE KHR);
	change(10, 20, 30, 40);
	begin_and_draw();
	driver.swap_error = EGL_BAD_NATIVE_WINDOW;
	ck_assert_int_eq(dmg_egl_swapper_commit(swapper, NULL), DMG_ERROR_GL);
	begin_and_draw();
	driver.swap_error = EGL_CONTEXT_LOST;
	ck_assert_int_eq(dmg_egl_swapper_commit(swapper, NULL), DMG_ERROR_CONTEXT_LOST);
	begin_and_draw();
	driver.is_current = false;
	ck_assert_int_eq(dmg_egl_swapper_commit(swapper, NULL), DMG_ERROR_CONTEXT_LOST);
	ck_assert_int_eq(dmg_egl_swapper_begin(swapper, &frame, &repaint), DMG_ERROR_CONTEXT_LOST);
	driver.is_current = true;
	ck_assert_uint_eq(present(), everything);
	assert_single_rect(&driver.damage, 10, 40, 30, 40);
	assert_idle_and_correct();
}
END_TEST

START_TEST(after_an_abort_nothing_is_drawn_outside_the_declared_region) {
	start(KHR PARTIAL);
	change(10, 20, 30, 40);
	begin_and_draw();
	assert_ok(dmg_egl_swapper_abort(swapper));
	change(70, 70, 5, 5);
	ck_assert_uint_eq(present(), 1200);
	ck_assert_uint_eq(present(), everything);
	assert_idle_and_correct();
}
END_TEST

START_TEST(the_region_is_set_once_between_swaps_however_frames_end) {
	start(_i == 0 ? KHR PARTIAL : AGE PARTIAL);
	struct random random = {(uint64_t)_i};
	for (int round = 0; round < 200; round++) {
		for (int32_t failures = random_between(&random, 0, 3); failures > 0; failures--) {
			const int32_t side = random_one_in(&random, 4) ? SIDE : 10;
			change(random_between(&random, 0, SIDE - side), random_between(&random, 0, SIDE - side),
				side, side);
			driver.refuses_region = random_one_in(&random, 8);
			begin_and_draw();
			driver.refuses_region = false;
			if (random_one_in(&random, 2)) {
				assert_ok(dmg_egl_swapper_abort(swapper));
			} else {
				driver.swap_error = EGL_BAD_ALLOC;
				ck_assert_int_eq(dmg_egl_swapper_commit(swapper, NULL), DMG_ERROR_GL);
			}
		}
		change(random_between(&random, 0, 95), random_between(&random, 0, 95), 5, 5);
		present();
		if (!dmg_accumulator_is_empty(dmg_tracker_damage(tracker))) {
			ck_assert_uint_eq(present(), everything);
		}
		assert_idle_and_correct();
	}
}
END_TEST

START_TEST(after_an_abort_and_a_resize_the_repaint_stays_in_the_declared_region) {
	start(KHR PARTIAL);
	change(10, 20, 30, 40);
	begin_and_draw();
	assert_ok(dmg_egl_swapper_abort(swapper));
	assert_ok(dmg_tracker_resize(tracker, 25, SIDE - 30));
	assert_ok(dmg_egl_swapper_begin(swapper, &frame, &repaint));
	// The region is 40 to 80 from the bottom.
	ck_assert_uint_eq(repaint.count, 1);
	ck_assert_mem_eq(repaint.items, (&(pixman_box32_t){10, 0, 25, 30}), sizeof(pixman_box32_t));
}
END_TEST

START_TEST(a_size_mismatch_gives_whole_frames_until_the_sizes_match) {
	start(AGE KHR PARTIAL);
	change(1, 2, 3, 4);
	if (_i == 0) {
		driver.height = SIDE + 1;
		ck_assert_uint_eq(begin_and_draw(), everything);
	} else {
		ck_assert_uint_lt(begin_and_draw(), everything);
		driver.width = SIDE - 1;
	}
	assert_ok(dmg_egl_swapper_commit(swapper, NULL));
	ck_assert_str_eq(driver.swapped_by, "plain");
	ck_assert_uint_eq(present(), everything);
	assert_idle_and_correct();

	driver.width = driver.height = SIDE;
	change(1, 2, 3, 4);
	ck_assert_uint_eq(present(), everything);
	ck_assert_str_eq(driver.swapped_by, "plain");
	change(5, 6, 7, 8);
	present();
	assert_single_rect(&driver.damage, 5, 86, 7, 8);
	assert_idle_and_correct();
}
END_TEST

START_TEST(a_new_swapper_repaints_everything_and_destroy_aborts_the_frame) {
	start(AGE KHR);
	struct dmg_egl_swapper *old = swapper;
	assert_ok(dmg_egl_swapper_create(&driver, &driver, tracker, NULL, &swapper));
	assert_ok(dmg_egl_swapper_begin(old, &frame, &repaint));
	ck_assert_uint_eq(dmg_boxes_area(repaint), everything);
	ck_assert_int_eq(dmg_egl_swapper_begin(old, &frame, &repaint), DMG_ERROR_FRAME_OPEN);
	dmg_egl_swapper_destroy(old);
	present();
	assert_single_rect(&driver.damage, 0, 0, SIDE, SIDE);
}
END_TEST

START_TEST(bad_arguments_and_out_of_memory_are_reported) {
	create(AGE KHR PARTIAL, false);
	struct dmg_egl_swapper *other = NULL;
	const struct dmg_egl_swapper_options unsized = {0};
	const enum dmg_status statuses[] = {
		dmg_egl_swapper_create(EGL_NO_DISPLAY, &driver, tracker, NULL, &other),
		dmg_egl_swapper_create(&driver, EGL_NO_SURFACE, tracker, NULL, &other),
		dmg_egl_swapper_create(&driver, &driver, NULL, NULL, &other),
		dmg_egl_swapper_create(&driver, &driver, tracker, &unsized, &other),
		dmg_egl_swapper_create(&driver, &driver, tracker, NULL, NULL),
		dmg_egl_swapper_begin(swapper, NULL, &repaint),
		dmg_egl_swapper_begin(swapper, &frame, NULL),
	};
	for (size_t i = 0; i < sizeof(statuses) / sizeof(*statuses); i++) {
		ck_assert_int_eq(statuses[i], DMG_ERROR_INVALID);
	}
	ck_assert_int_eq(dmg_egl_swapper_abort(swapper), DMG_ERROR_NO_FRAME);
	for (int64_t granted = 0; other == NULL; granted++) {
		heap_watch(granted);
		const enum dmg_status status =
			dmg_egl_swapper_create(&driver, &driver, tracker, NULL, &other);
		const struct heap_stats use = heap_stop();
		ck_assert_int_eq(status, use.refused > 0 ? DMG_ERROR_NO_MEMORY : DMG_OK);
		ck_assert(status == DMG_OK || use.growth == 0);
	}
	dmg_egl_swapper_destroy(other);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, finish);
	tcase_add_loop_test(tests, each_extension_set_gives_the_right_picture, 0,
		sizeof(extension_sets) / sizeof(*extension_sets));
	tcase_add_test(tests, no_damage_means_no_swap_and_rectangles_count_from_the_bottom);
	tcase_add_test(tests, partial_update_takes_the_repaint_and_the_swap_the_frame_damage);
	tcase_add_test(tests, a_surface_that_preserves_its_buffer_gets_no_partial_update);
	tcase_add_test(tests, a_refused_region_gives_a_whole_repaint);
	tcase_add_test(tests, a_failed_swap_keeps_the_damage);
	tcase_add_test(tests, after_an_abort_nothing_is_drawn_outside_the_declared_region);
	tcase_add_loop_test(tests, the_region_is_set_once_between_swaps_however_frames_end, 0, 2);
	tcase_add_test(tests, after_an_abort_and_a_resize_the_repaint_stays_in_the_declared_region);
	tcase_add_loop_test(tests, a_size_mismatch_gives_whole_frames_until_the_sizes_match, 0, 2);
	tcase_add_test(tests, a_new_swapper_repaints_everything_and_destroy_aborts_the_frame);
	tcase_add_test(tests, bad_arguments_and_out_of_memory_are_reported);
}

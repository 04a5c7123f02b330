/* Tests of the shared window's event loop, on the headless back end. */
#include <signal.h>
#include <unistd.h>

#include "snapshot.h"
#include "support/suite.h"
#include "window.h"

static struct window *open_headless(uint32_t buffers) {
	const struct window_options options = {
		.backend = WINDOW_BACKEND_HEADLESS, .width = 640, .height = 480, .buffers = buffers};
	struct window_error error;
	struct window *window = window_create(&options, &error);
	ck_assert_msg(window, "%s", error.text);
	return window;
}

/* Returns the age of the buffer that was used. */
static int32_t present(struct window *window, struct dmg_cover *sent) {
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_wait(window, false, -1).type, WINDOW_EVENT_FRAME);
	assert_ok(window_begin(window, &canvas));
	const int32_t age = dmg_frame_age(canvas.frame);
	assert_ok(window_commit(window, sent));
	ck_assert_ptr_eq(window_last_image(window), canvas.image);
	return age;
}

START_TEST(buffers_rotate_and_the_cover_is_capped) {
	struct window *window = open_headless((uint32_t)_i);
	for (int frame = 0; frame < 8; frame++) {
		for (int32_t i = 0; i < 100; i++) {
			dmg_accumulator_add_rect(
				dmg_tracker_damage(window_tracker(window)), i * 6, i * 37 % 470, 2, 2);
		}
		struct dmg_cover sent;
		ck_assert_int_eq(present(window, &sent), frame < _i ? 0 : _i);
		ck_assert_uint_le(sent.boxes.count, 32);
		ck_assert_uint_ge(dmg_boxes_area(sent.boxes), 400);
	}
	window_destroy(window);
}
END_TEST

START_TEST(an_undamaged_window_offers_frames_only_to_an_animation) {
	struct window *window = open_headless(0);
	present(window, NULL);
	ck_assert_int_eq(window_wait(window, false, 1).type, WINDOW_EVENT_TIMEOUT);
	ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_FRAME);
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_begin(window, &canvas), DMG_IDLE);
	window_destroy(window);
}
END_TEST

START_TEST(frames_and_a_busy_descriptor_alternate) {
	struct window *window = open_headless(0);
	int ends[2];
	ck_assert_int_eq(pipe(ends), 0);
	window_watch_fd(window, ends[0]);
	ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_FRAME);
	ck_assert_int_eq(write(ends[1], "x", 1), 1);
	for (int round = 0; round < 3; round++) {
		ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_FD);
		ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_FRAME);
	}
	window_destroy(window);
}
END_TEST

START_TEST(a_signal_closes_a_busy_window_once) {
	struct window *window = open_headless(0);
	raise(SIGINT);
	ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_CLOSE);
	ck_assert_int_eq(window_wait(window, true, -1).type, WINDOW_EVENT_FRAME);
	window_destroy(window);
}
END_TEST

START_TEST(png_write_errors_are_reported) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_r5g6b5, 9, 9, NULL, 0);
	ck_assert_pstr_eq(snapshot_save_png(image, "/dev/null/a.png"), "Not a directory");
	ck_assert_pstr_eq(snapshot_save_png(image, "/dev/full"), "No space left on device");
	pixman_image_unref(image);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, buffers_rotate_and_the_cover_is_capped, 1, WINDOW_MAX_BUFFERS + 1);
	tcase_add_test(tests, an_undamaged_window_offers_frames_only_to_an_animation);
	tcase_add_test(tests, frames_and_a_busy_descriptor_alternate);
	tcase_add_test(tests, a_signal_closes_a_busy_window_once);
	tcase_add_test(tests, png_write_errors_are_reported);
}

/* damage-toolkit's widgets under random input, and the program with no display. */
#include "live.h"
#include "support/suite.h"
#include "ui.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>
#include <string.h>

#define TOOLKIT(...) \
	live_spawn(NULL, \
		LIVE_COMMAND(DAMAGE_TOOLKIT, "--backend", "headless", "--size", "420x180", __VA_ARGS__))

static const double scales[] = {1, 1.25, 1.5, 2};

static struct window_event random_event(unsigned *seed, pixman_box32_t bounds) {
	static const struct window_key keys[] = {{.keysym = XKB_KEY_Up}, {.keysym = XKB_KEY_Down},
		{.keysym = XKB_KEY_Page_Up}, {.keysym = XKB_KEY_Page_Down}, {.keysym = XKB_KEY_End},
		{.keysym = XKB_KEY_Home}, {.keysym = XKB_KEY_BackSpace}, {.text = "W"}, {.text = "\u00e9"},
		{.text = "\xef\xbf\xbe"}, {.text = "\xff"}};
	struct window_event event = {.type = WINDOW_EVENT_POINTER_MOTION};
	switch (rand_r(seed) % 6) {
	case 0:
	case 1:
		event.type = WINDOW_EVENT_KEY;
		event.key = keys[rand_r(seed) % (int)(sizeof(keys) / sizeof(*keys))];
		event.key.pressed = true;
		break;
	case 2:
		event.type = WINDOW_EVENT_POINTER_BUTTON;
		event.pointer = (struct window_pointer){.button = BTN_LEFT, .pressed = true};
		break;
	case 3:
		event.type = WINDOW_EVENT_POINTER_SCROLL;
		event.pointer = (struct window_pointer){.scroll_y = (rand_r(seed) % 41 - 15) / 37.0};
		break;
	default:
		event.pointer.x = rand_r(seed) % bounds.x2;
		event.pointer.y = rand_r(seed) % bounds.y2;
	}
	return event;
}

START_TEST(any_input_gives_frames_that_equal_a_full_repaint) {
	const double scale = scales[_i];
	const struct window_options options = {.backend = WINDOW_BACKEND_HEADLESS,
		.width = (int32_t)(420 * scale),
		.height = (int32_t)(220 * scale),
		.buffers = (uint32_t)_i + 1};
	struct window_error error;
	struct window *window = window_create(&options, &error);
	ck_assert_ptr_nonnull(window);
	pixman_image_t *full =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, options.width, options.height, NULL, 0);
	struct ui ui;
	ui_init(&ui, window_tracker(window), scale);
	unsigned seed = (unsigned)_i;
	int scrolls_under_tooltip = 0;
	for (int frame = 0; frame < 60; frame++) {
		const int32_t offset = ui.list_offset;
		for (int events = rand_r(&seed) % 4; events > 0; events--) {
			const struct window_event event = random_event(&seed, dmg_tracker_bounds(ui.tracker));
			ui_handle(&ui, &event);
		}
		ui_advance(&ui, ui.now + rand_r(&seed) % 800);
		scrolls_under_tooltip += offset != ui.list_offset && box_width(ui.boxes[WIDGET_TOOLTIP]);
		struct dmg_canvas canvas;
		if (window_begin(window, &canvas) == DMG_OK) {
			assert_ok(ui_paint(&ui, &canvas));
			assert_ok(window_commit(window, NULL));
		}
		assert_ok(ui_paint_whole(&ui, full));
		const uint64_t wrong = live_count_differences(window_last_image(window), full, 0, 0);
		ck_assert_msg(wrong == 0, "frame %d has %d wrong pixels", frame, (int)wrong);
	}
	ck_assert_int_gt(scrolls_under_tooltip, 0);
	ui_finish(&ui);
	pixman_image_unref(full);
	window_destroy(window);
}
END_TEST

START_TEST(without_input_it_draws_little_and_goes_idle) {
	struct live_process *process = TOOLKIT("--verify", "--json");
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	ck_assert_double_eq(live_json_number(process->out, "frames"), UI_PROGRESS_STEPS + 1);
	ck_assert_double_eq(live_json_number(process->out, "verified_frames"), UI_PROGRESS_STEPS + 1);
	ck_assert_double_lt(live_json_number(process->out, "drawn_pixels"), 4 * 420 * 180);
	live_process_destroy(process);
}
END_TEST

START_TEST(verify_finds_forgotten_damage) {
	live_expect_failure(TOOLKIT("--verify", "--forget-caret", "--frames", "20"), 1,
		"frame 11 differs from a full repaint in 36 pixels, the first at 26,24");
}
END_TEST

START_TEST(highlight_tints_the_picture_and_still_verifies) {
	const struct live_file files[] = {live_create_file(), live_create_file()};
	live_run(NULL,
		LIVE_COMMAND(DAMAGE_TOOLKIT, "--backend", "headless", "--size", "420x180", "--frames", "1",
			"--png", files[0].path));
	struct live_process *process =
		TOOLKIT("--highlight", "--verify", "--frames", "5", "--png", files[1].path);
	ck_assert_int_eq(live_process_wait(process), 0);
	pixman_image_t *plain = live_take_png(&files[0]);
	pixman_image_t *tinted = live_take_png(&files[1]);
	ck_assert_uint_gt(live_count_differences(plain, tinted, 0, 0), 420 * 180 / 2);
	pixman_image_unref(plain);
	pixman_image_unref(tinted);
	live_process_destroy(process);
}
END_TEST

START_TEST(bad_flags_are_refused_in_one_line) {
	live_expect_failure(TOOLKIT("--scale", "0"), 2, "--scale");
	live_expect_failure(TOOLKIT("--scale", "nan"), 2, "--scale");
	live_expect_failure(TOOLKIT("--size", "10"), 2, "--size");
	live_expect_failure(TOOLKIT("--frames", "0"), 2, "--frames");
	live_expect_failure(TOOLKIT("--backend", "paper"), 2, "--backend");
	live_expect_failure(TOOLKIT("--colour"), 2, "--colour");
	live_expect_failure(TOOLKIT("--png"), 2, "--png");
	live_expect_failure(TOOLKIT("stray\nword"), 2, "stray");
	live_expect_failure(TOOLKIT("--frames", "1", "--png", "/dev/null/a.png"), 1, "cannot write");
	live_expect_failure(TOOLKIT("--backend", "auto"), 1, "no display");

	struct live_process *process = TOOLKIT("--help");
	ck_assert_int_eq(live_process_wait(process), 0);
	ck_assert_ptr_nonnull(strstr(process->out, "usage: damage-toolkit"));
	live_process_destroy(process);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, any_input_gives_frames_that_equal_a_full_repaint, 0, 4);
	tcase_add_test(tests, without_input_it_draws_little_and_goes_idle);
	tcase_add_test(tests, verify_finds_forgotten_damage);
	tcase_add_test(tests, highlight_tints_the_picture_and_still_verifies);
	tcase_add_test(tests, bad_flags_are_refused_in_one_line);
}

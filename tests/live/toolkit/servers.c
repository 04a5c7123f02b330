/* damage-toolkit on real servers, driven by real input, with every frame verified. */
#include "live.h"
#include "support/suite.h"
#include "ui.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define CLICK "click", "--delay", "1"
#define XDOTOOL(...) live_run(fixture.server, LIVE_COMMAND("xdotool", __VA_ARGS__))

struct fixture {
	struct live_server *server;
	struct live_process *process;
	struct live_file png;
	/*
	 * What the screen should show. The test sets its state directly, and always repaints it in
	 * full.
	 */
	struct ui model;
	pixman_image_t *picture;
};

/* The window fills the screen, and the model starts as Reset and Esc leave the program. */
static struct fixture start(struct live_options options, double scale, const char *flag_scale) {
	options.width = (int32_t)(480 * scale);
	options.height = (int32_t)(300 * scale);
	char size[32];
	snprintf(size, sizeof(size), "%dx%d", options.width, options.height);
	struct fixture fixture = {.server = live_server_start(options), .png = live_create_file()};
	struct dmg_tracker *tracker;
	assert_ok(dmg_tracker_create(options.width, options.height, NULL, &tracker));
	ui_init(&fixture.model, tracker, scale);
	ui_handle(&fixture.model,
		&(struct window_event){WINDOW_EVENT_KEY, .key = {XKB_KEY_Escape, .pressed = true}});
	fixture.picture =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, options.width, options.height, NULL, 0);
	fixture.process = live_spawn(fixture.server,
		LIVE_COMMAND(DAMAGE_TOOLKIT, "--size", size, "--scale", flag_scale, "--verify", "--json",
			"--png", fixture.png.path));
	return fixture;
}

/* Compares only the list, since the progress bar above it depends on the time. */
static void expect_list(struct fixture *fixture) {
	assert_ok(ui_paint_whole(&fixture->model, fixture->picture));
	const int32_t top = fixture->model.boxes[WIDGET_LIST].y1;
	const int width = pixman_image_get_width(fixture->picture);
	pixman_image_t *list = pixman_image_create_bits(PIXMAN_x8r8g8b8, width,
		pixman_image_get_height(fixture->picture) - top,
		pixman_image_get_data(fixture->picture) + (ptrdiff_t)top * width, width * 4);
	live_expect_screen_at(fixture->server, list, 0, top);
	pixman_image_unref(list);
}

static void expect_model(struct fixture *fixture) {
	assert_ok(ui_paint_whole(&fixture->model, fixture->picture));
	live_expect_screen(fixture->server, fixture->picture);
}

/* Moves the pointer to a position in logical units. The model shows its tooltip at once. */
static void move_pointer(struct fixture *fixture, int x, int y) {
	struct ui *model = &fixture->model;
	const struct window_pointer pointer = {.x = x * model->scale, .y = y * model->scale};
	char words[2][16];
	snprintf(words[0], sizeof(words[0]), "%.0f", pointer.x);
	snprintf(words[1], sizeof(words[1]), "%.0f", pointer.y);
	live_run(fixture->server, LIVE_COMMAND("xdotool", "mousemove", words[0], words[1]));
	ui_handle(model, &(struct window_event){WINDOW_EVENT_POINTER_MOTION, .pointer = pointer});
	ui_advance(model, model->now + 1000);
}

/* Waits for the program to exit, and returns its last frame. */
static pixman_image_t *await_exit(struct fixture *fixture) {
	const struct live_process *process = fixture->process;
	ck_assert_msg(live_process_wait(fixture->process) == 0, "%s", live_tail(process->err));
	const double frames = live_json_number(process->out, "frames");
	ck_assert_double_ge(live_json_number(process->out, "verified_frames"), frames);
	ck_assert_double_eq(live_json_number(process->out, "wrong_frames"), 0);
	return live_take_png(&fixture->png);
}

static void finish(struct fixture *fixture, pixman_image_t *last_frame) {
	pixman_image_unref(last_frame);
	pixman_image_unref(fixture->picture);
	ui_finish(&fixture->model);
	dmg_tracker_destroy(fixture->model.tracker);
	live_process_destroy(fixture->process);
	live_server_stop(fixture->server);
}

START_TEST(keys_and_the_pointer_reach_the_screen) {
	static const char *const names[] = {"1", "1.5", "2"};
	struct fixture fixture =
		start((struct live_options){.kind = LIVE_XVFB}, 1 + _i / 2.0, names[_i]);
	struct ui *model = &fixture.model;
	move_pointer(&fixture, 2, 2);
	expect_list(&fixture);

	move_pointer(&fixture, 340, 30);
	XDOTOOL(CLICK, "1", "key", "--delay", "2", "H", "i", "x", "BackSpace", "exclam", "Escape");
	strcpy(model->text, "Hi!");
	move_pointer(&fixture, 100, 160);
	expect_model(&fixture);

	// Under the tooltip, which is showing now.
	XDOTOOL("click", "--repeat", "4", "--delay", "5", "5", CLICK, "4");
	ui_scroll_to(model, 9 * model->row_height);
	expect_model(&fixture);
	XDOTOOL(CLICK, "1", "key", "Down", "Down", "Up");
	model->selected_row = 12;
	expect_model(&fixture);
	XDOTOOL("key", "End", "Page_Up", "Up");
	model->selected_row = UI_ROWS - 9;
	ui_scroll_to(model, model->selected_row * model->row_height);
	expect_model(&fixture);

	XDOTOOL("key", "ctrl+q");
	pixman_image_t *last_frame = await_exit(&fixture);
	ck_assert_uint_eq(live_count_differences(last_frame, fixture.picture, 0, 0), 0);
	ck_assert_ptr_nonnull(strstr(fixture.process->out, "\"text\":\"Hi!\""));
	ck_assert_double_gt(live_json_number(fixture.process->out, "scrolled_pixels"), 0);
	finish(&fixture, last_frame);
}
END_TEST

START_TEST(an_idle_window_uses_no_cpu) {
	struct fixture fixture = start((struct live_options){.kind = LIVE_XVFB}, 1, "1");
	move_pointer(&fixture, 2, 2);
	expect_list(&fixture);
	move_pointer(&fixture, 340, 30);
	XDOTOOL(CLICK, "1");
	move_pointer(&fixture, 2, 2);
	expect_model(&fixture);
	// Longer than its slowest timer.
	live_process_await_idle(fixture.process, 550, 0);
	move_pointer(&fixture, 420, 30);
	XDOTOOL(CLICK, "1");
	finish(&fixture, await_exit(&fixture));
}
END_TEST

START_TEST(it_follows_keys_and_the_output_scale_on_wayland) {
	struct fixture fixture = start((struct live_options){.kind = LIVE_SWAY, .scale = 2}, 2, "1");
	// A seat has a keyboard only while some wtype runs.
	struct live_process *keyboard =
		live_spawn(fixture.server, LIVE_COMMAND("wtype", "-s", "600000"));
	struct ui *model = &fixture.model;
	expect_list(&fixture);
	live_run(fixture.server, LIVE_COMMAND("wtype", "hi", "-k", "End", "-k", "Page_Up"));
	model->selected_row = UI_ROWS - 8;
	ui_scroll_to(model, model->selected_row * model->row_height);
	expect_list(&fixture);
	live_run(fixture.server, LIVE_COMMAND("wtype", "-k", "Escape", "-k", "Up"));
	ui_scroll_to(model, --model->selected_row * model->row_height);
	expect_list(&fixture);

	pixman_image_t *screen = live_screenshot(fixture.server);
	ck_assert_int_eq(kill(fixture.process->pid, SIGTERM), 0);
	pixman_image_t *last_frame = await_exit(&fixture);
	ck_assert_uint_eq(live_count_differences(screen, last_frame, 0, 0), 0);
	ck_assert_ptr_nonnull(strstr(fixture.process->out, "\"text\":\"hi\""));
	ck_assert_double_gt(live_json_number(fixture.process->out, "scrolled_pixels"), 0);
	pixman_image_unref(screen);
	live_process_destroy(keyboard);
	finish(&fixture, last_frame);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_SWAY);
	live_require_program("xdotool");
	live_require_program("wtype");
	tcase_add_loop_test(tests, keys_and_the_pointer_reach_the_screen, 0, 3);
	tcase_add_test(tests, an_idle_window_uses_no_cpu);
	tcase_add_test(tests, it_follows_keys_and_the_output_scale_on_wayland);
}

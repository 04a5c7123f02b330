/* damage-imgui on real servers: their screenshots, against full repaints by ImGui's back end. */
#include "live.h"
#include "support/suite.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In ImGui's units. The controls are at the top left, and the style editor at the top right. */
enum {
	WIDTH = 680,
	HEIGHT = 240,
	STYLE_X = 344,
	STYLE_Y = 8,
	/* Longer than the pause between the frames that look for a change. */
	ASLEEP_MS = 350,
	CURSOR_ROWS = 16,
};

#define XDOTOOL(...) live_run(fixture->screen, LIVE_COMMAND("xdotool", __VA_ARGS__))
#define CLICK(button) "click", "--delay", "1", button
#define MOVE(x, y) "mousemove", pixels(fixture, x).text, pixels(fixture, y).text

struct fixture {
	/* The first takes the input and the screenshots. The second is Weston inside it, or NULL. */
	struct live_server *screen, *nested;
	struct live_process *process;
	struct live_file png;
	double scale;
};

struct word {
	char text[32];
};

static struct word pixels(const struct fixture *fixture, int units) {
	struct word word;
	snprintf(word.text, sizeof(word.text), "%.0f", units * fixture->scale);
	return word;
}

static bool shows_background(const struct live_server *server, int32_t x, int32_t y) {
	uint32_t background = 0x455461;
	pixman_image_t *pixel = pixman_image_create_bits(PIXMAN_x8r8g8b8, 1, 1, &background, 4);
	pixman_image_t *screen = live_screenshot(server);
	const bool shows = live_count_differences(screen, pixel, x, y) == 0;
	pixman_image_unref(screen);
	pixman_image_unref(pixel);
	return shows;
}

static void await_background(const struct live_server *server, int32_t x, int32_t y, bool shown) {
	struct live_wait wait = {0};
	while (shows_background(server, x, y) != shown) {
		ck_assert_msg(live_keep_waiting(&wait), "the pixel at %d,%d does not change", x, y);
	}
}

/* Waits until the window has painted its bottom right corner there. */
static void await_corner(const struct live_server *server, double width, double height) {
	await_background(server, (int32_t)width - 1, (int32_t)height - 1, true);
}

static void start_program(struct fixture *fixture, const char *scale, const char *size_flag) {
	fixture->png = live_create_file();
	fixture->process = live_spawn(fixture->nested ? fixture->nested : fixture->screen,
		LIVE_COMMAND(DAMAGE_IMGUI, size_flag, "--scale", scale, "--verify", "--json", "--png",
			fixture->png.path));
}

/* The screen is taller than the window, so that the pointer can leave. */
static struct fixture start_xvfb(double scale) {
	return (struct fixture){.scale = scale,
		.screen = live_server_start((struct live_options){.kind = LIVE_XVFB,
			.width = (int32_t)(WIDTH * scale),
			.height = (int32_t)((HEIGHT + 40) * scale)})};
}

/* Headless compositors have no pointer. This one gets xdotool's, and repaints only damage. */
static void start_nested_weston(struct fixture *fixture, int32_t scale) {
	char display[80], width[32], height[32], scale_flag[32], config[80];
	fixture->nested = live_server_start((struct live_options){.kind = LIVE_WLROOTS});
	snprintf(config, sizeof(config), "--config=%s/config", fixture->nested->folder);
	FILE *file = fopen(strchr(config, '/'), "we");
	ck_assert_ptr_nonnull(file);
	fputs("[shell]\npanel-position=none\nstartup-animation=none\n[input-method]\npath=\n"
		  "[keyboard]\nrepeat-rate=0\n",
		file);
	ck_assert_int_eq(fclose(file), 0);
	snprintf(display, sizeof(display), "DISPLAY=%s", fixture->screen->display);
	snprintf(width, sizeof(width), "--width=%.0f", WIDTH * fixture->scale / scale);
	snprintf(height, sizeof(height), "--height=%.0f", HEIGHT * fixture->scale / scale);
	snprintf(scale_flag, sizeof(scale_flag), "--scale=%d", scale);
	live_server_launch(fixture->nested,
		LIVE_COMMAND("env", display, "weston", "--backend=x11-backend.so", "--use-pixman",
			"--socket=wayland-1", "--idle-time=0", config, width, height, scale_flag),
		"wayland-1");
}

/* Once the program sleeps, the screen must hold its last frame, which --verify has checked. */
static pixman_image_t *await_sleep(struct fixture *fixture) {
	live_process_await_idle(fixture->process, ASLEEP_MS, 0);
	return live_screenshot(fixture->screen);
}

static void expect_last_frame(struct fixture *fixture, pixman_image_t *screen) {
	struct live_process *process = fixture->process;
	ck_assert_int_eq(kill(process->pid, SIGTERM), 0);
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	ck_assert_double_gt(live_json_number(process->out, "verified_frames"), 1);
	ck_assert_double_eq(live_json_number(process->out, "scale"), fixture->scale);
	pixman_image_t *last_frame = live_take_png(&fixture->png);
	// Weston draws its cursor, which the test leaves in the gap below the windows.
	const int width = pixman_image_get_width(last_frame);
	pixman_image_t *above_cursor = pixman_image_create_bits(PIXMAN_x8r8g8b8, width,
		pixman_image_get_height(last_frame) - (fixture->nested ? CURSOR_ROWS : 0),
		pixman_image_get_data(last_frame), pixman_image_get_stride(last_frame));
	ck_assert_int_eq(width, pixman_image_get_width(screen));
	if (live_count_differences(screen, above_cursor, 0, 0) > 0) {
		live_save_png(screen, "imgui-screen.png");
		live_save_png(last_frame, "imgui-expected.png");
		ck_abort_msg("imgui-screen.png and imgui-expected.png differ");
	}
	pixman_image_unref(above_cursor);
	pixman_image_unref(last_frame);
	pixman_image_unref(screen);
}

static void finish(struct fixture *fixture) {
	live_process_destroy(fixture->process);
	if (fixture->nested) {
		live_server_stop(fixture->nested);
	}
	live_server_stop(fixture->screen);
}

/* Types, scrolls and drags with no pauses, so that several events come between two frames. */
static void expect_input_to_work(struct fixture *fixture) {
	await_corner(fixture->screen, WIDTH * fixture->scale, HEIGHT * fixture->scale);
	// Weston 10 may have the pointer in the wrong place until it enters again.
	XDOTOOL(MOVE(100, HEIGHT + 20), MOVE(100, 44), CLICK("1"), "key", "--delay", "1", "x", "y",
		"ctrl+a", "i", "i", "exclam", "Home", "H", "Return");
	XDOTOOL(MOVE(600, 100), CLICK("5"), CLICK("5"), CLICK("4"));
	XDOTOOL(MOVE(600, 16), "mousedown", "1", MOVE(560, 28), MOVE(500, 56), "mouseup", "1",
		MOVE(100, 180), MOVE(100, HEIGHT - 1));
	expect_last_frame(fixture, await_sleep(fixture));
	const char *out = fixture->process->out;
	ck_assert_msg(strstr(out, "\"text\":\"Hii!\""), "%s", out);
	// A notch is five lines.
	ck_assert_double_eq(live_json_number(out, "style_scroll"), 65);
	ck_assert_double_eq(live_json_number(out, "style_x"), STYLE_X - 100);
	ck_assert_double_eq(live_json_number(out, "style_y"), STYLE_Y + 40);
}

START_TEST(input_and_a_resize_reach_the_screen_on_x11) {
	struct fixture started = start_xvfb(1.5), *fixture = &started;
	start_program(fixture, "1.5", "--size=400x200");
	await_corner(fixture->screen, 400, 200);
	XDOTOOL("search", "--class", "damage-imgui", "windowsize", pixels(fixture, WIDTH).text,
		pixels(fixture, HEIGHT).text);
	expect_input_to_work(fixture);
	finish(fixture);
}
END_TEST

START_TEST(input_reaches_the_screen_on_wayland) {
	struct fixture fixture = start_xvfb(2);
	start_nested_weston(&fixture, 2);
	start_program(&fixture, "1", "--fullscreen");
	expect_input_to_work(&fixture);
	finish(&fixture);
}
END_TEST

START_TEST(a_tooltip_the_caret_and_the_plot_need_no_further_input) {
	struct fixture started = start_xvfb(1), *fixture = &started;
	fixture->process = live_spawn(fixture->screen, LIVE_COMMAND(DAMAGE_IMGUI, "--size=680x240"));
	await_corner(fixture->screen, WIDTH, HEIGHT);
	// The tooltip of "(?)" reaches over the gap between the columns.
	ck_assert(shows_background(fixture->screen, STYLE_X - 4, 95));
	XDOTOOL(MOVE(200, 67));
	await_background(fixture->screen, STYLE_X - 4, 95, false);
	XDOTOOL(MOVE(200, HEIGHT + 20));
	await_background(fixture->screen, STYLE_X - 4, 95, true);

	XDOTOOL(MOVE(100, 44), CLICK("1"), MOVE(2, 2));
	// More changes than the click can explain.
	live_await_motion(fixture->screen);
	live_await_motion(fixture->screen);
	XDOTOOL(MOVE(24, 67), CLICK("1"));
	for (int i = 0; i < 4; i++) {
		live_await_motion(fixture->screen);
	}
	XDOTOOL("key", "ctrl+q");
	ck_assert_int_eq(live_process_wait(fixture->process), 0);
	finish(fixture);
}
END_TEST

START_TEST(it_follows_the_scale_of_the_output) {
	// Older compositors scale a buffer down instead of asking for a fractional scale.
	const bool is_latest = getenv("DMG_TEST_LATEST") != NULL;
	struct fixture fixture = {.scale = is_latest ? 1.25 : 2,
		.screen = live_server_start(
			(struct live_options){.kind = LIVE_SWAY, .width = 850, .height = 300})};
	start_program(&fixture, "1", "--size=100x100");
	await_corner(fixture.screen, 850, 300);
	live_swaymsg(fixture.screen, is_latest ? "output * scale 1.25" : "output * scale 2");
	expect_last_frame(&fixture, await_sleep(&fixture));
	finish(&fixture);
}
END_TEST

/* --verify draws over each frame. Here nothing does, and the expected picture is another run's. */
START_TEST(a_script_ends_on_the_picture_of_the_stock_back_end) {
	const char *scale = _i ? "1.25" : "1";
	struct live_process *count = live_spawn(NULL,
		LIVE_COMMAND(
			DAMAGE_IMGUI, "--backend=headless", "--size=1x1", "--script=raising", "--json"));
	ck_assert_int_eq(live_process_wait(count), 0);
	char frames[32];
	snprintf(frames, sizeof(frames), "--frames=%.0f", live_json_number(count->out, "frames"));
	live_process_destroy(count);

	struct fixture fixture = {.png = live_create_file(),
		.screen = live_server_start(
			(struct live_options){.kind = LIVE_SWAY, .width = 850, .height = 300})};
	live_run(fixture.screen,
		LIVE_COMMAND(DAMAGE_IMGUI, "--scale", scale, "--script=raising", "--mode=full", frames,
			"--png", fixture.png.path));
	fixture.process = live_spawn(
		fixture.screen, LIVE_COMMAND(DAMAGE_IMGUI, "--scale", scale, "--script=raising", "--json"));
	pixman_image_t *expected = live_take_png(&fixture.png);
	live_expect_screen(fixture.screen, expected);
	pixman_image_unref(expected);

	ck_assert_int_eq(kill(fixture.process->pid, SIGTERM), 0);
	ck_assert_int_eq(live_process_wait(fixture.process), 0);
	if (getenv("DMG_TEST_LATEST") != NULL) {
		const char *out = fixture.process->out;
		ck_assert_double_lt(live_json_number(out, "drawn_pixels"),
			live_json_number(out, "painted_frames") * 850 * 300 * 0.75);
	}
	finish(&fixture);
}
END_TEST

START_TEST(a_lost_server_is_one_error) {
	struct live_server *server = live_server_start((struct live_options){
		.kind = _i ? LIVE_SWAY : LIVE_XVFB, .width = WIDTH, .height = HEIGHT});
	struct live_process *process = live_spawn(server, LIVE_COMMAND(DAMAGE_IMGUI, "--size=680x240"));
	await_corner(server, WIDTH, HEIGHT);
	live_server_kill(server);
	live_expect_failure(process, 1, "connection");
	live_server_stop(server);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_WESTON);
	live_require(LIVE_SWAY);
	live_require_program("xdotool");
	tcase_add_test(tests, input_and_a_resize_reach_the_screen_on_x11);
	tcase_add_test(tests, input_reaches_the_screen_on_wayland);
	tcase_add_test(tests, a_tooltip_the_caret_and_the_plot_need_no_further_input);
	tcase_add_test(tests, it_follows_the_scale_of_the_output);
	tcase_add_loop_test(tests, a_script_ends_on_the_picture_of_the_stock_back_end, 0, 2);
	tcase_add_loop_test(tests, a_lost_server_is_one_error, 0, 2);
}

/* Tests of the shared window on real servers, through the probe client. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "live.h"
#include "pattern.h"
#include "support/suite.h"

#define FOREVER "--frames=100000000"

static struct live_server *server;
static struct live_process *probe;

#define START(options, ...) start((options), LIVE_COMMAND(getenv("PROBE"), __VA_ARGS__))
#define KIND(name) ((struct live_options){.kind = (enum live_kind)(name)})
#define XDOTOOL(...) live_run(server, LIVE_COMMAND("xdotool", __VA_ARGS__))
#define XDOTOOL_ON_PROBE(...) XDOTOOL("search", "--class", "probe", __VA_ARGS__)

static void start(struct live_options options, const char *const *command) {
	server = live_server_start(options);
	probe = live_spawn(server, command);
	live_process_await(probe, "frame 0");
}

static void stop(void) {
	live_process_destroy(probe);
	live_server_stop(server);
}

static void expect_pattern(int32_t width, int32_t height, int32_t frame) {
	pixman_image_t *pattern = pattern_create(width, height, frame);
	live_expect_screen_at(server, pattern, 0, 0);
	pixman_image_unref(pattern);
}

static void expect_clean_exit(void) {
	ck_assert_msg(live_process_wait(probe) == 0, "%s", probe->err);
	ck_assert_str_eq(probe->err, "");
}

static void expect_error(const char *reason) {
	ck_assert_int_eq(live_process_wait(probe), 1);
	ck_assert_msg(strstr(probe->err, reason), "%s", probe->err);
	ck_assert_str_eq(strchr(probe->err, '\n'), "\n");
}

/* A probe that spins, or wakes for every frame, never stays idle for a third of a second. */
static void expect_sleep(void) {
	live_process_await_idle(probe, 333, 0);
}

static void expect_more_frames(void) {
	live_process_poll(probe);
	const size_t before = strlen(probe->out);
	struct live_wait wait = {0};
	while (strlen(probe->out) < before + 200) {
		ck_assert(live_keep_waiting(&wait) && live_process_poll(probe));
	}
}

START_TEST(fullscreen_is_sharp_and_knows_its_scale_from_the_first_frame) {
	static const struct live_options outputs[] = {
		{.kind = LIVE_WESTON},
		{.kind = LIVE_WESTON, .scale = 2},
		{.kind = LIVE_SWAY, .scale = 2},
		{.kind = LIVE_XVFB},
		{.kind = LIVE_XVFB, .no_shm = true},
	};
	START(outputs[_i], "--fullscreen", "--frames=10");
	const char *first_scale = strstr(probe->out, "scale ") + strlen("scale ");
	ck_assert_int_eq(strtol(first_scale, NULL, 10), server->options.scale * 120);
	expect_pattern(640, 480, 10);
	expect_sleep();
	kill(probe->pid, _i % 2 ? SIGINT : SIGTERM);
	expect_clean_exit();
	stop();
}
END_TEST

START_TEST(server_exit_prints_one_error) {
	START(KIND(_i / 2), _i % 2 ? FOREVER : "--frames=0");
	live_server_kill(server);
	expect_error("connection");
	stop();
}
END_TEST

START_TEST(stopped_server_uses_no_cpu_and_frames_resume) {
	START(KIND(_i), FOREVER);
	live_server_pause(server);
	expect_sleep();
	live_server_resume(server);
	expect_more_frames();
	live_server_pause(server);
	kill(probe->pid, SIGTERM);
	expect_clean_exit();
	stop();
}
END_TEST

START_TEST(missing_display_prints_one_error) {
	static const char *const cases[][3] = {
		{"DISPLAY=", "--backend=auto", "no display"},
		{"DISPLAY=", "--backend=x11", "DISPLAY is not set"},
		{"WAYLAND_DISPLAY=/dev/null/two\nlines", "--backend=auto", "'/dev/null/two lines'"},
		{"WAYLAND_DISPLAY=none", "--backend=wayland", "XDG_RUNTIME_DIR"},
	};
	probe = live_spawn(NULL,
		LIVE_COMMAND("env", "-u", "XDG_RUNTIME_DIR", cases[_i][0], getenv("PROBE"), cases[_i][1]));
	expect_error(cases[_i][2]);
	live_process_destroy(probe);
}
END_TEST

START_TEST(auto_falls_back_to_x11) {
	start(KIND(LIVE_XVFB), LIVE_COMMAND("env", "WAYLAND_DISPLAY=none", getenv("PROBE")));
	expect_pattern(200, 100, 0);
	stop();
}
END_TEST

START_TEST(an_idle_window_follows_the_size_and_scale_of_sway) {
	START(KIND(LIVE_SWAY), "--frames=0");
	live_swaymsg(server, "output HEADLESS-1 scale 2");
	live_process_await(probe, "at 640x480 scale 240");
	expect_pattern(640, 480, 0);
	live_swaymsg(server, "output HEADLESS-1 scale 1 mode 500x300");
	expect_pattern(500, 300, 0);
	live_swaymsg(server, "kill");
	expect_clean_exit();
	stop();
}
END_TEST

START_TEST(a_window_on_another_workspace_sleeps) {
	START(KIND(LIVE_SWAY), FOREVER);
	live_swaymsg(server, "workspace 2");
	expect_sleep();
	live_swaymsg(server, "workspace 1");
	expect_more_frames();
	stop();
}
END_TEST

START_TEST(wayland_keys_follow_the_keymap) {
	START(KIND(LIVE_SWAY), "--frames=0");
	/* Each run of wtype is a new keyboard, and its first keys come before anyone has bound it. */
	struct live_wait wait = {0};
	while (!strstr(probe->out, "keysym 0x71 text 'q'") ||
		!strstr(probe->out, "keysym 0x51 text 'Q'")) {
		live_run(server, LIVE_COMMAND("wtype", "-s", "100", "q"));
		live_run(server, LIVE_COMMAND("wtype", "-s", "100", "Q"));
		ck_assert(live_keep_waiting(&wait) && live_process_poll(probe));
	}
	live_process_await(probe, "key up code 1 keysym 0x51 text ''");
	stop();
}
END_TEST

START_TEST(wayland_keys_repeat_until_the_focus_leaves) {
	START(KIND(LIVE_SWAY), "--frames=0", "--edits-text");
	live_swaymsg(server, "input * repeat_delay 20");
	/* This gives the seat a keyboard, which the probe must bind before the press. */
	struct live_process *idle = live_spawn(server, LIVE_COMMAND("wtype", "-s", "60000"));
	live_process_await(probe, "focus in");
	struct live_process *keyboard =
		live_spawn(server, LIVE_COMMAND("wtype", "-P", "q", "-s", "60000"));
	live_process_await(probe, "repeat 'q'\nrepeat 'q'\n");
	live_swaymsg(server, "workspace 2");
	live_process_await(probe, "keysym 0x71 text ''\nfocus out");
	expect_sleep();
	live_process_destroy(keyboard);
	live_process_destroy(idle);
	stop();
}
END_TEST

START_TEST(x11_keys_repeat_until_the_focus_leaves) {
	START(KIND(LIVE_XVFB), "--frames=0", "--edits-text");
	XDOTOOL_ON_PROBE("windowfocus");
	XDOTOOL("keydown", "q");
	live_process_await(probe, "focus in");
	live_process_await(probe, "repeat 'q'\nrepeat 'q'\n");
	XDOTOOL_ON_PROBE("windowunmap");
	live_process_await(probe, "keysym 0x71 text ''\nfocus out");
	stop();
}
END_TEST

START_TEST(x11_keys_and_pointer_arrive) {
	START(KIND(LIVE_XVFB), "--frames=0");
	XDOTOOL("mousemove", "30", "40", "click", "3", "click", "5", "key", "q", "shift+w");
	XDOTOOL("keydown", "e", "mousemove", "400", "400", "keyup", "e");
	live_process_await(probe, "motion 30,40");
	live_process_await(probe, "button down 0x111 at 30,40\nbutton up 0x111 at 30,40\nscroll 0,1\n");
	live_process_await(probe, "key down code 16 keysym 0x71 text 'q'\nkey up code 16");
	live_process_await(probe, "key down code 17 keysym 0x57 text 'W'");
	live_process_await(probe, "key up code 18 keysym 0x65 text ''\nleave");
	stop();
}
END_TEST

START_TEST(an_idle_x11_window_is_exposed_and_resized) {
	START(KIND(LIVE_XVFB), "--frames=3");
	expect_pattern(200, 100, 3);
	XDOTOOL_ON_PROBE("windowunmap", "--sync", "windowmap", "--sync");
	expect_pattern(200, 100, 3);
	XDOTOOL_ON_PROBE("windowsize", "333", "222");
	expect_pattern(333, 222, 3);
	XDOTOOL_ON_PROBE("windowclose");
	expect_clean_exit();
	stop();
}
END_TEST

START_TEST(a_hidden_x11_window_sleeps) {
	START(KIND(LIVE_XVFB), FOREVER);
	XDOTOOL_ON_PROBE("windowunmap");
	expect_sleep();
	XDOTOOL_ON_PROBE("windowmap");
	expect_more_frames();

	struct live_process *cover = live_spawn(server, LIVE_COMMAND(getenv("PROBE"), "--fullscreen"));
	live_process_await(cover, "frame 0");
	expect_sleep();
	live_process_destroy(cover);
	expect_more_frames();
	stop();
}
END_TEST

START_TEST(the_last_frame_is_saved_from_any_depth) {
	server = live_server_start((struct live_options){.kind = LIVE_XVFB, .depth = _i ? 30 : 24});
	char path[64];
	snprintf(path, sizeof(path), "%s/last.png", server->folder);
	probe = live_spawn(server, LIVE_COMMAND(getenv("PROBE"), "--frames=3", "--png", path));
	live_process_await(probe, "frame 3");
	XDOTOOL_ON_PROBE("windowunmap", "windowsize", "50", "50");
	expect_sleep();
	kill(probe->pid, SIGTERM);
	expect_clean_exit();

	pixman_image_t *saved = live_load_png(path), *pattern = pattern_create(200, 100, 3);
	ck_assert_uint_eq(live_count_differences(saved, pattern, 0, 0), 0);
	pixman_image_unref(saved);
	pixman_image_unref(pattern);
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WESTON);
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	tcase_add_loop_test(tests, fullscreen_is_sharp_and_knows_its_scale_from_the_first_frame, 0, 5);
	tcase_add_loop_test(tests, server_exit_prints_one_error, 0, 6);
	tcase_add_loop_test(tests, stopped_server_uses_no_cpu_and_frames_resume, 0, 3);
	tcase_add_loop_test(tests, missing_display_prints_one_error, 0, 4);
	tcase_add_test(tests, auto_falls_back_to_x11);
	tcase_add_test(tests, an_idle_window_follows_the_size_and_scale_of_sway);
	tcase_add_test(tests, a_window_on_another_workspace_sleeps);
	tcase_add_test(tests, wayland_keys_follow_the_keymap);
	tcase_add_test(tests, wayland_keys_repeat_until_the_focus_leaves);
	tcase_add_test(tests, x11_keys_repeat_until_the_focus_leaves);
	tcase_add_test(tests, x11_keys_and_pointer_arrive);
	tcase_add_test(tests, an_idle_x11_window_is_exposed_and_resized);
	tcase_add_test(tests, a_hidden_x11_window_sleeps);
	tcase_add_loop_test(tests, the_last_frame_is_saved_from_any_depth, 0, 2);
}

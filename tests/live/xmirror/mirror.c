/* damage-xmirror between real servers. */
#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "support/suite.h"
#include "x11_client.h"

static const struct live_options xvfb = {.kind = LIVE_XVFB};
static const xcb_rectangle_t patch = {10, 10, 60, 40};

/* Waits until the target shows what the source shows. */
static void expect_mirrored(const struct live_server *source, const struct live_server *target) {
	struct live_wait wait = {0};
	for (uint64_t wrong = 1; wrong != 0;) {
		pixman_image_t *shown = live_screenshot(target), *expected = live_screenshot(source);
		wrong = live_count_differences(shown, expected, 0, 0);
		pixman_image_unref(shown);
		pixman_image_unref(expected);
		ck_assert_msg(wrong == 0 || live_keep_waiting(&wait), "%d pixels differ", (int)wrong);
	}
}

/* Stops the process, so that its window no longer changes. */
static void freeze(const struct live_process *process) {
	int status;
	ck_assert_int_eq(kill(process->pid, SIGSTOP), 0);
	ck_assert_int_eq(waitpid(process->pid, &status, WUNTRACED), process->pid);
	ck_assert(WIFSTOPPED(status));
}

static void end(struct live_process *mirror) {
	ck_assert_int_eq(kill(mirror->pid, SIGTERM), 0);
	ck_assert_msg(live_process_wait(mirror) == 0, "%s", live_tail(mirror->err));
}

static const struct run {
	enum live_kind target;
	const char *flag;
} runs[] = {{LIVE_XVFB, NULL}, {LIVE_XVFB, "--refine"}, {LIVE_SWAY, NULL}};

START_TEST(the_mirror_of_a_busy_screen_converges) {
	struct live_server *source = live_server_start(xvfb);
	struct live_server *target = live_server_start((struct live_options){.kind = runs[_i].target});
	struct live_process *mirror = live_spawn(
		target, LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, runs[_i].flag));
	struct live_process *programs[] = {
		live_spawn(
			source, LIVE_COMMAND("xterm", "-geometry", "60x20+20+20", "-e", "seq", "1000000000")),
		live_spawn(source, LIVE_COMMAND("ico", "-geometry", "250x250+300+150", "-sleep", "0.002")),
	};
	const struct x11_client client = x11_client_start(source, patch);
	// Until each program has a window.
	struct live_wait wait = {0};
	for (int windows = 0; windows < 3;) {
		ck_assert(live_keep_waiting(&wait));
		xcb_query_tree_reply_t *tree = xcb_query_tree_reply(
			client.connection, xcb_query_tree(client.connection, client.root), NULL);
		ck_assert_ptr_nonnull(tree);
		windows = tree->children_len;
		free(tree);
	}
	for (int step = 0; step < 3; step++) {
		x11_client_configure(&client, (xcb_rectangle_t){(int16_t)(step * 150), 250, 120, 90});
		live_await_motion(target);
	}
	freeze(programs[0]);
	freeze(programs[1]);
	expect_mirrored(source, target);
	live_process_destroy(programs[0]);
	live_process_destroy(programs[1]);
	x11_client_fill(&client, patch, 0xff8000);
	expect_mirrored(source, target);
	end(mirror);
	live_process_destroy(mirror);
	xcb_disconnect(client.connection);
	live_server_stop(target);
	live_server_stop(source);
}
END_TEST

START_TEST(only_damage_is_fetched_and_refine_drops_unchanged_pixels) {
	struct live_server *source = live_server_start(xvfb), *target = live_server_start(xvfb);
	const struct x11_client client = x11_client_start(source, (xcb_rectangle_t){0, 0, 200, 100});
	x11_client_fill(&client, patch, 0xff0000);
	struct live_process *mirror = live_spawn(
		target, LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--json", runs[_i].flag));
	expect_mirrored(source, target);
	// Only the last column is new.
	x11_client_fill(&client, (xcb_rectangle_t){10, 10, 61, 40}, 0xff0000);
	expect_mirrored(source, target);
	end(mirror);
	ck_assert_int_eq((int)live_json_number(mirror->out, "fetched_pixels"), 640 * 480 + 61 * 40);
	ck_assert_int_eq((int)live_json_number(mirror->out, "changed_pixels"),
		640 * 480 + (runs[_i].flag ? 40 : 61 * 40));
	ck_assert_int_eq((int)live_json_number(mirror->out, "frames"), 2);
	live_process_destroy(mirror);
	xcb_disconnect(client.connection);
	live_server_stop(target);
	live_server_stop(source);
}
END_TEST

START_TEST(a_window_is_mirrored_until_destroyed_or_disconnected) {
	struct live_server *source = live_server_start(xvfb), *target = live_server_start(xvfb);
	const struct x11_client client = x11_client_start(source, (xcb_rectangle_t){0, 0, 200, 100});
	char id[16];
	snprintf(id, sizeof(id), _i == 0 ? "0x%x" : "%u", client.window);
	struct live_process *mirror = live_spawn(target,
		LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--window", id, runs[_i].flag));
	expect_mirrored(source, target);
	static const xcb_rectangle_t geometries[] = {{0, 0, 401, 300}, {0, 0, 90, 70}};
	for (size_t i = 0; i < 2; i++) {
		x11_client_configure(&client, geometries[i]);
		x11_client_fill(&client, patch, 0xff0000);
		expect_mirrored(source, target);
	}
	if (_i == 1) {
		live_server_kill(source);
	}
	xcb_disconnect(client.connection);
	ck_assert_int_eq(live_process_wait(mirror), 1);
	ck_assert_ptr_nonnull(strstr(mirror->err, _i == 0 ? "was destroyed" : "lost the connection"));
	live_process_destroy(mirror);
	live_server_stop(target);
	live_server_stop(source);
}
END_TEST

START_TEST(a_headless_window_takes_the_new_size) {
	struct live_server *source = live_server_start(xvfb);
	xcb_rectangle_t geometry = patch;
	const struct x11_client client = x11_client_start(source, geometry);
	const struct live_file png = live_create_file();
	char id[16];
	snprintf(id, sizeof(id), "%u", client.window);
	// With --refine, only a resize of this plain window makes a second frame.
	struct live_process *mirror = live_spawn(NULL,
		LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--window", id, "--backend",
			"headless", "--refine", "--frames", "2", "--json", "--png", png.path));
	for (struct live_wait wait = {0}; live_process_poll(mirror);) {
		ck_assert(live_keep_waiting(&wait));
		geometry.width++;
		x11_client_configure(&client, geometry);
	}
	ck_assert_int_eq(live_process_wait(mirror), 0);
	pixman_image_t *saved = live_take_png(&png);
	ck_assert_int_gt(pixman_image_get_width(saved), patch.width);
	ck_assert_int_eq(pixman_image_get_width(saved), (int)live_json_number(mirror->out, "width"));
	pixman_image_unref(saved);
	live_process_destroy(mirror);
	xcb_disconnect(client.connection);
	live_server_stop(source);
}
END_TEST

START_TEST(one_frame_is_saved_and_bad_input_is_explained) {
	struct live_server *source = live_server_start(xvfb);
	const struct x11_client client = x11_client_start(source, patch);
	const struct live_file png = live_create_file();
	live_run(NULL,
		LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--backend", "headless",
			"--frames", "1", "--png", png.path));
	pixman_image_t *saved = live_take_png(&png);
	live_expect_screen(source, saved);
	pixman_image_unref(saved);

	static const struct {
		const char *flag, *value, *reason;
		int status;
	} cases[] = {
		{"--source", "", "name the X display", 2},
		{"--source", "no display", "cannot connect", 1},
		{"--window", "-1", "takes an id", 2},
		{"--window", "0x100000000", "takes an id", 2},
		{"--window", "0x7ffffff", "has no window 0x7ffffff", 1},
		{"--frames", "0", "whole number", 2},
		{"stray", NULL, "unexpected argument", 2},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		live_expect_failure(live_spawn(NULL,
								LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display,
									cases[i].flag, cases[i].value)),
			cases[i].status, cases[i].reason);
	}
	xcb_disconnect(client.connection);
	live_server_stop(source);
}
END_TEST

START_TEST(a_source_without_pixels_is_explained) {
	struct live_server *source =
		live_server_start((struct live_options){.kind = LIVE_XWAYLAND, .is_rootless = true});
	const struct x11_client client = x11_client_start(source, patch);
	char id[16];
	snprintf(id, sizeof(id), "%u", client.window);
	live_expect_failure(
		live_spawn(NULL,
			LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--backend", "headless")),
		1, "rootless Xwayland");
	live_expect_failure(live_spawn(NULL,
							LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, "--backend",
								"headless", "--window", id)),
		1, "refuses to give the pixels");
	xcb_disconnect(client.connection);
	live_server_stop(source);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_XWAYLAND);
	live_require_program("xterm");
	live_require_program("ico");
	tcase_add_test(tests, one_frame_is_saved_and_bad_input_is_explained);
	tcase_add_test(tests, a_source_without_pixels_is_explained);
	tcase_add_test(tests, a_headless_window_takes_the_new_size);
	if (HAVE_X11) {
		tcase_add_loop_test(tests, the_mirror_of_a_busy_screen_converges, 0, 2);
		tcase_add_loop_test(tests, only_damage_is_fetched_and_refine_drops_unchanged_pixels, 0, 2);
		tcase_add_loop_test(tests, a_window_is_mirrored_until_destroyed_or_disconnected, 0, 2);
	}
	if (HAVE_WAYLAND) {
		live_require(LIVE_SWAY);
		tcase_add_loop_test(tests, the_mirror_of_a_busy_screen_converges, 2, 3);
	}
}

/* Flags, exit statuses and the life of the program. XDG_RUNTIME_DIR is not set here. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

#define HEADLESS(...) \
	live_spawn(NULL, LIVE_COMMAND("env", "WLR_BACKENDS=headless", DAMAGE_DESKTOP, __VA_ARGS__))

START_TEST(the_source_has_at_most_1000_lines) {
	struct live_process *count =
		live_spawn(NULL, LIVE_COMMAND("sh", "-c", "cat \"$0\"/* | wc -l", DESKTOP_SOURCE));
	ck_assert_int_eq(live_process_wait(count), 0);
	ck_assert_str_eq(count->err, "");
	ck_assert_int_le(strtol(count->out, NULL, 10), 1000);
	live_process_destroy(count);
}
END_TEST

START_TEST(mistakes_are_named) {
	static const char *const values[][2] = {{"--scale", "0"}, {"--scale", "nan"}, {"--scale", "2x"},
		{"--scale", ""}, {"--scale", "9"}, {"--frames", "0"}, {"--frames", "-1"},
		{"--frames", "1.5"}};
	for (int i = 0; i < LENGTH(values); i++) {
		live_expect_failure(HEADLESS(values[i][0], values[i][1], "--", "true"), 2, values[i][0]);
	}
	live_expect_failure(HEADLESS("--shiny", "--", "true"), 2, "--shiny");
	live_expect_failure(HEADLESS("-xy", "true"), 2, "'x'");
	live_expect_failure(HEADLESS("--scale"), 2, "--scale");
	live_expect_failure(HEADLESS("--effects", "--"), 2, "name a program");
	live_expect_failure(HEADLESS("--", "/no/such/program"), 127, "cannot run /no/such/program");
}
END_TEST

START_TEST(it_ends_with_the_program_and_its_status) {
	struct live_process *process = HEADLESS("--json", "--", "sh", "-c",
		"test -S \"$XDG_RUNTIME_DIR/$WAYLAND_DISPLAY\" && printf abc && exit 7");
	ck_assert_int_eq(live_process_wait(process), 7);
	ck_assert_ptr_eq(strstr(process->out, "abc\n{"), process->out);
	ck_assert_int_eq(live_count(process->out, "\n"), 2);
	ck_assert_double_eq(live_json_number(process->out, "stale_pixels"), 0);
	live_process_destroy(process);
}
END_TEST

START_TEST(frames_end_a_program_that_shows_nothing) {
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND("env", "WLR_BACKENDS=headless", "WLR_HEADLESS_OUTPUTS=3", DAMAGE_DESKTOP,
			"--verify", "--json", "--frames", "5", "--", "sleep", "300"));
	ck_assert_int_eq(live_process_wait(process), 0);
	ck_assert_double_eq(live_json_number(process->out, "frames"), 5);
	live_process_destroy(process);
}
END_TEST

START_TEST(frames_end_a_window_that_is_still) {
	struct desktop desktop = desktop_start(NULL, "--frames 12");
	test_window_open(desktop.client, "still", 100, 100);
	live_process_wait(desktop.server->process);
	ck_assert_double_eq(live_json_number(desktop.server->process->out, "frames"), 12);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

/* A process that has ended has no program, even while nobody has reaped it. */
static bool is_running(long pid) {
	char path[48];
	snprintf(path, sizeof(path), "/proc/%ld/exe", pid);
	return access(path, F_OK) == 0;
}

START_TEST(a_signal_leaves_no_child_and_no_socket) {
	const char *script = "trap '' TERM; mkdir \"${XDG_RUNTIME_DIR:?}/dconf\"; "
						 "sleep 300 & echo $$ $! \"$XDG_RUNTIME_DIR\" ready; wait";
	struct live_process *process = HEADLESS("--", "sh", "-c", script);
	live_process_await(process, "ready");
	char *rest;
	const long child = strtol(process->out, &rest, 10), grandchild = strtol(rest, &rest, 10);
	char *folder = strndup(rest + 1, strcspn(rest + 1, " "));
	ck_assert(is_running(child) && is_running(grandchild) && access(folder, F_OK) == 0);
	kill(process->pid, SIGTERM);
	ck_assert_int_eq(live_process_wait(process), 0);
	for (struct live_wait wait = {0}; is_running(child) || is_running(grandchild);) {
		ck_assert(live_keep_waiting(&wait));
	}
	ck_assert_int_ne(access(folder, F_OK), 0);
	free(folder);
	live_process_destroy(process);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, the_source_has_at_most_1000_lines);
	tcase_add_test(tests, mistakes_are_named);
	tcase_add_test(tests, it_ends_with_the_program_and_its_status);
	tcase_add_test(tests, frames_end_a_program_that_shows_nothing);
	tcase_add_test(tests, frames_end_a_window_that_is_still);
	tcase_add_test(tests, a_signal_leaves_no_child_and_no_socket);
}

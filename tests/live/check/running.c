/* Programs that fail, wrong command lines, odd environments, and what a run leaves behind. */
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

/* Prints the client's process id. */
#define WITH_PID(...) LIVE_COMMAND("sh", "-c", "echo pid $$; exec \"$@\"", "sh", __VA_ARGS__)

START_TEST(a_program_that_fails_or_shows_nothing_gives_status_3) {
	struct {
		struct checker checker;
		const char *words;
	} cases[] = {
		{checker_start_client("--timeout 3", NULL, "--no-window"), "opened no window"},
		{checker_start("--timeout 0.2", NULL, LIVE_COMMAND("sleep", "60")), "not connected"},
		{checker_start("", NULL, LIVE_COMMAND("true")), "exited without a window"},
		{checker_start("", NULL, LIVE_COMMAND("sh", "-c", "exit 7")), "status 7"},
		{checker_start("", NULL, LIVE_COMMAND("/nonexistent/program")), "No such file"},
		{checker_start("", NULL, LIVE_COMMAND("/")), "Permission denied"},
		{checker_start_client("", NULL, "crash"), "signal 6"},
		{checker_start_client("", "wait 60000\n", "crash"), "signal 6"},
		{checker_start_client("", NULL, "protocol-error"), "broke the protocol"},
		{checker_start_client("", NULL, "unknown-mode"), "status 1"},
		// A fault that came first is still told.
		{checker_start_client("", NULL, "short-bottom crash"), "one row below"},
	};
	for (int i = 0; i < LENGTH(cases); i++) {
		struct checker *checker = &cases[i].checker;
		checker_wait(checker, CHECKER_FAILED);
		checker_expect_words(checker, cases[i].words);
		ck_assert_ptr_nonnull(strstr(checker_json(checker), "\"result\":\"failed\""));
		checker_destroy(checker);
	}
}
END_TEST

START_TEST(a_wrong_command_line_gives_status_2_and_starts_nothing) {
	static const char *const cases[][2] = {
		{"--bogus", "--bogus"},
		{"--timeout 0", "--timeout"},
		{"--timeout soon", "--timeout"},
		{"--timeout nan", "--timeout"},
		{"--size 640", "--size"},
		{"--size 0x0", "--size"},
		{"--scale 0", "--scale"},
		{"--transform 45", "--transform"},
		{"--max-waste -1", "--max-waste"},
		{"--max-waste 101", "--max-waste"},
		{"--ignore-area 1,2,3", "--ignore-area"},
		{"--ignore-area 1,2,3,4,5", "--ignore-area"},
		{"--ignore-area 1,2,-3,4", "--ignore-area"},
		{"--ignore-area 1,2,99999999999,4", "--ignore-area"},
		{"--ignore-time 500", "--ignore-time"},
		{"--ignore-time 500-100", "--ignore-time"},
		{"--ignore-time 1s-2s", "--ignore-time"},
		{"--script /nonexistent/script", "/nonexistent/script"},
		{"--report /dev/null/report", "/dev/null"},
	};
	for (int i = 0; i < LENGTH(cases); i++) {
		struct checker checker = checker_start(cases[i][0], NULL, LIVE_COMMAND("echo", "started"));
		checker_wait(&checker, CHECKER_USAGE);
		ck_assert_str_eq(checker.process->out, "");
		live_expect_failure(checker.process, CHECKER_USAGE, cases[i][1]);
	}
	live_expect_failure(live_spawn(NULL, LIVE_COMMAND(DAMAGE_CHECK)), CHECKER_USAGE, "program");
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND(DAMAGE_CHECK, "--timeout")), CHECKER_USAGE, "--timeout");
}
END_TEST

START_TEST(it_needs_no_runtime_folder_and_leaves_no_file) {
	char folder[] = "/tmp/damage-check-XXXXXX";
	ck_assert_ptr_nonnull(mkdtemp(folder));
	char temporary[64], usable[64], too_long[256];
	snprintf(temporary, sizeof(temporary), "TMPDIR=%s", folder);
	snprintf(usable, sizeof(usable), "XDG_RUNTIME_DIR=%s", folder);
	snprintf(too_long, sizeof(too_long), "%s%s", usable,
		"/./././././././././././././././././././././././././././././././././././././././././././.");
	const char *const settings[] = {usable, too_long,
		"XDG_RUNTIME_DIR=", "XDG_RUNTIME_DIR=/nonexistent", "XDG_RUNTIME_DIR=/dev/null",
		"XDG_RUNTIME_DIR=.", "WAYLAND_DISPLAY=nonexistent", "WAYLAND_SOCKET=99",
		"XKB_DEFAULT_LAYOUT=nonexistent"};
	static const char print_socket[] =
		"cd \"$XDG_RUNTIME_DIR\"; echo socket $(realpath \"$WAYLAND_DISPLAY\"); exec \"$0\" exact";
	struct checker checkers[LENGTH(settings)] = {0};
	for (int i = 0; i < LENGTH(settings); i++) {
		snprintf(checkers[i].label, sizeof(checkers[i].label), "%.100s", settings[i]);
		checkers[i].process = live_spawn(NULL,
			LIVE_COMMAND("env", temporary, settings[i], DAMAGE_CHECK, "--json", "--", "sh", "-c",
				print_socket, CHECK_CLIENT));
	}
	char sockets[LENGTH(settings)][128];
	for (int i = 0; i < LENGTH(settings); i++) {
		checker_wait(&checkers[i], CHECKER_CLEAN);
		checker_expect_number(&checkers[i], "changed_pixels", 400);
		ck_assert_int_eq(sscanf(checkers[i].process->out, "socket %127s", sockets[i]), 1);
		checker_destroy(&checkers[i]);
	}
	ck_assert_msg(rmdir(folder) == 0, "%s: %s", folder, strerror(errno));
	for (int i = 0; i < LENGTH(settings); i++) {
		ck_assert_msg(access(dirname(sockets[i]), F_OK) != 0, "%s is left", sockets[i]);
	}
}
END_TEST

static bool has_content(const char *path) {
	FILE *file = fopen(path, "re");
	const bool has_byte = file != NULL && fgetc(file) != EOF;
	if (file != NULL) {
		fclose(file);
	}
	return has_byte;
}

static void expect_program_gone(const struct checker *checker) {
	ck_assert_int_eq(strncmp(checker->process->out, "pid ", 4), 0);
	const pid_t pid = (pid_t)strtol(checker->process->out + 4, NULL, 10);
	ck_assert_int_gt(pid, 0);
	// An orphan may stay a zombie, which has no command line.
	char path[32];
	snprintf(path, sizeof(path), "/proc/%d/cmdline", (int)pid);
	struct live_wait wait = {0};
	while (has_content(path)) {
		ck_assert_msg(live_keep_waiting(&wait), "%s: the program still runs", checker->label);
	}
}

START_TEST(the_program_is_ended_and_the_json_comes_last) {
	struct checker stubborn = checker_start("", NULL, WITH_PID(CHECK_CLIENT, "--ignore-close"));
	struct checker interrupted = checker_start("", "wait 60000\n", WITH_PID(CHECK_CLIENT));
	// The child is no Wayland client, so losing the connection does not end it.
	struct checker wrapper = checker_start(
		"", NULL, LIVE_COMMAND("sh", "-c", "sleep 60 & echo pid $!; \"$0\"; wait", CHECK_CLIENT));
	struct checker chatty = checker_start("", NULL,
		LIVE_COMMAND("sh", "-c", "printf early; \"$0\" exact && printf ' late'", CHECK_CLIENT));
	struct checker launched =
		checker_start("", NULL, LIVE_COMMAND("sh", "-c", "\"$0\" short-bottom &", CHECK_CLIENT));

	live_process_await(interrupted.process, "pid ");
	ck_assert_int_eq(kill(interrupted.process->pid, SIGTERM), 0);
	checker_wait(&interrupted, CHECKER_FAILED);
	checker_expect_words(&interrupted, "interrupted");
	expect_program_gone(&interrupted);

	checker_wait(&stubborn, CHECKER_CLEAN);
	expect_program_gone(&stubborn);

	checker_wait(&wrapper, CHECKER_CLEAN);
	expect_program_gone(&wrapper);

	// The second word shows that it was asked to close its window, and given time to.
	checker_wait(&chatty, CHECKER_CLEAN);
	ck_assert_int_eq(strncmp(chatty.process->out, "early late\n", 11), 0);
	checker_expect_number(&chatty, "changed_pixels", 400);

	checker_wait(&launched, CHECKER_FAULTY);
	checker_expect_number(&launched, "stale_pixels", 20);

	struct checker *const all[] = {&stubborn, &interrupted, &wrapper, &chatty, &launched};
	for (int i = 0; i < LENGTH(all); i++) {
		checker_destroy(all[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, a_program_that_fails_or_shows_nothing_gives_status_3);
	tcase_add_test(tests, a_wrong_command_line_gives_status_2_and_starts_nothing);
	tcase_add_test(tests, it_needs_no_runtime_folder_and_leaves_no_file);
	tcase_add_test(tests, the_program_is_ended_and_the_json_comes_last);
}

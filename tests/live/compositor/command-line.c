/* damage-compositor's flags, exit statuses and error messages. */
#include <string.h>

#include "run.h"

static const struct {
	const char *flags, *reason;
} bad_flags[] = {
	{"--colour", "--colour"},
	{"--backend vnc", "--backend"},
	{"--size 640", "--size"},
	{"--size 0x10", "--size"},
	{"--size 32767x10", "--size"},
	{"--scale 0", "--scale"},
	{"--scale -1", "--scale"},
	{"--scale nan", "--scale"},
	{"--scale 1.5x", "--scale"},
	{"--transform 45", "--transform"},
	{"--threads 0", "--threads"},
	{"--threads 65", "--threads"},
	{"--frames -1", "--frames"},
	{"--frames 99999999999999999999", "--frames"},
	{"--verify=yes", "--verify"},
	{"--size \033[2J\n", "--size"},
};

START_TEST(a_bad_flag_gets_one_line_that_names_it) {
	live_expect_failure(
		run_spawn(NULL, bad_flags[_i].flags, LIVE_COMMAND("true")), 2, bad_flags[_i].reason);
}
END_TEST

START_TEST(a_program_is_required) {
	live_expect_failure(run_spawn(NULL, "--backend headless", NULL), 2, "damage-compositor: ");
	live_expect_failure(run_spawn(NULL, "--backend headless --", NULL), 2, "damage-compositor: ");
}
END_TEST

START_TEST(a_program_that_cannot_start_is_named) {
	live_expect_failure(run_spawn(NULL, "--backend headless", LIVE_COMMAND("no-such-program")), 127,
		"no-such-program");
}
END_TEST

START_TEST(a_missing_display_is_reported) {
	live_expect_failure(run_spawn(NULL, "", LIVE_COMMAND("true")), 1, "damage-compositor: ");
}
END_TEST

START_TEST(a_png_write_error_is_reported) {
	live_expect_failure(
		run_spawn(NULL, "--backend headless --frames 1 --png /dev/null/a.png", LIVE_COMMAND("cat")),
		1, "/dev/null/a.png");
}
END_TEST

START_TEST(the_exit_status_of_a_failed_program_is_returned) {
	struct run run = run_program(NULL, "--verify", LIVE_COMMAND("sh", "-c", "exit 7"));
	ck_assert_int_eq(run_end(&run), 7);
	run_destroy(&run);
}
END_TEST

START_TEST(idle_ticks_count_as_frames_and_repaint_nothing) {
	struct run run = run_program(NULL, "--verify --frames 20", LIVE_COMMAND("cat"));
	live_process_wait(run.process);
	run_end_clean(&run);
	ck_assert_int_eq(run_stat(&run, "frames"), 20);
	ck_assert_int_eq(run_stat(&run, "repainted_pixels"), 640 * 480);
	ck_assert_int_eq(run_stat(&run, "surfaces"), 0);
	ck_assert_int_eq(live_count(run.process->out, "\n"), 1);
	run_destroy(&run);
}
END_TEST

START_TEST(program_arguments_are_passed_verbatim) {
	struct run run =
		run_program(NULL, "", LIVE_COMMAND("printf", "[%s]", "--frames", "a b", "$HOME"));
	run_end_clean(&run);
	ck_assert_ptr_nonnull(strstr(run.process->out, "[--frames][a b][$HOME]"));
	run_destroy(&run);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_bad_flag_gets_one_line_that_names_it, 0, LENGTH(bad_flags));
	tcase_add_test(tests, a_program_is_required);
	tcase_add_test(tests, a_program_that_cannot_start_is_named);
	tcase_add_test(tests, a_missing_display_is_reported);
	tcase_add_test(tests, a_png_write_error_is_reported);
	tcase_add_test(tests, the_exit_status_of_a_failed_program_is_returned);
	tcase_add_test(tests, idle_ticks_count_as_frames_and_repaint_nothing);
	tcase_add_test(tests, program_arguments_are_passed_verbatim);
}

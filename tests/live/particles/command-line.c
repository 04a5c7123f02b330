/* damage-particles' flags, error messages and statistics. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "demo.h"

#define SMALL "--backend headless --size 200x150 --count 50 --no-hud"

static const struct {
	const char *flags, *named;
} bad_flags[] = {
	{"--sparkle", "--sparkle"},
	{"stray", "stray"},
	{"--count", "--count"},
	{"--opaque=yes", "--opaque"},
	{"--backend gdi", "--backend"},
	{"--mode quick", "--mode"},
	{"--mode two\nlines", "--mode"},
	{"--motion rockets", "--motion"},
	{"--size 640", "--size"},
	{"--size 0x10", "--size"},
	{"--size 40000x10", "--size"},
	{"--count -1", "--count"},
	{"--count 12abc", "--count"},
	{"--count 16000000", "--count"},
	{"--count 99999999999999999999", "--count"},
	{"--sprite-size 0", "--sprite-size"},
	{"--sprite-size 30000", "--sprite-size"},
	{"--moving 101", "--moving"},
	{"--moving nan", "--moving"},
	{"--buffers 0", "--buffers"},
	{"--buffers 5", "--buffers"},
	{"--threads 0", "--threads"},
	{"--threads 65", "--threads"},
	{"--threads two", "--threads"},
	{"--seed x", "--seed"},
	{"--frames 0", "--frames"},
	{"--renderer vulkan", "--renderer"},
	{"--images 0", "--images"},
	{"--images 100000 --sprite-size 8192", "--images"},
	{"--atlas-size 15", "--atlas-size"},
	{"--compare --highlight", "--highlight"},
};

START_TEST(a_bad_flag_is_named_in_one_line) {
	struct live_process *process = demo_spawn(NULL, SMALL " %s", bad_flags[_i].flags);
	live_process_wait(process);
	ck_assert_str_eq(process->out, "");
	live_expect_failure(process, 2, bad_flags[_i].named);
}
END_TEST

START_TEST(a_missing_display_is_explained) {
	live_expect_failure(demo_spawn(NULL, "--frames 1"), 1, "--backend headless");
	live_expect_failure(demo_spawn(NULL, "--backend wayland"), 1, "damage-particles: ");
	live_expect_failure(demo_spawn(NULL, "--backend x11"), 1, "damage-particles: ");
}
END_TEST

START_TEST(output_that_cannot_be_written_is_a_failure) {
	live_expect_failure(
		demo_spawn(NULL, SMALL " --png /dev/null/last.png"), 1, "/dev/null/last.png");
	const char *const script = "exec \"$0\" " SMALL " >/dev/full";
	struct live_process *process =
		live_spawn(NULL, LIVE_COMMAND("sh", "-c", script, DAMAGE_PARTICLES));
	live_expect_failure(process, 1, "standard output");
}
END_TEST

/* The caller frees the process. */
static struct live_process *run(const char *flags) {
	return demo_run(SMALL " %s", flags);
}

static double run_for_field(const char *flags, const char *name) {
	return demo_take_field(run(flags), name);
}

START_TEST(help_lists_every_flag_and_version_names_the_library) {
	static const char *const flags[] = {"--backend", "--size", "--fullscreen", "--count",
		"--sprite-size", "--opaque", "--moving", "--buffers", "--seed", "--frames", "--hold",
		"--png", "--no-hud", "--highlight", "--json", "--help", "--version", "--mode", "--compare",
		"--renderer", "--rotate", "--zoom", "--images", "--atlas-size", "--scroll", "--threads",
		"--motion"};
	struct live_process *help = run("--help"), *version = run("--version");
	for (int i = 0; i < LENGTH(flags); i++) {
		ck_assert_msg(strstr(help->out, flags[i]), "the help lacks %s", flags[i]);
	}
	ck_assert_ptr_nonnull(strstr(version->out, dmg_version()));
	live_process_destroy(help);
	live_process_destroy(version);
}
END_TEST

START_TEST(a_headless_run_always_ends) {
	ck_assert_double_eq(run_for_field("--json", "frames"), 300);
	ck_assert_double_eq(run_for_field("--json --frames 77 --moving 0", "frames"), 77);
	ck_assert_double_eq(run_for_field("--json --frames 77 --count 0", "frames"), 77);
	ck_assert_double_eq(run_for_field("--json --frames 77 --hold", "frames"), 77);
}
END_TEST

START_TEST(statistics_match_the_work_done) {
	ck_assert_double_eq(run_for_field("--json --mode full", "repainted_percent"), 100);
	// Only the first of ten frames has anything to paint.
	ck_assert_double_eq(run_for_field("--json --frames 10 --moving 0", "repainted_percent"), 10);
	ck_assert_double_eq(run_for_field("--json --frames 10 --moving 0", "sent_percent"), 10);
	ck_assert_double_eq(run_for_field("--json --frames 10 --moving 0", "boxes_sent"), 0.1);
	const double share = run_for_field("--json --mode damage", "repainted_percent");
	ck_assert_double_gt(share, 1);
	ck_assert_double_lt(share, 15);
}
END_TEST

START_TEST(the_last_png_flag_counts_and_is_reported) {
	const struct live_file overridden = live_create_file(), file = live_create_file();
	ck_assert_int_eq(unlink(overridden.path), 0);
	struct live_process *process =
		demo_spawn(NULL, SMALL " --png %s --png %s", overridden.path, file.path);
	demo_expect_success(process);
	ck_assert_ptr_nonnull(strstr(process->out, file.path));
	ck_assert_int_ne(access(overridden.path, F_OK), 0);
	pixman_image_t *image = live_take_png(&file);
	ck_assert_int_eq(pixman_image_get_width(image), 200);
	pixman_image_unref(image);
	live_process_destroy(process);
}
END_TEST

START_TEST(a_comparison_has_a_line_for_each_mode) {
	static const char *const modes[] = {"full", "fill", "erase", "damage", "auto"};
	struct live_process *table = run("--compare --frames 20"),
						*json = run("--compare --frames 20 --json");
	ck_assert_int_eq(live_count(json->out, "\n"), LENGTH(modes) + (HAVE_GL ? 2 : 0));
	const char *line = json->out;
	for (int i = 0; i < LENGTH(modes); i++) {
		char start[32];
		snprintf(start, sizeof(start), "\n%s ", modes[i]);
		ck_assert_ptr_nonnull(strstr(table->out, start));
		snprintf(start, sizeof(start), "{\"mode\":\"%s\",", modes[i]);
		ck_assert_ptr_eq(strstr(line, start), line);
		ck_assert_double_eq(live_json_number(line, "frames"), 20);
		// The same frames have the same damage.
		ck_assert_double_eq(
			live_json_number(line, "sent_percent"), live_json_number(json->out, "sent_percent"));
		line = strchr(line, '\n') + 1;
		ck_assert_int_eq(line[-2], '}');
	}
	live_process_destroy(table);
	live_process_destroy(json);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_bad_flag_is_named_in_one_line, 0, LENGTH(bad_flags));
	tcase_add_test(tests, a_missing_display_is_explained);
	tcase_add_test(tests, output_that_cannot_be_written_is_a_failure);
	tcase_add_test(tests, help_lists_every_flag_and_version_names_the_library);
	tcase_add_test(tests, a_headless_run_always_ends);
	tcase_add_test(tests, statistics_match_the_work_done);
	tcase_add_test(tests, the_last_png_flag_counts_and_is_reported);
	tcase_add_test(tests, a_comparison_has_a_line_for_each_mode);
}

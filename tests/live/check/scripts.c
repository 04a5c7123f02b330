/* Programs get exactly the input that a script describes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

/* The client frees nothing before it exits. */
#define INPUT_COMMAND LIVE_COMMAND("env", "ASAN_OPTIONS=detect_leaks=0", INPUT_CLIENT)

/* Compares the client's lines, joined by ", ". */
static void expect_events(const struct checker *checker, const char *expected) {
	char events[1024] = "";
	for (const char *line = checker->process->out; strncmp(line, "> ", 2) == 0;
		 line = strchr(line, '\n') + 1) {
		const size_t used = strlen(events);
		snprintf(events + used, sizeof(events) - used, "%s%.*s", used > 0 ? ", " : "",
			(int)strcspn(line + 2, "\n"), line + 2);
	}
	ck_assert_msg(
		strcmp(events, expected) == 0, "%s got\n%s\nand not\n%s", checker->label, events, expected);
}

START_TEST(the_pointer_is_exact_on_any_output) {
	static const char *const outputs[] = {
		"", "--scale 2 --transform 90", "--scale 1.25 --transform flipped-270"};
	struct checker checkers[LENGTH(outputs)];
	for (int i = 0; i < LENGTH(outputs); i++) {
		checkers[i] = checker_start(outputs[i],
			"click\nmove 0 0\nmove -3.5 99.25\nscroll 2\nscroll left\nmove 300 0\nmove 7 8\n"
			"press right\nmove 300 -40\nrelease right\nmove 1 2\npress middle\n",
			INPUT_COMMAND);
	}
	for (int i = 0; i < LENGTH(outputs); i++) {
		checker_wait(&checkers[i], CHECKER_CLEAN);
		expect_events(&checkers[i],
			"at 100 50, press 110, release 110, at 0 0, at -3.5 99.25, wheel y 1, wheel y 1, "
			"wheel x -1, leave, at 7 8, press 111, at 300 -40, release 111, leave, at 1 2, "
			"press 112, release 112");
		checker_destroy(&checkers[i]);
	}
}
END_TEST

START_TEST(keys_are_those_of_a_us_keyboard) {
	setenv("XKB_DEFAULT_LAYOUT", "fr", 1);
	setenv("XKB_DEFAULT_OPTIONS", "ctrl:swapcaps", 1);
	struct checker checker = checker_start("",
		"key ctrl+A\nkey ctrl+shift+Tab\nkey super+alt+x\nkey Caps_Lock\ntype q<éw\nkey Escape\n",
		INPUT_COMMAND);
	unsetenv("XKB_DEFAULT_LAYOUT");
	unsetenv("XKB_DEFAULT_OPTIONS");
	checker_wait(&checker, CHECKER_CLEAN);
	expect_events(&checker,
		"Control_L, C-a, ^30, ^29, Control_L, C-Shift_L, C-S-ISO_Left_Tab, ^15, ^42, ^29, "
		"Alt_L, A-Super_L, A-W-x, ^45, ^125, ^56, Caps_Lock, ^58, "
		"q, ^16, Shift_L, S-less, ^51, ^42, eacute, ^44, w, ^17, Escape");
	checker_destroy(&checker);
}
END_TEST

/* More characters than one keymap has keys for. */
START_TEST(a_terminal_receives_any_text) {
	static const char text[] =
		" #\"'\\~`|{}_\tGrüße €😀日本 ΑΒΓΔΕΖΗΘΙΚΛΜ абвгдежзийклмнопрстуфхцчшщ ü ";
	const struct live_file file = live_create_file();
	char script[256];
	snprintf(script, sizeof(script), "type %s\nkey Return\nkey ctrl+d\n", text);
	struct checker checker = checker_start("--scale 2 --transform 180", script,
		LIVE_COMMAND("env", "LC_ALL=C.UTF-8", "foot", "--config=/dev/null", "--term=xterm",
			"--window-size-chars=40x8", "sh", "-c", "cat >\"$0\"", file.path));
	checker_wait(&checker, CHECKER_CLEAN);
	checker_destroy(&checker);

	char received[256] = "";
	FILE *stream = fopen(file.path, "re");
	ck_assert_ptr_nonnull(stream);
	ck_assert_ptr_nonnull(fgets(received, sizeof(received), stream));
	fclose(stream);
	unlink(file.path);
	received[strcspn(received, "\n")] = '\0';
	ck_assert_str_eq(received, text);
}
END_TEST

static int count_pixels(pixman_image_t *image, uint32_t color) {
	const uint32_t *pixels = pixman_image_get_data(image);
	int count = 0;
	for (int i = 0; i < pixman_image_get_width(image) * pixman_image_get_height(image); i++) {
		count += (pixels[i] & 0xffffff) == color;
	}
	pixman_image_unref(image);
	return count;
}

START_TEST(screenshots_show_a_resized_window_whole) {
	const struct live_file before = live_create_file(), after = live_create_file();
	char script[256];
	snprintf(script, sizeof(script),
		"screenshot %s\nmove 5 6\nkey F1\nresize 400x300\nclick\nidle\nscreenshot %s\nkey Esc\n",
		before.path, after.path);
	struct checker checker = checker_start("--size 400x300", script, INPUT_COMMAND);
	checker_wait(&checker, CHECKER_CLEAN);
	expect_events(&checker, "at 5 6, F1, ^59, press 110, release 110, Escape");
	ck_assert_int_eq(count_pixels(live_take_png(&before), 0x0000ff), 220 * 120);
	ck_assert_int_eq(count_pixels(live_take_png(&after), 0xff0000), 400 * 300);
	checker_destroy(&checker);
}
END_TEST

START_TEST(input_waits_for_a_busy_program) {
	struct checker busy =
		checker_start("", "key F2\ntype ab\nkey Esc\nwait 50\nidle\n", INPUT_COMMAND);
	struct checker stuck = checker_start("--timeout 4", "key F3\ntype ab\n", INPUT_COMMAND);
	struct checker drawing =
		checker_start("", "key F4\ntype aaaaaaaaaaaa\nkey Esc\n", INPUT_COMMAND);
	checker_wait(&drawing, CHECKER_CLEAN);
	ck_assert_int_eq(live_count(drawing.process->out, "> a\n"), 12);
	checker_destroy(&drawing);
	checker_wait(&busy, CHECKER_CLEAN);
	expect_events(&busy, "F2, awaited, ^60, a, ^30, b, ^48, Escape");
	checker_wait(&stuck, CHECKER_FAILED);
	checker_expect_words(&stuck, "did not read the input of line 2");
	checker_destroy(&busy);
	checker_destroy(&stuck);
}
END_TEST

START_TEST(a_line_that_cannot_be_played_fails) {
	struct checker ended = checker_start("", "key Esc\nwait 30000\n\nclick\n", INPUT_COMMAND);
	struct checker full = checker_start("", "screenshot /dev/full\n", INPUT_COMMAND);
	checker_wait(&ended, CHECKER_FAILED);
	checker_expect_words(&ended, "ended before line 4");
	checker_wait(&full, CHECKER_FAILED);
	checker_expect_words(&full, "line 1 of the script cannot write '/dev/full'");
	checker_destroy(&ended);
	checker_destroy(&full);
}
END_TEST

START_TEST(a_wrong_script_starts_nothing) {
	struct checker checker = checker_start("", "idle\nkey Retrun\n", LIVE_COMMAND("echo", "ran"));
	checker_wait(&checker, CHECKER_USAGE);
	char message[128];
	snprintf(message, sizeof(message), "%s:2: unknown key 'Retrun'", checker.script.path);
	checker_expect_words(&checker, message);
	ck_assert_str_eq(checker.process->out, "");
	checker_destroy(&checker);

	static const char *const files[][2] = {
		{"/no/such", "No such file"}, {"/tmp", "Is a directory"}, {"/dev/zero", "at most"}};
	for (int i = 0; i < LENGTH(files); i++) {
		live_expect_failure(
			live_spawn(NULL, LIVE_COMMAND(DAMAGE_CHECK, "--script", files[i][0], "--", "true")),
			CHECKER_USAGE, files[i][1]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	live_require_program("foot");
	tcase_add_test(tests, the_pointer_is_exact_on_any_output);
	tcase_add_test(tests, keys_are_those_of_a_us_keyboard);
	tcase_add_test(tests, a_terminal_receives_any_text);
	tcase_add_test(tests, screenshots_show_a_resized_window_whole);
	tcase_add_test(tests, input_waits_for_a_busy_program);
	tcase_add_test(tests, a_line_that_cannot_be_played_fails);
	tcase_add_test(tests, a_wrong_script_starts_nothing);
}

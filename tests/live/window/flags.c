/* Tests of the argument parsers and error messages in cli.c. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "support/suite.h"

static FILE *errors;

static void capture_errors(void) {
	errors = tmpfile();
	ck_assert_ptr_nonnull(errors);
	ck_assert_int_ge(dup2(fileno(errors), STDERR_FILENO), 0);
}

/* Returns what follows the program's name. */
static const char *captured_error(void) {
	static char text[512];
	ck_assert_int_gt(pread(fileno(errors), text, sizeof(text) - 1, 0), 0);
	return text + strcspn(text, " ") + 1;
}

START_TEST(numbers_must_parse_completely) {
	capture_errors();
	static const char *const bad[] = {
		"", " 1", "1 ", "1x", "0x1", "-", "11", "-6", "nan", "inf", "99999999999999999999"};
	int64_t integer = 7;
	double number = 7;
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
		ck_assert_msg(!cli_parse_integer("--n", bad[i], -5, 10, &integer), "%s", bad[i]);
		ck_assert_msg(!cli_parse_number("--n", bad[i], -5, 10, &number), "%s", bad[i]);
	}
	ck_assert(integer == 7 && number == 7);
	ck_assert(!cli_parse_integer("--n", "9223372036854775808", 0, INT64_MAX, &integer));
	ck_assert(cli_parse_integer("--n", "-5", -5, 10, &integer) && integer == -5);
	ck_assert(cli_parse_integer("--n", "010", -5, 10, &integer) && integer == 10);
	ck_assert(cli_parse_number("--n", "2.5", -5, 10, &number) && number == 2.5);
}
END_TEST

START_TEST(a_size_needs_two_sides_within_the_limit) {
	capture_errors();
	static const char *const bad[] = {"", "5", "5x", "x5", "0x5", "5x-5", "5x5x5", "32767x1"};
	int32_t width, height;
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
		ck_assert_msg(!cli_parse_size("--size", bad[i], &width, &height), "%s", bad[i]);
	}
	ck_assert(cli_parse_size("--size", "32766x1", &width, &height));
	ck_assert(width == 32766 && height == 1);
}
END_TEST

START_TEST(errors_are_escaped_to_one_line) {
	capture_errors();
	static const char *const choices[] = {"a", "b", "c", NULL};
	int index;
	ck_assert(cli_parse_choice("--mode", "c", choices, &index) && index == 2);
	ck_assert(!cli_parse_choice("--mode", "\xc3\xa9%s\n\033[m\xc2\x9b\xe2", choices, &index));
	ck_assert_str_eq(
		captured_error(), "--mode takes a, b or c, not '\xc3\xa9%s\\x0a\\x1b[m\\xc2\\x9b\\xe2'\n");
}
END_TEST

START_TEST(a_misused_flag_is_named) {
	capture_errors();
	static const struct option flags[] = {
		{"size", required_argument, NULL, 's'}, {"hold", no_argument, NULL, 'h'}, {0}};
	static char *const cases[][2] = {
		{"--size", "--size needs a value\n"},
		{"--hold=1", "--hold takes no value\n"},
		{"--what", "unknown flag '--what' (try --help)\n"},
		{"-xy", "unknown flag '-xy' (try --help)\n"},
	};
	char *const argv[] = {"program", "--hold", cases[_i][0], NULL};
	ck_assert_int_eq(cli_next_flag(3, argv, flags), 'h');
	ck_assert_int_eq(cli_next_flag(3, argv, flags), '?');
	ck_assert_str_eq(captured_error(), cases[_i][1]);
}
END_TEST

START_TEST(json_strings_are_escaped_and_valid_utf8) {
	char *text;
	size_t length;
	FILE *file = open_memstream(&text, &length);
	cli_write_json_string(file, "\"\\\n\xc3\xa9\xc0\x80\xed\xa0");
	ck_assert_int_eq(fclose(file), 0);
	ck_assert_str_eq(text, "\"\\\"\\\\\\u000a\xc3\xa9\\ufffd\\ufffd\\ufffd\\ufffd\"");
	free(text);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, numbers_must_parse_completely);
	tcase_add_test(tests, a_size_needs_two_sides_within_the_limit);
	tcase_add_test(tests, errors_are_escaped_to_one_line);
	tcase_add_loop_test(tests, a_misused_flag_is_named, 0, 4);
	tcase_add_test(tests, json_strings_are_escaped_and_valid_utf8);
}

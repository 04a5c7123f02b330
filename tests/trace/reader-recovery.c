/* Tests that unknown objects, protocol errors and cut lines cost a warning, and not the log. */
#include <stdlib.h>
#include <string.h>

#include "reader-logs.h"

#define EMPTY "3.1 0: 100x60\n"
#define CUT(line, request) \
	"warning: line " #line ": " request \
	" is left out: its line is cut, or other output has broken into it\n"
#define CUT_STRING(line) \
	"warning: line " #line ": a string starts here and never ends, so its message is left out\n"
#define UNSIZED(line, buffer) \
	"warning: line " #line ": the size of buffer " #buffer \
	" is not known, so surface 3 is taken to be as large as its damage, and unscaled\n"
#define SAME_SIZE(line, buffer) \
	"warning: line " #line ": the size of buffer " #buffer \
	" is not known, so surface 3 keeps the size that it had\n"

// clang-format off
static const struct example examples[] = {
	// With no size, a surface grows to hold its damage. A rectangle with no end adds only its start.
	{SURFACE(3) SHOW(3, 8) ON(3, "damage_buffer(10, 20, 2, 16)") SHOW(3, 7)
		ON(3, "damage(0, 0, 2147483647, 2147483647)") SHOW(3, 8) ON(3, "damage(30, 0, 5, 5)") COMMIT(3)
		ON(3, "attach(nil, 0, 0)") COMMIT(3) BUFFER(9, 100, 60) SHOW(3, 9),
		UNSIZED(2, 8) "3.1 1: 12x36 10,20,2,16\n3.1 1: 12x36 0,0,12,36\n3.1 1: 35x36 30,0,5,5\n" FIRST END},
	{SURFACE(3) ON(3, "set_buffer_scale(2)") VIEWPORT SENT("wp_viewport@7.set_source(0.0, 0.0, 50.0, 50.0)")
		ON(3, "damage(0, 0, 2147483647, 2147483647)") SHOW(3, 8),
		UNSIZED(6, 8) "3.1 1: 1x1 0,0,1,1\n" END},
	{START SENT("vendor@7.make(new id wl_buffer@8, 5)") ON(3, "damage(90, 2, 30, 4)") SHOW(3, 8) SHOW(3, 9),
		FIRST SAME_SIZE(8, 8) "3.1 1: 100x60 90,2,10,4\n" EMPTY END},
	{START SENT("wp_viewport@7.set_destination(1, 1)") SENT("wp_viewport@7.set_destination(2, 2)")
		COMMIT(3) SENT("wp_viewport@7.destroy()") VIEWPORT,
		FIRST "warning: line 6: the log starts after wp_viewport 7 was made: its surface is not known, so "
		"its requests are left out\n" EMPTY END},
	// The lines that destroyed the buffer were not pasted.
	{START "[...]\n" BUFFER(9, 8, 4) SHOW(3, 9),
		FIRST "warning: line 6: lines are missing here\n"
		"warning: line 7: object 9 is made twice: lines are missing, or several programs are mixed\n"
		"3.1 0: 8x4 0,0,8,4\n" END},

	{START ON(3, "set_buffer_scale(0)") COMMIT(3),
		FIRST "warning: line 6: wl_surface.set_buffer_scale cannot be replayed: the buffer scale is not "
		"positive\n" EMPTY END},
	{START SUBSURFACE(7, 3, 3) SENT("wl_subsurface@7.set_sync()") COMMIT(3),
		FIRST "warning: line 6: wl_subcompositor.get_subsurface cannot be replayed: the parent is the "
		"surface itself or one of its subsurfaces\n" EMPTY "end 3.1 subsurface <>\n"},
	{START BUFFER(8, -1, 4) SHOW(3, 8),
		FIRST "warning: line 7: wl_surface.attach cannot be replayed: an argument is missing or out of "
		"range\n" SAME_SIZE(7, 8) EMPTY END},
	{START ON(3, "set_buffer_scale(3)") COMMIT(3) COMMIT(3),
		FIRST "warning: line 7: a commit of surface 3 breaks the protocol, so its size is rounded down: "
		"the size of the buffer is not a multiple of its scale\n"
		"3.1 0: 33x20 0,0,33,20 | 100x60 0,0,100,60\n3.1 0: 33x20 | 100x60\n" END},
	// The crop is too wide for one buffer, and still holds for the next.
	{START VIEWPORT SENT("wp_viewport@7.set_source(0.0, 0.0, 150.0, 10.0)") COMMIT(3) BUFFER(8, 200, 60)
		SHOW(3, 8),
		FIRST "warning: line 8: a commit of surface 3 breaks the protocol, so it is not cropped: the "
		"source of the viewport reaches outside the buffer\n"
		EMPTY "3.1 0: 150x10 0,0,150,10 | 200x60 0,0,200,60\n" END},
	{START EVENT("wl_display@1.error(wl_surface@3, 2, \"\033[2Jbad\")"),
		FIRST "warning: line 6: the compositor ends the connection with a protocol error\n" END},

	{START "[1.000]  -> wl_surface@3.dama\n" COMMIT(3),
		FIRST "warning: line 6: a request is cut short, and is left out\n" EMPTY END},
	// A message that breaks into another is read, and the other's last number is not trusted.
	{START "[1.000]  -> wl_surface@3.damage(1, 2" COMMIT(3), FIRST CUT(6, "wl_surface.damage") EMPTY END},
	{START "[1.000]  -> wl_shm_pool@5.create_buffer(new id wl_buffer@8, 0, 100, 6" COMMIT(3) SHOW(3, 8),
		FIRST CUT(6, "wl_shm_pool.create_buffer") EMPTY SAME_SIZE(7, 8) EMPTY END},
	// A cut string does not take the rest of the log, or the lines up to the next string.
	{START WINDOW SENT("xdg_toplevel@11.set_title(\"a") COMMIT(3) ON(3, "damage(1") COMMIT(3),
		FIRST CUT_STRING(8) EMPTY CUT(10, "wl_surface.damage") EMPTY "end 3.1 toplevel <>\n"},
	{START WINDOW EVENT("wl_output@12.name(\"DP") COMMIT(3) TITLE("b") COMMIT(3),
		FIRST CUT_STRING(8) EMPTY EMPTY "end 3.1 toplevel <b>\n"},
};
// clang-format on

START_TEST(reading_goes_on) {
	assert_same_text(transcribe(examples[_i].log), examples[_i].expected);
}
END_TEST

static int count(const char *text, const char *part) {
	int found = 0;
	for (; (text = strstr(text, part)) != NULL; text++) {
		found++;
	}
	return found;
}

static const char *transcribe_repeated(const char *head, const char *line, const char *tail) {
	char *log;
	size_t length;
	FILE *out = open_memstream(&log, &length);
	fputs(head, out);
	for (int i = 0; i < 1000; i++) {
		fputs(line, out);
	}
	fputs(tail, out);
	fclose(out);
	const char *transcript = transcribe(log);
	free(log);
	return transcript;
}

START_TEST(a_cut_string_loses_no_frame_of_a_long_log) {
	const char *got =
		transcribe_repeated(START WINDOW SENT("xdg_toplevel@11.set_title(\"a"), COMMIT(3), "");
	assert_contains(got, FIRST CUT_STRING(8) EMPTY);
	ck_assert_int_eq(count(got, EMPTY), 1000);
}
END_TEST

START_TEST(a_flood_of_warnings_is_bounded_and_hides_no_other_kind) {
	const char *got = transcribe_repeated(START, ON(3, "damage(1"), SHOW(3, 8));
	assert_contains(got, SAME_SIZE(1006, 8) EMPTY END "warning: and 995 more like these\n");
	ck_assert_int_eq(count(got, "warning"), 7);
}
END_TEST

START_TEST(any_line_may_be_cut_anywhere) {
	// clang-format off
	static const char window[] = START WINDOW TITLE("t") VIEWPORT
		SENT("wp_viewport@7.set_source(0.0, 0.0, 50.0, 50.0)") ON(3, "damage(1, 2, 30, 40)") COMMIT(3)
		ON(3, "destroy()") SURFACE(3);
	static const char other[] =
		SURFACE(20) BUFFER(21, 8, 4) SHOW(20, 21) ON(20, "damage(1, 1, 2, 2)") SHOW(20, 21);
	// clang-format on
	for (const char *cut = window; *cut != '\0'; cut++) {
		char log[2048];
		snprintf(
			log, sizeof(log), "%.*s%s%s", (int)(cut - window), window, strchr(cut, '\n'), other);
		const char *got = transcribe(log);
		assert_contains(got, "20.1 0: 8x4 0,0,8,4\n20.1 1: 8x4 1,1,2,2\n");
		require(strstr(got, "error:") == NULL, "cut at %td: %s", cut - window, got);
	}
}
END_TEST

START_TEST(any_line_may_be_wrapped_anywhere) {
	// clang-format off
	static const char rest[] = WINDOW EVENT("wl_registry@2.global(1, \"wl_shm\", 1)") TITLE("")
		BUFFER(8, 100, 60) ON(3, "damage(1, 2, 30, 40)") SHOW(3, 8);
	// clang-format on
	for (const char *at = rest; *at != '\0'; at++) {
		char log[2048];
		snprintf(log, sizeof(log), START "%.*s\n%s", (int)(at - rest), rest, at);
		assert_contains(transcribe(log), FIRST "3.1 1: 100x60 1,2,30,40\nend 3.1 toplevel <");
	}
}
END_TEST

START_TEST(lost_line_ends_are_named) {
	assert_contains(transcribe_repeated("", "[1.000]  -> wl_surface@3.commit() ", "\n"),
		"warning: line 1: messages have run together");
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, reading_goes_on, 0, LENGTH(examples));
	tcase_add_test(tests, a_cut_string_loses_no_frame_of_a_long_log);
	tcase_add_test(tests, a_flood_of_warnings_is_bounded_and_hides_no_other_kind);
	tcase_add_test(tests, any_line_may_be_cut_anywhere);
	tcase_add_test(tests, any_line_may_be_wrapped_anywhere);
	tcase_add_test(tests, lost_line_ends_are_named);
}

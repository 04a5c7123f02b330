/* Tests of the advice and the warnings, on logs of real programs and of kinds found in bug reports.
 */
#include "commands.h"

#define ODD(name) TEST_DATA "/odd/" name ".wllog"
#define WHOLE "size 200 100\nrect 0 0 200 100\nframe\n"

START_TEST(callback_commits_are_not_drawn_frames) {
	static const struct {
		const char *path;
		int frames, drawn, full;
		const char *text;
	} cases[] = {
		{ODD("callback-commits"), 100, 50, 50, "surface 7\n  Most frames declare everything"},
		{TEST_DATA "/kitty.wllog", 54, 26, 26,
			"\"sh\": 97.7% of all damage\n  Most frames declare everything"},
		{TEST_DATA "/firefox.wllog", 299, 135, 27,
			"surface 17 (subsurface) \"Mozilla Firefox\": 97.3% of all damage\n"
			"  Damage is compact: repainting only that saves 47.3%"},
	};
	char *json = output_of(TRACE("stats", "--json", cases[_i].path));
	ck_assert_int_eq((int)live_json_number(json, "frames"), cases[_i].frames);
	ck_assert_int_eq((int)live_json_number(json, "drawn_frames"), cases[_i].drawn);
	ck_assert_int_eq((int)live_json_number(json, "full_frames"), cases[_i].full);
	ck_assert_int_eq(
		(int)live_json_number(json, "empty_frames"), cases[_i].frames - cases[_i].drawn);
	ck_assert_double_gt(live_json_number(strstr(json, "damaged_share"), "median"), 0.5);

	char *table = output_of(TRACE("stats", cases[_i].path)), line[64];
	assert_output_contains(table, cases[_i].text);
	snprintf(line, sizeof(line), "\n  drawn       %d frames\n", cases[_i].drawn);
	assert_output_contains(table, line);
	char *dump = output_of(TRACE("dump", cases[_i].path));
	ck_assert_int_eq(live_count(dump, "\nframe"), cases[_i].frames);
	free(dump);
	free(table);
	free(json);
}
END_TEST

START_TEST(odd_logs_give_their_frames) {
	static const struct {
		const char *path, *frames, *warning;
	} cases[] = {
		{ODD("wayland-rs-title"), WHOLE, NULL},
		{ODD("wayland-rs-detach"), WHOLE, NULL},
		{ODD("wayland-rs-raw-fixed"), "size 100 50\nrect 0 0 100 50\nframe\n", NULL},
		{ODD("mid-session"), "size 12 36\nrect 10 20 2 16\nframe\n",
			"warning: line 1: the size of buffer 6 is not known"},
		{ODD("one-old-buffer"), WHOLE "rect 10 20 2 16\nframe\n",
			"warning: line 1: the size of buffer 5 is not known"},
		{ODD("old-subsurface"), WHOLE, "warning: line 5: the log starts after wl_subsurface 9"},
		{ODD("cut-then-fence"), WHOLE, "warning: line 5: wl_surface.damage_buffer is left out"},
		{ODD("odd-cursor"), WHOLE "rect 10 20 2 16\nframe\n",
			"warning: line 10: a commit of surface 8 breaks the protocol"},
	};
	struct live_process *dump = TRACE("dump", cases[_i].path);
	ck_assert_int_eq(live_process_wait(dump), 0);
	ck_assert_str_eq(after_comments(dump->out), cases[_i].frames);
	if (cases[_i].warning) {
		assert_output_contains(dump->err, cases[_i].warning);
	} else {
		ck_assert_str_eq(dump->err, "");
	}
	live_process_destroy(dump);
}
END_TEST

START_TEST(commits_that_may_not_show_get_one_warning) {
	static const struct {
		const char *path, *warning, *text;
	} cases[] = {
		{ODD("attach-without-damage"),
			"warning: line 6: 49 buffers of surface 7 came with no damage and may never show",
			"Most frames damage nothing: the program must declare"},
		{TEST_DATA "/qt-damage-without-buffer.wllog",
			"warning: line 82: damage was committed without a buffer", "Widget Gallery"},
	};
	struct live_process *stats = TRACE("stats", cases[_i].path);
	ck_assert_int_eq(live_process_wait(stats), 0);
	assert_output_contains(stats->err, cases[_i].warning);
	ck_assert_int_eq(live_count(stats->err, "\n"), 1);
	assert_output_contains(stats->out, cases[_i].text);
	live_process_destroy(stats);
}
END_TEST

/* Runs stats on a log with `body` eight times over, in which $i counts from 1. */
static struct live_process *stats_of_repeated(const char *body) {
	struct live_process *stats = SCRIPT(
		"for i in 1 2 3 4 5 6 7 8; do printf %s \"$1\" | sed \"s/[$]i/$i/\"; done | \"$0\" stats -",
		body);
	ck_assert_int_eq(live_process_wait(stats), 0);
	return stats;
}

START_TEST(warnings_name_only_a_few_surfaces) {
	// clang-format off
	struct live_process *stats = stats_of_repeated(
		REQUEST("wl_compositor@4.create_surface(new id wl_surface@1$i)")
		REQUEST("wl_shm_pool@6.create_buffer(new id wl_buffer@7, 0, 40, 20, 160, 0)")
		REQUEST("wl_surface@1$i.attach(wl_buffer@7, 0, 0)")
		REQUEST("wl_surface@1$i.commit()")
		REQUEST("wl_surface@1$i.attach(wl_buffer@7, 0, 0)")
		REQUEST("wl_surface@1$i.commit()")
		REQUEST("wl_buffer@7.destroy()"));
	// clang-format on
	ck_assert_int_eq(live_count(stats->err, "1 buffer of surface"), 5);
	assert_output_contains(stats->err, "warning: and likewise for 3 more surfaces\n");
	live_process_destroy(stats);
}
END_TEST

START_TEST(an_unknown_size_gives_no_advice_and_no_resizes) {
	// clang-format off
	struct live_process *stats = stats_of_repeated(
		REQUEST("wl_surface@3.attach(wl_buffer@7, 0, 0)")
		REQUEST("wl_surface@3.damage(0, 0, $i, 5)")
		REQUEST("wl_surface@3.commit()"));
	// clang-format on
	assert_output_contains(stats->out, "surface 3\n  The size is not known");
	assert_output_contains(stats->out, "not known, taken as 8x5\n  frames      8\n");
	live_process_destroy(stats);
}
END_TEST

// clang-format off
#define BUFFER REQUEST("wl_shm_pool@6.create_buffer(new id wl_buffer@7, 0, 200, 100, 800, 0)")
#define ATTACH(id) REQUEST("wl_surface@3.attach(wl_buffer@" #id ", 0, 0)")
#define DAMAGE(rect) REQUEST("wl_surface@3.damage(" rect ")")
#define COMMIT REQUEST("wl_surface@3.commit()")
#define SHOWN REQUEST("wl_compositor@4.create_surface(new id wl_surface@3)") BUFFER ATTACH(7) COMMIT

/* A log is the head, then the body eight times. `fault` is NULL if there must be none. */
static const struct {
	const char *head, *body, *text, *fault;
} excerpts[] = {
	// What a gap may have taken from the next commit is no fault, but a later commit's is.
	{SHOWN, ATTACH(7) "...\n" COMMIT, "drawn       1 frame", NULL},
	{SHOWN, " [...]\n" DAMAGE("1, 1, 2, 2") COMMIT, "drawn       9 frames", NULL},
	{SHOWN, "<snip>\n" ATTACH(7) COMMIT "\u2026\n" ATTACH(7) COMMIT, "drawn       1 frame", NULL},
	{SHOWN, REQUEST("wl_surface@3.att") DAMAGE("1, 1, 2, 2") COMMIT, "drawn       9 frames", NULL},
	{SHOWN, ATTACH(7) REQUEST("wl_surface@3.damage(1, 1") COMMIT, "drawn       1 frame", NULL},
	{SHOWN "...\n", ATTACH(7) COMMIT, "drawn       8 frames", "7 buffers of surface 3"},
	// The window grew in a gap, into a new buffer or one with the same id.
	{SHOWN "...\n", ATTACH(8) DAMAGE("500, 500, 20, 20") COMMIT, "taken as 520x520", NULL},
	{SHOWN "...\n", ATTACH(7) DAMAGE("500, 500, 20, 20") COMMIT, "taken as 520x520", NULL},
	{SHOWN, ATTACH(7) DAMAGE("500, 500, 20, 20") COMMIT, "200x100", "8 buffers of surface 3"},
	// The surface is from before the log.
	{"", ATTACH(7) COMMIT, "new buffers change.\n  size        not known\n", "7 buffers of surface 3"},
	{"", DAMAGE("1, 1, 2, 2") COMMIT, "taken as 3x3", "may be ignored, in 7 frames"},
	{"", COMMIT, "not known\n  frames      8,", NULL},
	{BUFFER, ATTACH(7) DAMAGE("0, 0, 100, 50") COMMIT, "the scale is not known", NULL},
	{BUFFER REQUEST("wl_surface@3.set_buffer_scale(1)"), ATTACH(7) DAMAGE("0, 0, 100, 50") COMMIT,
		"of the pixels.\n  size", NULL},
	{REQUEST("wl_surface@4.commit()"), ATTACH(7) DAMAGE("0, 0, 2147483647, 2147483647") COMMIT,
		"surface 3\n  Most frames declare everything: the program must say what really changed.\n"
		"  size        not known\n", NULL},
};
// clang-format on

START_TEST(an_excerpt_is_judged_by_what_it_shows) {
	struct live_process *stats = SCRIPT("printf %s \"$1\" \"$2$2$2$2$2$2$2$2\" | \"$0\" stats -",
		excerpts[_i].head, excerpts[_i].body);
	ck_assert_int_eq(live_process_wait(stats), 0);
	assert_output_contains(stats->out, excerpts[_i].text);
	if (excerpts[_i].fault) {
		assert_output_contains(stats->err, excerpts[_i].fault);
	} else {
		ck_assert_msg(!strstr(stats->err, " may "), "%s", stats->err);
	}
	live_process_destroy(stats);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, callback_commits_are_not_drawn_frames, 0, 3);
	tcase_add_loop_test(tests, odd_logs_give_their_frames, 0, 8);
	tcase_add_loop_test(tests, commits_that_may_not_show_get_one_warning, 0, 2);
	tcase_add_test(tests, warnings_name_only_a_few_surfaces);
	tcase_add_test(tests, an_unknown_size_gives_no_advice_and_no_resizes);
	tcase_add_loop_test(
		tests, an_excerpt_is_judged_by_what_it_shows, 0, sizeof(excerpts) / sizeof(*excerpts));
}

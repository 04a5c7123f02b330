/* Tests of stats, dump and the command line. */
#include "commands.h"

#include <fcntl.h>

static const char ico_grid[] = TEST_DATA "/x11-ico-grid.rects";

/* Damaged pixels: 10,000, then 175 in a box of 225, none, and 21 in a box of 41. */
START_TEST(stats_match_known_values) {
	char text[1024] = "size 100 100\nrect -5 -5 2147483647 2147483647\nframe\n"
					  "rect 0 0 10 10\nrect 5 5 10 10\nframe\nframe\nsize 50 20\n";
	for (int i = 0; i <= 21; i++) {
		const size_t used = strlen(text);
		snprintf(text + used, sizeof(text) - used, i < 21 ? "rect %d 3 1 1\n" : "frame\n", 2 * i);
	}
	const struct live_file file = create_file_with(text);
	char *json = output_of(TRACE("stats", "--json", file.path));
	ck_assert_str_eq(json,
		"{\"surfaces\":[\n{\"id\":1,\"generation\":1,\"title\":\"\",\"role\":\"\","
		"\"width\":50,\"height\":20,\"buffer_width\":50,\"buffer_height\":20,"
		"\"resizes\":1,\"frames\":4,\"drawn_frames\":4,\"full_frames\":1,\"empty_frames\":1,"
		"\"rectangles\":{\"median\":1.5,\"worst\":21,\"total\":24},"
		"\"damaged_share\":{\"median\":0.01925,\"worst\":1},"
		"\"pixels\":{\"full\":31000,\"bounding_box\":10266,\"bounding_box_past_20\":10216,"
		"\"cover\":10197,\"exact\":10196}}\n]}\n");
	char *table = output_of(TRACE("stats", file.path));
	assert_output_contains(table, "50x20, after 1 resize\n");
	assert_output_contains(table, "median 1.9%, worst 100%\n");
	assert_output_contains(table, "in 1 frame (25.0%)\n");
	assert_output_contains(table, "bounding box past 20  10,216   33.0%  #######\n");
	free(table);
	free(json);
	unlink(file.path);
}
END_TEST

START_TEST(stats_name_the_cause) {
	static const char *const cases[][2] = {
		{TEST_DATA "/simple-egl.wllog", "Most frames declare everything"},
		{TEST_DATA "/x11-ico-grid.rects", "Damage is scattered"},
	};
	char *table = output_of(TRACE("stats", cases[_i][0]));
	assert_output_contains(table, cases[_i][1]);
	free(table);
}
END_TEST

START_TEST(the_median_of_many_different_frames_is_close) {
	const struct live_file file = create_file_with("size 20001 1\n");
	FILE *stream = fopen(file.path, "a");
	// Each width from 1 to 20,001 once, shuffled.
	for (int i = 0; i < 20001; i++) {
		fprintf(stream, "rect 0 0 %d 1\nframe\n", 1 + i * 7919 % 20001);
	}
	fclose(stream);
	char *json = output_of(TRACE("stats", file.path, "--json"));
	ck_assert_double_eq_tol(live_json_number(strstr(json, "damaged_share"), "median"), 0.5, 0.002);
	free(json);
	unlink(file.path);
}
END_TEST

enum {
	FRAMES = 24,
	RESIZE_AT = 12,
	HEIGHT = 120,
	MAX_BOXES = 20000,
};

static struct live_file write_random_frames(struct bitmap frames[FRAMES]) {
	struct random random = {7};
	const struct live_file file = live_create_file();
	FILE *stream = fopen(file.path, "w");
	for (int i = 0; i < FRAMES; i++) {
		const int32_t width = i < RESIZE_AT ? 160 : 131;
		frames[i] = bitmap_create(width, HEIGHT);
		fprintf(stream, "size %d %d\n", width, HEIGHT);
		// Some have more boxes than an accumulator keeps exact by default.
		for (int left = i % 5 == 4 ? 300 : i % 7; left > 0; left--) {
			const pixman_box32_t box = random_box(&random, width, HEIGHT, 7);
			bitmap_set_box(frames[i], box, true);
			fprintf(stream, "rect %d %d %d %d\n", box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		}
		fputs("frame\n", stream);
	}
	fclose(stream);
	return file;
}

/* Reads up to the next "frame", and returns the number of boxes. */
static size_t parse_frame(char **dump, pixman_box32_t *boxes, int32_t *width) {
	size_t count = 0;
	for (;;) {
		char *line = strsep(dump, "\n");
		require(line && count < MAX_BOXES, "a frame has no end");
		if (strcmp(line, "frame") == 0) {
			return count;
		}
		int32_t numbers[4];
		char *next = line + strcspn(line, " ");
		for (int i = 0; i < 4; i++) {
			numbers[i] = (int32_t)strtol(next, &next, 10);
		}
		if (line[0] == 's') {
			*width = numbers[0];
		} else if (line[0] == 'r') {
			boxes[count++] = RECT(numbers[0], numbers[1], numbers[2], numbers[3]);
		}
	}
}

static struct bitmap expected_repaint(const struct bitmap frames[FRAMES], int index, int age) {
	const struct bitmap stale = bitmap_create(frames[index].width, HEIGHT);
	if (index % RESIZE_AT + 1 < age) {
		bitmap_set_box(stale, EVERYWHERE, true);
		return stale;
	}
	for (int back = 0; back < age; back++) {
		bitmap_add_bitmap(stale, frames[index - back], 0, 0);
	}
	return stale;
}

START_TEST(dumps_match_bitmaps) {
	static const struct {
		int age;
		size_t max_rects;
		const char *flags;
	} cases[] = {
		{1, 0, ""},
		{2, 0, "--age 2"},
		{11, 0, "--age=11"},
		{1, 1, "--max-rects 1"},
		{3, 8, "--age 3 --max-rects 8"},
	};
	const size_t max_rects = cases[_i].max_rects;
	struct bitmap frames[FRAMES];
	const struct live_file file = write_random_frames(frames);
	char *dump = output_of(SCRIPT("cat \"$1\" | \"$0\" dump $2 -", file.path, cases[_i].flags));
	char *rest = dump;
	int32_t width = 0;
	for (int i = 0; i < FRAMES; i++) {
		static pixman_box32_t boxes[MAX_BOXES];
		const size_t count = parse_frame(&rest, boxes, &width);
		ck_assert_int_eq(width, frames[i].width);
		const struct bitmap got =
			bitmap_from_boxes(width, HEIGHT, (struct dmg_boxes){boxes, count});
		const struct bitmap stale = expected_repaint(frames, i, cases[_i].age);
		if (max_rects == 0 || bitmap_count_boxes(stale) <= max_rects) {
			ck_assert_msg(bitmap_equal(got, stale), "frame %d is not exact", i);
		} else {
			const pixman_box32_t got_bounds = bitmap_bounds(got), bounds = bitmap_bounds(stale);
			ck_assert(count <= max_rects && bitmap_contains(got, stale));
			ck_assert_mem_eq(&got_bounds, &bounds, sizeof(bounds));
		}
		bitmap_destroy(got);
		bitmap_destroy(stale);
	}
	ck_assert_str_eq(rest, "");
	for (int i = 0; i < FRAMES; i++) {
		bitmap_destroy(frames[i]);
	}
	free(dump);
	unlink(file.path);
}
END_TEST

START_TEST(dump_round_trips) {
	const char *path = _i == 0 ? TEST_DATA "/foot-vim.wllog" : TEST_DATA "/x11-xterm-scroll.rects";
	char *once = output_of(TRACE("dump", path));
	char *twice = output_of(SCRIPT("\"$0\" dump \"$1\" | \"$0\" dump -", path));
	ck_assert_int_gt(live_count(once, "\nframe"), 50);
	ck_assert(strcmp(after_comments(once), after_comments(twice)) == 0);
	free(once);
	free(twice);
}
END_TEST

START_TEST(surfaces_and_spaces_can_be_chosen) {
	static const char busiest[] = "size 40 20\nrect 0 0 40 20\nframe\nrect 1 1 2 2\nframe\nframe\n";
	static const char *const cases[][2] = {
		{"", busiest},
		{"--surface 9.2", busiest},
		{"--surface 9.1", "size 40 20\nrect 0 0 40 20\nframe\n"},
		{"--surface 3", "size 20 10\nrect 0 0 20 10\nframe\nrect 1 2 3 4\nframe\n"},
		{"--surface 3 --space buffer", "size 40 20\nrect 0 0 40 20\nframe\nrect 2 4 6 8\nframe\n"},
	};
	char *dump =
		output_of(SCRIPT("printf %s \"$1\" | \"$0\" dump - $2", three_surfaces, cases[_i][0]));
	ck_assert_str_eq(after_comments(dump), cases[_i][1]);
	free(dump);
}
END_TEST

START_TEST(ambiguous_or_unknown_surface_is_reported) {
	const struct live_file file = create_file_with(three_surfaces);
	struct live_process *shared = TRACE("dump", file.path, "--surface", "9");
	ck_assert_int_eq(live_process_wait(shared), 0);
	assert_output_contains(shared->err, "taking the busiest, 9.2\n");
	struct live_process *unknown = TRACE("dump", file.path, "--surface", "8");
	ck_assert_int_eq(live_process_wait(unknown), 1);
	ck_assert_str_eq(unknown->out, "");
	assert_output_contains(
		unknown->err, "no surface 8 has frames; these do:\n  surface 9.2, 3 frames\n  surface 3 ");
	assert_output_contains(unknown->err, "  surface 9.1, 1 frame\n");
	live_process_destroy(shared);
	live_process_destroy(unknown);
	unlink(file.path);
}
END_TEST

START_TEST(titles_are_escaped) {
	static const char shown[] =
		"surface 3 (toplevel) \"a \"b\", \\ \\x07\\xff \xe6\x97\xa5\xef\xbf\xbf %s\"";
	static const char *const cases[][2] = {
		{"stats", shown},
		{"dump --surface 3", shown},
		{"stats --json",
			"\"title\":\"a \\\"b\\\", \\\\ \\u0007\\ufffd \xe6\x97\xa5\xef\xbf\xbf %s\","},
	};
	char *output =
		output_of(SCRIPT("printf %s \"$1\" | \"$0\" $2 -", three_surfaces, cases[_i][0]));
	assert_output_contains(output, cases[_i][1]);
	free(output);
}
END_TEST

START_TEST(errors_print_one_line) {
	static const struct {
		const char *script;
		int status;
		const char *text;
	} cases[] = {
		{"\"$0\"", 2, "give a command"},
		{"\"$0\" stat \"$1\"", 2, "stats, dump or heatmap, not 'stat'"},
		{"\"$0\" stats", 2, "needs a FILE"},
		{"\"$0\" stats a b", 2, "'b' is too many"},
		{"\"$0\" stats a --age 2", 2, "stats does not take --age"},
		{"\"$0\" dump a --age 0", 2, "from 1 to 1024"},
		{"\"$0\" dump a --max-rects", 2, "--max-rects needs a value"},
		{"\"$0\" dump a --surface 3.x", 2, "not 'x'"},
		{"\"$0\" dump a --colour", 2, "unknown flag '--colour'"},
		{"\"$0\" heatmap a", 2, "needs -o"},
		{"\"$0\" stats -- --missing", 1, "cannot open --missing: No such file"},
		{"printf 'size 9 9\\nrect 1\\nframe\\n' | \"$0\" stats -", 1, "line 2"},
		{"printf 'size 9 9\\n' | \"$0\" dump -", 1, "standard input: "},
		{"TMPDIR=\"$1\" \"$0\" dump \"$1\"", 1, "TMPDIR"},
		{"trap '' XFSZ; ulimit -f 8; \"$0\" dump \"$1\"", 1, "File too large"},
		{"\"$0\" dump \"$1\" >/dev/full", 1, "No space left"},
		{"\"$0\" dump \"$1\" >&-", 1, "Bad file descriptor"},
		{"\"$0\" stats \"$1\" >/dev/full", 1, "No space left"},
	};
	live_expect_failure(SCRIPT(cases[_i].script, ico_grid), cases[_i].status, cases[_i].text);
}
END_TEST

START_TEST(help_and_version_need_no_file) {
	char *help = output_of(TRACE("dump", "--help")), *version = output_of(TRACE("--version"));
	assert_output_contains(help, "--max-rects N");
	assert_output_contains(version, dmg_version());
	free(help);
	free(version);
}
END_TEST

START_TEST(progress_shows_only_on_a_terminal) {
	const struct live_file file = create_file_with("size 9 9\n");
	FILE *stream = fopen(file.path, "a");
	for (int i = 0; i < 3000; i++) {
		fprintf(stream, "#%1000s\nframe\n", "");
	}
	fclose(stream);
	const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
	ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);

	char *quiet = output_of(TRACE("stats", file.path));
	char *watched = output_of(SCRIPT("\"$0\" stats \"$1\" 2>\"$2\"", file.path, ptsname(terminal)));
	ck_assert_str_eq(watched, quiet);
	char shown[4096] = "";
	size_t used = 0;
	for (ssize_t got; (got = read(terminal, shown + used, sizeof(shown) - 1 - used)) > 0;) {
		used += (size_t)got;
	}
	assert_output_contains(shown, " of 3 MB (");
	ck_assert_str_eq(strrchr(shown, '\r'), "\r\033[K");
	close(terminal);
	free(quiet);
	free(watched);
	unlink(file.path);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, stats_match_known_values);
	tcase_add_loop_test(tests, stats_name_the_cause, 0, 2);
	tcase_add_test(tests, the_median_of_many_different_frames_is_close);
	tcase_add_loop_test(tests, dumps_match_bitmaps, 0, 5);
	tcase_add_loop_test(tests, dump_round_trips, 0, 2);
	tcase_add_loop_test(tests, surfaces_and_spaces_can_be_chosen, 0, 5);
	tcase_add_test(tests, ambiguous_or_unknown_surface_is_reported);
	tcase_add_loop_test(tests, titles_are_escaped, 0, 3);
	tcase_add_loop_test(tests, errors_print_one_line, 0, 18);
	tcase_add_test(tests, help_and_version_need_no_file);
	tcase_add_test(tests, progress_shows_only_on_a_terminal);
}

/* Tests on real programs' logs: against their recordings, against an oracle, and reformatted. */
#include <stdlib.h>
#include <string.h>

#include "reader-transcript.h"

static const char *transcribe_file(const char *name) {
	char *text = load_trace(name);
	const char *transcript = transcribe(text);
	free(text);
	return transcript;
}

/* These .rects files hold the longest run of the log's commits at one size. */
static const char *const recorded[][2] = {
	{"foot-vim.wllog", "foot-vim.rects"},
	{"simple-egl.wllog", "simple-egl.rects"},
};

/* Returns the frame lines without their surface ids. */
static char *frames_of(const char *transcript) {
	char *frames = strdup(transcript), *to = frames;
	for (const char *line = transcript; *line >= '0' && *line <= '9';) {
		const char *from = strchr(line, ' ');
		line = strchr(line, '\n') + 1;
		to = mempcpy(to, from, (size_t)(line - from));
	}
	*to = '\0';
	return frames;
}

START_TEST(log_contains_its_recording) {
	char *log = frames_of(transcribe_file(recorded[_i][0]));
	char *recording = frames_of(transcribe_file(recorded[_i][1]));
	ck_assert_uint_gt(strlen(recording), 5000);
	assert_contains(log, recording);
	free(log);
	free(recording);
}
END_TEST

/* One surface with one mapping, whose buffer damage, if any, only needs scaling. */
static const struct {
	const char *name;
	int32_t width, height, scale;
} mapped[] = {
	{"simple-damage-scale.wllog", 960, 540, 2},
	{"simple-damage-transform.wllog", 1920, 1080, 1},
	{"simple-damage-viewport.wllog", 1920, 1080, 1},
};

START_TEST(surface_space_is_what_was_declared) {
	char *log = load_trace(mapped[_i].name);
	const int32_t width = mapped[_i].width, height = mapped[_i].height;
	const char *got = transcribe(log);
	pixman_region32_t damage;
	pixman_region32_init(&damage);
	bool has_buffer = false;
	int frames = 0;
	for (char *rest = log, *line; (line = strsep(&rest, "\n")) != NULL;) {
		int x, y, w, h;
		const char *request = strstr(line, ".damage");
		has_buffer |= strstr(line, ".attach(") != NULL;
		if (request != NULL && sscanf(request, "%*[^(](%d, %d, %d, %d", &x, &y, &w, &h) == 4) {
			const int scale = strstr(request, "_buffer") != NULL ? mapped[_i].scale : 1;
			pixman_region32_union_rect(&damage, &damage, x / scale, y / scale,
				(unsigned)((x + w - 1) / scale + 1 - x / scale),
				(unsigned)((y + h - 1) / scale + 1 - y / scale));
		} else if (has_buffer && strstr(line, ".commit()") != NULL) {
			pixman_region32_intersect_rect(
				&damage, &damage, 0, 0, (unsigned)width, (unsigned)height);
			char expected[200];
			FILE *out = fmemopen(expected, sizeof(expected), "w");
			print_view(out, (struct trace_view){width, height, dmg_boxes_from_region(&damage)});
			fclose(out);
			const char *view = strchr(got, ':') + 1, *after = view + strlen(expected);
			require(strncmp(view, expected, strlen(expected)) == 0 &&
					(*after == '\n' || after[1] == '|'),
				"frame %d is %.100s and not %s", frames, got, expected);
			got = strchr(got, '\n') + 1;
			pixman_region32_clear(&damage);
			frames++;
		}
	}
	ck_assert_int_eq(frames, 119);
	assert_same_text(got, "end 3.1 toplevel <simple-damage>\n");
	pixman_region32_fini(&damage);
	free(log);
}
END_TEST

START_TEST(a_compositors_log_is_refused) {
	assert_contains(transcribe_file("server.wllog"), "a compositor's log with several clients");
}
END_TEST

/* `timestamp` replaces each line's own. `from` is replaced by `to` in the rest of the line. */
static const struct {
	const char *head, *timestamp, *from, *to, *end;
} variants[] = {
	{"\xef\xbb\xbf", "[1.000]", "", "", "\r\n"},
	{"", "[1.000]", "", "", "\r"},
	{"", "[12:34:56.789012] TID#77 {Default Queue}", "@", "#", "\n"},
	{"", "[   1234,567]", ".00000000", ",000000", " \n\n"},
	{"", "", "", "", "\n"},
	{"", "[12:34:56.789012][rs]", "new id ", "", "\n"},
	{"", "2026-01-02T03:04:05+01:00", "", "", "\n"},
	{"", "\033[32m[1.000] \033[33m{a (b) queue}\033[0m", "@", "\033[35m#", "\033[0m\n"},
	{"-- Journal begins --\n", "May 01 10:00:00 box app[42]: [1.000]", "", "", "\n"},
	{"# started\nrect 1\n", "50%\rme@1.org(\"x\") [1.000]", "", "", "\n(app:1): \"odd -> text\n"},
};

static void write_variant(FILE *out, char *log, int variant) {
	fputs(variants[variant].head, out);
	for (char *line; (line = strsep(&log, "\n")) != NULL;) {
		if (*line == '[') {
			fputs(variants[variant].timestamp, out);
			line = strchr(line, ']') + 1;
		}
		const char *from = variants[variant].from;
		for (char *hit; *from != '\0' && (hit = strstr(line, from)); line = hit + strlen(from)) {
			fprintf(out, "%.*s%s", (int)(hit - line), line, variants[variant].to);
		}
		fprintf(out, "%s%s", line, variants[variant].end);
	}
}

START_TEST(log_variants_parse_identically) {
	static const char *const names[] = {"simple-damage-viewport.wllog", "subsurfaces.wllog",
		"gtk3-widget-factory.wllog", "foot-vim.wllog", "simple-egl-libwayland-1.23.wllog"};
	for (int i = 0; i < LENGTH(names); i++) {
		char *log = load_trace(names[i]), *converted;
		const char *clean = transcribe(log);
		assert_contains(clean, " toplevel <");
		ck_assert(strstr(clean, "error") == NULL && strstr(clean, "warning") == NULL);
		size_t length;
		FILE *out = open_memstream(&converted, &length);
		write_variant(out, log, _i);
		fclose(out);
		assert_same_text(transcribe(converted), clean);
		free(converted);
		free(log);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, log_contains_its_recording, 0, LENGTH(recorded));
	tcase_add_loop_test(tests, surface_space_is_what_was_declared, 0, LENGTH(mapped));
	tcase_add_test(tests, a_compositors_log_is_refused);
	tcase_add_loop_test(tests, log_variants_parse_identically, 0, LENGTH(variants));
}

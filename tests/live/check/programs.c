/* Real programs, driven by the scripts in scripts/. DMG_TEST_RUNS=N repeats the test N times. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

#define FOOT "foot", "--config=/dev/null", "--term=xterm", "sh"
#define WITHOUT_BUS(...) LIVE_COMMAND("env", "DBUS_SESSION_BUS_ADDRESS=disabled:", __VA_ARGS__)

enum {
	/* A shadow widens a window's buffer, and a terminal rounds its size down. */
	WIDTH_TOLERANCE = 64,
	MAX_TRIES = 4,
};

struct program {
	const char *script;
	const char *const *command;
	/* What the script resizes it to, or 0. */
	int32_t width;
	/* How many pixels must differ between the script's two screenshots. */
	uint32_t least_changed;
	int32_t least_checked_percent;
	const char *flags;
};

static const struct program programs[] = {
	{"foot", LIVE_COMMAND(FOOT), 560, 2000, 90, ""},
	// A repaint can take foot out of its scrollback, which is no fault.
	{"foot-scrollback", LIVE_COMMAND(FOOT), 560, 2000, 0, ""},
	{"gtk", WITHOUT_BUS("gtk3-demo-application"), 500, 2000, 50, ""},
	{"gtk", WITHOUT_BUS("gtk4-demo-application"), 500, 2000, 50, ""},
	// Qt 6.8 does leave its title bar stale: it commits the damage before it attaches the buffer.
	{"qt", WITHOUT_BUS("qt6ct"), 860, 20000, 90, "--ignore-area 0,0,860,30"},
	{"fuzzel", LIVE_COMMAND("sh", "-c", "seq 1000 >lines; exec fuzzel --dmenu <lines"), 0, 2000, 90,
		""},
	{"toolkit", LIVE_COMMAND(DAMAGE_TOOLKIT), 800, 20000, 90, ""},
	{"particles", LIVE_COMMAND(DAMAGE_PARTICLES, "--size=480x360", "--count=100"), 600, 2000, 90,
		""},
#ifdef DAMAGE_IMGUI
	{"imgui", LIVE_COMMAND(DAMAGE_IMGUI), 900, 20000, 90, ""},
#endif
	// Its squares sweep most of the window all the time.
	{"wayland", LIVE_COMMAND(EXAMPLE_WAYLAND), 500, 20000, 10, ""},
};

struct session {
	struct checker checker;
	/* Its home and current folder. After a failure it is left, with a report in it. */
	char folder[32];
};

static struct session start(
	const char *more_flags, const char *script, const char *const *command) {
	struct session session = {.folder = "/tmp/damage-check-XXXXXX"};
	ck_assert_ptr_nonnull(mkdtemp(session.folder));
	ck_assert_int_eq(chdir(session.folder), 0);
	const char *const settings[][2] = {
		{"HOME", session.folder},
		{"XDG_CONFIG_HOME", session.folder},
		{"XDG_DATA_HOME", session.folder},
		{"LC_ALL", "C.UTF-8"},
		{"GSETTINGS_BACKEND", "memory"},
		{"NO_AT_BRIDGE", "1"},
		{"GTK_A11Y", "none"},
		// With GL in software, GTK 4 damages the whole window in every frame.
		{"GSK_RENDERER", "cairo"},
	};
	for (int i = 0; i < LENGTH(settings); i++) {
		ck_assert_int_eq(setenv(settings[i][0], settings[i][1], 1), 0);
	}
	char flags[128];
	snprintf(flags, sizeof(flags), "%s --report %s%s", more_flags, session.folder,
		script != NULL ? " --script script" : "");
	if (script != NULL) {
		char *path;
		ck_assert_int_ge(asprintf(&path, "%s/%s.txt", SCRIPTS, script), 0);
		ck_assert_int_eq(symlink(path, "script"), 0);
		free(path);
	}
	session.checker = checker_start(flags, NULL, command);
	return session;
}

static void finish(struct session *session) {
	checker_destroy(&session->checker);
	ck_assert_int_eq(chdir("/"), 0);
	live_run(NULL, LIVE_COMMAND("rm", "-r", session->folder));
}

static uint64_t count_changed(const struct session *session) {
	ck_assert_int_eq(chdir(session->folder), 0);
	pixman_image_t *before = live_load_png("before.png"), *after = live_load_png("after.png");
	const uint64_t changed = live_count_differences(before, after, 0, 0);
	pixman_image_unref(before);
	pixman_image_unref(after);
	return changed;
}

/* The run must be clean. Returns whether the script had its effect and enough was checked. */
static bool is_conclusive(struct session *session, const struct program *program) {
	struct checker *checker = &session->checker;
	checker_wait(checker, CHECKER_CLEAN);
	const char *json = checker_json(checker);
	const char *surface =
		strstr(json, program->width > 0 ? "\"role\":\"window\"" : "\"role\":\"layer surface\"");
	ck_assert_msg(surface, "%s: no window: %.1500s", checker->label, json);
	const double width = live_json_number(surface, "width");
	const double checked_percent = 100 * live_json_number(surface, "checked_pixels") /
		(width * live_json_number(surface, "height"));
	const uint64_t changed = count_changed(session);
	const bool is_resized = program->width == 0 || fabs(width - program->width) <= WIDTH_TOLERANCE;
	printf("%s: %.0f wide, %d pixels changed, %.0f%% checked\n", checker->label, width,
		(int)changed, checked_percent);
	return is_resized && changed >= program->least_changed &&
		checked_percent >= program->least_checked_percent;
}

/* A program that a loaded machine holds up for seconds goes unchecked, and is run again. */
START_TEST(correct_programs_raise_no_alarm) {
	struct session sessions[LENGTH(programs)];
	for (int i = 0; i < LENGTH(programs); i++) {
		sessions[i] = start(programs[i].flags, programs[i].script, programs[i].command);
	}
	for (int i = 0; i < LENGTH(programs); i++) {
		const struct program *program = &programs[i];
		for (int tries = 1; !is_conclusive(&sessions[i], program); tries++) {
			ck_assert_msg(tries < MAX_TRIES, "%s proves too little:\n%.1500s",
				sessions[i].checker.label, sessions[i].checker.process->out);
			finish(&sessions[i]);
			sessions[i] = start(program->flags, program->script, program->command);
		}
		finish(&sessions[i]);
	}
}
END_TEST

/* The fault shows in one half of a blink, which a loaded machine can make every check miss. */
START_TEST(the_toolkits_forgotten_caret_is_found) {
	static const char *const scripts[] = {NULL, "caret", "caret-alone"};
	const char *const *command = LIVE_COMMAND(DAMAGE_TOOLKIT, "--forget-caret");
	struct session sessions[LENGTH(scripts)];
	for (int i = 0; i < LENGTH(scripts); i++) {
		sessions[i] = start("", scripts[i], command);
	}
	for (int i = 0; i < LENGTH(scripts); i++) {
		struct checker *checker = &sessions[i].checker;
		for (int tries = 1;
			 tries < MAX_TRIES && live_process_wait(checker->process) == CHECKER_CLEAN; tries++) {
			printf("%s: missed\n", scripts[i] != NULL ? scripts[i] : "no script");
			finish(&sessions[i]);
			sessions[i] = start("", scripts[i], command);
		}
		checker_wait(checker, CHECKER_FAULTY);
		checker_expect_number(checker, "stale_pixels", 0);
		checker_expect_words(checker, "Fault 1: 36 forgotten pixels");
		checker_expect_words(checker, "2x18 at");
		ck_assert_int_eq(live_count(checker_json(checker), "\"kind\":"), 1);
		finish(&sessions[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	static const char *const needed[] = {
		"foot", "gtk3-demo-application", "gtk4-demo-application", "qt6ct", "fuzzel"};
	for (int i = 0; i < LENGTH(needed); i++) {
		live_require_program(needed[i]);
	}
	const char *text = getenv("DMG_TEST_RUNS");
	const int runs = text != NULL ? (int)strtol(text, NULL, 10) : 1;
	tcase_add_loop_test(tests, correct_programs_raise_no_alarm, 0, runs);
	tcase_add_loop_test(tests, the_toolkits_forgotten_caret_is_found, 0, runs);
}

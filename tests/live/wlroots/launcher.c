/* When damage-wlroots acts, what it says, and what it leaves behind. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"
#include "support/suite.h"

#define LAUNCH(...) LIVE_COMMAND("env", "WLR_RENDERER=pixman", DAMAGE_WLROOTS, __VA_ARGS__)

static const char probe[] = PROBES "probe";
static const char probe_gpu[] = PROBES "probe-gpu";
static const char probe_accessor[] = PROBES "probe-accessor";
static const char probe_other[] = PROBES "probe-other";
static const char probe_host[] = PROBES "probe-host";
static const char probe_plugin[] = PROBES "probe-plugin.so";

/* What the probe prints. */
static const char replaced[] = "renderer other\nis_pixman 1\nrects 30 30\n";
static const char unchanged[] = "renderer stock\nis_pixman 1\nrects 1 1\n";

static void expect_text(const char *text, const char *part, bool is_there) {
	ck_assert_msg((strstr(text, part) != NULL) == is_there, "%s \"%s\" in:\n%s",
		is_there ? "expected" : "did not expect", part, live_tail(text));
}

/* The command succeeds, prints `output`, and has `lines` from damage-wlroots, one with `reason`. */
static struct live_process *run(
	const char *const *command, const char *output, int lines, const char *reason) {
	struct live_process *process = live_spawn(NULL, command);
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	expect_text(process->out, output, true);
	expect_text(process->err, reason, true);
	expect_text(process->err, "ld.so", false);
	ck_assert_int_eq(live_count(process->err, "damage-wlroots: "), lines);
	return process;
}

static void expect(const char *const *command, const char *output, int lines, const char *reason) {
	live_process_destroy(run(command, output, lines, reason));
}

static void expect_no_trace(const char *environment) {
	expect_text(environment, "PATH=", true);
	expect_text(environment, "wlroots-preload", false);
	expect_text(environment, "DAMAGE_WLROOTS", false);
}

START_TEST(a_bad_command_line_is_explained) {
	live_expect_failure(live_spawn(NULL, LIVE_COMMAND(DAMAGE_WLROOTS)), 2, "name the compositor");
	live_expect_failure(live_spawn(NULL, LAUNCH("--fast", "sway")), 2, "unknown flag '--fast'");
	live_expect_failure(live_spawn(NULL, LAUNCH("no-such-compositor")), 127, "no-such-compositor");
	live_expect_failure(live_spawn(NULL, LAUNCH("/dev/null")), 126, "Permission denied");
	expect(LAUNCH("--version"), dmg_version(), 0, "");
	expect(
		LAUNCH("--", "printf", "[%s]", "--help", "a b", ""), "[--help][a b][]", 1, "printf runs");
}
END_TEST

START_TEST(the_status_and_signals_are_the_programs) {
	live_expect_failure(live_spawn(NULL, LAUNCH("sh", "-c", "exit 42")), 42, "sh runs unchanged");
	struct live_process *process = live_spawn(NULL, LAUNCH("sh", "-c", "echo \"[$$]\"; read -r _"));
	char pid[32];
	snprintf(pid, sizeof(pid), "[%d]", process->pid);
	live_process_await(process, pid);
	ck_assert_int_eq(kill(process->pid, SIGUSR1), 0);
	ck_assert_int_eq(live_process_wait(process), 128 + SIGUSR1);
	live_process_destroy(process);
}
END_TEST

START_TEST(it_acts_only_in_place_of_pixman) {
	expect(LIVE_COMMAND("env", "WLR_RENDERER=pixman", probe), unchanged, 0, "");
	expect(LAUNCH(probe), replaced, 1, "probe " PAINTS);
	expect(LAUNCH(probe_gpu), "is_pixman 0\nrects 1 1\n", 1, "chose a GPU renderer");
	expect(LAUNCH("sway", "--version"), "sway version", 1, "never asked wlroots");
}
END_TEST

/* With a render node that cannot be opened, this machine has no GPU. */
START_TEST(the_choice_stays_with_wlroots) {
	setenv("WLR_RENDER_DRM_DEVICE", "/nonexistent", 1);
	unsetenv("WLR_RENDERER");
	expect(LIVE_COMMAND(DAMAGE_WLROOTS, probe), replaced, 1, PAINTS);
	setenv("WLR_RENDERER", "gles2", 1);
	struct live_process *process = live_spawn(NULL, LIVE_COMMAND(DAMAGE_WLROOTS, probe));
	ck_assert_int_eq(live_process_wait(process), 1);
	expect_text(process->err, "wlroots found no renderer", true);
	live_process_destroy(process);
}
END_TEST

START_TEST(pixmans_accessors_never_get_our_objects) {
	expect(LAUNCH(probe_accessor), "renderer stock\nis_pixman 1\nrects 1 1\nwidth 1\n", 1,
		"needs pixman's renderer for wlr_pixman_texture_get_image");
	expect(LAUNCH(probe, "late-accessor"), "image refused", 1, PAINTS);
}
END_TEST

START_TEST(another_version_runs_unchanged) {
	struct live_process *process =
		run(LAUNCH(probe_other), "pixman yes end\n", 1, "uses libwlroots-0.99.so");
	expect_text(process->out, "\nlibwlroots-0.99.so\n", true);
	expect_text(process->out, "wlroots-0.18", false);
	expect_text(process->out, "libdamage.so", false);
	expect_text(process->out, "LD_PRELOAD", false);
	live_process_destroy(process);
}
END_TEST

START_TEST(another_kind_of_compositor_runs_unchanged) {
	// Any program with libwayland-server passes for one.
	setenv("LD_PRELOAD", "libwayland-server.so.0", 1);
	struct live_process *process =
		run(LAUNCH("env"), "LD_PRELOAD=libwayland-server.so.0\n", 1, "not link a shared wlroots");
	expect_no_trace(process->out);
	live_process_destroy(process);
}
END_TEST

START_TEST(wrappers_pass_it_on) {
	expect(LAUNCH("sh", "-c", "exec \"$0\"", probe), replaced, 2, "probe " PAINTS);
	expect(LAUNCH("bash", "-c", "cat /dev/null; env \"$0\"; true", probe), replaced, 2, PAINTS);
	struct live_process *process =
		run(LAUNCH(probe_host, probe_plugin, "child"), replaced, 2, PAINTS);
	expect_no_trace(process->out);
	live_process_destroy(process);
	process = run(LAUNCH(DAMAGE_WLROOTS, probe, "child"), replaced, 2, PAINTS);
	expect_no_trace(process->out);
	live_process_destroy(process);
}
END_TEST

static const char *const user_preloads[] = {NULL, "", "libm.so.6", " libm.so.6:libc.so.6 "};

START_TEST(children_see_the_users_preload) {
	char line[64] = "";
	unsetenv("LD_PRELOAD");
	if (user_preloads[_i] != NULL) {
		setenv("LD_PRELOAD", user_preloads[_i], 1);
		snprintf(line, sizeof(line), "LD_PRELOAD=%s\n", user_preloads[_i]);
	}
	struct live_process *process = run(LAUNCH(probe, "child"), line, 1, PAINTS);
	ck_assert_int_eq(live_count(process->out, "LD_PRELOAD"), user_preloads[_i] != NULL);
	expect_no_trace(process->out);
	live_process_destroy(process);
}
END_TEST

START_TEST(clients_and_xwayland_do_not_inherit_it) {
	struct session session;
	session_start(&session,
		&(struct setup){.compositor = (enum compositor)_i, .variable = "LD_PRELOAD=libm.so.6"},
		OURS);
	// Xwayland may start only for its first client.
	session_spawn(&session, LIVE_COMMAND("xdotool", "getmouselocation"));
	char *xwayland = session_read(&session, "xwayland-env");
	const char *const environments[] = {session.environment, xwayland};
	for (int i = 0; i < LENGTH(environments); i++) {
		expect_text(environments[i], "LD_PRELOAD=libm.so.6\n", true);
		expect_no_trace(environments[i]);
	}
	free(xwayland);
	session_stop(&session);
}
END_TEST

/* Runs a script in a folder whose name LD_PRELOAD cannot hold, with a copy of the launcher's files.
 */
static struct live_process *run_copy(
	const char *script, const char *output, int lines, const char *reason) {
	static const char prepare[] =
		"top=$(mktemp -d); trap 'rm -rf \"$top\"' EXIT; mkdir \"$top/a b:c\"; cd \"$top/a b:c\"\n"
		"cp \"$0\" \"${0%/*}\"/*.so .; probe=$1\n"
		"export LD_LIBRARY_PATH=\"$2/src:$2/src/backend\" WLR_RENDERER=pixman; eval \"$3\"";
	return run(LIVE_COMMAND("sh", "-ec", prepare, DAMAGE_WLROOTS, probe, BUILD_FOLDER, script),
		output, lines, reason);
}

START_TEST(any_folder_will_do) {
	struct live_process *process =
		run_copy("./damage-wlroots sh -c '\"$0\" child; true' \"$probe\"", replaced, 2, PAINTS);
	expect_text(process->out, "LD_PRELOAD", false);
	// The child lists its descriptors too.
	expect_text(process->out, " 0 -> ", true);
	expect_no_trace(process->out);
	live_process_destroy(process);
}
END_TEST

START_TEST(a_broken_installation_still_runs_the_compositor) {
	live_process_destroy(run_copy("rm wlroots-0.18.so; ./damage-wlroots \"$probe\"", unchanged, 1,
		"wlroots-0.18.so: cannot open"));
	live_process_destroy(run_copy("rm wlroots-preload.so; ./damage-wlroots \"$probe\"", unchanged,
		1, "cannot use wlroots-preload.so"));
}
END_TEST

/* Only root can give a file to another group. */
START_TEST(a_set_id_program_is_explained) {
	struct live_process *process = run_copy(
		"cp /usr/bin/env copy; chgrp 65534 copy; chmod g+s copy; PATH=/nonexistent::$PATH damage-wlroots copy",
		"PATH=", 1, "takes no preload");
	expect_no_trace(process->out);
	live_process_destroy(process);
}
END_TEST

void add_tests(TCase *tests) {
	require_compositors();
	live_require_program("xdotool");
	tcase_add_test(tests, a_bad_command_line_is_explained);
	tcase_add_test(tests, the_status_and_signals_are_the_programs);
	tcase_add_test(tests, it_acts_only_in_place_of_pixman);
	tcase_add_test(tests, the_choice_stays_with_wlroots);
	tcase_add_test(tests, pixmans_accessors_never_get_our_objects);
	tcase_add_test(tests, another_version_runs_unchanged);
	tcase_add_test(tests, another_kind_of_compositor_runs_unchanged);
	tcase_add_test(tests, wrappers_pass_it_on);
	tcase_add_loop_test(tests, children_see_the_users_preload, 0, LENGTH(user_preloads));
	tcase_add_loop_test(tests, clients_and_xwayland_do_not_inherit_it, 0, COMPOSITORS);
	tcase_add_test(tests, any_folder_will_do);
	tcase_add_test(tests, a_broken_installation_still_runs_the_compositor);
	if (geteuid() == 0) {
		tcase_add_test(tests, a_set_id_program_is_explained);
	}
}

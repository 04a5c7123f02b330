/* --record in each sample program, checked against the program's own statistics. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "live.h"
#include "support/suite.h"

#define HEADLESS "--backend", "headless"
#define SMALL "--size", "320x200"
/* Enough particles that one always moves. A step without motion counts but commits nothing. */
#define PARTICLES DAMAGE_PARTICLES, SMALL, "--no-hud", "--count", "30", "--sprite-size", "9"

enum {
	WIDTH = 320,
	HEIGHT = 200,
};

struct totals {
	double frames, pixels;
};

static const struct live_options xvfb = {.kind = LIVE_XVFB, .width = WIDTH, .height = HEIGHT};

/* Parses the recording, which must end on a frame boundary, and removes it. */
static struct totals take_recording(const struct live_file *file) {
	FILE *stream = fopen(file->path, "r");
	ck_assert_ptr_nonnull(stream);
	unlink(file->path);
	char line[80];
	ck_assert(fgets(line, sizeof(line), stream) && line[0] == '#');
	ck_assert_pstr_eq(fgets(line, sizeof(line), stream), "size 320 200\n");
	struct totals totals = {0};
	bool ends_frame = false;
	while (fgets(line, sizeof(line), stream)) {
		ends_frame = strcmp(line, "frame\n") == 0;
		totals.frames += ends_frame;
		if (ends_frame) {
			continue;
		}
		char *next = line + strlen("rect");
		long rect[4];
		for (int i = 0; i < 4; i++) {
			rect[i] = strtol(next, &next, 10);
		}
		ck_assert_msg(strncmp(line, "rect ", 5) == 0 && *next == '\n', "%s", line);
		totals.pixels += (double)(rect[2] * rect[3]);
	}
	ck_assert(ends_frame);
	fclose(stream);
	return totals;
}

static struct totals await_recording(struct live_process *process, const struct live_file *file) {
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	return take_recording(file);
}

static off_t size_of(const struct live_file *file) {
	struct stat info;
	ck_assert_int_eq(stat(file->path, &info), 0);
	return info.st_size;
}

/* With one buffer, the repaint is the frame damage. */
START_TEST(particles_record_what_they_repaint) {
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(PARTICLES, HEADLESS, "--buffers", "1", "--mode", "damage", "--frames", "9",
			"--json", "--record", file.path));
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_eq(totals.frames, 9);
	ck_assert_double_eq_tol(totals.pixels,
		live_json_number(process->out, "repainted_percent") / 100 * 9 * WIDTH * HEIGHT, 1);
	live_process_destroy(process);
}
END_TEST

START_TEST(a_presenter_and_the_swapper_record_partial_frames) {
	struct live_server *server = live_server_start(xvfb);
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(server,
		LIVE_COMMAND(PARTICLES, "--renderer", _i ? "gl" : "cpu", "--frames", "9", "--json",
			"--record", file.path));
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_ge(totals.frames, live_json_number(process->out, "frames"));
	ck_assert_double_gt(totals.pixels, WIDTH * HEIGHT);
	ck_assert_double_lt(totals.pixels, 9 * WIDTH * HEIGHT);
	live_process_destroy(process);
	live_server_stop(server);
}
END_TEST

START_TEST(the_toolkit_records_what_it_damages) {
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(
			DAMAGE_TOOLKIT, HEADLESS, SMALL, "--frames", "12", "--json", "--record", file.path));
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_eq(totals.frames, live_json_number(process->out, "frames"));
	ck_assert_double_eq(totals.pixels, live_json_number(process->out, "damaged_pixels"));
	live_process_destroy(process);
}
END_TEST

START_TEST(the_compositor_records_no_idle_ticks) {
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(DAMAGE_COMPOSITOR, HEADLESS, SMALL, "--frames", "4", "--json", "--record",
			file.path, "--", "sleep", "100"));
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_eq(totals.frames, 1);
	ck_assert_double_eq(totals.pixels, live_json_number(process->out, "repainted_pixels"));
	live_process_destroy(process);
}
END_TEST

START_TEST(the_mirror_records_what_it_sends) {
	struct live_server *source = live_server_start(xvfb);
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(DAMAGE_XMIRROR, HEADLESS, "--source", source->display, "--frames", "1",
			"--json", "--record", file.path));
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_eq(totals.frames, live_json_number(process->out, "frames"));
	ck_assert_double_eq(totals.pixels, live_json_number(process->out, "sent_pixels"));
	live_process_destroy(process);
	live_server_stop(source);
}
END_TEST

START_TEST(a_signal_leaves_a_complete_recording) {
	const struct live_file file = live_create_file();
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(
			PARTICLES, HEADLESS, "--frames", "1000000000", "--json", "--record", file.path));
	for (struct live_wait wait = {0}; size_of(&file) < 1000;) {
		ck_assert(live_keep_waiting(&wait));
	}
	ck_assert_int_eq(kill(process->pid, _i ? SIGINT : SIGTERM), 0);
	const struct totals totals = await_recording(process, &file);
	ck_assert_double_eq(totals.frames, live_json_number(process->out, "frames"));
	live_process_destroy(process);
}
END_TEST

START_TEST(a_file_that_cannot_be_written_fails_the_run) {
	const char *path = _i ? "/dev/full" : "/dev/null/a.rects";
	struct live_server *source = live_server_start(xvfb);
#define FAILING HEADLESS, "--frames", "1", "--record", path
	const char *const *const commands[] = {
		LIVE_COMMAND(PARTICLES, FAILING),
		LIVE_COMMAND(DAMAGE_TOOLKIT, SMALL, FAILING),
		LIVE_COMMAND(DAMAGE_COMPOSITOR, SMALL, FAILING, "--", "sleep", "100"),
		LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source->display, FAILING),
	};
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
		struct live_process *process = live_spawn(NULL, commands[i]);
		ck_assert_int_eq(live_process_wait(process), 1);
		ck_assert_int_eq(live_count(process->err, "\n"), 1);
		ck_assert_int_eq(live_count(process->err, path), 1);
		live_process_destroy(process);
	}
	live_server_stop(source);
}
END_TEST

START_TEST(a_run_that_never_starts_leaves_the_file_alone) {
	const struct live_file file = live_create_file();
	ck_assert_int_eq(truncate(file.path, 7), 0);
#define SPAWN_RECORDING(program, ...) \
	live_spawn(NULL, LIVE_COMMAND(program, "--record", file.path, __VA_ARGS__))
	live_expect_failure(SPAWN_RECORDING(DAMAGE_PARTICLES, HEADLESS, "--compare"), 2, "--record");
	live_expect_failure(SPAWN_RECORDING(DAMAGE_TOOLKIT, "--frames", "0"), 2, "--frames");
	live_expect_failure(SPAWN_RECORDING(DAMAGE_TOOLKIT, SMALL), 1, "no display");
	live_expect_failure(SPAWN_RECORDING(DAMAGE_XMIRROR, HEADLESS), 2, "--source");
	live_expect_failure(
		SPAWN_RECORDING(DAMAGE_COMPOSITOR, HEADLESS, "--", "/dev/null/a"), 127, "/dev/null/a");
	ck_assert_int_eq(size_of(&file), 7);
	unlink(file.path);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	tcase_add_test(tests, particles_record_what_they_repaint);
	tcase_add_loop_test(
		tests, a_presenter_and_the_swapper_record_partial_frames, 0, HAVE_X11 ? 1 + HAVE_GL : 0);
	tcase_add_test(tests, the_toolkit_records_what_it_damages);
	tcase_add_test(tests, the_compositor_records_no_idle_ticks);
	tcase_add_test(tests, the_mirror_records_what_it_sends);
	tcase_add_loop_test(tests, a_signal_leaves_a_complete_recording, 0, 2);
	tcase_add_loop_test(tests, a_file_that_cannot_be_written_fails_the_run, 0, 2);
	tcase_add_test(tests, a_run_that_never_starts_leaves_the_file_alone);
}

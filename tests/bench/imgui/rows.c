/*
 * Dear ImGui at 1080p on llvmpipe, off screen and on Weston: the whole process's CPU time a frame,
 * with ImGui's own work and the driver's threads.
 */
#include "bench.h"

#if HAVE_IMGUI

#include <GLES2/gl2.h>
#include <damage/egl.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "client.h"
#include "gl.h"

enum {
	ROUNDS = 7,
	/* Weston shows 60 frames a second at most. */
	WESTON_ROUNDS = 3,
	/* After a change of method, every buffer is repainted once. */
	WARM_UP_FRAMES = 4,
	/* Only to catch hangs. */
	ROW_TIMEOUT_SECONDS = 60,
	POLL_US = 5000,
	PIXELS = BENCH_WIDTH * BENCH_HEIGHT,
};
static const double least_round_seconds = 0.02;

struct row {
	const char *name;
	enum imgui_script script;
	double target, weston_target;
	/* For the pixels that changed over those damaged. */
	double damage_target;
};

static const struct row rows[] = {
	{"imgui rests", IMGUI_RESTS, 0, 0, 0},
	{"imgui types", IMGUI_TYPES, 15, 7, 0.25},
	{"imgui hovers", IMGUI_HOVERS, 15, 7, 0.25},
	{"imgui plots", IMGUI_PLOTS, 15, 7, 0.25},
	{"imgui drags the demo window", IMGUI_DRAGS_DEMO, 3, 3, 0},
	{"imgui drags the metrics window", IMGUI_DRAGS_METRICS, 3, 3, 0},
	{"imgui scrolls a window", IMGUI_SCROLLS, 2, 2, 0},
	{"imgui changes every window", IMGUI_FADES_WINDOWS, 0.95, 0.95, 0},
	{"imgui changes everything", IMGUI_FADES_ALL, 0.95, 0.95, 0},
	{"imgui changes a screen of text", IMGUI_FILLS_WITH_TEXT, 0.95, 0.95, 0},
};

static const char *const method_names[] = {
	[IMGUI_ADAPTER] = "the adapter",
	[IMGUI_FULL_REPAINT] = "full repaint",
	[IMGUI_HASHED_CELLS] = "hashed cells",
};

struct fixture {
	const struct row *row;
	struct window *window;
	struct window_gl *gl;
	struct imgui_client *client;
};

static struct fixture open_fixture(const struct row *row, enum window_backend backend) {
	alarm(ROW_TIMEOUT_SECONDS);
	bench_use_all_cores(true);
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	const struct window_options options = {
		.backend = backend,
		.width = BENCH_WIDTH,
		.height = BENCH_HEIGHT,
		.fullscreen = backend != WINDOW_BACKEND_HEADLESS,
		.buffers = 1,
		.title = row->name,
		.app_id = "damage-bench",
	};
	struct window_error error;
	struct fixture fixture = {.row = row, .window = window_create(&options, &error)};
	bench_require(fixture.window != NULL, "a window");
	const struct window_size size = window_size(fixture.window);
	bench_require(size.width == BENCH_WIDTH && size.height == BENCH_HEIGHT, "a 1080p window");
	fixture.gl = window_gl_create(
		fixture.window, (struct window_gl_options){.repaint_budget = DMG_GL_MESH_BUDGET}, &error);
	bench_require(fixture.gl != NULL, "a GL context");
	fixture.client = imgui_client_create(window_tracker(fixture.window), row->script);
	bench_require(fixture.client != NULL, "ImGui's back end to start");
	return fixture;
}

/* Returns the pixels that were repainted. */
static double present(const struct fixture *fixture, enum imgui_method method) {
	if (dmg_accumulator_is_empty(dmg_tracker_damage(window_tracker(fixture->window)))) {
		return 0;
	}
	enum window_event_type event;
	do {
		event = window_wait(fixture->window, false, -1).type;
		bench_require(event != WINDOW_EVENT_FAILED && event != WINDOW_EVENT_CLOSE, "a frame");
	} while (event != WINDOW_EVENT_FRAME);
	struct dmg_boxes repaint;
	bench_require(window_gl_begin(fixture->gl, &repaint) == DMG_OK, "a frame to begin");
	const double area = bench_area(repaint);
	imgui_client_draw(fixture->client, method, repaint);
	bench_require(window_gl_commit(fixture->gl, NULL) == DMG_OK, "a frame to be presented");
	return area;
}

static double run_frames(const struct fixture *fixture, enum imgui_method method, int count) {
	double repainted = 0;
	for (int i = 0; i < count; i++) {
		imgui_client_update(fixture->client, method);
		repainted += present(fixture, method);
	}
	return repainted;
}

/* The method's last frame is not the one on screen. */
static void switch_method(const struct fixture *fixture, enum imgui_method method) {
	dmg_accumulator_add_all(dmg_tracker_damage(window_tracker(fixture->window)));
	run_frames(fixture, method, WARM_UP_FRAMES);
}

static double cpu_seconds(void) {
	struct timespec time;
	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void report_times(
	const struct fixture *fixture, const char *place, size_t rounds, double target) {
	double times[IMGUI_METHOD_COUNT][ROUNDS];
	for (size_t round = 0; round < rounds; round++) {
		for (enum imgui_method method = 0; method < IMGUI_METHOD_COUNT; method++) {
			switch_method(fixture, method);
			const double start = cpu_seconds();
			double repainted = 0, frames = 0;
			do {
				repainted += run_frames(fixture, method, IMGUI_SCRIPT_FRAMES);
				frames += IMGUI_SCRIPT_FRAMES;
			} while (cpu_seconds() - start < least_round_seconds);
			times[method][round] = (cpu_seconds() - start) / frames;
			bench_require(method == IMGUI_FULL_REPAINT ||
					(repainted == 0) == (fixture->row->script == IMGUI_RESTS),
				"no frame if, and only if, nothing changes");
		}
	}
	struct contender contenders[IMGUI_METHOD_COUNT];
	for (size_t i = 0; i < IMGUI_METHOD_COUNT; i++) {
		contenders[i] =
			(struct contender){.name = method_names[i], .seconds = bench_median(times[i], rounds)};
	}
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "%s / %s", fixture->row->name, place);
	bench_report(name, &contenders[IMGUI_ADAPTER], &contenders[IMGUI_FULL_REPAINT], target);
	bench_report(name, &contenders[IMGUI_ADAPTER], &contenders[IMGUI_HASHED_CELLS], 0);
}

static void read_pixels(uint32_t *pixels) {
	glReadPixels(0, 0, BENCH_WIDTH, BENCH_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/* In pixels a frame. */
struct areas {
	double damaged, changed;
};

/* Also checks each frame against a full repaint. */
static struct areas measure_areas(const struct fixture *fixture, enum imgui_method method) {
	struct dmg_accumulator *damage = dmg_tracker_damage(window_tracker(fixture->window));
	uint32_t *last = bench_calloc(PIXELS, sizeof(*last));
	uint32_t *partial = bench_calloc(PIXELS, sizeof(*partial));
	struct areas sum = {0};
	switch_method(fixture, method);
	read_pixels(last);
	for (int frame = 0; frame < IMGUI_SCRIPT_FRAMES; frame++) {
		imgui_client_update(fixture->client, method);
		sum.damaged += bench_area(dmg_accumulator_boxes(damage));
		present(fixture, method);
		read_pixels(partial);
		for (size_t i = 0; i < PIXELS; i++) {
			sum.changed += partial[i] != last[i];
		}
		dmg_accumulator_add_all(damage);
		present(fixture, IMGUI_FULL_REPAINT);
		read_pixels(last);
		bench_require(memcmp(partial, last, PIXELS * sizeof(*last)) == 0, "the same picture");
	}
	free(partial);
	free(last);
	return (struct areas){sum.damaged / IMGUI_SCRIPT_FRAMES, sum.changed / IMGUI_SCRIPT_FRAMES};
}

static void run_off_screen(const void *data) {
	const struct row *row = data;
	const struct fixture fixture = open_fixture(row, WINDOW_BACKEND_HEADLESS);
	const struct areas ours = measure_areas(&fixture, IMGUI_ADAPTER);
	const struct areas cells = measure_areas(&fixture, IMGUI_HASHED_CELLS);
	report_times(&fixture, "off screen", ROUNDS, row->target);
	if (ours.changed > 0 && ours.changed < PIXELS) {
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "%s / off screen", row->name);
		bench_report_values(
			name, "damage", "changed pixels", ours.damaged, ours.changed, row->damage_target);
		bench_report_values(
			name, "damage", method_names[IMGUI_HASHED_CELLS], ours.damaged, cells.damaged, 0);
	}
}

static void run_on_weston(const void *data) {
	const struct row *row = data;
	const struct fixture fixture = open_fixture(row, WINDOW_BACKEND_WAYLAND);
	const char *extensions = eglQueryString(eglGetCurrentDisplay(), EGL_EXTENSIONS);
	// Without it every frame is repainted whole.
	if (strstr(extensions, "EGL_EXT_buffer_age") != NULL) {
		report_times(&fixture, "Weston", WESTON_ROUNDS, row->weston_target);
	}
}

/* Returns 0 unless a Weston of version 12 or later starts. */
static pid_t start_weston(const char *folder) {
	const pid_t weston = fork();
	bench_require(weston >= 0, "a process");
	if (weston == 0) {
		const int null = open("/dev/null", O_WRONLY);
		dup2(null, STDOUT_FILENO);
		dup2(null, STDERR_FILENO);
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		bench_use_all_cores(true);
		execlp("weston", "weston", "--backend=headless", "--renderer=pixman", "--shell=kiosk",
			"--socket=wayland-1", "--idle-time=0", "--no-config", "--width=1920", "--height=1080",
			(char *)NULL);
		_exit(EXIT_FAILURE);
	}
	char path[64];
	snprintf(path, sizeof(path), "%s/wayland-1", folder);
	while (access(path, F_OK) != 0) {
		if (waitpid(weston, NULL, WNOHANG) != 0) {
			return 0;
		}
		usleep(POLL_US);
	}
	return weston;
}

static bool is_wanted(const struct row *row, const char *place) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "%s / %s", row->name, place);
	return bench_wanted(name);
}

static void run_with_weston(const void *row) {
	char folder[] = "/tmp/damage-bench-XXXXXX";
	bench_require(mkdtemp(folder) != NULL, "a temporary folder");
	setenv("XDG_RUNTIME_DIR", folder, 1);
	setenv("WAYLAND_DISPLAY", "wayland-1", 1);
	unsetenv("WAYLAND_SOCKET");
	const pid_t weston = start_weston(folder);
	if (weston != 0) {
		bench_in_child(run_on_weston, row);
		kill(weston, SIGTERM);
		waitpid(weston, NULL, 0);
	}
	rmdir(folder);
}

void bench_imgui(void) {
	for (const struct row *row = rows; row < rows + ARRAY_LENGTH(rows); row++) {
		if (is_wanted(row, "off screen")) {
			bench_in_child(run_off_screen, row);
		}
		if (is_wanted(row, "Weston")) {
			bench_in_child(run_with_weston, row);
		}
	}
}

#else

void bench_imgui(void) {
}

#endif

/*
 * Headless sway at 1080p with one client that fills the screen: the whole compositor's CPU time a
 * frame, under damage-wlroots and with its own pixman renderer.
 */
#include "bench.h"

#ifdef DAMAGE_WLROOTS

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../process.h"

enum {
	ROUNDS = 9,
	WARM_UP_FRAMES = 4,
	MANY_PLACES = 500,
	/* Only to catch hangs. */
	ROW_TIMEOUT_SECONDS = 60,
	POLL_US = 5000,
	PROGRAM_RUN_US = 600000,
};
static const double round_seconds = 0.05;

struct row {
	const char *name;
	/* Added to sway's `output` command. */
	const char *output;
	const char *client[9];
	/* The size of sway-client's buffers. NULL for a real program, which draws at its own pace. */
	const char *size;
	double target;
};

#define CLIENT(...) \
	{ SWAY_CLIENT, __VA_ARGS__ }
#define SCROLLS(format, scale) CLIENT("scroll", format, scale, "0")

static const struct row rows[] = {
	{"sway types", "", CLIENT("type", "xrgb", "1", "2"), "1920x1080", 0.95},
	{"sway scrolls in XRGB", "", SCROLLS("xrgb", "1"), "1920x1080", 1.25},
	{"sway translucent", "", SCROLLS("argb", "1"), "1920x1080", 1.4},
	{"sway scrolls in scale-2 buffers at 1.5", "scale 1.5", SCROLLS("xrgb", "2"), "2560x1440", 1.6},
	{"sway scrolls in scale-1 buffers at 1.25", "scale 1.25", SCROLLS("xrgb", "1"), "1536x864", 2},
	{"sway scrolls in XBGR", "", SCROLLS("xbgr", "1"), "1920x1080", 3},
	{"sway scrolls in RGB565", "", SCROLLS("rgb565", "1"), "1920x1080", 2},
	{"sway scrolls on a rotated output", "transform 90", SCROLLS("xrgb", "1"), "1080x1920", 3.5},
	{"sway scrolls on a 10-bit output", "render_bit_depth 10", SCROLLS("xrgb", "1"), "1920x1080",
		25},
	{"sway changes 60 places", "", CLIENT("scatter", "xrgb", "1", "60"), "1920x1080", 4},
	{"sway changes 300 places", "", CLIENT("scatter", "xrgb", "1", "300"), "1920x1080", 0.95},
	{"sway changes 500 places", "", CLIENT("scatter", "xrgb", "1", "500"), "1920x1080", 0.95},
	{"sway changes 1,000 places in corners", "", CLIENT("clusters", "xrgb", "1", "1000"),
		"1920x1080", 0.95},
	{"sway with foot", "",
		{"foot", "--config=/dev/null", "sh", "-c", "seq 99; while ls -l /; do sleep 0.01; done"},
		NULL, 0},
	{"sway with mpv", "",
		{"mpv", "--no-config", "--really-quiet", "--vo=wlshm", "--profile=sw-fast",
			"av://lavfi:testsrc2=size=1920x1080:rate=60"},
		NULL, 0},
};

/* A compositor and its client. */
struct session {
	char folder[32];
	pid_t sway, client;
	/* sway-client's input and output. */
	FILE *commands, *replies;
	/* What the two print as errors. */
	int sway_log, client_log;
	long frame, round_frames;
};

static long count_in_log(int log, const char *first, const char *then) {
	struct stat file;
	bench_require(fstat(log, &file) == 0, "a log");
	char *text = bench_calloc((size_t)file.st_size + 1, 1);
	bench_require(pread(log, text, (size_t)file.st_size, 0) >= 0, "a readable log");
	long count = 0;
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) != NULL;) {
		const char *found = strstr(line, first);
		count += found != NULL && strstr(found, then) != NULL;
	}
	free(text);
	return count;
}

static void wait_a_little(pid_t process, const char *expected) {
	bench_require(waitpid(process, NULL, WNOHANG) == 0, expected);
	usleep(POLL_US);
}

static bool has_many_rects(const struct row *row) {
	return row->size != NULL && strtol(row->client[4], NULL, 10) >= MANY_PLACES;
}

static void start_sway(struct session *session, const struct row *row, bool is_ours) {
	char path[64];
	snprintf(path, sizeof(path), "%s/config", session->folder);
	FILE *config = fopen(path, "we");
	bench_require(config != NULL, "a configuration file");
	fprintf(config,
		"xwayland disable\nswaybg_command -\nswaynag_command -\ndefault_border none\n"
		"output HEADLESS-1 mode 1920x1080@1000Hz %s\n",
		row->output);
	fclose(config);
	// Direct scan-out would bypass the renderer.
	const char *const command[] = {"env", "-u", "DISPLAY", "-u", "SWAYSOCK",
		"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_SCENE_DISABLE_DIRECT_SCANOUT=1",
		is_ours ? DAMAGE_WLROOTS : "env", "sway", "-c", "config", NULL};
	if (has_many_rects(row)) {
		// wlroots reallocates a large region for each rectangle. Whether glibc then trims the heap
		// each time is chance, and adds a third to the frames of either side.
		setenv("MALLOC_TRIM_THRESHOLD_", "8000000", 1);
		setenv("MALLOC_MMAP_THRESHOLD_", "1000000", 1);
	}
	const int log = session->sway_log;
	session->sway = process_spawn(session->folder, command, (const int[]){log, log, log});
	snprintf(path, sizeof(path), "%s/wayland-1", session->folder);
	do {
		wait_a_little(session->sway, "sway to start");
	} while (access(path, F_OK) != 0);
	bench_require(count_in_log(log, "damage-wlroots", "paints with libdamage") == is_ours,
		"a sway of wlroots 0.18");
}

static void start_client(struct session *session, const struct row *row) {
	int input[2], output[2];
	bench_require(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "pipes");
	const char *command[5 + ARRAY_LENGTH(row->client)] = {"env", "-uDISPLAY", "-uWAYLAND_SOCKET",
		"WAYLAND_DISPLAY=wayland-1", row->size ? "WAYLAND_DEBUG=0" : "WAYLAND_DEBUG=client"};
	memcpy(command + 5, row->client, sizeof(row->client));
	session->client = process_spawn(
		session->folder, command, (const int[]){input[0], output[1], session->client_log});
	close(input[0]);
	close(output[1]);
	session->commands = fdopen(input[1], "w");
	session->replies = fdopen(output[0], "r");
	bench_require(session->commands != NULL && session->replies != NULL, "streams");
}

static struct session start(const struct row *row, bool is_ours) {
	struct session session = {
		.folder = "/tmp/damage-bench-XXXXXX",
		.sway_log = memfd_create("sway", MFD_CLOEXEC),
		.client_log = memfd_create("client", MFD_CLOEXEC),
	};
	bench_require(mkdtemp(session.folder) != NULL, "a temporary folder");
	start_sway(&session, row, is_ours);
	start_client(&session, row);
	return session;
}

static void stop(const struct session *session) {
	const pid_t processes[] = {session->client, session->sway};
	for (size_t i = 0; i < ARRAY_LENGTH(processes); i++) {
		kill(processes[i], SIGKILL);
		waitpid(processes[i], NULL, 0);
	}
	fclose(session->commands);
	fclose(session->replies);
	close(session->sway_log);
	close(session->client_log);
	process_run_script("rm -rf -- \"$0\"", session->folder);
}

/* Returns sway's CPU time for each of so many more frames. */
static double show_frames(struct session *session, const struct row *row, long frames) {
	const double start_seconds = process_cpu_seconds(session->sway);
	if (frames > 0) {
		fprintf(session->commands, "%ld\n", frames);
		fflush(session->commands);
	}
	session->frame += frames;
	char expected[64], line[64];
	snprintf(expected, sizeof(expected), "frame %ld %s\n", session->frame, row->size);
	do {
		bench_require(fgets(line, sizeof(line), session->replies) != NULL, "the client to run");
	} while (strcmp(line, expected) != 0);
	return frames > 0 ? (process_cpu_seconds(session->sway) - start_seconds) / (double)frames : 0;
}

/* Both compositors run, and take rounds in alternation. */
static void measure_own_client(const struct row *row, struct contender contenders[2]) {
	struct session sessions[2];
	for (size_t i = 0; i < 2; i++) {
		sessions[i] = start(row, i == 0);
		show_frames(&sessions[i], row, 0);
		show_frames(&sessions[i], row, WARM_UP_FRAMES);
		const double start_seconds = bench_now();
		show_frames(&sessions[i], row, 2);
		sessions[i].round_frames = 1 + (long)(2 * round_seconds / (bench_now() - start_seconds));
	}
	double times[2][ROUNDS];
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < 2; i++) {
			times[i][round] = show_frames(&sessions[i], row, sessions[i].round_frames);
		}
	}
	for (size_t i = 0; i < 2; i++) {
		contenders[i].seconds = bench_median(times[i], ROUNDS);
		stop(&sessions[i]);
	}
}

/* Waits for more frame callbacks in the client's protocol log, and returns their total. */
static long await_callbacks(const struct session *session, long more) {
	const long before = count_in_log(session->client_log, "wl_callback", ".done(");
	long count = before;
	while (count < before + more) {
		wait_a_little(session->client, "the client to run");
		count = count_in_log(session->client_log, "wl_callback", ".done(");
	}
	return count;
}

static double measure_program(const struct row *row, bool is_ours) {
	const struct session session = start(row, is_ours);
	// The first few callbacks are round trips.
	const long first = await_callbacks(&session, 4L * WARM_UP_FRAMES);
	const double start_seconds = process_cpu_seconds(session.sway);
	usleep(PROGRAM_RUN_US);
	const long frames = await_callbacks(&session, 1) - first;
	const double seconds = process_cpu_seconds(session.sway) - start_seconds;
	stop(&session);
	return seconds / (double)frames;
}

static void run_row(const void *data) {
	const struct row *row = data;
	alarm(ROW_TIMEOUT_SECONDS);
	struct contender contenders[2] = {{.name = "damage-wlroots"}, {.name = "sway with pixman"}};
	if (row->size != NULL) {
		measure_own_client(row, contenders);
	} else {
		contenders[0].seconds = measure_program(row, true);
		contenders[1].seconds = measure_program(row, false);
	}
	bench_report(row->name, &contenders[0], &contenders[1], row->target);
}

void bench_sway(void) {
	for (const struct row *row = rows; row < rows + ARRAY_LENGTH(rows); row++) {
		if (bench_wanted(row->name) && process_is_installed("sway") &&
			process_is_installed(row->client[0])) {
			bench_in_child(run_row, row);
		}
	}
}

#else

void bench_sway(void) {
}

#endif

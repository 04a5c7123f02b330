/*
 * damage-particles on headless Weston at 1080p, beside a client without libdamage: the CPU time a
 * frame of the client and of Weston.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../process.h"

/* Of a run. Those before the measured ones create the buffers. */
#define FRAMES "36"

enum {
	ROUNDS = 3,
	MEASURED_FRAMES = 30,
	POLL_MS = 20,
	/* Only to catch hangs. */
	ROW_TIMEOUT_SECONDS = 60,
	MAX_SAMPLES = ROW_TIMEOUT_SECONDS * 1000 / POLL_MS,
};

static const struct row {
	const char *name, *motion, *moving_percent;
} rows[] = {
	{"client fireworks", "fireworks", "100"},
	{"client drift, 1% moving", "drift", "1"},
	{"client drift, all moving", "drift", "100"},
};

enum method {
	METHOD_OURS,
	METHOD_FULL,
	METHOD_ERASE,
	METHOD_LOOPS,
	METHOD_COUNT
};

static const struct {
	const char *name, *argument;
} methods[METHOD_COUNT] = {
	{"damage-particles", NULL},
	{"pixman, full repaint", "full"},
	{"pixman, erase", "erase"},
	{"C loops, erase", "loops"},
};

enum part {
	PART_CLIENT,
	PART_WESTON,
	PART_SUM,
	PART_COUNT
};

static const char *const part_names[PART_COUNT] = {"client", "Weston", "sum"};

struct server {
	char folder[32];
	pid_t weston;
	int null;
};

struct sample {
	double time, client, weston;
};

static struct server start_weston(void) {
	struct server server = {
		.folder = "/tmp/damage-bench-XXXXXX", .null = open("/dev/null", O_RDWR | O_CLOEXEC)};
	bench_require(mkdtemp(server.folder) != NULL, "a temporary folder");
	setenv("XDG_RUNTIME_DIR", server.folder, 1);
	setenv("WAYLAND_DISPLAY", "wayland-1", 1);
	unsetenv("WAYLAND_SOCKET");
	// The default repaint window gives 40 frames a second. The kiosk shell of Weston 10 shows
	// nothing without a seat. --debug allows screenshots.
	static const char config[] = "[core]\nrepaint-window=16\n[input-method]\npath=\n"
								 "[shell]\npanel-position=none\nstartup-animation=none\n";
	static const char script[] =
		"echo \"$0\" >weston.ini && exec weston --config=\"$PWD/weston.ini\" --debug --use-pixman "
		"--backend=headless-backend.so --socket=wayland-1 --idle-time=0 --width=1920 --height=1080";
	const char *const command[] = {"sh", "-c", script, config, NULL};
	server.weston =
		process_spawn(server.folder, command, (const int[]){server.null, server.null, server.null});
	char path[64];
	snprintf(path, sizeof(path), "%s/wayland-1", server.folder);
	do {
		bench_require(waitpid(server.weston, NULL, WNOHANG) == 0, "Weston to start");
		usleep(POLL_MS * 1000);
	} while (access(path, F_OK) != 0);
	return server;
}

static void stop(pid_t process) {
	kill(process, SIGKILL);
	waitpid(process, NULL, 0);
}

/* Weston repaints only what was declared, so this checks the damage too. Ours must come first. */
static void check_picture(const struct server *server, enum method method) {
	const char *script = method == METHOD_OURS
		? "cd \"$0\" && weston-screenshooter && mv wayland-*.png ours.png"
		: "cd \"$0\" && weston-screenshooter && cmp wayland-*.png ours.png && rm wayland-*.png";
	bench_require(process_run_script(script, server->folder), "the same picture from each client");
}

/*
 * A client reports only at its end, so the clocks are sampled until then, and its frame rate says
 * how many frames lie between two samples.
 */
static void measure(pid_t client, pid_t weston, int output, double seconds[PART_COUNT]) {
	static struct sample samples[MAX_SAMPLES];
	size_t count = 0;
	do {
		bench_require(count < MAX_SAMPLES, "the client to finish");
		samples[count++] =
			(struct sample){bench_now(), process_cpu_seconds(client), process_cpu_seconds(weston)};
	} while (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, POLL_MS) == 0);
	char report[1024] = "";
	const char *key =
		read(output, report, sizeof(report) - 1) > 0 ? strstr(report, "\"fps\":") : NULL;
	bench_require(key != NULL, "the client's frame rate");
	const double rate = strtod(strchr(key, ':') + 1, NULL);
	const struct sample *first = samples, *last = &samples[count - 1];
	while ((last->time - first->time) * rate > MEASURED_FRAMES) {
		first++;
	}
	const double frames = (last->time - first->time) * rate;
	seconds[PART_CLIENT] = (last->client - first->client) / frames;
	seconds[PART_WESTON] = (last->weston - first->weston) / frames;
	seconds[PART_SUM] = seconds[PART_CLIENT] + seconds[PART_WESTON];
}

static pid_t start_client(
	const struct server *server, const struct row *row, enum method method, int output) {
	const char *const ours[] = {DAMAGE_PARTICLES, "--backend=wayland", "--fullscreen", "--no-hud",
		"--json", "--hold", "--motion", row->motion, "--moving", row->moving_percent, "--frames",
		FRAMES, NULL};
	const char *const peer[] = {
		CLIENT_PEER, methods[method].argument, row->motion, row->moving_percent, FRAMES, NULL};
	return process_spawn(server->folder, method == METHOD_OURS ? ours : peer,
		(const int[]){server->null, output, STDERR_FILENO});
}

static void report(const struct row *row, double times[METHOD_COUNT][ROUNDS][PART_COUNT]) {
	struct contender medians[PART_COUNT][METHOD_COUNT];
	for (size_t part = 0; part < PART_COUNT; part++) {
		for (size_t method = 0; method < METHOD_COUNT; method++) {
			double values[ROUNDS];
			for (size_t round = 0; round < ROUNDS; round++) {
				values[round] = times[method][round][part];
			}
			medians[part][method] = (struct contender){
				.name = methods[method].name, .seconds = bench_median(values, ROUNDS)};
		}
	}
	const struct contender *sums = medians[PART_SUM];
	const ptrdiff_t peers[] = {bench_fastest(&sums[METHOD_FULL], 2) - sums, METHOD_LOOPS};
	for (size_t i = 0; i < ARRAY_LENGTH(peers); i++) {
		for (size_t part = 0; part < PART_COUNT; part++) {
			char name[BENCH_NAME_SIZE];
			snprintf(name, sizeof(name), "%s / %s", row->name, part_names[part]);
			bench_report(name, &medians[part][METHOD_OURS], &medians[part][peers[i]], 0);
		}
	}
}

static void run_row(const void *row) {
	alarm(ROW_TIMEOUT_SECONDS);
	const struct server server = start_weston();
	double times[METHOD_COUNT][ROUNDS][PART_COUNT];
	for (size_t round = 0; round < ROUNDS; round++) {
		for (enum method method = 0; method < METHOD_COUNT; method++) {
			int output[2];
			bench_require(pipe2(output, O_CLOEXEC) == 0, "a pipe");
			const pid_t client = start_client(&server, row, method, output[1]);
			close(output[1]);
			measure(client, server.weston, output[0], times[method][round]);
			if (round == 0) {
				check_picture(&server, method);
			}
			stop(client);
			close(output[0]);
		}
	}
	stop(server.weston);
	process_run_script("rm -rf -- \"$0\"", server.folder);
	report(row, times);
}

void bench_client(void) {
	for (const struct row *row = rows; row < rows + ARRAY_LENGTH(rows); row++) {
		if (bench_wanted(row->name) && process_is_installed("weston")) {
			bench_in_child(run_row, row);
		}
	}
}

#include "bench.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	ROUNDS = 15,
	MAX_CONTENDERS = 8
};
static const double round_seconds = 0.012;

static bool json;
static char **filters;
static int filter_count;
static int missed_targets;

double bench_now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_runs(const struct contender *contender, size_t runs) {
	const double start = bench_now();
	for (size_t i = 0; i < runs; i++) {
		contender->run(contender->state);
	}
	return (bench_now() - start) / (double)runs;
}

static int compare_doubles(const void *a, const void *b) {
	const double left = *(const double *)a;
	const double right = *(const double *)b;
	return (left > right) - (left < right);
}

double bench_median(double *values, size_t count) {
	qsort(values, count, sizeof(*values), compare_doubles);
	return values[count / 2];
}

void bench_time(struct contender *contenders, size_t count) {
	bench_require(count <= MAX_CONTENDERS, "few enough contenders");
	size_t runs[MAX_CONTENDERS];
	bool slow[MAX_CONTENDERS];
	double times[MAX_CONTENDERS][ROUNDS];
	for (size_t i = 0; i < count; i++) {
		runs[i] = 1;
		double seconds = time_runs(&contenders[i], 1);
		slow[i] = seconds > 0.5;
		if (!slow[i]) {
			seconds = time_runs(&contenders[i], 3);
		}
		while (seconds * (double)runs[i] < round_seconds) {
			runs[i] *= 2;
			seconds = time_runs(&contenders[i], runs[i]);
		}
		contenders[i].seconds = seconds;
	}
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < count; i++) {
			if (slow[i]) {
				times[i][round] = contenders[i].seconds;
				continue;
			}
			// The previous contender has taken the caches.
			time_runs(&contenders[i], runs[i] / 4 + 1);
			times[i][round] = time_runs(&contenders[i], runs[i]);
		}
	}
	for (size_t i = 0; i < count; i++) {
		contenders[i].seconds = bench_median(times[i], ROUNDS);
	}
}

static void print_time(double seconds) {
	if (seconds == 0) {
		printf(" %10s", "");
	} else if (seconds < 1e-6) {
		printf(" %7.1f ns", seconds * 1e9);
	} else if (seconds < 1e-3) {
		printf(" %7.1f us", seconds * 1e6);
	} else {
		printf(" %7.1f ms", seconds * 1e3);
	}
}

static void print_row(const char *name, const char *peer, double ratio, double target,
	double our_seconds, double peer_seconds) {
	const bool missed = ratio < target;
	missed_targets += missed;
	if (json) {
		printf("{\"name\":\"%s\",\"peer\":\"%s\",\"ratio\":%.3f,\"target\":", name, peer, ratio);
		printf(target > 0 ? "%g" : "null", target);
		if (our_seconds > 0) {
			printf(",\"seconds\":%.4g,\"peer_seconds\":%.4g", our_seconds, peer_seconds);
		}
		printf("}\n");
	} else {
		printf("%-46s %-32s", name, peer);
		print_time(our_seconds);
		print_time(peer_seconds);
		printf(" %8.2fx", ratio);
		if (target > 0) {
			printf(" %6gx%s", target, missed ? "  MISSED" : "");
		}
		printf("\n");
	}
	fflush(stdout);
}

double bench_report(
	const char *name, const struct contender *ours, const struct contender *peer, double target) {
	const double ratio = peer->seconds / ours->seconds;
	print_row(name, peer->name, ratio, target, ours->seconds, peer->seconds);
	return ratio;
}

void bench_report_ratio(const char *name, const char *peer, double ratio, double target) {
	print_row(name, peer, ratio, target, 0, 0);
}

bool bench_wanted(const char *name) {
	for (int i = 0; i < filter_count; i++) {
		if (strstr(name, filters[i]) != NULL) {
			return true;
		}
	}
	return filter_count == 0;
}

void bench_fail(const char *what) {
	fprintf(stderr, "damage-bench: expected %s\n", what);
	exit(EXIT_FAILURE);
}

void bench_apart(void (*run)(const void *data), const void *data) {
	// The status counts the missed targets from here, clear of EXIT_FAILURE.
	const int none_missed = 2;
	fflush(stdout);
	const pid_t child = fork();
	if (child == 0) {
		missed_targets = 0;
		run(data);
		_exit(none_missed + missed_targets);
	}
	int status = 0;
	bench_require(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
			WEXITSTATUS(status) >= none_missed,
		"the row's process to succeed");
	missed_targets += WEXITSTATUS(status) - none_missed;
}

static void stay_on_one_core(void) {
	const int core = sched_getcpu();
	if (core >= 0) {
		cpu_set_t cores;
		CPU_ZERO(&cores);
		CPU_SET((size_t)core, &cores);
		sched_setaffinity(0, sizeof(cores), &cores);
	}
}

int main(int argc, char **argv) {
	static const char usage[] =
		"usage: damage-bench [--json] [TEXT...]\n"
		"Times the rows whose names contain a TEXT, or all of them, each beside its peer.\n";
	filters = argv + 1;
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "--json") == 0) {
			json = true;
		} else if (argv[i][0] != '-') {
			filters[filter_count++] = argv[i];
		} else {
			const bool help = strcmp(argv[i], "--help") == 0;
			fputs(usage, help ? stdout : stderr);
			return help ? EXIT_SUCCESS : 2;
		}
	}
	stay_on_one_core();
	if (!json) {
		printf("libdamage %s, pixman %s\n\n", dmg_version(), pixman_version_string());
		printf(
			"%-46s %-32s %10s %10s %9s %7s\n", "work", "peer", "ours", "peer's", "ratio", "target");
	}
	bench_accumulator();
	bench_atlas();
	bench_blit();
	bench_compare();
	bench_covers();
	bench_particles();
	bench_scene();
	bench_toolkit();
	bench_trace();
	bench_verify();
	bench_sprites();
	bench_worst();
	bench_gl();
	if (!json) {
		printf("\ntargets missed: %d\n", missed_targets);
	}
	return EXIT_SUCCESS;
}

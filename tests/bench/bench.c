/* The benchmark's timing loop, output and command line. */
#include "bench.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	ROUNDS = 15,
	MAX_CONTENDERS = 12,
	MAX_LISTED_MISSES = 256,
	EXIT_USAGE = 2,
};
static const double round_seconds = 0.012;
/* A run that takes longer needs no warm-up, and is timed in every third round only. */
static const double slow_seconds = 0.05;

struct row {
	const char *name, *peer, *note;
	double ratio, target;
	/* Both 0 if the row has only a ratio. */
	double ours, peers;
	bool is_time;
};

/* Mapped shared, so that rows run by bench_in_child() count too. Only one process runs at once. */
struct results {
	size_t miss_count;
	char misses[MAX_LISTED_MISSES][3 * BENCH_NAME_SIZE];
	bool filter_matched[];
};

static bool json;
static char **filters;
static size_t filter_count;
static struct results *results;
static cpu_set_t allowed_cores;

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

/* Warms up, and returns the approximate time of one run. */
static double estimate_seconds(const struct contender *contender) {
	double seconds = time_runs(contender, 1);
	if (seconds > 10 * slow_seconds) {
		return seconds;
	}
	for (size_t runs = 2;; runs *= 2) {
		seconds = time_runs(contender, runs);
		if (runs > 2 ? seconds * (double)runs > round_seconds / 2 : seconds > slow_seconds) {
			return seconds;
		}
	}
}

void bench_time(struct contender *contenders, size_t count) {
	bench_require(count <= MAX_CONTENDERS, "at most MAX_CONTENDERS");
	double times[MAX_CONTENDERS][ROUNDS];
	size_t samples[MAX_CONTENDERS] = {0};
	for (size_t i = 0; i < count; i++) {
		contenders[i].seconds = estimate_seconds(&contenders[i]);
	}
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < count; i++) {
			const size_t runs = (size_t)ceil(round_seconds / contenders[i].seconds);
			if (contenders[i].seconds <= slow_seconds) {
				// Refill the caches after the previous contender.
				time_runs(&contenders[i], runs / 4 + 1);
			} else if (round % 3 != 0) {
				continue;
			}
			times[i][samples[i]++] = time_runs(&contenders[i], runs);
		}
	}
	for (size_t i = 0; i < count; i++) {
		contenders[i].seconds = bench_median(times[i], samples[i]);
	}
}

const struct contender *bench_fastest(const struct contender *contenders, size_t count) {
	const struct contender *fastest = contenders;
	for (size_t i = 1; i < count; i++) {
		fastest = contenders[i].seconds < fastest->seconds ? &contenders[i] : fastest;
	}
	return fastest;
}

static void print_json(const struct row *row) {
	printf("{\"name\":\"%s\",\"peer\":\"%s\",\"ratio\":%.4g,\"target\":", row->name, row->peer,
		row->ratio);
	printf(row->target > 0 ? "%g" : "null", row->target);
	if (row->note != NULL) {
		printf(",\"note\":\"%s\"", row->note);
	}
	// ./dev plot expects the two times last.
	if (row->ours > 0) {
		const char *key = row->is_time ? "seconds" : "value";
		printf(",\"%s\":%.5g,\"peer_%s\":%.5g", key, row->ours, key, row->peers);
	}
	printf("}\n");
}

static void print_value(double value, bool is_time) {
	if (value == 0) {
		printf(" %10s", "");
	} else if (!is_time) {
		printf(" %10.3f", value);
	} else if (value < 1e-6) {
		printf(" %7.1f ns", value * 1e9);
	} else if (value < 1e-3) {
		printf(" %7.1f us", value * 1e6);
	} else {
		printf(" %7.2f ms", value * 1e3);
	}
}

static void print_text(const struct row *row, bool missed) {
	printf("%-52s %-28s", row->name, row->peer);
	print_value(row->ours, row->is_time);
	print_value(row->peers, row->is_time);
	printf(" %8.2fx", row->ratio);
	if (row->target > 0) {
		printf(" %6gx%s", row->target, missed ? "  MISSED" : "");
	}
	if (row->note != NULL) {
		printf("%*s(%s)", row->target > 0 ? 2 : 10, "", row->note);
	}
	printf("\n");
}

static void report(struct row row) {
	// Written so that a NaN misses too.
	const bool missed = row.target > 0 && !(row.ratio >= row.target);
	if (missed && results->miss_count++ < MAX_LISTED_MISSES) {
		snprintf(results->misses[results->miss_count - 1], sizeof(*results->misses),
			"%s, beside %s: %.3fx, target %gx", row.name, row.peer, row.ratio, row.target);
	}
	for (size_t i = 0; i < filter_count; i++) {
		results->filter_matched[i] |= strstr(row.name, filters[i]) != NULL;
	}
	if (json) {
		print_json(&row);
	} else {
		print_text(&row, missed);
	}
	fflush(stdout);
}

double bench_report(
	const char *name, const struct contender *ours, const struct contender *peer, double target) {
	const double ratio = peer->seconds / ours->seconds;
	report((struct row){
		name, peer->name, peer->note, ratio, target, ours->seconds, peer->seconds, true});
	return ratio;
}

void bench_report_noted_values(const char *name, const char *quantity, const char *peer,
	double ours, double peers, double target, const char *note) {
	char row_name[2 * BENCH_NAME_SIZE];
	snprintf(row_name, sizeof(row_name), "%s, %s", name, quantity);
	report((struct row){row_name, peer, note, peers / ours, target, ours, peers, false});
}

void bench_report_values(const char *name, const char *quantity, const char *peer, double ours,
	double peers, double target) {
	bench_report_noted_values(name, quantity, peer, ours, peers, target, NULL);
}

void bench_report_ratio(const char *name, const char *peer, double ratio, double target) {
	report((struct row){.name = name, .peer = peer, .ratio = ratio, .target = target});
}

bool bench_wanted(const char *name) {
	const size_t length = strlen(name);
	for (size_t i = 0; i < filter_count; i++) {
		const char *filter = filters[i];
		if (strstr(name, filter) != NULL ||
			(strncmp(filter, name, length) == 0 &&
				(filter[length] == ',' || strncmp(filter + length, " /", 2) == 0))) {
			return true;
		}
	}
	return filter_count == 0;
}

void bench_fail(const char *what) {
	fprintf(stderr, "damage-bench: expected %s\n", what);
	exit(EXIT_FAILURE);
}

void bench_in_child(void (*run)(const void *data), const void *data) {
	fflush(stdout);
	const pid_t child = fork();
	if (child == 0) {
		run(data);
		_exit(EXIT_SUCCESS);
	}
	int status = 0;
	bench_require(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
			WEXITSTATUS(status) == EXIT_SUCCESS,
		"the child process to succeed");
}

void bench_use_all_cores(bool all) {
	cpu_set_t cores = allowed_cores;
	const int core = sched_getcpu();
	if (!all && core >= 0) {
		CPU_ZERO(&cores);
		CPU_SET((size_t)core, &cores);
	}
	sched_setaffinity(0, sizeof(cores), &cores);
}

/* Returns the exit status. */
static int summarize(bool check) {
	if (!json) {
		printf("\ntargets missed: %zu\n", results->miss_count);
		fflush(stdout);
	}
	for (size_t i = 0; check && i < results->miss_count && i < MAX_LISTED_MISSES; i++) {
		fprintf(stderr, "damage-bench: missed: %s\n", results->misses[i]);
	}
	int status = results->miss_count > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
	for (size_t i = 0; i < filter_count; i++) {
		if (!results->filter_matched[i]) {
			fprintf(stderr, "damage-bench: no row was run for '%s'\n", filters[i]);
			status = EXIT_USAGE;
		}
	}
	return check ? status : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
	static const char usage[] =
		"usage: damage-bench [--json] [--check] [TEXT...]\n"
		"Measures the rows whose names contain a TEXT, or all of them, each beside its peers.\n"
		"A TEXT that reaches into a suffix, such as ', area', must be a row's name from its start.\n"
		"A ratio above 1 is in libdamage's favour.\n"
		"  --json   print one JSON object for each row\n"
		"  --check  list the missed targets; exit with 1 on a miss, or 2 if a TEXT matches no row\n";
	bool check = false;
	filters = argv + 1;
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "--json") == 0) {
			json = true;
		} else if (strcmp(argv[i], "--check") == 0) {
			check = true;
		} else if (argv[i][0] != '-') {
			filters[filter_count++] = argv[i];
		} else {
			const bool help = strcmp(argv[i], "--help") == 0;
			fputs(usage, help ? stdout : stderr);
			return help ? EXIT_SUCCESS : EXIT_USAGE;
		}
	}
	results = mmap(NULL, sizeof(*results) + filter_count * sizeof(bool), PROT_READ | PROT_WRITE,
		MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	bench_require(results != MAP_FAILED, "shared memory for the results");
	sched_getaffinity(0, sizeof(allowed_cores), &allowed_cores);
	bench_use_all_cores(false);
	if (!json) {
		printf("libdamage %s, pixman %s\n\n", dmg_version(), pixman_version_string());
		printf(
			"%-52s %-28s %10s %10s %9s %7s\n", "work", "peer", "ours", "peer's", "ratio", "target");
	}
	bench_accumulator();
	bench_atlas();
	bench_blit();
	bench_compare();
	bench_covers();
	bench_mapping();
#ifdef HAVE_CAIRO
	bench_moves();
#endif
	bench_painter();
	bench_painter_effects();
	bench_particles();
	bench_scene();
	bench_scene_costs();
	bench_scene_effects();
#ifdef HAVE_DESKTOP
	bench_desktop();
#endif
	bench_toolkit();
	bench_trace();
	bench_verify();
	bench_sprites();
	bench_surface();
	bench_layer();
	bench_layer_formats();
	bench_list();
	bench_worst();
	bench_sway();
#ifdef DAMAGE_PARTICLES
	bench_client();
#endif
#ifdef DAMAGE_VNC
	bench_vnc();
#endif
	bench_gl();
	bench_imgui();
	return summarize(check);
}

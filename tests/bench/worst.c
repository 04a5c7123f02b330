/* The worst shapes: their time beside a limit of one second, and how it grows with their size. */
#include <stdio.h>

#include "bench.h"
#include "faults/shapes.h"

/* Times all the requests and frames, on a new compositor in each run. */
static double median_seconds(const struct shape *shape, int32_t count) {
	double seconds[3];
	const size_t runs = ARRAY_LENGTH(seconds);
	for (size_t i = 0; i < runs; i++) {
		struct compositor_fixture *fixture = compositor_fixture_create();
		const double start = bench_now();
		shape->send(fixture, count);
		seconds[i] = bench_now() - start;
		bench_require(fixture->failed_check == NULL, fixture->failed_check);
		compositor_fixture_destroy(fixture);
	}
	return bench_median(seconds, runs);
}

void bench_worst(void) {
	for (const struct shape *shape = shapes; shape < shapes + shape_count; shape++) {
		char time_row[80], growth_row[80];
		snprintf(time_row, sizeof(time_row), "worst/time/%s", shape->name);
		snprintf(growth_row, sizeof(growth_row), "worst/growth/%s", shape->name);
		if (!bench_wanted(time_row) && !bench_wanted(growth_row)) {
			continue;
		}
		const struct contender ours = {"libdamage", .seconds = median_seconds(shape, shape->count)};
		if (bench_wanted(time_row)) {
			bench_report(time_row, &ours, &(struct contender){"the limit", .seconds = 1}, 1);
		}
		if (bench_wanted(growth_row)) {
			// Quadratic growth gives 0.1. Sorting and larger tables may cost some of the rest.
			const double tenths = 10 * median_seconds(shape, shape->count / 10);
			bench_report(growth_row, &ours,
				&(struct contender){"ten runs of a tenth", .seconds = tenths}, 0.5);
		}
	}
}

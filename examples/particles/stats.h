/* Running counters, and frame statistics from the difference between two snapshots of them. */
#ifndef PARTICLES_STATS_H
#define PARTICLES_STATS_H

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

struct counters {
	uint64_t frames;
	uint64_t buffer_pixels, repainted_pixels, sent_pixels, sent_boxes;
	int64_t paint_ns;
	/* Set only by the functions below. */
	int64_t wall_ns, cpu_ns;
};

/* Times and box counts are means per frame. Shares are fractions of the buffer's area. */
struct frame_stats {
	uint64_t frames;
	double seconds, frames_per_second;
	/* The whole process's CPU time, and the time spent painting. */
	double cpu_ms, paint_ms;
	double repainted_share, sent_share, sent_boxes;
};

int64_t monotonic_ns(void);

/* Returns a copy of the counters with the current clock values. */
struct counters counters_snapshot(const struct counters *counters);

/* Adds what was counted between two snapshots to `total`, clocks included. */
void counters_add_span(
	struct counters *total, const struct counters *from, const struct counters *to);

/* All zero if there was no frame between the snapshots. */
struct frame_stats stats_between(const struct counters *from, const struct counters *to);

#endif

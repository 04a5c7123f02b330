/* Clocks, and per-frame averages of the counters. */
#include "stats.h"

#include <time.h>

static int64_t clock_ns(clockid_t clock) {
	struct timespec now = {0};
	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t monotonic_ns(void) {
	return clock_ns(CLOCK_MONOTONIC);
}

struct counters counters_snapshot(const struct counters *counters) {
	struct counters snapshot = *counters;
	snapshot.wall_ns = monotonic_ns();
	snapshot.cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	return snapshot;
}

void counters_add_span(
	struct counters *total, const struct counters *from, const struct counters *to) {
	total->frames += to->frames - from->frames;
	total->buffer_pixels += to->buffer_pixels - from->buffer_pixels;
	total->repainted_pixels += to->repainted_pixels - from->repainted_pixels;
	total->sent_pixels += to->sent_pixels - from->sent_pixels;
	total->sent_boxes += to->sent_boxes - from->sent_boxes;
	total->paint_ns += to->paint_ns - from->paint_ns;
	total->wall_ns += to->wall_ns - from->wall_ns;
	total->cpu_ns += to->cpu_ns - from->cpu_ns;
}

struct frame_stats stats_between(const struct counters *from, const struct counters *to) {
	if (to->frames == from->frames) {
		return (struct frame_stats){0};
	}
	const double frames = (double)(to->frames - from->frames);
	const double pixels = (double)(to->buffer_pixels - from->buffer_pixels);
	const double seconds = (double)(to->wall_ns - from->wall_ns) / NS_PER_SECOND;
	return (struct frame_stats){
		.frames = to->frames - from->frames,
		.seconds = seconds,
		.frames_per_second = seconds > 0 ? frames / seconds : 0,
		.cpu_ms = (double)(to->cpu_ns - from->cpu_ns) / NS_PER_MS / frames,
		.paint_ms = (double)(to->paint_ns - from->paint_ns) / NS_PER_MS / frames,
		.repainted_share = (double)(to->repainted_pixels - from->repainted_pixels) / pixels,
		.sent_share = (double)(to->sent_pixels - from->sent_pixels) / pixels,
		.sent_boxes = (double)(to->sent_boxes - from->sent_boxes) / frames,
	};
}

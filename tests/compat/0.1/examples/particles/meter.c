#include "meter.h"

#include <time.h>

static int64_t clock_ns(clockid_t clock) {
	struct timespec now = {0};
	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t meter_now_ns(void) {
	return clock_ns(CLOCK_MONOTONIC);
}

struct meter meter_read(const struct meter *meter) {
	struct meter reading = *meter;
	reading.wall_ns = meter_now_ns();
	reading.cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	return reading;
}

struct figures meter_figures(const struct meter *from, const struct meter *to) {
	if (to->frames == from->frames) {
		return (struct figures){0};
	}
	const double frames = (double)(to->frames - from->frames);
	const double pixels = (double)(to->buffer_pixels - from->buffer_pixels);
	const double seconds = (double)(to->wall_ns - from->wall_ns) / NS_PER_SECOND;
	return (struct figures){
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

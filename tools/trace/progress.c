/* The rate-limited progress line. */
#include "progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
	INTERVAL_MS = 100
};

static bool is_shown;
static int64_t shown_at_ms;

void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	const int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
	if (is_shown ? now_ms - shown_at_ms < INTERVAL_MS : !isatty(STDERR_FILENO)) {
		return;
	}
	if (total > 0 && total >= done) {
		fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 " %s (%" PRIu64 "%%)\033[K", activity, done,
			total, unit, 100 * done / total);
	} else {
		fprintf(stderr, "\r%s: %" PRIu64 " %s\033[K", activity, done, unit);
	}
	is_shown = true;
	shown_at_ms = now_ms;
}

void progress_clear(void) {
	if (is_shown) {
		fputs("\r\033[K", stderr);
		is_shown = false;
	}
}

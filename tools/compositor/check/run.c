/* Steps the compositor's loop until what the check waits for has happened. */
#include "run.h"

#include <linux/sockios.h>
#include <stdarg.h>
#include <sys/ioctl.h>

#include "regions.h"

/* A launcher may exit and leave the window to its child, which holds standard output meanwhile. */
static bool has_program_ended(const struct run *run) {
	const bool is_connected = !wl_list_empty(wl_display_get_client_list(run->server.display));
	const bool may_connect = run->watcher.start_ms == 0 && run->program.output_source;
	return run->program.ended && (run->program.status != 0 || !(is_connected || may_connect));
}

bool run_is_live(const struct run *run) {
	return !has_program_ended(run) && !run->loop.failed && !run->loop.closed &&
		run->server.stats.dropped_clients == 0 && !memory_has_run_out() &&
		run->watcher.findings->verdict != VERDICT_FAILED;
}

void run_fail(struct run *run, const char *format, ...) {
	struct findings *findings = run->watcher.findings;
	if (findings->verdict != VERDICT_FAILED) {
		findings->verdict = VERDICT_FAILED;
		va_list arguments;
		va_start(arguments, format);
		vsnprintf(findings->failure, sizeof(findings->failure), format, arguments);
		va_end(arguments);
	}
}

int run_unread_bytes(const struct surface *surface) {
	int bytes = 0;
	if (surface) {
		ioctl(wl_client_get_fd(wl_resource_get_client(surface->resource)), SIOCOUTQ, &bytes);
	}
	return bytes;
}

bool run_step(struct run *run, int64_t deadline_ms) {
	const int64_t left = deadline_ms - watch_now_ms();
	if (left <= 0 || !run_is_live(run)) {
		return false;
	}
	loop_step(&run->loop, left < INT32_MAX ? (int)left : INT32_MAX);
	return true;
}

void run_wait(struct run *run, int64_t milliseconds) {
	const int64_t deadline = watch_now_ms() + milliseconds;
	/* The caller may have moved the pointer or a window. */
	run->loop.had_activity = true;
	if (run_is_live(run)) {
		loop_step(&run->loop, 0);
	}
	while (run_step(run, deadline)) {
	}
}

bool run_wait_quiet_since(
	struct run *run, int64_t since_ms, int64_t quiet_ms, int64_t deadline_ms) {
	run_wait(run, 0);
	for (;;) {
		const int64_t changed = run->watcher.last_change_ms;
		const int64_t quiet = (changed > since_ms ? changed : since_ms) + quiet_ms;
		if (!run_step(run, quiet < deadline_ms ? quiet : deadline_ms)) {
			/* On a busy machine, commits may have come while this process did not run. */
			run_wait(run, 0);
			if (quiet > deadline_ms || !run_is_live(run)) {
				return false;
			}
			if (run->watcher.last_change_ms == changed) {
				return true;
			}
		}
	}
}

bool run_wait_quiet(struct run *run, int64_t quiet_ms, int64_t limit_ms) {
	const int64_t now = watch_now_ms();
	return run_wait_quiet_since(run, now, quiet_ms, now + limit_ms);
}

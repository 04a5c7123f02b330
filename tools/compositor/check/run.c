/* Steps the compositor's loop until what the check waits for has happened. */
#include "run.h"

#include <stdarg.h>

/* A launcher may exit and leave the window to its child. */
static bool has_program_ended(const struct run *run) {
	return run->program.ended &&
		(run->program.status != 0 ||
			wl_list_empty(wl_display_get_client_list(run->server.display)));
}

bool run_is_live(const struct run *run) {
	return !has_program_ended(run) && !run->loop.failed && !run->loop.closed &&
		run->server.stats.dropped_clients == 0 && !run->watcher.is_out_of_memory &&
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

bool run_wait_quiet(struct run *run, int64_t quiet_ms, int64_t limit_ms) {
	const int64_t start = watch_now_ms(), limit = start + limit_ms;
	run_wait(run, 0);
	for (;;) {
		const int64_t changed = run->watcher.last_change_ms;
		const int64_t quiet = (changed > start ? changed : start) + quiet_ms;
		if (!run_step(run, quiet < limit ? quiet : limit)) {
			return quiet <= limit && run_is_live(run);
		}
	}
}

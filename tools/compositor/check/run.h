/* One run of a program on the compositor, and the ways to wait for it. */
#ifndef TOOLS_COMPOSITOR_CHECK_RUN_H
#define TOOLS_COMPOSITOR_CHECK_RUN_H

#include "loop.h"
#include "watch.h"

enum {
	/* A program is idle once it has changed no pixel for this long: less than a caret's blink. */
	IDLE_MS = 300
};

struct run {
	struct server server;
	struct program program;
	struct loop loop;
	struct watcher watcher;
	/* The longest that any one wait for the program may take. */
	int64_t timeout_ms;
	/* Once it is known that the program repaints only for a resize. */
	bool ignores_scale;
};

/* False once the program has ended or the check has failed. Every wait then returns at once. */
bool run_is_live(const struct run *run);

/* Ends the check with exit status 3. Only the first reason is kept. */
void run_fail(struct run *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns the kernel's memory for events that the surface's client has not read. Accepts NULL. */
int run_unread_bytes(const struct surface *surface);

/* Serves the program for one event, or until the deadline. False past it, or if not live. */
bool run_step(struct run *run, int64_t deadline_ms);

/* Serves the program for this long. Events that are queued for it are sent, even for 0. */
void run_wait(struct run *run, int64_t milliseconds);

/* Waits until no pixel has changed for `quiet_ms` from now on. False if `limit_ms` passes first. */
bool run_wait_quiet(struct run *run, int64_t quiet_ms, int64_t limit_ms);

/* The same, counting from the time `since_ms` and ending at the time `deadline_ms`. */
bool run_wait_quiet_since(struct run *run, int64_t since_ms, int64_t quiet_ms, int64_t deadline_ms);

#endif

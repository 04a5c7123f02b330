/* A window's events, and the sleep between them. */
#include "driver.h"
#include "process.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

int64_t window_now(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * WINDOW_SECOND + now.tv_nsec;
}

void window_push_event(struct window *window, struct window_event event) {
	if (window->event_count == window->event_capacity) {
		const size_t capacity = window->event_capacity * 2 + 16;
		struct window_event *events = reallocarray(window->events, capacity, sizeof(*events));
		if (!events) {
			window_check(window, "keep an event", DMG_ERROR_NO_MEMORY);
			return;
		}
		window->events = events;
		window->event_capacity = capacity;
	}
	window->events[window->event_count++] = event;
}

static bool take_event(struct window *window, struct window_event *event) {
	if (!window_failure(window) && !window_size_equal(window->size, window->wanted_size)) {
		window_apply_size(window);
		event->type = window_failure(window) ? WINDOW_EVENT_FAILED : WINDOW_EVENT_RESIZE;
	} else if (window_failure(window)) {
		event->type = WINDOW_EVENT_FAILED;
	} else if (window->first_event < window->event_count) {
		*event = window->events[window->first_event++];
	} else if (process_take_close_request()) {
		event->type = WINDOW_EVENT_CLOSE;
	} else {
		window->first_event = window->event_count = 0;
		return false;
	}
	return true;
}

void window_watch_fd(struct window *window, int fd) {
	window->watched_fd = fd;
}

int window_poll(struct window *window, int fd, short events, int64_t deadline) {
	struct pollfd fds[] = {
		{.fd = fd, .events = events},
		{.fd = window->syncing ? -1 : window->watched_fd, .events = POLLIN},
		{.fd = process_close_request_fd(), .events = POLLIN},
	};
	const int64_t now = window_now();
	const int64_t delay = deadline > now ? deadline - now : 0;
	if (delay == 0 && fds[0].fd < 0 && fds[1].fd < 0) {
		return 0;
	}
	const struct timespec timeout = {
		.tv_sec = (time_t)(delay / WINDOW_SECOND), .tv_nsec = (long)(delay % WINDOW_SECOND)};
	if (ppoll(fds, sizeof(fds) / sizeof(*fds), deadline == WINDOW_NEVER ? NULL : &timeout, NULL) <
		0) {
		if (errno != EINTR) {
			window_check(window, "wait for events", DMG_ERROR_SYSTEM);
		}
		return 0;
	}
	if (fds[1].revents) {
		window_push_event(window, (struct window_event){.type = WINDOW_EVENT_FD});
	}
	return fds[0].revents;
}

static int64_t next_frame_time(const struct window *window, bool animating) {
	const bool damaged = !dmg_accumulator_is_empty(dmg_tracker_damage(window->tracker));
	if (window->stalled || !(damaged || animating)) {
		return WINDOW_NEVER;
	}
	/* An animation that changes nothing commits nothing, so the display would not pace it. */
	const bool paced = !damaged && window->backend != WINDOW_BACKEND_HEADLESS;
	const int64_t ready = window->driver->ready_time(window);
	return paced && window->retry_time > ready ? window->retry_time : ready;
}

struct window_event window_wait(struct window *window, bool animating, int timeout_ms) {
	const int64_t deadline =
		timeout_ms < 0 ? WINDOW_NEVER : window_now() + timeout_ms * WINDOW_MILLISECOND;
	struct window_event event = {0};
	for (bool looked = false; !take_event(window, &event); looked = true) {
		const int64_t frame_time = next_frame_time(window, animating);
		const int64_t now = window_now();
		if (window->dispatched && frame_time <= now) {
			window->dispatched = false;
			window->retry_time = now + WINDOW_FRAME_PERIOD;
			return (struct window_event){.type = WINDOW_EVENT_FRAME};
		}
		if (looked && deadline <= now) {
			return (struct window_event){.type = WINDOW_EVENT_TIMEOUT};
		}
		window->driver->dispatch(window, frame_time < deadline ? frame_time : deadline);
		window->dispatched = true;
	}
	return event;
}

bool window_sync(struct window *window) {
	if (window->driver->start_sync && !window_failure(window)) {
		window->driver->start_sync(window);
	}
	const int64_t deadline = window_now() + WINDOW_SYNC_SECONDS * WINDOW_SECOND;
	while (window->syncing && !window_failure(window)) {
		if (process_take_close_request()) {
			window_push_event(window, (struct window_event){.type = WINDOW_EVENT_CLOSE});
		}
		if (window_now() >= deadline) {
			window_fail(window, "the display server does not answer");
		} else {
			window->driver->dispatch(window, deadline);
		}
	}
	return !window_failure(window);
}

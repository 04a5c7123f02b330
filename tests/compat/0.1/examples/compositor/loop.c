#include "loop.h"

#include <time.h>

#include "cli.h"
#include "screen.h"
#include "seat.h"
#include "shell.h"
#include "verify.h"

enum {
	/* Times are in nanoseconds. */
	MILLISECOND = 1000000,
	SECOND = 1000 * MILLISECOND,
	TICK_PERIOD = SECOND / TICKS_PER_SECOND,
	LAST_FRAME_PATIENCE = SECOND / 2,
};

struct loop {
	struct server *server;
	int64_t next_tick;
	/* Whether a client or the user has done anything since the last tick. */
	bool stirred;
	/* Whether the last tick found damage that the window has not yet taken. */
	bool awaits_frame;
	bool closed, failed;
};

static int64_t now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}

static int milliseconds_until(int64_t time) {
	const int64_t delay = time - now();
	return delay > 0 ? (int)((delay + MILLISECOND - 1) / MILLISECOND) : 0;
}

static bool wants_tick(const struct loop *loop) {
	const struct server *server = loop->server;
	if (loop->stirred || server->options->common.frames > 0) {
		return true;
	}
	/* Animations rest while the window is hidden. */
	return !loop->awaits_frame &&
		((server->options->shuffle && !wl_list_empty(&server->stack)) ||
			(server->screen.highlight && dmg_highlight_is_fading(server->screen.highlight)));
}

/* Damage makes the window ask for a frame as soon as it can take one. */
static void tick(struct loop *loop) {
	struct server *server = loop->server;
	/* Keep the beat, but do not hurry to make up for ticks that were slept through. */
	const int64_t time = now();
	loop->next_tick = (time - loop->next_tick < TICK_PERIOD ? loop->next_tick : time) + TICK_PERIOD;
	loop->stirred = false;
	server->figures.frames++;

	if (server->options->shuffle) {
		shuffle_step(server);
	}
	pointer_refresh(server->seat);
	const bool missed_frame = loop->awaits_frame;
	loop->awaits_frame = screen_update(server);
	if (server->options->verify && (missed_frame || !loop->awaits_frame)) {
		loop->failed = !server_check("verify the window", verify_window(server));
	}
	if (!loop->awaits_frame) {
		screen_send_frame_callbacks(server);
	}
}

static void handle_event(struct loop *loop, const struct window_event *event) {
	struct server *server = loop->server;
	switch (event->type) {
	case WINDOW_EVENT_FRAME:
		loop->failed = !screen_paint(server);
		loop->awaits_frame =
			!dmg_accumulator_is_empty(dmg_tracker_damage(window_tracker(server->window)));
		if (!loop->awaits_frame) {
			screen_send_frame_callbacks(server);
		}
		return;
	case WINDOW_EVENT_TIMEOUT:
		return;
	case WINDOW_EVENT_CLOSE:
		loop->closed = true;
		return;
	case WINDOW_EVENT_FAILED:
		cli_error("%s", window_failure(server->window));
		loop->failed = true;
		return;
	case WINDOW_EVENT_FD:
		wl_event_loop_dispatch(wl_display_get_event_loop(server->display), 0);
		break;
	case WINDOW_EVENT_RESIZE:
		server_resize(server);
		break;
	default:
		seat_handle_event(server->seat, event);
	}
	loop->stirred = true;
}

static void wait_for_event(struct loop *loop, int timeout_ms) {
	wl_display_flush_clients(loop->server->display);
	const struct window_event event = window_wait(loop->server->window, false, timeout_ms);
	handle_event(loop, &event);
}

bool loop_run(struct server *server, const struct program *program) {
	struct loop loop = {.server = server, .next_tick = now(), .stirred = true};
	const uint64_t frames =
		server->options->common.frames ? server->options->common.frames : UINT64_MAX;
	window_watch_fd(
		server->window, wl_event_loop_get_fd(wl_display_get_event_loop(server->display)));
	while (!loop.failed && !loop.closed && !program->ended && server->figures.frames < frames) {
		if (wants_tick(&loop) && now() >= loop.next_tick) {
			tick(&loop);
		}
		if (!loop.failed) {
			wait_for_event(&loop, wants_tick(&loop) ? milliseconds_until(loop.next_tick) : -1);
		}
	}

	window_watch_fd(server->window, -1);
	const int64_t deadline = now() + LAST_FRAME_PATIENCE;
	while (!loop.failed && !loop.closed && loop.awaits_frame && now() < deadline) {
		wait_for_event(&loop, milliseconds_until(deadline));
	}
	return !loop.failed;
}

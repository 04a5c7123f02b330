/* The main loop: a 60 Hz tick that updates the scene, and the window's events. */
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
	LAST_FRAME_TIMEOUT = SECOND / 2,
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
	if (loop->had_activity || server->options->common.frames > 0) {
		return true;
	}
	/* Animations and retries pause while the window is hidden. */
	return !loop->awaits_frame &&
		(server->screen.is_incomplete || server->verifier.is_behind ||
			(server->options->shuffle && !wl_list_empty(&server->stack)) ||
			(server->screen.highlight && dmg_highlight_is_fading(server->screen.highlight)));
}

/* Any damage makes the window send a frame event as soon as it is ready. */
static void tick(struct loop *loop) {
	struct server *server = loop->server;
	/* Avoid drift, but do not catch up on missed ticks. */
	const int64_t time = now();
	loop->next_tick = (time - loop->next_tick < TICK_PERIOD ? loop->next_tick : time) + TICK_PERIOD;
	loop->had_activity = false;
	server->stats.frames++;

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
	loop->had_activity = true;
}

static void wait_for_event(struct loop *loop, int timeout_ms) {
	wl_display_flush_clients(loop->server->display);
	const struct window_event event = window_wait(loop->server->window, false, timeout_ms);
	handle_event(loop, &event);
}

void loop_init(struct loop *loop, struct server *server) {
	*loop = (struct loop){.server = server, .next_tick = now(), .had_activity = true};
	window_watch_fd(
		server->window, wl_event_loop_get_fd(wl_display_get_event_loop(server->display)));
}

void loop_step(struct loop *loop, int timeout_ms) {
	if (wants_tick(loop) && now() >= loop->next_tick) {
		tick(loop);
	}
	if (wants_tick(loop) && (timeout_ms < 0 || milliseconds_until(loop->next_tick) < timeout_ms)) {
		timeout_ms = milliseconds_until(loop->next_tick);
	}
	if (!loop->failed) {
		wait_for_event(loop, timeout_ms);
	}
}

bool loop_run(struct server *server, const struct program *program) {
	struct loop loop;
	loop_init(&loop, server);
	const uint64_t frames =
		server->options->common.frames ? server->options->common.frames : UINT64_MAX;
	while (!loop.failed && !loop.closed && !program->ended && server->stats.frames < frames) {
		loop_step(&loop, -1);
	}

	window_watch_fd(server->window, -1);
	const int64_t deadline = now() + LAST_FRAME_TIMEOUT;
	while (!loop.failed && !loop.closed && loop.awaits_frame && now() < deadline) {
		wait_for_event(&loop, milliseconds_until(deadline));
	}
	return !loop.failed;
}
